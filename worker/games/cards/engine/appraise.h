// The value player's score, and bounds on what one more action can add to it.
#pragma once

#include "worker/games/cards/engine/rules.h"

enum {
    SCORE_WIN = 1 << 30, // above any sum of the other terms
    SCORE_LOSS = -SCORE_WIN,
    GAIN_UNKNOWN = 1 << 27, // in a bound, more than any action gains short of winning
    WARY_MARGIN = 1,        // the least life beyond the enemy's threat at each danger level
    SAFE_MARGIN = 15,
};

typedef struct {
    Scores worth[2]; // by side: what each minion adds to its side
    int32_t score;
    int margin;
    int level;
    int taunt_lead;
} Appraisal;

INLINE Lanes threats(const Board *board) {
    Lanes attacks = least(board->attacks, splat(2));
    assign(&attacks, lanes_of(ENEMY_HERO), splat(1));
    return board->attack * attacks;
}

INLINE int danger_level(int margin) {
    return (margin >= WARY_MARGIN) + (margin >= SAFE_MARGIN);
}

INLINE Scores minion_worth(const Board *board, Side side, const int32_t *weights, int level) {
    Lanes attack = RICH ? board->attack - board->boost : board->attack;
    Scores worth = weights[WEIGHT_MINION] + widened(attack, side) * weights[WEIGHT_ATTACK] +
                   widened(board->health, side) * weights[WEIGHT_HEALTH] +
                   widened(board->spell_damage, side) * weights[WEIGHT_SPELL_DAMAGE] +
                   (widened(having(board->traits, TRAIT_WINDFURY), side) & weights[WEIGHT_WINDFURY]) +
                   (widened(having(board->traits, TRAIT_TAUNT), side) & weights[WEIGHT_TAUNT + level]);
    if (RICH)
        worth += (widened(having(board->traits, TRAIT_SHIELD), side) & weights[WEIGHT_SHIELD]) +
                 (widened(having(board->traits, TRAIT_STEALTH), side) & weights[WEIGHT_STEALTH]);
    return worth & widened(lanes_of(board->present & MINIONS), side);
}

INLINE int life_of(const Board *board, int hero) {
    return board->health[hero] + (RICH ? board->armour[hero] : 0);
}

// For a board on which both heroes stand.
INLINE Appraisal appraise(const Board *board, const Match *match, const int32_t *weights) {
    const Hand *hand = &board->hands[board->mover];
    Group taunts = group_of(having(board->traits, TRAIT_TAUNT)) & board->present;
    int threat = total(widened(threats(board) & lanes_of(board->present), SIDE_ENEMY));
    int life = life_of(board, OWN_HERO_LANE);
    Appraisal appraisal;
    appraisal.margin = life - threat - match->seats[!board->mover].threat;
    appraisal.level = danger_level(appraisal.margin);
    appraisal.taunt_lead = count_of(taunts & OWN_MINIONS) - count_of(taunts & ENEMY_MINIONS);
    appraisal.worth[SIDE_ENEMY] = minion_worth(board, SIDE_ENEMY, weights, appraisal.level);
    appraisal.worth[SIDE_OWN] = minion_worth(board, SIDE_OWN, weights, appraisal.level);
    appraisal.score =
        total(appraisal.worth[SIDE_OWN] - appraisal.worth[SIDE_ENEMY]) + life * weights[WEIGHT_OWN_HEALTH] -
        life_of(board, ENEMY_HERO_LANE) * weights[WEIGHT_ENEMY_HEALTH] +
        count_of(cards_held(hand)) * weights[WEIGHT_CARD] - weights[WEIGHT_PENALTY + appraisal.level];
    if (RICH)
        appraisal.score += count_of(cards_held(hand) & hand->removal) * weights[WEIGHT_REMOVAL];
    return appraisal;
}

INLINE int32_t final_score(Group fallen) {
    return fallen & OWN_HERO ? SCORE_LOSS : SCORE_WIN;
}

// What harming each enemy character can gain.
typedef struct {
    Scores toughness; // the damage that kills it
    Scores kill;
    Scores per_point; // of damage short of that
    Scores scratch;   // for any hit: its shield, or the unknown if it sets off a trigger
    int32_t relief;   // for reaching a safer danger level
    int shortfall;    // the margin missing for that
    int threat;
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

INLINE Prospects find_prospects(const Board *board, const Appraisal *appraisal, const int32_t *weights) {
    Scores threat = widened(threats(board), SIDE_ENEMY);
    int32_t wary = relief_at(appraisal, weights, 1);
    int32_t safe = relief_at(appraisal, weights, 2);
    Prospects prospects = {
        .toughness = widened(RICH ? board->health + board->armour : board->health, SIDE_ENEMY),
        .per_point = by_hero_and_minion(weights[WEIGHT_ENEMY_HEALTH], weights[WEIGHT_HEALTH]),
        .relief = wary > safe ? wary : safe,
        .shortfall = (appraisal->level == 0 ? WARY_MARGIN : SAFE_MARGIN) - appraisal->margin,
        .threat = life_of(board, OWN_HERO_LANE) - appraisal->margin,
    };
    prospects.kill = appraisal->worth[SIDE_ENEMY] + by_hero_and_minion(GAIN_UNKNOWN, 0) +
                     ((threat >= prospects.shortfall) & prospects.relief);
    if (RICH) {
        int touchy = 1 << EVENT_TAKES_DAMAGE | 1 << EVENT_DEALS_DAMAGE;
        Scores listens = widened(board->listens, SIDE_ENEMY);
        prospects.kill |= ((listens & (1 << EVENT_AURA | 1 << EVENT_DIES)) != 0) & GAIN_UNKNOWN;
        prospects.scratch =
            (widened(having(board->traits, TRAIT_SHIELD), SIDE_ENEMY) & weights[WEIGHT_SHIELD]) |
            (((listens & touchy) != 0) & GAIN_UNKNOWN);
    }
    return prospects;
}

INLINE Scores harm_gains(const Prospects *prospects, int damage) {
    Scores killed = prospects->toughness <= damage;
    Scores gains = (killed & prospects->kill) | (~killed & (prospects->per_point * damage));
    return RICH ? gains + prospects->scratch : gains;
}

// A win is wanted even if `need` is beyond GAIN_UNKNOWN.
INLINE int32_t capped(int32_t need) {
    return need < GAIN_UNKNOWN / 2 ? need : GAIN_UNKNOWN / 2;
}

// The defenders on which an attack might gain more than `need`.
INLINE Group promising_defenders(const Board *board, const Appraisal *appraisal, const Prospects *prospects,
                                 const int32_t *weights, int attacker, int32_t need) {
    int traits = board->traits[attacker];
    Scores gains = harm_gains(prospects, board->attack[attacker]);
    Scores answers = widened(most(board->attack, splat(0)), SIDE_ENEMY) & by_hero_and_minion(0, -1);
    Scores dies = answers >= board->health[attacker];
    Scores losses = (dies & appraisal->worth[SIDE_OWN][attacker - OWN_HERO_LANE]) |
                    (~dies & (answers * weights[WEIGHT_HEALTH]));
    Group promising = scores_above(gains - losses, capped(need));
    if (traits & TRAIT_LETHAL)
        promising |= scores_above(prospects->kill - losses, capped(need)) & ENEMY_MINIONS;
    if (RICH && (attacker == OWN_HERO_LANE || (traits & TRAIT_SHIELD)))
        promising |= scores_above(gains, capped(need));
    if (RICH && ((board->listens[attacker] & ~(1 << EVENT_AURA)) || any_has(board->listens, LISTENS_WIDELY)))
        return ENEMY_SIDE;
    return promising;
}

// Whether a trigger or an aura in play could add to what `promise` allows for.
INLINE bool sets_off_triggers(const Board *board, const Promise *promise) {
    int harm = 1 << EVENT_TAKES_DAMAGE | 1 << EVENT_DEALS_DAMAGE | 1 << EVENT_DIES;
    Lanes heard = board->listens & splat(promise->events | (promise->events & harm ? LISTENS_WIDELY : 0));
    // Prospects covers enemies that hear only of themselves, and enemy auras leave own minions alone.
    return any_has(heard & ~(lanes_of(ENEMY_SIDE) & splat(harm | 1 << EVENT_AURA)), -1);
}

// The targets with which playing `card` might gain more than `need`: all or none if it has no choice.
INLINE Group promising_targets(const Board *board, const Appraisal *appraisal, const Prospects *prospects,
                               const int32_t *weights, const MatchCard *card, int32_t need) {
    const Promise *promise = &card->promise[board->mover];
    const Group all = EVERYONE | 1U << NO_LANE;
    if (promise->open || (RICH && sets_off_triggers(board, promise)))
        return all;
    int friends = count_of(board->present & OWN_SIDE); // the hero stands for a minion about to be played
    int32_t gain = promise->fixed + promise->per_friend * friends +
                   promise->taunts * weights[WEIGHT_TAUNT + appraisal->level];
    int calming = promise->life + (promise->swept_lanes || promise->life ? prospects->threat : 0);
    gain += calming >= prospects->shortfall ? prospects->relief : 0;
    need = capped(need) - gain;
    if (!(promise->aimed_lanes | promise->swept_lanes))
        return need < 0 ? all : 0;
    int bonus = promise->hits * sum_over(board->spell_damage, board->present & OWN_SIDE);
    bonus = bonus < STAT_LIMIT ? bonus : STAT_LIMIT;
    Scores swept = widened(lanes_of(promise->swept_lanes & board->present), SIDE_ENEMY);
    Scores sweep = harm_gains(prospects, promise->swept + bonus) & swept;
    if (scores_above(sweep, GAIN_UNKNOWN / 2))
        return all;
    need -= total(sweep);
    Group aims = scores_above(harm_gains(prospects, promise->aimed + promise->swept + bonus), need) &
                 promise->aimed_lanes & board->present;
    return need < 0 || (aims && !card->card.chooses) ? all : aims;
}
