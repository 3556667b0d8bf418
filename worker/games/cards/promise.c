// Derives from a card's effects the most that playing it can add to the value player's score.
#include "worker/games/cards/analyse.h"

#include <glib.h>

enum { GAIN_LIMIT = 1 << 22 }; // larger gains are left unbounded, so that bounds cannot overflow

typedef struct {
    const Match *match;
    const int32_t *weights;
    const Card *card;
    int32_t taunt; // the most that one is worth, at this danger level or a safer one
    bool open;     // no bound is known
    Promise promise;
} Estimate;

static int64_t keyword_worth(const Estimate *estimate, unsigned traits) {
    const int32_t *weights = estimate->weights;
    return (traits & TRAIT_TAUNT ? estimate->taunt : 0) +
           (traits & TRAIT_WINDFURY ? weights[WEIGHT_WINDFURY] : 0) +
           (traits & TRAIT_SHIELD ? weights[WEIGHT_SHIELD] : 0) +
           (traits & TRAIT_STEALTH ? weights[WEIGHT_STEALTH] : 0);
}

static int64_t stats_worth(const Estimate *estimate, int attack, int health) {
    return (int64_t)attack * estimate->weights[WEIGHT_ATTACK] +
           (int64_t)health * estimate->weights[WEIGHT_HEALTH];
}

static int64_t body_worth(const Estimate *estimate, const Card *minion) {
    return estimate->weights[WEIGHT_MINION] + stats_worth(estimate, minion->attack, minion->health) +
           keyword_worth(estimate, minion->traits) +
           (int64_t)minion->spell_damage * estimate->weights[WEIGHT_SPELL_DAMAGE];
}

static int64_t card_worth(const Estimate *estimate) {
    return estimate->weights[WEIGHT_CARD] +
           (estimate->match->has_removal ? estimate->weights[WEIGHT_REMOVAL] : 0);
}

static void add_gain(Estimate *estimate, int32_t *sum, int64_t gain) {
    if (llabs(*sum + gain) > GAIN_LIMIT)
        estimate->open = true;
    else
        *sum += (int32_t)gain;
}

static void add_event(Promise *promise, unsigned event, bool once) {
    promise->repeats |= !once || (promise->events & event);
    promise->events |= event;
}

static void add_damage(Estimate *estimate, const Effect *effect, int damage) {
    Promise *promise = &estimate->promise;
    Group lanes = effect->target.lanes;
    bool chosen = effect->target.scope == SCOPE_IT;
    bool one_victim = effect->random == 1 && effect->times == 1 && effect->verb != VERB_SCATTER;
    add_event(promise, LISTENS_WIDELY,
              one_victim || (chosen && effect->times == 1 && effect->verb != VERB_SCATTER));
    promise->blind_lanes |= chosen ? 0 : lanes;
    if (estimate->card->type == CARD_SPELL)
        promise->hits = (uint8_t)MIN(promise->hits + effect->times, REPEAT_LIMIT);
    if (chosen || (one_victim && !estimate->card->chooses && !promise->aimed_lanes)) {
        promise->aimed = MIN(promise->aimed + damage, DEADLY);
        promise->aimed_lanes |= lanes;
    } else if (lanes & ENEMY_SIDE) {
        promise->swept = MIN(promise->swept + damage, DEADLY);
        promise->swept_lanes |= lanes & ENEMY_SIDE;
    }
}

// Adds a gain that each friendly minion among the effect's targets makes, those that the card brings
// included.
static void add_for_friends(Estimate *estimate, const Effect *effect, int64_t gain) {
    Promise *promise = &estimate->promise;
    Scope scope = effect->target.scope;
    if (!(effect->target.lanes & OWN_MINIONS))
        return;
    gain *= effect->times;
    if (scope == SCOPE_IT) {
        add_gain(estimate, &promise->boon, gain);
    } else if (scope == SCOPE_SELF || scope == SCOPE_ADJACENT) {
        add_gain(estimate, &promise->fixed, scope == SCOPE_SELF ? gain : 2 * gain);
    } else {
        bool spares_itself = scope == SCOPE_NOT_SELF && estimate->card->type == CARD_MINION;
        add_gain(estimate, &promise->per_friend, gain);
        add_gain(estimate, &promise->fixed, gain * (promise->bodies - spares_itself));
    }
}

static void add_life(Estimate *estimate, const Effect *effect, bool scored) {
    Promise *promise = &estimate->promise;
    int life = effect->target.lanes & OWN_HERO ? effect->amount.number * effect->times : 0;
    promise->life = (int16_t)MIN(promise->life + life, DEADLY);
    add_gain(estimate, &promise->fixed, scored ? (int64_t)life * estimate->weights[WEIGHT_OWN_HEALTH] : 0);
}

// Healing is bounded by the damage on the board. What the card itself does first is never counted as lost.
static void add_healing(Estimate *estimate, const Effect *effect) {
    Promise *promise = &estimate->promise;
    bool mends = effect->target.lanes & OWN_MINIONS;
    add_event(promise, 1 << EVENT_HEALED,
              effect->times == 1 && (is_single(effect) || !(effect->target.lanes & MINIONS)));
    add_life(estimate, effect, !mends);
    if (mends) {
        promise->mend = (int16_t)MIN(promise->mend + effect->amount.number * effect->times, DEADLY);
        promise->mends_all |= effect->target.scope != SCOPE_IT;
    }
}

// A number of own minions is known to the search, if the buff by it goes to the card's own minion.
static bool counts_friends(const Effect *effect, const Quantity *quantity) {
    return effect->verb == VERB_BUFF && effect->target.scope == SCOPE_SELF &&
           quantity->measure == MEASURE_COUNT && !(quantity->of.lanes & ~OWN_MINIONS);
}

static bool is_bounded(const Effect *effect, const Quantity *quantity) {
    return quantity->measure == MEASURE_NUMBER ? quantity->number >= 0 : counts_friends(effect, quantity);
}

static void add_buff(Estimate *estimate, const Effect *effect, const Quantity *quantity, int64_t per_point) {
    if (counts_friends(effect, quantity))
        add_for_friends(estimate, &(Effect){.times = effect->times, .target = quantity->of}, per_point);
    else
        add_for_friends(estimate, effect, per_point * quantity->number);
}

static void add_summons(Estimate *estimate, const Effect *effect) {
    Promise *promise = &estimate->promise;
    int64_t sum = 0;
    for (int i = 0; i < effect->card_count; i++) {
        const MatchCard *token = &estimate->match->cards[effect->cards[i]];
        int64_t worth = body_worth(estimate, &token->card);
        sum = effect->summon_mode == SUMMON_EACH ? sum + worth : MAX(sum, worth);
        estimate->open |= (token->listens & 1 << EVENT_AURA) != 0;
    }
    int count = effect->times * (effect->summon_mode == SUMMON_EACH ? effect->card_count : 1);
    promise->bodies = (uint8_t)MIN(promise->bodies + count, SIDE_LANES);
    add_event(promise, 1 << EVENT_SUMMONED, count == 1);
    add_gain(estimate, &promise->fixed, sum * effect->times + (int64_t)count * promise->per_friend);
}

// At best, an enemy that is changed beyond a buff is as good as dead.
static void add_change(Estimate *estimate, const Effect *effect) {
    Promise *promise = &estimate->promise;
    estimate->open |= effect->target.scope != SCOPE_IT || estimate->card->effect_count > 1;
    add_damage(estimate, effect, DEADLY);
    if (effect->verb == VERB_TRANSFORM) {
        const MatchCard *token = &estimate->match->cards[effect->cards[0]];
        int64_t worth = body_worth(estimate, &token->card);
        estimate->open |= (token->listens & 1 << EVENT_AURA) != 0;
        promise->replaces = true;
        promise->bodies = (uint8_t)MIN(promise->bodies + 1, SIDE_LANES);
        add_gain(estimate, &promise->leaves,
                 worth - keyword_worth(estimate, token->card.traits & TRAIT_TAUNT));
        add_for_friends(estimate, effect, worth);
    } else if (effect->verb == VERB_RETURN) {
        promise->replaces = true;
        add_for_friends(estimate, effect, card_worth(estimate));
    } else {
        int amount = effect->amount.number;
        add_for_friends(estimate, effect,
                        stats_worth(estimate, amount, effect->verb == VERB_SET_HEALTH ? amount : 0));
    }
}

static void add_effect(Estimate *estimate, const Effect *effect) {
    Promise *promise = &estimate->promise;
    int amount = effect->amount.number;
    estimate->open |= !is_bounded(effect, &effect->amount) || !is_bounded(effect, &effect->second);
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
        add_life(estimate, effect, true);
        break;
    case VERB_BUFF:
        add_buff(estimate, effect, &effect->amount, stats_worth(estimate, 1, 0));
        add_buff(estimate, effect, &effect->second, stats_worth(estimate, 0, 1));
        break;
    case VERB_GIVE: // which may bring a minion under an aura
        promise->bodies = (uint8_t)MAX(promise->bodies, effect->traits != TRAIT_FROZEN && is_single(effect));
        add_for_friends(estimate, effect, keyword_worth(estimate, effect->traits));
        break;
    case VERB_DRAW:
    case VERB_COPY:
        estimate->open |= (effect->target.lanes & ENEMY_HERO) != 0;
        add_gain(estimate, &promise->fixed, card_worth(estimate) * amount * effect->times);
        break;
    case VERB_RECEIVE:
    case VERB_DISCOVER:
        add_gain(estimate, &promise->fixed,
                 card_worth(estimate) * MAX(effect->card_count, 1) * effect->times);
        break;
    case VERB_SUMMON:
        add_summons(estimate, effect);
        break;
    case VERB_TRANSFORM:
    case VERB_RETURN:
    case VERB_SET_ATTACK:
    case VERB_SET_HEALTH:
        add_change(estimate, effect);
        break;
    case VERB_DESTROY_WEAPON: // it lowers the threat, as life does
        promise->life = DEADLY;
        break;
    default:
        estimate->open |= effect->verb == VERB_SILENCE || effect->verb == VERB_STEAL;
    }
}

// The least damage to the enemy hero that pays for a card whose whole gain comes from damage.
static int worthwhile_damage(const Estimate *estimate, const Habits *habits) {
    const Promise *promise = &estimate->promise;
    int32_t per_point = estimate->weights[WEIGHT_ENEMY_HEALTH];
    if (estimate->open || habits->extends || habits->summons || promise->fixed >= 0 ||
        (promise->per_friend | promise->boon | promise->mend | promise->life))
        return 0;
    return per_point ? MIN((per_point - 1 - promise->fixed) / per_point, DEADLY) : DEADLY;
}

static Promise find_promise(Estimate estimate, const Habits *habits) {
    const Card *card = estimate.card;
    Promise *promise = &estimate.promise;
    promise->events = card->type == CARD_SPELL ? 1 << EVENT_CASTS : 0;
    if (card->type != CARD_POWER)
        promise->fixed =
            -estimate.weights[WEIGHT_CARD] - (card->removal ? estimate.weights[WEIGHT_REMOVAL] : 0);
    if (card->type == CARD_MINION) {
        add_gain(&estimate, &promise->fixed, body_worth(&estimate, card));
        promise->bodies = 1;
        promise->events = 1 << EVENT_SUMMONED;
    }
    for (int i = 0; i < card->effect_count; i++)
        if (is_played(&card->effects[i]) || card->effects[i].event == EVENT_AURA)
            add_effect(&estimate, &card->effects[i]);
    bool reaches_hero = (promise->aimed_lanes | promise->swept_lanes) & ENEMY_HERO;
    promise->face = (int16_t)(reaches_hero ? promise->aimed + promise->swept : 0);
    promise->face_hits = reaches_hero ? promise->hits : 0;
    promise->blind = !card->chooses;
    promise->worthwhile = (int16_t)worthwhile_damage(&estimate, habits);
    if (estimate.open)
        *promise = (Promise){.fixed = GAIN_UNKNOWN};
    return *promise;
}

static int64_t aura_gain(const Estimate *estimate) {
    int64_t gain = 0;
    for (int i = 0; i < estimate->card->effect_count; i++) {
        const Effect *effect = &estimate->card->effects[i];
        if (effect->event == EVENT_AURA)
            gain += stats_worth(estimate, abs(effect->amount.number), abs(effect->second.number)) +
                    keyword_worth(estimate, effect->traits);
    }
    return gain;
}

static int64_t trigger_reward(const Estimate *estimate) {
    int64_t gain = 0;
    for (int i = 0; i < estimate->card->effect_count; i++) {
        const Effect *effect = &estimate->card->effects[i];
        int amount = effect->amount.number;
        if (effect->event > EVENT_TURN_ENDS && is_mild(effect))
            gain += effect->times * (effect->verb == VERB_DRAW
                                         ? card_worth(estimate) * amount
                                         : stats_worth(estimate, amount, effect->second.number));
    }
    return gain;
}

void find_promises(Match *match, int number) {
    Seat *seat = &match->seats[number];
    int64_t most = 0;
    for (int i = 0; i < match->card_count; i++) {
        Estimate estimate = {match, seat->player.weights, &match->cards[i].card};
        for (int level = DANGER_LEVELS - 1; level >= 0; level--) {
            estimate.taunt = MAX(estimate.taunt, estimate.weights[WEIGHT_TAUNT + level]);
            seat->promises[i][level] = find_promise(estimate, &match->cards[i].habits);
        }
        int64_t reward = trigger_reward(&estimate);
        seat->rewards[i] = (int32_t)MIN(reward, GAIN_UNKNOWN / 4);
        most = MAX(most, aura_gain(&estimate));
    }
    seat->aura_gain = (int32_t)MIN(most, GAIN_LIMIT / 4);
}
