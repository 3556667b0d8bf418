// The move that playouts make to bring the armies together.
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
