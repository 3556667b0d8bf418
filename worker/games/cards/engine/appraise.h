// The value player's score.
#pragma once

#include "worker/games/cards/engine/rules.h"

#include <glib.h>

enum {
    SCORE_WIN = 1 << 30, // above any sum of the other terms
    SCORE_LOSS = -SCORE_WIN,
    WARY_MARGIN = 1, // the least life beyond the enemy's threat at each danger level
    SAFE_MARGIN = 15,
};

typedef struct {
    Scores worth[2]; // by side: what each minion adds to its side, apart from its taunt
    int32_t score;
    int margin;
    int level;
    int taunt_lead;
    int spell_damage;
} Appraisal;

INLINE Lanes threats(const Board *board) {
    const Lanes least_attacks = {1};
    const Lanes most_attacks = {1, 2, 2, 2, 2, 2, 2, 2};
    return board->attack * most(least(board->attacks, most_attacks), least_attacks);
}

INLINE int danger_level(int margin) {
    return (margin >= WARY_MARGIN) + (margin >= SAFE_MARGIN);
}

INLINE Scores minion_worth(const Board *board, Side side, const int32_t *weights) {
    Lanes attack = RICH ? board->attack - board->boost : board->attack;
    Scores worth = weights[WEIGHT_MINION] + widened(attack, side) * weights[WEIGHT_ATTACK] +
                   widened(board->health, side) * weights[WEIGHT_HEALTH] +
                   widened(board->spell_damage, side) * weights[WEIGHT_SPELL_DAMAGE] +
                   (widened(having(board->traits, TRAIT_WINDFURY), side) & weights[WEIGHT_WINDFURY]);
    if (RICH)
        worth += (widened(having(board->traits, TRAIT_SHIELD), side) & weights[WEIGHT_SHIELD]) +
                 (widened(having(board->traits, TRAIT_STEALTH), side) & weights[WEIGHT_STEALTH]);
    return worth & widened(lanes_of(board->present) & lanes_of(MINIONS), side);
}

INLINE int life_of(const Board *board, int hero) {
    return board->health[hero] + (RICH ? board->armour[hero] : 0);
}

// For a board on which both heroes stand.
INLINE Appraisal appraise(const Board *board, const Match *match, const int32_t *weights) {
    const Hand *hand = &board->hands[SIDE_OWN];
    Group taunts = group_with(board->traits, TRAIT_TAUNT) & board->present;
    int threat = sum_of(threats(board) & lanes_of(board->present), SIDE_ENEMY);
    int life = life_of(board, OWN_HERO_LANE);
    Appraisal appraisal;
    appraisal.margin = life - threat - match->seats[!board->mover].threat;
    appraisal.level = danger_level(appraisal.margin);
    appraisal.taunt_lead = count_of(taunts & OWN_MINIONS) - count_of(taunts & ENEMY_MINIONS);
    appraisal.worth[SIDE_ENEMY] = minion_worth(board, SIDE_ENEMY, weights);
    appraisal.worth[SIDE_OWN] = minion_worth(board, SIDE_OWN, weights);
    appraisal.spell_damage = own_spell_damage(board);
    appraisal.score = total(appraisal.worth[SIDE_OWN] - appraisal.worth[SIDE_ENEMY]) +
                      life * weights[WEIGHT_OWN_HEALTH] -
                      life_of(board, ENEMY_HERO_LANE) * weights[WEIGHT_ENEMY_HEALTH] +
                      count_of(cards_held(hand)) * weights[WEIGHT_CARD] +
                      appraisal.taunt_lead * weights[WEIGHT_TAUNT + appraisal.level] -
                      weights[WEIGHT_PENALTY + appraisal.level];
    if (RICH)
        appraisal.score += count_of(cards_held(hand) & hand->removal) * weights[WEIGHT_REMOVAL];
    return appraisal;
}

INLINE int32_t final_score(Group fallen) {
    return fallen & OWN_HERO ? SCORE_LOSS : SCORE_WIN;
}
