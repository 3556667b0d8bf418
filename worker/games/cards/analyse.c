// Derives from a card's effects the facts that let the search take shortcuts.
#include "worker/games/cards/analyse.h"

#include <glib.h>

enum { PLAIN_TRAITS = TRAIT_TAUNT | TRAIT_WINDFURY | TRAIT_CHARGE | TRAIT_LETHAL };

static bool is_harm(const Effect *effect) {
    return effect->verb == VERB_DAMAGE || effect->verb == VERB_DESTROY || effect->verb == VERB_SCATTER;
}

static bool is_help(const Effect *effect) {
    switch (effect->verb) {
    case VERB_GIVE:
        return !(effect->traits & (TRAIT_FROZEN | TRAIT_HESITANT | TRAIT_TAUNT));
    case VERB_HEAL:
    case VERB_BUFF:
    case VERB_BOOST:
    case VERB_ARMOUR:
        return effect->amount.number >= 0 && effect->second.number >= 0;
    default:
        return false;
    }
}

static bool needs_rich(const Card *card) {
    bool rich = card->type == CARD_WEAPON || card->removal || (card->traits & ~PLAIN_TRAITS);
    for (int i = 0; i < card->effect_count; i++) {
        const Effect *effect = &card->effects[i];
        rich |= effect->event != EVENT_PLAY || effect->verb >= VERB_GIVE || effect->target.filtered ||
                effect->guard != GUARD_NONE || !is_constant(effect) || effect->target.scope == SCOPE_ADJACENT;
    }
    for (int i = 0; i < card->test_count; i++) {
        const Selection *of = &card->tests[i].quantity.of;
        rich |= of->filtered || of->scope == SCOPE_ADJACENT;
    }
    return rich || card->choice.filtered;
}

static bool hears_only_itself(const Card *card, const Effect *effect) {
    return effect->subject.scope == SCOPE_SELF ||
           (card->type == CARD_WEAPON && !effect->attached && effect->subject.lanes == OWN_HERO);
}

static uint16_t events_heard(const Card *card, bool attached) {
    unsigned events = 0;
    for (int i = 0; i < card->effect_count; i++) {
        const Effect *effect = &card->effects[i];
        if (effect->attached != attached || effect->event == EVENT_PLAY)
            continue;
        unsigned heard = 1U << effect->event;
        bool scores = effect->verb != VERB_GIVE || effect->traits != TRAIT_FROZEN;
        if ((heard & HARM_EVENTS) && scores)
            heard |= LISTENS_KEENLY | (hears_only_itself(card, effect) ? 0 : LISTENS_WIDELY);
        events |= heard | ((heard & LISTENS_TO_ACTIONS) && !is_mild(effect) ? LISTENS_WILDLY : 0);
    }
    return (uint16_t)events;
}

// Harm is for the enemy and help for friends. A card that does both, or something else, may go anywhere.
static uint16_t sensible_choices(const Card *card) {
    bool harms = false;
    bool helps = false;
    for (int i = 0; i < card->effect_count; i++) {
        const Effect *effect = &card->effects[i];
        if (!is_played(effect) || effect->target.scope != SCOPE_IT)
            continue;
        if (!is_harm(effect) && !is_help(effect) && effect->verb != VERB_GIVE)
            return EVERYONE;
        harms |= is_harm(effect);
        helps |= is_help(effect);
    }
    if (harms == helps)
        return EVERYONE;
    return harms ? ENEMY_SIDE : OWN_SIDE;
}

static bool extends_turn(const Effect *effect) {
    return effect->verb >= VERB_DRAW && effect->verb != VERB_ARMOUR;
}

static bool changes_resources(const Effect *effect) {
    return effect->verb == VERB_MANA || effect->verb == VERB_CRYSTALS || effect->verb == VERB_EQUIP ||
           effect->verb == VERB_RETURN || effect->verb == VERB_STEAL || effect->verb == VERB_RECEIVE;
}

// A buff counts twice, for a minion that attacks twice.
static int face_damage(const Effect *effect) {
    if (!is_constant(effect))
        return STAT_LIMIT;
    int amount = effect->amount.number * effect->times;
    switch (effect->verb) {
    case VERB_DAMAGE:
    case VERB_SCATTER:
        return effect->target.lanes & ENEMY_HERO ? amount : 0;
    case VERB_BUFF:
    case VERB_BOOST:
    case VERB_BUFF_WEAPON:
    case VERB_SET_ATTACK:
        return 2 * MAX(amount, 0);
    case VERB_HEAL:
    case VERB_ARMOUR:
        return 0;
    default:
        return effect->target.lanes & ENEMY_HERO || effect->verb > VERB_DRAW ? STAT_LIMIT : 0;
    }
}

static bool does_only(const Card *card, Verb verb) {
    return card->chooses && card->effect_count == 1 && card->effects[0].verb == verb;
}

static Habits find_habits(const MatchCard *entry) {
    const Card *card = &entry->card;
    Habits habits = {
        .sensible = sensible_choices(card),
        .reach = card->chooses && card->type == CARD_MINION ? card->choice.lanes : 0,
        .face =
            (int16_t)MIN(2 * card->spell_damage +
                             (card->type == CARD_WEAPON || (card->traits & TRAIT_CHARGE) ? card->attack : 0),
                         STAT_LIMIT),
        .reads = card->needs != NO_TEST,
        .enables = card->spell_damage != 0 || entry->listens != 0 || card->type == CARD_WEAPON,
        .extends = (card->traits & TRAIT_CHARGE) || entry->listens != 0 || card->type == CARD_WEAPON,
        .hastens = does_only(card, VERB_BOOST) && card->effects[0].amount.number > 0,
        .only_mends = does_only(card, VERB_HEAL) && card->effects[0].target.scope == SCOPE_IT,
        .summons = card->type == CARD_MINION,
    };
    for (int i = 0; i < card->effect_count; i++) {
        const Effect *effect = &card->effects[i];
        habits.positional |= effect->target.scope == SCOPE_ADJACENT;
        habits.face = (int16_t)MIN(habits.face + face_damage(effect), STAT_LIMIT);
        if (!is_played(effect))
            continue;
        if (!is_single(effect))
            habits.reach |= effect->target.lanes;
        habits.reads |= effect->guard != GUARD_NONE || !is_constant(effect) || effect->random > 0 ||
                        effect->verb == VERB_SCATTER || effect->verb == VERB_DISCARD;
        habits.draws |=
            effect->verb == VERB_DRAW || effect->verb == VERB_DISCOVER || effect->verb == VERB_COPY;
        habits.enables |= changes_resources(effect);
        habits.extends |= extends_turn(effect);
        habits.summons |= effect->verb == VERB_SUMMON;
    }
    return habits;
}

// Most conditions for playing a card only ask for someone in some lanes.
static void find_ways(MatchCard *entry) {
    const Card *card = &entry->card;
    const Test *needs = card->needs == NO_TEST ? NULL : &card->tests[card->needs];
    const Selection *of = needs ? &needs->quantity.of : NULL;
    bool simple = needs && card->type != CARD_MINION && needs->kind == TEST_RANGE && !needs->negated &&
                  needs->quantity.measure == MEASURE_COUNT && needs->least == 1 &&
                  needs->most >= LANE_COUNT && !of->filtered && of->scope == SCOPE_ALL;
    bool picks = card->chooses && card->type != CARD_MINION;
    entry->ways = picks ? card->choice.lanes : OPENING_ALWAYS;
    entry->aims = card->chooses && !picks;
    entry->gate = simple ? of->lanes : OPENING_ALWAYS;
    entry->fussy =
        (needs && !simple) || (picks && (card->choice.filtered || card->choice.scope != SCOPE_ALL));
    if (card->type == CARD_MINION) {
        entry->ways = OWN_SIDE;
        entry->gate = OPENING_ROOM;
    }
}

// What the value player fears from a hero power: its damage, or the attack that it gives the hero.
static int power_threat(const Card *power, const Match *match) {
    int threat = 0;
    for (int i = 0; i < power->effect_count; i++) {
        const Effect *effect = &power->effects[i];
        if ((effect->verb == VERB_DAMAGE && (effect->target.lanes & ENEMY_HERO)) ||
            effect->verb == VERB_BOOST)
            threat += effect->amount.number;
        else if (effect->verb == VERB_EQUIP)
            threat += match->cards[effect->cards[0]].card.attack;
    }
    return threat;
}

static bool has_verb(const Card *card, Verb verb) {
    for (int i = 0; i < card->effect_count; i++)
        if (card->effects[i].verb == verb)
            return true;
    return false;
}

void match_analyse(Match *match) {
    match->rich = match->has_removal = match->spies = match->positional = false;
    for (int i = 0; i < match->card_count; i++) {
        MatchCard *entry = &match->cards[i];
        entry->listens = events_heard(&entry->card, false);
        entry->attached_listens = events_heard(&entry->card, true);
        entry->habits = find_habits(entry);
        find_ways(entry);
        match->has_removal |= entry->card.removal;
        match->rich |= needs_rich(&entry->card);
        match->spies |= has_verb(&entry->card, VERB_COPY);
        match->positional |= entry->habits.positional;
    }
    // A drawn card can do what any card can.
    int most_face = 0;
    for (int i = 0; i < match->card_count; i++)
        most_face = MAX(most_face, match->cards[i].habits.face);
    for (int i = 0; i < match->card_count; i++)
        if (match->cards[i].habits.draws)
            match->cards[i].habits.face = (int16_t)most_face;
    for (int s = 0; s < 2; s++) {
        Seat *seat = &match->seats[s];
        seat->threat = seat->power == NO_CARD ? 0 : power_threat(&match->cards[seat->power].card, match);
        if (seat->player.kind == PLAYER_VALUE)
            find_promises(match, s);
    }
}
