// `sample`: TUBSTAP's one-step evaluation player. It makes the attack of greatest value if that is good
// enough, and otherwise moves a random unit to cover, or towards enemies that it can hurt.
#pragma once

#include "worker/games/tbs/engine/turn.h"

enum { SAMPLE_WORST_VALUE = -20 };

// For each of these enemies, the most that it could do to one of our spent units if it moved now.
static void sample_threats(const Board *board, const State *state, int side, uint64_t enemies, int *threats) {
    uint64_t spent = state->alive[side] & ~state->ready[side];
    if (!spent || !enemies)
        return;
    State theirs = *state;
    theirs.ready[!side] = enemies;
    Turn turn;
    turn_refresh(&turn, board, &theirs, !side);
    EACH_BIT (enemy, enemies)
        EACH_BIT (unit, slots_enemies(unit_attacks(&turn, enemy)) & spent) {
            int damage = damage_dealt(board, state, !side, enemy, unit);
            threats[enemy] = damage > threats[enemy] ? damage : threats[enemy];
        }
}

static bool sample_attack(const Turn *turn, const Board *board, const State *state, int side, Action *best) {
    uint64_t targets = 0;
    EACH_BIT (unit, state->ready[side])
        targets |= slots_enemies(unit_attacks(turn, unit));
    int threats[TBS_ARMY] = {};
    sample_threats(board, state, side, targets, threats);

    int best_value = SAMPLE_WORST_VALUE;
    EACH_BIT (unit, state->ready[side]) {
        Action attacks[SLOT_COUNT];
        const Action *end = list_attacks(attacks, turn, board, state, side, unit);
        for (const Action *attack = attacks; attack < end; attack++) {
            TbsBlow blow = foresee(board, state, side, *attack);
            int value =
                blow.damage * (10 + threats[attack->target]) - blow.counter * (10 + state->hp[side][unit]);
            if (blow.damage > 0 && value > best_value) {
                best_value = value;
                *best = *attack;
            }
        }
    }
    return best_value > SAMPLE_WORST_VALUE;
}

static Action sample_move(const Turn *turn, const Board *board, const State *state, int side, int unit) {
    // Laid out for the vector unit. A float holds these small quotients exactly enough to round them down.
    int type = board->type[side][unit];
    float power[TBS_ARMY] = {};
    int x[TBS_ARMY] = {};
    int y[TBS_ARMY] = {};
    EACH_BIT (enemy, state->alive[!side]) {
        power[enemy] = tbs_types[type].power[board->type[!side][enemy]];
        x[enemy] = cell_x(state->cell[!side][enemy]);
        y[enemy] = cell_y(state->cell[!side][enemy]);
    }
    int enemies = TBS_ARMY <= 16 ? TBS_ARMY : (board->army[!side] + 7) & ~7;

    int best_value = -1;
    int best = 0;
    EACH_CELL (cell, destinations(turn, state, side, unit), state->cell[side][unit]) {
        int pull = 0;
#pragma GCC unroll 1
        for (int enemy = 0; enemy < enemies; enemy++) {
            int distance = abs(x[enemy] - cell_x(cell)) + abs(y[enemy] - cell_y(cell));
            int towards = (int)(power[enemy] / (float)(distance + 5));
            pull = towards > pull ? towards : pull;
        }
        int value = 5 * board->cover[type][cell] + pull;
        best = value > best_value ? cell : best;
        best_value = value > best_value ? value : best_value;
    }
    return move_to(unit, best);
}

static Action sample_action(const Question *question, const Turn *turn) {
    const State *state = &question->state;
    int side = question->side;
    Action attack = {};
    if (sample_attack(turn, question->board, state, side, &attack))
        return attack;
    return sample_move(turn, question->board, state, side, random_unit(state->ready[side], question->rng));
}
