// Derives from a card's effects the facts that let the search take shortcuts.
#include "worker/games/cards/match.h"

#include <glib.h>

enum {
    PLAIN_TRAITS = TRAIT_TAUNT | TRAIT_WINDFURY | TRAIT_CHARGE | TRAIT_LETHAL,
    DEADLY = 2 * STAT_LIMIT, // more damage than anything survives
    HARM_EVENTS = 1 << EVENT_TAKES_DAMAGE | 1 << EVENT_DEALS_DAMAGE | 1 << EVENT_DIES | 1 << EVENT_ATTACKS,
    GAIN_LIMIT = 1 << 26, // larger gains are left unbounded, so that bounds cannot overflow
};

static bool is_played(const Effect *effect) {
    return effect->event == EVENT_PLAY && !effect->attached;
}

static bool is_constant(const Effect *effect) {
    return effect->amount.measure == MEASURE_NUMBER && effect->second.measure == MEASURE_NUMBER;
}

static bool is_single(const Effect *effect) {
    return effect->target.scope == SCOPE_IT || effect->target.scope == SCOPE_SELF;
}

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

static uint16_t events_heard(const Card *card, bool attached) {
    unsigned events = 0;
    for (int i = 0; i < card->effect_count; i++) {
        const Effect *effect = &card->effects[i];
        if (effect->attached != attached || effect->event == EVENT_PLAY)
            continue;
        events |= 1U << effect->event;
        if ((1U << effect->event & HARM_EVENTS) && effect->subject.scope != SCOPE_SELF)
            events |= LISTENS_WIDELY;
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

static Habits find_habits(const MatchCard *entry) {
    const Card *card = &entry->card;
    Habits habits = {
        .sensible = sensible_choices(card),
        .reach = card->chooses && card->type == CARD_MINION ? card->choice.lanes : 0,
        .reads = card->needs != NO_TEST,
        .enables = card->spell_damage != 0 || entry->listens != 0 || card->type == CARD_WEAPON,
        .extends = (card->traits & TRAIT_CHARGE) || entry->listens != 0 || card->type == CARD_WEAPON,
        .summons = card->type == CARD_MINION,
    };
    for (int i = 0; i < card->effect_count; i++) {
        const Effect *effect = &card->effects[i];
        habits.positional |= effect->target.scope == SCOPE_ADJACENT;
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

static int64_t keyword_worth(unsigned traits, const int32_t *weights) {
    return (traits & TRAIT_WINDFURY ? weights[WEIGHT_WINDFURY] : 0) +
           (traits & TRAIT_SHIELD ? weights[WEIGHT_SHIELD] : 0) +
           (traits & TRAIT_STEALTH ? weights[WEIGHT_STEALTH] : 0);
}

static int64_t stats_worth(int attack, int health, const int32_t *weights) {
    return (int64_t)attack * weights[WEIGHT_ATTACK] + (int64_t)health * weights[WEIGHT_HEALTH];
}

static void promise_gain(Promise *promise, int32_t *sum, int64_t gain) {
    if (*sum + gain > GAIN_LIMIT)
        promise->open = true;
    else
        *sum += (int32_t)gain;
}

static void promise_body(Promise *promise, const Card *minion, const int32_t *weights) {
    promise_gain(promise, &promise->fixed,
                 weights[WEIGHT_MINION] + stats_worth(minion->attack, minion->health, weights) +
                     keyword_worth(minion->traits, weights) +
                     (int64_t)minion->spell_damage * weights[WEIGHT_SPELL_DAMAGE]);
    promise->taunts = (int16_t)(promise->taunts + (minion->traits & TRAIT_TAUNT ? 1 : 0));
    promise->events |= 1 << EVENT_SUMMONED | 1 << EVENT_AURA;
}

static void promise_harm(Promise *promise, const Effect *effect, const Card *card) {
    int damage = effect->verb == VERB_DESTROY ? DEADLY : effect->amount.number * effect->times;
    unsigned lanes = effect->target.lanes & ENEMY_SIDE;
    bool chosen = effect->target.scope == SCOPE_IT;
    bool one_victim = chosen || (effect->random == 1 && effect->times == 1 && effect->verb != VERB_SCATTER);
    promise->events |= HARM_EVENTS;
    if (card->type == CARD_SPELL)
        promise->hits = (uint8_t)MIN(promise->hits + effect->times, REPEAT_LIMIT);
    if (one_victim && promise->aimed_lanes == 0 && (chosen || !card->chooses)) {
        promise->aimed = (int16_t)MIN(damage, DEADLY);
        promise->aimed_lanes = (uint16_t)lanes;
    } else if (lanes != 0) {
        promise->swept = (int16_t)MIN(promise->swept + damage, DEADLY);
        promise->swept_lanes |= lanes;
    }
}

// Adds a gain that each friendly minion among the effect's targets makes.
static void promise_to_friends(Promise *promise, const Effect *effect, int64_t gain) {
    if (effect->target.lanes & OWN_MINIONS)
        promise_gain(promise, is_single(effect) ? &promise->fixed : &promise->per_friend,
                     gain * effect->times);
}

static void promise_life(Promise *promise, const Effect *effect, const int32_t *weights) {
    if (!(effect->target.lanes & OWN_HERO))
        return;
    int life = effect->amount.number * effect->times;
    promise->life = (int16_t)MIN(promise->life + life, DEADLY);
    promise_gain(promise, &promise->fixed, (int64_t)life * weights[WEIGHT_OWN_HEALTH]);
}

static void promise_effect(Promise *promise, const Effect *effect, const Card *card, const Match *match,
                           const int32_t *weights) {
    int amount = effect->amount.number;
    int64_t card_worth = weights[WEIGHT_CARD] + (match->rich ? weights[WEIGHT_REMOVAL] : 0);
    promise->open |= !is_constant(effect) || amount < 0 || effect->second.number < 0;
    switch (effect->verb) {
    case VERB_DAMAGE:
    case VERB_SCATTER:
    case VERB_DESTROY:
        promise_harm(promise, effect, card);
        break;
    case VERB_HEAL:
        promise->events |= 1 << EVENT_HEALED;
        promise_to_friends(promise, effect, stats_worth(0, amount, weights));
        promise_life(promise, effect, weights);
        break;
    case VERB_ARMOUR:
        promise_life(promise, effect, weights);
        break;
    case VERB_BUFF:
        promise_to_friends(promise, effect, stats_worth(amount, effect->second.number, weights));
        break;
    case VERB_GIVE:
        promise->events |= 1 << EVENT_AURA;
        promise_to_friends(promise, effect, keyword_worth(effect->traits, weights));
        if (effect->traits & TRAIT_TAUNT)
            promise->taunts = (int16_t)(promise->taunts + (is_single(effect) ? 1 : SIDE_LANES));
        break;
    case VERB_DRAW:
    case VERB_COPY:
        promise->open |= (effect->target.lanes & ENEMY_HERO) != 0;
        promise_gain(promise, &promise->fixed, card_worth * amount * effect->times);
        break;
    case VERB_RECEIVE:
    case VERB_DISCOVER:
        promise_gain(promise, &promise->fixed, card_worth * MAX(effect->card_count, 1) * effect->times);
        break;
    case VERB_SUMMON:
        promise->open |= effect->times > 1;
        for (int i = 0; i < effect->card_count; i++) {
            const MatchCard *token = &match->cards[effect->cards[i]];
            promise->open |= (token->listens & 1 << EVENT_AURA) != 0;
            promise_body(promise, &token->card, weights);
        }
        break;
    case VERB_BOOST:
    case VERB_ATTACH:
    case VERB_EQUIP:
    case VERB_BUFF_WEAPON:
    case VERB_DISCARD:
    case VERB_MANA:
    case VERB_CRYSTALS:
        break;
    default:
        promise->open = true;
    }
}

static Promise find_promise(const Card *card, const Match *match, const int32_t *weights) {
    Promise promise = {.events = card->type == CARD_SPELL ? 1 << EVENT_CASTS : 0};
    if (card->type != CARD_POWER)
        promise.fixed = -weights[WEIGHT_CARD] - (card->removal ? weights[WEIGHT_REMOVAL] : 0);
    if (card->type == CARD_MINION)
        promise_body(&promise, card, weights);
    for (int i = 0; i < card->effect_count; i++) {
        const Effect *effect = &card->effects[i];
        if (is_played(effect) || effect->event == EVENT_AURA)
            promise_effect(&promise, effect, card, match, weights);
    }
    return promise;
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
    match->rich = match->spies = match->positional = false;
    for (int i = 0; i < match->card_count; i++) {
        MatchCard *entry = &match->cards[i];
        entry->listens = events_heard(&entry->card, false);
        entry->attached_listens = events_heard(&entry->card, true);
        entry->habits = find_habits(entry);
        match->rich |= needs_rich(&entry->card);
        match->spies |= has_verb(&entry->card, VERB_COPY);
        match->positional |= entry->habits.positional;
    }
    for (int s = 0; s < 2; s++) {
        Seat *seat = &match->seats[s];
        seat->threat = seat->power == NO_CARD ? 0 : power_threat(&match->cards[seat->power].card, match);
        if (seat->player.kind != PLAYER_VALUE)
            continue;
        for (int i = 0; i < match->card_count; i++)
            match->cards[i].promise[s] = find_promise(&match->cards[i].card, match, seat->player.weights);
    }
}
