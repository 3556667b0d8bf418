// Ways to pick an action without thinking, from which playouts are made.
#pragma once

#include "worker/games/tbs/engine/turn.h"

HOT int nearest_enemy_cell(const State *state, int side, int from) {
    int best = INT32_MAX;
    EACH_BIT (enemy, state->alive[!side]) {
        int key = cell_distance(from, state->cell[!side][enemy]) * TBS_ARMY + enemy;
        best = MIN(best, key);
    }
    return state->cell[!side][(unsigned)best % TBS_ARMY];
}

// A random move within the rectangle that has the unit and the nearest enemy at opposite corners.
HOT Action random_advance(const Turn *turn, const State *state, int side, int unit, Rng *rng) {
    int from = state->cell[side][unit];
    Cells cells =
        destinations(turn, state, side, unit) & cells_towards(from, nearest_enemy_cell(state, side, from));
    return move_to(unit, cells_nth(cells, from, rng_below(rng, cells_count(cells))));
}

HOT Action random_move(const Turn *turn, const State *state, int side, Rng *rng) {
    int unit = random_unit(state->ready[side], rng);
    Cells cells = destinations(turn, state, side, unit);
    return move_to(unit, cells_nth(cells, state->cell[side][unit], rng_below(rng, cells_count(cells))));
}

// Any of the side's attacks; if there is none, any move.
HOT Action roaming_action(const Turn *turn, const Board *board, const State *state, int side, Rng *rng) {
    Attacks attacks;
    side_attacks(&attacks, turn, board, side);
    if (attacks.count == 0)
        return random_move(turn, state, side, rng);
    return nth_attack(&attacks, board, state, side, rng_below(rng, attacks.count));
}

// A random unit makes any attack that it has, and otherwise advances.
HOT Action rushing_action(const Turn *turn, const Board *board, const State *state, int side, Rng *rng) {
    int unit = random_unit(state->ready[side], rng);
    Slots slots = unit_attacks(turn, unit);
    int attacks = slots_count(slots);
    if (attacks == 0)
        return random_advance(turn, state, side, unit, rng);
    return attack_from_slot(board, state, side, unit,
                            bits_nth(slots.word, SLOT_WORDS, rng_below(rng, attacks)));
}

// turn_act for an inner loop.
HOT void habit_act(Turn *turn, const Board *board, State *state, int side, Action action) {
    if (action.target == TBS_NO_TARGET)
        turn_move(turn, board, state, side, action);
    else
        turn_attack(turn, board, state, side, action);
}
