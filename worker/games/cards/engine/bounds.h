// Bounds on what the last action of a line can add to the value player's score.
#pragma once

#include "worker/games/cards/engine/appraise.h"

enum {
    GAIN_UNKNOWN = 1 << 27, // more than any action gains short of winning
    DEADLY = 2 * STAT_LIMIT,
    ANY_TARGET = EVERYONE | 1 << NO_LANE,
};

// What harming each enemy character can gain.
typedef struct {
    Scores toughness; // the damage that kills it
    Scores kill;
    Scores per_point; // of damage short of that
    Scores scratch;   // for any hit: its shield, or the unknown if it sets off a trigger
    int32_t relief;   // for reaching a safer danger level
    int shortfall;    // the margin missing for that
    int threat;
    const int32_t *weights;
    int32_t aura_gain; // for each new own minion
} Prospects;

INLINE Scores by_hero_and_minion(int32_t hero, int32_t minion) {
    const Scores first = {-1};
    return (first & hero) | (~first & minion);
}

INLINE int32_t relief_at(const Appraisal *appraisal, const int32_t *weights, int level) {
    int from = appraisal->level;
    int32_t gain = weights[WEIGHT_PENALTY + from] - weights[WEIGHT_PENALTY + level] +
                   appraisal->taunt_lead * (weights[WEIGHT_TAUNT + level] - weights[WEIGHT_TAUNT + from]);
    return level > from && gain > 0 ? gain : 0;
}

INLINE int32_t taunt_worth(const Appraisal *appraisal, const int32_t *weights) {
    return weights[WEIGHT_TAUNT + appraisal->level];
}

INLINE void allow_for_abilities(Prospects *prospects, const Board *board, const Seat *seat) {
    Group auras = group_with(board->listens, 1 << EVENT_AURA);
    Scores listens = widened(board->listens, SIDE_ENEMY);
    int32_t lost_aura = seat->aura_gain * count_of(board->present & MINIONS) + prospects->relief;
    prospects->kill += ((listens & 1 << EVENT_AURA) != 0) & lost_aura;
    prospects->scratch =
        (widened(having(board->traits, TRAIT_SHIELD), SIDE_ENEMY) & seat->player.weights[WEIGHT_SHIELD]) |
        (((listens & LISTENS_KEENLY) != 0) & GAIN_UNKNOWN);
    prospects->aura_gain = seat->aura_gain * count_of(auras);
}

INLINE Prospects find_prospects(const Board *board, const Appraisal *appraisal, const Seat *seat) {
    const int32_t *weights = seat->player.weights;
    Scores threat = widened(threats(board), SIDE_ENEMY);
    int32_t wary = relief_at(appraisal, weights, 1);
    int32_t safe = relief_at(appraisal, weights, 2);
    Prospects prospects;
    prospects.weights = weights;
    prospects.toughness = widened(RICH ? board->health + board->armour : board->health, SIDE_ENEMY);
    prospects.per_point = by_hero_and_minion(weights[WEIGHT_ENEMY_HEALTH], weights[WEIGHT_HEALTH]);
    prospects.relief = MAX(wary, safe);
    prospects.shortfall = (appraisal->level == 0 ? WARY_MARGIN : SAFE_MARGIN) - appraisal->margin;
    prospects.threat = life_of(board, OWN_HERO_LANE) - appraisal->margin;
    prospects.kill =
        appraisal->worth[SIDE_ENEMY] + by_hero_and_minion(GAIN_UNKNOWN, 0) +
        (widened(having(board->traits, TRAIT_TAUNT), SIDE_ENEMY) & taunt_worth(appraisal, weights)) +
        ((threat >= prospects.shortfall) & prospects.relief);
    if (RICH)
        allow_for_abilities(&prospects, board, seat);
    return prospects;
}

INLINE Scores harm_gains(const Prospects *prospects, int damage) {
    Scores killed = prospects->toughness <= damage;
    Scores gains = (killed & prospects->kill) | (~killed & (prospects->per_point * damage));
    return RICH ? gains + prospects->scratch : gains;
}

// A win is wanted even if `need` is beyond GAIN_UNKNOWN.
INLINE int32_t capped(int32_t need) {
    return CLAMP(need, -GAIN_UNKNOWN / 2, GAIN_UNKNOWN / 2);
}

// By defender.
INLINE Scores attack_gains(const Board *board, const Appraisal *appraisal, const Prospects *prospects,
                           int attacker) {
    int traits = board->traits[attacker];
    bool hero = RICH && attacker == OWN_HERO_LANE;
    if (RICH && (any_has(board->listens, LISTENS_WIDELY) || (board->listens[attacker] & LISTENS_KEENLY)))
        return (Scores){0} + GAIN_UNKNOWN;
    Scores gains = harm_gains(prospects, board->attack[attacker]);
    if (traits & TRAIT_LETHAL)
        gains =
            (gains & by_hero_and_minion(-1, 0)) | (harm_gains(prospects, DEADLY) & by_hero_and_minion(0, -1));
    Scores answers = widened(most(board->attack, splat(0)), SIDE_ENEMY) & by_hero_and_minion(0, -1);
    Scores dies = answers >= board->health[attacker];
    Scores losses = (dies & appraisal->worth[SIDE_OWN][attacker - OWN_HERO_LANE]) |
                    (~dies & (answers * prospects->weights[hero ? WEIGHT_OWN_HEALTH : WEIGHT_HEALTH]));
    return RICH && (traits & TRAIT_SHIELD) ? gains : gains - losses;
}

// Whether a trigger in play could add to what `promise` allows for. Prospects covers the enemies that hear
// only of harm to themselves.
INLINE bool sets_off_triggers(const Board *board, const Promise *promise) {
    bool harms = promise->events & 1 << EVENT_TAKES_DAMAGE;
    int others = promise->events & (1 << EVENT_SUMMONED | 1 << EVENT_HEALED | 1 << EVENT_CASTS);
    return any_has(board->listens, others | (harms ? LISTENS_WIDELY : 0)) ||
           (harms && any_has(board->listens & lanes_of(OWN_SIDE), LISTENS_KEENLY));
}

// What playing a card can gain, apart from help to a chosen friend.
typedef struct {
    int32_t base;

    Scores aimed; // more, by the enemy that it picks
} CardGains;

INLINE CardGains card_gains(const Board *board, const Appraisal *appraisal, const Prospects *prospects,
                            const Promise *promise) {
    if (promise->open || (RICH && sets_off_triggers(board, promise)))
        return (CardGains){GAIN_UNKNOWN};
    int friends = count_of(board->present & OWN_SIDE); // the hero stands for a minion about to be played
    int calming = promise->life + (promise->swept_lanes != 0) * prospects->threat;
    int32_t base = promise->fixed + promise->per_friend * friends +
                   promise->taunts * taunt_worth(appraisal, prospects->weights) +
                   (calming >= prospects->shortfall ? prospects->relief : 0) +
                   (RICH ? promise->bodies * prospects->aura_gain : 0);
    int bonus = MIN(promise->hits * appraisal->spell_damage, STAT_LIMIT);
    int damage = promise->aimed + promise->swept + bonus;
    if (!(promise->aimed_lanes | promise->swept_lanes))
        return (CardGains){base};
    Scores swept = widened(lanes_of(promise->swept_lanes & board->present), SIDE_ENEMY);
    Scores aimed = widened(lanes_of(promise->aimed_lanes & board->present), SIDE_ENEMY);
    return (CardGains){base + total(harm_gains(prospects, promise->swept + bonus) & swept),
                       (harm_gains(prospects, damage) - promise->leaves) & aimed};
}

// The characters for which a card's help might gain more than `need`.
INLINE Group promising_friends(const Board *board, const Appraisal *appraisal, const Promise *promise,
                               int32_t need) {
    Group damaged = promise->mend ? group_of(greater(board->max_health, board->health)) : 0;
    Scores gains = promise->boon + (widened(lanes_of(damaged), SIDE_OWN) & promise->mend) -
                   (appraisal->worth[SIDE_OWN] & -(int32_t)promise->replaces);
    bool rewarded = RICH && any_has(board->listens, 1 << EVENT_HEALED);
    return (scores_above(gains, need) << SIDE_LANES | (rewarded ? damaged : 0)) & board->present;
}

// The targets with which playing `card` might gain more than `need`: all or none if it has no choice.
INLINE Group promising_targets(const Board *board, const Appraisal *appraisal, const Prospects *prospects,
                               const MatchCard *card, int32_t need) {
    const Promise *promise = &card->promise[board->mover];
    CardGains gains = card_gains(board, appraisal, prospects, promise);
    need = capped(need) - gains.base;
    Group aims = scores_above(gains.aimed, need);
    if (promise->boon | promise->mend)
        aims |= promising_friends(board, appraisal, promise, need);
    return need < 0 || (aims && !card->card.chooses) ? ANY_TARGET : aims;
}
