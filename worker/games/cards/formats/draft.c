#include "worker/games/cards/formats/draft.h"

#include <string.h>

const char *const card_type_names[] = {"minion", "spell", "weapon", "hero", "power", NULL};
static const char *const number_names[] = {"cost", "attack", "health", "spell damage"};

Selection selection_of(Group lanes, Scope scope) {
    return (Selection){
        .lanes = lanes, .scope = scope, .least_attack = -2 * STAT_LIMIT, .most_attack = 2 * STAT_LIMIT};
}

Effect effect_new(void) {
    return (Effect){.event = EVENT_PLAY, .test = NO_TEST, .times = 1};
}

void comparison_range(Comparison comparison, int number, int16_t *least, int16_t *most) {
    *least = (int16_t)(comparison < EXACTLY ? -LANE_COUNT * 2 * STAT_LIMIT : number + (comparison == ABOVE));
    *most = (int16_t)(comparison > EXACTLY ? LANE_COUNT * 2 * STAT_LIMIT : number - (comparison == BELOW));
}

void draft_begin(Draft *draft, CardSet *set, int index) {
    draft->set = set;
    draft->entry = entry_at(set, index);
    draft->card = &draft->entry->card;
}

static void add_knob(Draft *draft, KnobKind kind, Site site) {
    Knob knob = {kind, draft->card->effect_count, site, NO_PARAMETER};
    if (site.file)
        g_array_append_val(draft->entry->knobs, knob);
}

bool card_type_has(CardType type, KnobKind kind) {
    if (type == CARD_HERO)
        return kind == KNOB_HEALTH;
    return kind == KNOB_COST || type == CARD_MINION || type == CARD_WEAPON;
}

bool draft_check_presence(const Draft *draft, KnobKind kind, bool present, GError **error) {
    return present == card_type_has(draft->card->type, kind) ||
           fail_input(error, "a %s %s %s", card_type_names[draft->card->type],
                      present ? "has no" : "needs its", number_names[kind]);
}

bool draft_set_power(Draft *draft, const char *name, GError **error) {
    if (draft->card->type != CARD_HERO)
        return fail_input(error, "only a hero has a power");
    draft->card->power = card_set_find_card(draft->set, name, error);
    return draft->card->power != NO_CARD;
}

bool draft_set_number(Draft *draft, KnobKind kind, int value, Site site, GError **error) {
    int least = kind == KNOB_HEALTH ? 1 : 0;
    int most = kind == KNOB_COST ? COST_LIMIT : STAT_LIMIT;
    if (value < least || value > most)
        return fail_input(error, "the %s is %d; expected %d to %d", number_names[kind], value, least, most);
    knob_set(&(Knob){.kind = kind}, draft->card, value);
    add_knob(draft, kind, site);
    return true;
}

static void note_filters(Selection *selection) {
    selection->filtered = selection->armed || selection->wounds || selection->traits || selection->tribe ||
                          selection->named || selection->least_attack > -STAT_LIMIT ||
                          selection->most_attack < STAT_LIMIT;
}

int draft_add_test(Draft *draft, Test test, GError **error) {
    if (draft->card->test_count == CARD_TEST_LIMIT) {
        fail_input(error, "the card's conditions pass the limit of %d parts", CARD_TEST_LIMIT);
        return NO_TEST;
    }
    note_filters(&test.quantity.of);
    draft->tests[draft->card->test_count] = test;
    return draft->card->test_count++;
}

bool draft_choose(Draft *draft, Selection choice, GError **error) {
    if (draft->card->chooses)
        return fail_input(error, "a card has one chosen target; call it \"it\" from then on");
    if (draft->card->type == CARD_WEAPON)
        return fail_input(error, "a weapon cannot have a chosen target");
    note_filters(&choice);
    draft->card->chooses = true;
    draft->card->choice = choice;
    return true;
}

// The lanes that a verb can affect.
static Group lanes_for(Verb verb) {
    if (verb == VERB_BUFF || (verb >= VERB_SET_ATTACK && verb <= VERB_ATTACH && verb != VERB_SUMMON))
        return MINIONS;
    if (verb == VERB_DRAW || verb == VERB_ARMOUR || verb >= VERB_SUMMON)
        return HEROES;
    return EVERYONE;
}

static bool aim_effect(const Card *card, Effect *effect, GError **error) {
    Selection *target = &effect->target;
    if (target->armed && effect->verb != VERB_BUFF && effect->verb != VERB_DESTROY)
        return fail_input(error, "a weapon can only be buffed or destroyed");
    if (target->armed)
        effect->verb = effect->verb == VERB_BUFF ? VERB_BUFF_WEAPON : VERB_DESTROY_WEAPON;
    Group allowed = lanes_for(effect->verb);
    if (!target->lanes && allowed != HEROES)
        return fail_input(error, "the effect has no target");
    if (!target->lanes)
        *target = selection_of(OWN_HERO, SCOPE_ALL);
    if (target->scope == SCOPE_IT && effect->event == EVENT_PLAY && card->chooses)
        target->lanes &= card->choice.lanes;
    if (target->scope == SCOPE_SELF)
        target->lanes &= card->type == CARD_WEAPON && !effect->attached ? HEROES : MINIONS;
    target->lanes &= allowed;
    if (!target->lanes)
        return fail_input(error, "the effect needs %s as its target",
                          allowed == HEROES ? "a hero" : "a minion");
    return true;
}

static bool check_trigger(const Card *card, const Effect *effect, GError **error) {
    bool stays = card->type == CARD_MINION || card->type == CARD_WEAPON;
    if (card->type == CARD_HERO)
        return fail_input(error, "a hero has no effects; give it a power");
    if (effect->attached && effect->event <= EVENT_AURA)
        return fail_input(error, "an attached effect needs a trigger, such as \"turn starts:\"");
    if (effect->event != EVENT_PLAY && !stays && !effect->attached)
        return fail_input(error, "only minions and weapons have triggers and auras");
    if (effect->event == EVENT_DIES && effect->subject.scope == SCOPE_SELF && card->type == CARD_WEAPON)
        return fail_input(error, "a weapon cannot have a deathrattle");
    if (effect->event != EVENT_AURA)
        return true;
    bool simple = effect->guard == GUARD_NONE && !effect->random && effect->times == 1 &&
                  effect->amount.measure == MEASURE_NUMBER && effect->second.measure == MEASURE_NUMBER;
    return (simple && (effect->verb == VERB_BUFF || effect->verb == VERB_GIVE) &&
            !(effect->traits & (TRAIT_SHIELD | TRAIT_STEALTH))) ||
           fail_input(error, "an aura is a fixed buff, or gives a keyword that cannot be lost, without a "
                             "condition or chance");
}

static bool check_scope(const Card *card, const Effect *effect, const Selection *selection, GError **error) {
    bool on_board = card->type == CARD_MINION || card->type == CARD_WEAPON || effect->attached;
    Scope scope = selection->scope;
    if ((scope == SCOPE_SELF || scope == SCOPE_ADJACENT) && !on_board)
        return fail_input(error, "a %s is not on the board, so it has no self and no neighbours",
                          card_type_names[card->type]);
    if ((scope == SCOPE_SELF || scope == SCOPE_ADJACENT) && effect->event == EVENT_DIES &&
        effect->subject.scope == SCOPE_SELF && selection != &effect->subject)
        return fail_input(
            error, "a deathrattle happens once its minion has left, so it has no self and no neighbours");
    bool has_it = effect->event == EVENT_PLAY ? card->chooses
                                              : effect->event != EVENT_AURA && effect->event != EVENT_DIES;
    if ((scope == SCOPE_IT || scope == SCOPE_NOT_IT) && !has_it)
        return fail_input(error, "the effect refers to a target, but none has been chosen");
    return true;
}

// `effect` is NULL for a condition on playing the card, which is tested before it has a place or a target.
static bool check_test(const Draft *draft, const Effect *effect, int index, GError **error) {
    const Test *test = &draft->tests[index];
    if (test->kind != TEST_RANGE)
        return check_test(draft, effect, test->left, error) && check_test(draft, effect, test->right, error);
    if (effect)
        return check_scope(draft->card, effect, &test->quantity.of, error);
    return test->quantity.of.scope == SCOPE_ALL || test->quantity.of.scope == SCOPE_NOT_SELF ||
           fail_input(error, "what a card needs cannot depend on its target or its place");
}

static bool check_numbers(const Effect *effect, GError **error) {
    bool may_lower =
        effect->verb == VERB_BUFF || effect->verb == VERB_BOOST || effect->verb == VERB_BUFF_WEAPON;
    if (effect->amount.number < 0 && !may_lower)
        return fail_input(error, "the amount is %d; only a buff or a boost may be negative",
                          effect->amount.number);
    if (effect->times < 1 || effect->times > REPEAT_LIMIT)
        return fail_input(error, "an effect happens 1 to %d times, not %d", REPEAT_LIMIT, effect->times);
    return true;
}

bool draft_add_effect(Draft *draft, Effect effect, const EffectSites *sites, GError **error) {
    Card *card = draft->card;
    if (card->effect_count == CARD_EFFECT_LIMIT)
        return fail_input(error, "the card passes the limit of %d effects", CARD_EFFECT_LIMIT);
    if (!aim_effect(card, &effect, error) || !check_trigger(card, &effect, error) ||
        !check_numbers(&effect, error))
        return false;
    Selection *selections[] = {&effect.subject, &effect.target, &effect.amount.of, &effect.second.of};
    for (size_t i = 0; i < G_N_ELEMENTS(selections); i++) {
        if (!check_scope(card, &effect, selections[i], error))
            return false;
        note_filters(selections[i]);
    }
    if (effect.guard == GUARD_IF && !check_test(draft, &effect, effect.test, error))
        return false;
    const Effect *last = card->effect_count ? &draft->effects[card->effect_count - 1] : NULL;
    if (effect.guard > GUARD_IF && (!last || last->guard == GUARD_NONE || last->event != effect.event))
        return fail_input(error, "\"likewise\" and \"otherwise\" must follow an effect with \"if\"");
    add_knob(draft, sites->both ? KNOB_BOTH : KNOB_AMOUNT, sites->amount);
    add_knob(draft, KNOB_SECOND, sites->second);
    add_knob(draft, KNOB_TIMES, sites->times);
    draft->effects[card->effect_count++] = effect;
    return true;
}

bool draft_finish(Draft *draft, GError **error) {
    Card *card = draft->card;
    bool stays = card->type == CARD_MINION || card->type == CARD_WEAPON;
    if ((card->type == CARD_SPELL || card->type == CARD_POWER) && !card->effect_count)
        return fail_input(error, "a %s needs an effect", card_type_names[card->type]);
    if (!stays && (card->traits || card->spell_damage))
        return fail_input(error, "a %s cannot have that keyword; only minions and weapons can",
                          card_type_names[card->type]);
    if (card->type == CARD_WEAPON && (card->traits & ~(TRAIT_WINDFURY | TRAIT_LETHAL)))
        return fail_input(error, "a weapon's keywords are windfury, lethal and spell damage");
    if (card->needs != NO_TEST && !check_test(draft, NULL, card->needs, error))
        return false;
    card->effects = g_memdup2(draft->effects, card->effect_count * sizeof(Effect));
    card->tests = g_memdup2(draft->tests, card->test_count * sizeof(Test));
    return true;
}

static bool check_type(const CardSet *set, int card, unsigned types, const char *wanted, GError **error) {
    const Entry *entry = entry_at(set, card);
    return entry->refusal || (types >> entry->card.type & 1) ||
           fail_input(error, "%s is a %s, where %s is needed", entry->name, card_type_names[entry->card.type],
                      wanted);
}

bool card_check_references(const CardSet *set, const Card *card, GError **error) {
    if (card->power != NO_CARD && !check_type(set, card->power, 1 << CARD_POWER, "a power", error))
        return false;
    for (int i = 0; i < card->effect_count; i++) {
        const Effect *effect = &card->effects[i];
        unsigned types = effect->verb == VERB_EQUIP ? 1 << CARD_WEAPON : 1 << CARD_MINION;
        const char *wanted = effect->verb == VERB_EQUIP ? "a weapon" : "a minion";
        if (effect->verb == VERB_RECEIVE) {
            types |= 1 << CARD_SPELL | 1 << CARD_WEAPON;
            wanted = "a minion, spell or weapon";
        }
        for (int c = 0; c < effect->card_count; c++)
            if (!check_type(set, effect->cards[c], types, wanted, error))
                return false;
    }
    return true;
}
