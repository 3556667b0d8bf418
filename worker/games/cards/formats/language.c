#include "worker/games/cards/formats/language.h"

#include "common/text.h"
#include "worker/games/cards/formats/phrases.h"

typedef struct {
    const char *words;
    Verb verb;
    int amounts;
    int most_cards; // one at least, if any
    unsigned traits;
} VerbForm;

static const VerbForm verb_forms[] = {
    {"damage", VERB_DAMAGE, 1},
    {"scatter", VERB_SCATTER, 1},
    {"destroy", VERB_DESTROY},
    {"heal", VERB_HEAL, 1},
    {"buff", VERB_BUFF, 2},
    {"draw", VERB_DRAW, 1},
    {"give", VERB_GIVE},
    {"freeze", VERB_GIVE, .traits = TRAIT_FROZEN},
    {"boost", VERB_BOOST, 1},
    {"armour", VERB_ARMOUR, 1},
    {"armor", VERB_ARMOUR, 1},
    {"set attack", VERB_SET_ATTACK, 1},
    {"set health", VERB_SET_HEALTH, 1},
    {"silence", VERB_SILENCE},
    {"summon", VERB_SUMMON, 0, EFFECT_CARD_LIMIT},
    {"transform", VERB_TRANSFORM, 0, 1},
    {"return", VERB_RETURN},
    {"steal", VERB_STEAL},
    {"attach", VERB_ATTACH},
    {"equip", VERB_EQUIP, 0, 1},
    {"receive", VERB_RECEIVE, 0, EFFECT_CARD_LIMIT},
    {"copy", VERB_COPY, 1},
    {"discard", VERB_DISCARD, 1},
    {"discover", VERB_DISCOVER, 1},
    {"mana", VERB_MANA, 1},
    {"crystals", VERB_CRYSTALS, 1},
};

// Without words for its subject, a trigger is about the card itself or, if `of_player`, its owner.
static const struct {
    const char *words;
    Event event;
    bool of_player;
} trigger_forms[] = {
    {"play", EVENT_PLAY},
    {"battlecry", EVENT_PLAY},
    {"aura", EVENT_AURA},
    {"turn starts", EVENT_TURN_STARTS, true},
    {"turn ends", EVENT_TURN_ENDS, true},
    {"casts spell", EVENT_CASTS, true},
    {"summoned", EVENT_SUMMONED},
    {"healed", EVENT_HEALED},
    {"takes damage", EVENT_TAKES_DAMAGE},
    {"deals damage", EVENT_DEALS_DAMAGE},
    {"attacks", EVENT_ATTACKS},
    {"dies", EVENT_DIES},
    {"deathrattle", EVENT_DIES},
};

// One effect while its words are read. After the trigger, their order matters only among the numbers.
typedef struct {
    Effect effect;
    EffectSites sites;
    const VerbForm *form;
    Description target;
    int amounts;
    Phrase attached;
} Step;

static bool read_trigger(const CardSet *set, Phrase phrase, Effect *effect, GError **error) {
    for (const Word *at = phrase.at; at < phrase.end; at++)
        for (size_t i = 0; i < G_N_ELEMENTS(trigger_forms); i++) {
            Phrase rest = {at, phrase.end};
            Description subject;
            if (!phrase_take(&rest, trigger_forms[i].words) || rest.at != rest.end)
                continue;
            if (!describe(set, (Phrase){phrase.at, at}, &subject, error))
                return false;
            effect->event = trigger_forms[i].event;
            effect->subject = subject.selection;
            if (effect->event <= EVENT_AURA)
                return !subject.any_word || fail_at_word(phrase, "the trigger's name alone", error);
            if (!subject.any_word)
                effect->subject = trigger_forms[i].of_player ? selection_of(OWN_HERO, SCOPE_ALL)
                                                             : selection_of(EVERYONE, SCOPE_SELF);
            return effect->event != EVENT_SUMMONED || effect->subject.scope != SCOPE_SELF ||
                   fail_input(error, "a minion does not hear of its own summoning; use \"play:\"");
        }
    return fail_at_word(phrase,
                        "a trigger: play, aura, deathrattle, turn starts, turn ends, casts a spell, or "
                        "someone who is summoned, is healed, takes damage, deals damage, attacks or dies",
                        error);
}

static bool take_verb(Phrase *phrase, Step *step) {
    for (size_t i = 0; !step->form && i < G_N_ELEMENTS(verb_forms); i++)
        if (phrase_take(phrase, verb_forms[i].words)) {
            step->form = &verb_forms[i];
            step->effect.verb = step->form->verb;
            step->effect.traits = step->form->traits;
            return true;
        }
    return false;
}

static bool take_amount(const CardSet *set, Phrase *phrase, Step *step, GError **error) {
    Quantity *quantity = step->amounts ? &step->effect.second : &step->effect.amount;
    Site *site = step->amounts ? &step->sites.second : &step->sites.amount;
    step->amounts++;
    if (phrase_take(phrase, "("))
        return read_quantity(set, phrase_split(phrase, ")"), quantity, error);
    quantity->number = (int16_t)phrase->at->number;
    *site = phrase->at++->site;
    return true;
}

static bool take_number(const CardSet *set, Phrase *phrase, Step *step, GError **error) {
    const Word *number = phrase->at;
    Phrase rest = {number + 1, phrase->end};
    if (phrase_take(&rest, "times") || phrase_take(&rest, "time")) {
        step->effect.times = (int16_t)number->number;
        step->sites.times = number->site;
    } else if (step->form && step->amounts == step->form->amounts && number->number > 0 &&
               phrase_take(&rest, "random")) {
        step->effect.random = MIN(number->number, LANE_COUNT);
    } else {
        return take_amount(set, phrase, step, error);
    }
    *phrase = rest;
    return true;
}

static bool take_card(const CardSet *set, Phrase *phrase, Effect *effect, GError **error) {
    if (effect->card_count == EFFECT_CARD_LIMIT)
        return fail_input(error, "an effect names at most %d cards", EFFECT_CARD_LIMIT);
    effect->cards[effect->card_count] = card_set_find_card(set, phrase->at++->text, error);
    return effect->cards[effect->card_count++] != NO_CARD;
}

static bool take_modifier(Phrase *phrase, Step *step) {
    Effect *effect = &step->effect;
    bool summons = step->form && effect->verb == VERB_SUMMON;
    unsigned traits = step->form && effect->verb == VERB_GIVE && !effect->traits ? take_keyword(phrase) : 0;
    if (traits)
        effect->traits = traits;
    else if (summons && phrase_take(phrase, "random"))
        effect->summon_mode = SUMMON_RANDOM;
    else if (summons && phrase_take(phrase, "missing"))
        effect->summon_mode = SUMMON_MISSING;
    else if (summons && phrase_take(phrase, "beside"))
        effect->beside = true;
    else if (phrase_take(phrase, "random"))
        effect->random = 1;
    else if (phrase_take(phrase, "likewise"))
        effect->guard = GUARD_LIKEWISE;
    else if (phrase_take(phrase, "otherwise"))
        effect->guard = GUARD_OTHERWISE;
    else if (phrase_take(phrase, "{"))
        step->attached = phrase_split(phrase, "}");
    else
        return step->amounts == 1 && phrase_take(phrase, "/");
    return true;
}

static bool take_step_word(const CardSet *set, Phrase *phrase, Step *step, GError **error) {
    if (take_verb(phrase, step) || take_modifier(phrase, step))
        return true;
    if (phrase->at->kind == WORD_CARD)
        return take_card(set, phrase, &step->effect, error);
    if (phrase->at->kind == WORD_NUMBER)
        return take_number(set, phrase, step, error);
    if (*phrase->at->text == '(')
        return take_amount(set, phrase, step, error);
    bool taken = false;
    if (!describe_more(set, phrase, &step->target, &taken, error))
        return false;
    if (taken)
        return true;
    if (step->form)
        return fail_at_word(*phrase, "a target such as \"enemy minions\", or \";\" before the next effect",
                            error);
    const char *verbs[G_N_ELEMENTS(verb_forms) + 1] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(verb_forms); i++)
        verbs[i] = verb_forms[i].words;
    g_autofree char *suggestion = text_suggest(phrase->at->text, verbs);
    return fail_input(error, "\"%s\" is not an action; %s", phrase->at->text, suggestion);
}

static bool check_step(const Step *step, GError **error) {
    static const char *const amounts[] = {"no amount", "one amount", "two amounts, as in 1/2"};
    const VerbForm *form = step->form;
    if (!form)
        return fail_input(error, "an effect has no action, such as damage, heal, buff or draw");
    if (step->amounts != form->amounts)
        return fail_input(error, "\"%s\" takes %s", form->words, amounts[form->amounts]);
    if (step->effect.card_count > form->most_cards || (form->most_cards && !step->effect.card_count))
        return fail_input(error, "\"%s\" takes %s card's name in [brackets]", form->words,
                          form->most_cards ? "a" : "no");
    if (form->most_cards && step->effect.random && !step->target.any_word)
        return fail_input(error,
                          "\"random\" picks a target here, and there is none; only \"summon\" picks among "
                          "cards, as in \"summon random [A] [B] 2 times\"");
    if (form->verb == VERB_GIVE && !step->effect.traits)
        return fail_input(error, "\"give\" takes a keyword, such as taunt");
    if ((form->verb == VERB_ATTACH) != (step->attached.at != step->attached.end))
        return fail_input(error, "\"attach\", and only that, takes effects in {braces}");
    if (step->target.chosen && (step->effect.event != EVENT_PLAY || step->effect.random))
        return fail_input(error, "a target is chosen only on play, and is then not random");
    return true;
}

static bool read_steps(Draft *draft, Phrase phrase, bool attached, GError **error);

// `start` holds the trigger.
static bool read_step(Draft *draft, Phrase phrase, const Effect *start, GError **error) {
    Step step = {.effect = *start, .target = description_new()};
    bool conditional = phrase_has(phrase, "if");
    for (Phrase body = phrase_split(&phrase, "if"); body.at < body.end;)
        if (!take_step_word(draft->set, &body, &step, error))
            return false;
    if (!check_step(&step, error))
        return false;
    if (conditional) {
        if (step.effect.guard != GUARD_NONE)
            return fail_input(error, "an effect has only one of \"if\", \"likewise\" and \"otherwise\"");
        step.effect.guard = GUARD_IF;
        step.effect.test = (int8_t)read_condition(draft, phrase, error);
        if (step.effect.test == NO_TEST)
            return false;
    }
    if (step.target.chosen && !draft_choose(draft, step.target.selection, error))
        return false;
    if (step.target.any_word)
        step.effect.target = step.target.chosen ? selection_of(EVERYONE, SCOPE_IT) : step.target.selection;
    if (!draft_add_effect(draft, step.effect, &step.sites, error))
        return false;
    if (step.effect.verb == VERB_ATTACH && start->attached)
        return fail_input(error, "an attached effect cannot attach another");
    for (int i = 0; step.effect.verb == VERB_ATTACH && i < draft->card->effect_count; i++)
        if (draft->effects[i].attached)
            return fail_input(error, "a card has at most one \"attach\"");
    return read_steps(draft, step.attached, true, error);
}

static bool read_needs(Draft *draft, Phrase phrase, GError **error) {
    if (draft->card->needs != NO_TEST)
        return fail_input(error, "a card has one \"needs:\"; join the conditions with \"and\"");
    draft->card->needs = (int8_t)read_condition(draft, phrase, error);
    return draft->card->needs != NO_TEST;
}

// A step without a trigger has that of the one before.
static bool read_steps(Draft *draft, Phrase phrase, bool attached, GError **error) {
    Effect start = effect_new();
    start.attached = attached;
    while (phrase.at != phrase.end) {
        Phrase step = phrase_split(&phrase, ";");
        if (step.at == step.end)
            continue;
        if (phrase_take(&step, "needs :")) {
            if (!read_needs(draft, step, error))
                return false;
            continue;
        }
        if (phrase_has(step, ":") && !read_trigger(draft->set, phrase_split(&step, ":"), &start, error))
            return false;
        if (!read_step(draft, step, &start, error))
            return false;
    }
    return true;
}

bool read_effects(Draft *draft, const GArray *words, GError **error) {
    return read_steps(draft, phrase_of(words), false, error);
}

bool read_keywords(Draft *draft, const GArray *words, GError **error) {
    for (Phrase phrase = phrase_of(words); phrase.at != phrase.end;) {
        unsigned traits = take_keyword(&phrase);
        if (traits) {
            draft->card->traits |= traits;
        } else if (phrase_take(&phrase, "spell damage")) {
            if (phrase.at == phrase.end || phrase.at->kind != WORD_NUMBER || draft->card->spell_damage)
                return fail_at_word(phrase, "the one amount of spell damage", error);
            if (!draft_set_number(draft, KNOB_SPELL_DAMAGE, phrase.at->number, phrase.at->site, error))
                return false;
            phrase.at++;
        } else if (phrase_take(&phrase, "removal")) {
            draft->card->removal = true;
        } else if (phrase_take(&phrase, "token")) {
            draft->entry->token = true;
        } else if (phrase_take(&phrase, "unique")) {
            draft->entry->unique = true;
        } else if (!phrase_take(&phrase, ",") && !phrase_take(&phrase, ";")) {
            return fail_at_word(
                phrase,
                "a keyword: taunt, charge, rush, hesitant, windfury, shield, stealth, lethal, "
                "frozen, spell damage N, removal, token or unique",
                error);
        }
    }
    return true;
}

bool read_text(Draft *draft, WordReader *reader, Text text, GError **error) {
    g_autoptr(GArray) words = words_new();
    return words_add_text(words, text, error) && reader(draft, words, error);
}

int class_number(CardSet *set, const char *name) {
    return !name || text_same(name, "neutral") || text_same(name, "any") ? NEUTRAL
                                                                         : label_number(set->classes, name);
}
