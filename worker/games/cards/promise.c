// Derives from a card's effects the most that playing it can add to the value player's score.
#include "worker/games/cards/analyse.h"

#include <glib.h>

enum {
    DEADLY = 2 * STAT_LIMIT, // more damage than anything survives
    GAIN_LIMIT = 1 << 22,    // larger gains are left unbounded, so that bounds cannot overflow
};

typedef struct {
    const Match *match;
    const int32_t *weights;
    const Card *card;
    Promise promise;
} Estimate;

static int64_t keyword_worth(unsigned traits, const int32_t *weights) {
    return (traits & TRAIT_WINDFURY ? weights[WEIGHT_WINDFURY] : 0) +
           (traits & TRAIT_SHIELD ? weights[WEIGHT_SHIELD] : 0) +
           (traits & TRAIT_STEALTH ? weights[WEIGHT_STEALTH] : 0);
}

static int64_t stats_worth(int attack, int health, const int32_t *weights) {
    return (int64_t)attack * weights[WEIGHT_ATTACK] + (int64_t)health * weights[WEIGHT_HEALTH];
}

// Without its taunt, whose worth depends on the danger.
static int64_t body_worth(const Card *minion, const int32_t *weights) {
    return weights[WEIGHT_MINION] + stats_worth(minion->attack, minion->health, weights) +
           keyword_worth(minion->traits, weights) +
           (int64_t)minion->spell_damage * weights[WEIGHT_SPELL_DAMAGE];
}

static int32_t best_taunt(const int32_t *weights) {
    return MAX(weights[WEIGHT_TAUNT], MAX(weights[WEIGHT_TAUNT + 1], weights[WEIGHT_TAUNT + 2]));
}

static void add_gain(Promise *promise, int32_t *sum, int64_t gain) {
    if (*sum + gain > GAIN_LIMIT)
        promise->open = true;
    else
        *sum += (int32_t)gain;
}

static void add_damage(Estimate *estimate, const Effect *effect, int damage) {
    Promise *promise = &estimate->promise;
    unsigned lanes = effect->target.lanes & ENEMY_SIDE;
    bool chosen = effect->target.scope == SCOPE_IT;
    bool one_victim = effect->random == 1 && effect->times == 1 && effect->verb != VERB_SCATTER;
    promise->events |= HARM_EVENTS;
    if (estimate->card->type == CARD_SPELL)
        promise->hits = (uint8_t)MIN(promise->hits + effect->times, REPEAT_LIMIT);
    if (chosen || (one_victim && !estimate->card->chooses && !promise->aimed_lanes)) {
        promise->aimed = (int16_t)MIN(promise->aimed + damage, DEADLY);
        promise->aimed_lanes |= lanes;
    } else if (lanes != 0) {
        promise->swept = (int16_t)MIN(promise->swept + damage, DEADLY);
        promise->swept_lanes |= lanes;
    }
}

// Adds a gain that each friendly minion among the effect's targets makes.
static void add_for_friends(Promise *promise, const Effect *effect, int64_t gain) {
    int32_t *sum = effect->target.scope == SCOPE_IT ? &promise->boon : &promise->fixed;
    if (effect->target.lanes & OWN_MINIONS)
        add_gain(promise, is_single(effect) ? sum : &promise->per_friend, gain * effect->times);
}

static void add_life(Estimate *estimate, const Effect *effect, int32_t *sum) {
    Promise *promise = &estimate->promise;
    int life = effect->target.lanes & OWN_HERO ? effect->amount.number * effect->times : 0;
    promise->life = (int16_t)MIN(promise->life + life, DEADLY);
    add_gain(promise, sum, (int64_t)life * estimate->weights[WEIGHT_OWN_HEALTH]);
}

static void add_healing(Estimate *estimate, const Effect *effect) {
    Promise *promise = &estimate->promise;
    int64_t gain = stats_worth(0, effect->amount.number, estimate->weights);
    bool alone = effect->target.scope == SCOPE_IT && estimate->card->effect_count == 1;
    if (alone) {
        add_gain(promise, &promise->mend, gain * effect->times + 1);
    } else {
        promise->events |= 1 << EVENT_HEALED;
        add_for_friends(promise, effect, gain);
    }
    add_life(estimate, effect, alone ? &promise->mend : &promise->fixed);
}

static void add_summons(Estimate *estimate, const Effect *effect) {
    Promise *promise = &estimate->promise;
    int64_t sum = 0;
    for (int i = 0; i < effect->card_count; i++) {
        const MatchCard *token = &estimate->match->cards[effect->cards[i]];
        int64_t worth = body_worth(&token->card, estimate->weights) +
                        (token->card.traits & TRAIT_TAUNT ? best_taunt(estimate->weights) : 0);
        sum = effect->summon_mode == SUMMON_EACH ? sum + worth : MAX(sum, worth);
        promise->open |= (token->listens & 1 << EVENT_AURA) != 0;
    }
    int count = effect->times * (effect->summon_mode == SUMMON_EACH ? effect->card_count : 1);
    promise->bodies = (uint8_t)MIN(promise->bodies + count, SIDE_LANES);
    promise->events |= 1 << EVENT_SUMMONED;
    add_gain(promise, &promise->fixed, sum * effect->times);
}

// At best, an enemy that is changed beyond a buff is as good as dead.
static void add_change(Estimate *estimate, const Effect *effect, int64_t card_worth) {
    Promise *promise = &estimate->promise;
    const int32_t *weights = estimate->weights;
    promise->open |= effect->target.scope != SCOPE_IT || estimate->card->effect_count > 1;
    add_damage(estimate, effect, DEADLY);
    if (effect->verb == VERB_TRANSFORM) {
        const MatchCard *token = &estimate->match->cards[effect->cards[0]];
        promise->open |= (token->listens & 1 << EVENT_AURA) != 0;
        promise->replaces = true;
        promise->bodies = 1;
        add_gain(promise, &promise->leaves, body_worth(&token->card, weights));
        add_for_friends(promise, effect, promise->leaves + best_taunt(weights));
    } else if (effect->verb == VERB_RETURN) {
        promise->replaces = true;
        add_for_friends(promise, effect, card_worth);
    } else {
        int amount = effect->amount.number;
        add_for_friends(promise, effect,
                        stats_worth(amount, effect->verb == VERB_SET_HEALTH ? amount : 0, weights));
    }
}

static void add_effect(Estimate *estimate, const Effect *effect) {
    Promise *promise = &estimate->promise;
    const int32_t *weights = estimate->weights;
    int amount = effect->amount.number;
    int64_t card_worth = weights[WEIGHT_CARD] + (estimate->match->has_removal ? weights[WEIGHT_REMOVAL] : 0);
    promise->open |= !is_constant(effect) || amount < 0 || effect->second.number < 0;
    switch (effect->verb) {
    case VERB_DAMAGE:
    case VERB_SCATTER:
    case VERB_DESTROY:
        add_damage(estimate, effect, effect->verb == VERB_DESTROY ? DEADLY : amount * effect->times);
        break;
    case VERB_HEAL:
        add_healing(estimate, effect);
        break;
    case VERB_ARMOUR:
        add_life(estimate, effect, &promise->fixed);
        break;
    case VERB_BUFF:
        add_for_friends(promise, effect, stats_worth(amount, effect->second.number, weights));
        break;
    case VERB_GIVE: // which may bring a minion under an aura
        promise->bodies |= effect->traits != TRAIT_FROZEN && is_single(effect);
        add_for_friends(promise, effect,
                        keyword_worth(effect->traits, weights) +
                            (effect->traits & TRAIT_TAUNT ? best_taunt(weights) : 0));
        break;
    case VERB_DRAW:
    case VERB_COPY:
        promise->open |= (effect->target.lanes & ENEMY_HERO) != 0;
        add_gain(promise, &promise->fixed, card_worth * amount * effect->times);
        break;
    case VERB_RECEIVE:
    case VERB_DISCOVER:
        add_gain(promise, &promise->fixed, card_worth * MAX(effect->card_count, 1) * effect->times);
        break;
    case VERB_SUMMON:
        add_summons(estimate, effect);
        break;
    case VERB_TRANSFORM:
    case VERB_RETURN:
    case VERB_SET_ATTACK:
    case VERB_SET_HEALTH:
        add_change(estimate, effect, card_worth);
        break;
    case VERB_DESTROY_WEAPON: // it lowers the threat, as life does
        promise->life = DEADLY;
        break;
    default:
        promise->open |= effect->verb == VERB_SILENCE || effect->verb == VERB_STEAL;
    }
}

static Promise find_promise(const MatchCard *entry, const Match *match, const int32_t *weights) {
    const Card *card = &entry->card;
    Estimate estimate = {match, weights, card, {.events = card->type == CARD_SPELL ? 1 << EVENT_CASTS : 0}};
    Promise *promise = &estimate.promise;
    if (card->type != CARD_POWER)
        promise->fixed = -weights[WEIGHT_CARD] - (card->removal ? weights[WEIGHT_REMOVAL] : 0);
    if (card->type == CARD_MINION) {
        add_gain(promise, &promise->fixed, body_worth(card, weights));
        promise->taunts = (card->traits & TRAIT_TAUNT) != 0;
        promise->bodies = 1;
        promise->events = 1 << EVENT_SUMMONED;
    }
    for (int i = 0; i < card->effect_count; i++)
        if (is_played(&card->effects[i]) || card->effects[i].event == EVENT_AURA)
            add_effect(&estimate, &card->effects[i]);
    bool reaches_hero = (promise->aimed_lanes | promise->swept_lanes) & ENEMY_HERO;
    promise->face = (int16_t)(reaches_hero ? promise->aimed + promise->swept : 0);
    promise->face_hits = reaches_hero ? promise->hits : 0;
    promise->blind_lanes = promise->swept_lanes | (card->chooses ? 0 : promise->aimed_lanes);
    promise->idle = !promise->open && !entry->habits.extends && !entry->habits.summons &&
                    !(promise->per_friend | promise->boon | promise->mend | promise->life);
    return *promise;
}

static int64_t aura_gain(const Card *card, const int32_t *weights) {
    int64_t gain = 0;
    for (int i = 0; i < card->effect_count; i++) {
        const Effect *effect = &card->effects[i];
        if (effect->event == EVENT_AURA)
            gain += stats_worth(abs(effect->amount.number), abs(effect->second.number), weights) +
                    keyword_worth(effect->traits, weights) +
                    (effect->traits & TRAIT_TAUNT ? best_taunt(weights) : 0);
    }
    return gain;
}

void find_promises(Match *match, int seat) {
    const int32_t *weights = match->seats[seat].player.weights;
    int64_t most = 0;
    for (int i = 0; i < match->card_count; i++) {
        match->cards[i].promise[seat] = find_promise(&match->cards[i], match, weights);
        most = MAX(most, aura_gain(&match->cards[i].card, weights));
    }
    match->seats[seat].aura_gain = (int32_t)MIN(most, GAIN_LIMIT / 4);
}
