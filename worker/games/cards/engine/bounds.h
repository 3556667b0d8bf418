// Bounds on what the last action of a line can add to the value player's score.
#pragma once

#include "worker/games/cards/engine/appraise.h"

enum { ANY_TARGET = EVERYONE | 1 << NO_LANE };

// What the triggers in play can add to an action.
typedef struct {
    unsigned wild; // the events, and LISTENS_WIDELY for harm to others, that can lead to anything
    unsigned mild; // those that bring at most `reward` each time
    int32_t reward;
    Group touchy; // the characters whose own harm can lead to anything
} Echoes;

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
    Echoes echoes;
} Prospects;

INLINE Scores by_hero_and_minion(int32_t hero, int32_t minion) {
    const Scores first = {-1};
    return (first & hero) | (~first & minion);
}

INLINE int32_t relief_at(const Appraisal *appraisal, const int32_t *weights, int level) {
    int from = appraisal->level;
    return weights[WEIGHT_PENALTY + from] - weights[WEIGHT_PENALTY + level] +
           appraisal->taunt_lead * (weights[WEIGHT_TAUNT + level] - weights[WEIGHT_TAUNT + from]);
}

// The most that reaching a safer danger level can gain.
INLINE int32_t find_relief(const Appraisal *appraisal, const int32_t *weights) {
    int32_t wary = relief_at(appraisal, weights, 1 + (appraisal->level == 2));
    int32_t safe = relief_at(appraisal, weights, 2);
    return MAX(MAX(wary, safe), 0);
}

// An enemy's mild trigger only helps the enemy, unless it draws from a deck that may run out.
OUTLINE Echoes find_echoes(const Board *board, const Table *table) {
    Group wild = group_with(board->listens, LISTENS_WILDLY);
    if (cards_left(board, table, SIDE_ENEMY) < SIDE_LANES)
        wild |= ENEMY_SIDE;
    Echoes echoes = {.wild = bits_in(board->listens & lanes_of(wild)),
                     .touchy = group_with(board->listens, LISTENS_KEENLY) & (wild | OWN_SIDE)};
    EACH_BIT (lane, group_with(board->listens, LISTENS_TO_ACTIONS) & ~wild & OWN_SIDE) {
        echoes.mild |= (uint16_t)board->listens[lane];
        echoes.reward += table->match->seats[board->mover].rewards[board->card[lane]];
    }
    return echoes;
}

INLINE void allow_for_abilities(Prospects *prospects, const Board *board, const Table *table) {
    prospects->scratch =
        widened(having(board->traits, TRAIT_SHIELD), SIDE_ENEMY) & prospects->weights[WEIGHT_SHIELD];
    prospects->aura_gain = 0;
    prospects->echoes = (Echoes){};
    if (board->heard & 1 << EVENT_AURA) {
        int32_t aura_gain = table->match->seats[board->mover].aura_gain;
        Group auras = group_with(board->listens, 1 << EVENT_AURA);
        prospects->kill +=
            scores_of(auras) & (aura_gain * count_of(board->present & MINIONS) + prospects->relief);
        prospects->aura_gain = aura_gain * count_of(auras);
    }
    if (board->heard & LISTENS_TO_ACTIONS) {
        prospects->echoes = find_echoes(board, table);
        prospects->scratch |= scores_of(prospects->echoes.touchy) & GAIN_UNKNOWN;
    }
}

INLINE Prospects find_prospects(const Board *board, const Table *table, const Appraisal *appraisal,
                                const int32_t *weights) {
    Prospects prospects;
    prospects.weights = weights;
    prospects.toughness = widened(RICH ? board->health + board->armour : board->health, SIDE_ENEMY);
    prospects.per_point = by_hero_and_minion(weights[WEIGHT_ENEMY_HEALTH], weights[WEIGHT_HEALTH]);
    prospects.relief = find_relief(appraisal, weights);
    prospects.shortfall = (appraisal->level == 0 ? WARY_MARGIN : SAFE_MARGIN) - appraisal->margin;
    prospects.threat = life_of(board, OWN_HERO_LANE) - appraisal->margin;
    prospects.kill =
        appraisal->worth[SIDE_ENEMY] + by_hero_and_minion(GAIN_UNKNOWN, 0) +
        (widened(having(board->traits, TRAIT_TAUNT), SIDE_ENEMY) & weights[WEIGHT_TAUNT + appraisal->level]) +
        ((widened(threats(board), SIDE_ENEMY) >= prospects.shortfall) & prospects.relief);
    if (RICH)
        allow_for_abilities(&prospects, board, table);
    return prospects;
}

INLINE Scores harm_gains(const Prospects *prospects, Scores damage) {
    Scores gains = either(prospects->toughness > damage, prospects->per_point * damage, prospects->kill);
    return RICH ? gains + prospects->scratch : gains;
}

// A win is wanted even if `need` is beyond GAIN_UNKNOWN.
INLINE int32_t capped(int32_t need) {
    return CLAMP(need, -GAIN_UNKNOWN / 2, GAIN_UNKNOWN / 2);
}

// The defenders on which an attack might gain more than `need`.
INLINE Group promising_defenders(const Board *board, const Appraisal *appraisal, const Prospects *prospects,
                                 int attacker, int32_t need) {
    [[maybe_unused]] const Echoes *echoes = &prospects->echoes; // only where RICH
    int traits = board->traits[attacker];
    bool hero = RICH && attacker == OWN_HERO_LANE;
    if (RICH && (echoes->wild & LISTENS_WIDELY || echoes->touchy >> attacker & 1))
        return ENEMY_SIDE;
    if (RICH && echoes->mild & LISTENS_WIDELY)
        need -= 2 * echoes->reward;
    Scores blow = board->attack[attacker] + (by_hero_and_minion(0, DEADLY) & -((traits & TRAIT_LETHAL) != 0));
    Scores answers = widened(most(board->attack, splat(0)), SIDE_ENEMY) & by_hero_and_minion(0, -1);
    Scores losses = either(board->health[attacker] > answers,
                           answers * prospects->weights[hero ? WEIGHT_OWN_HEALTH : WEIGHT_HEALTH],
                           (Scores){} + appraisal->worth[SIDE_OWN][attacker - OWN_HERO_LANE]);
    if (RICH)
        losses &= -((traits & TRAIT_SHIELD) == 0);
    return scores_above(harm_gains(prospects, blow) - losses, need);
}

// What the triggers in play can add to a card, apart from those of the characters that it is aimed at.
INLINE int32_t echo_gain(const Echoes *echoes, const Promise *promise) {
    bool rewarded = echoes->mild & promise->events;
    if ((echoes->wild & promise->events) || (rewarded && promise->repeats) ||
        (echoes->touchy & promise->blind_lanes & OWN_SIDE))
        return GAIN_UNKNOWN;
    return rewarded ? echoes->reward : 0;
}

// What a card can gain whatever its target.
INLINE int32_t base_gain(const Board *board, const Prospects *prospects, const Promise *promise) {
    int calming = promise->life + (promise->swept_lanes ? prospects->threat : 0);
    int32_t gain = promise->fixed + promise->per_friend * count_of(board->present & OWN_MINIONS) +
                   (calming >= prospects->shortfall ? prospects->relief : 0);
    if (RICH && board->heard)
        gain += promise->bodies * prospects->aura_gain + echo_gain(&prospects->echoes, promise);
    return gain;
}

// By own character.
INLINE Scores help_gains(const Board *board, const Appraisal *appraisal, const Prospects *prospects,
                         const Promise *promise) {
    Scores mended = widened(least(board->max_health - board->health, splat(promise->mend)), SIDE_OWN);
    Scores gains =
        mended * by_hero_and_minion(prospects->weights[WEIGHT_OWN_HEALTH], prospects->weights[WEIGHT_HEALTH]);
    gains += promise->boon - (appraisal->worth[SIDE_OWN] & -(int32_t)promise->replaces);
    return gains & scores_of(board->present >> SIDE_LANES);
}

// The targets with which playing a card might gain more than `need`: all or none if it has no choice.
INLINE Group promising_targets(const Board *board, const Appraisal *appraisal, const Prospects *prospects,
                               const Promise *promise, int32_t need) {
    int bonus = MIN(promise->hits * appraisal->spell_damage, STAT_LIMIT);
    Scores swept = (Scores){} + (promise->swept + bonus);
    Scores aimed = harm_gains(prospects, swept + promise->aimed) - promise->leaves;
    need -= base_gain(board, prospects, promise) +
            total(harm_gains(prospects, swept) & scores_of(promise->swept_lanes & board->present));
    Group helped = 0;
    if (promise->boon | promise->mend) {
        Scores gains = help_gains(board, appraisal, prospects, promise);
        need -= promise->mends_all ? total(gains) : 0;
        helped = promise->mends_all ? 0 : scores_above(gains, need) << SIDE_LANES;
    }
    Group aims = (scores_above(aimed, need) & promise->aimed_lanes & board->present) | helped;
    if (RICH)
        aims |= prospects->echoes.touchy & promise->aimed_lanes & OWN_SIDE;
    return aims | -(Group)((need < 0) | ((aims != 0) & promise->blind));
}
