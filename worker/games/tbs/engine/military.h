// `military`: TUBSTAP's Military Staff System, which plans a whole turn by ranking each unit's actions on a
// reduced board and then trying out orders of play. Unlike the original, it takes only legal actions.
//
// Only the best of many win rates is ever used, so a rate is played out no further than it could still be
// the best. The choices are distributed exactly as if every playout had been made.
#pragma once

#include "worker/games/tbs/engine/advance.h"

enum { MILITARY_PHASES = 10, MILITARY_TRIALS = 100 };

// Scores are in tenths of a playout.
enum { MILITARY_WIN = 10, MILITARY_NO_ENEMY = 5, MILITARY_ATTACK_BONUS = 2 };

typedef struct {
    Action action;
    uint64_t kept[TBS_SIDES]; // the units of its reduced board
    int ceiling;              // its score if it wins all the playouts that it has left
    int playouts_left;
} MilitaryOption;

typedef struct {
    State base;
    MilitaryOption options[TBS_MAX_UNIT_ACTIONS]; // the first `ranked` are final, best first
    int count, ranked;
} MilitaryRanking;

typedef struct {
    MilitaryRanking rankings[TBS_ARMY];
} Military;

HOT void military_phase(const Board *board, State *state, int side, Rng *rng) {
    Turn turn;
    turn_begin(&turn, board, state, side);
    while (can_act(state, side)) {
        int unit = random_unit(state->ready[side], rng);
        Slots slots = unit_attacks(&turn, unit);
        int attacks = slots_count(slots);
        if (attacks > 0) {
            int slot = bits_nth(slots.word, SLOT_WORDS, rng_below(rng, attacks));
            turn_attack(&turn, board, state, side, attack_from_slot(board, state, side, unit, slot));
        } else {
            turn_move(&turn, board, state, side, random_advance(&turn, state, side, unit, rng));
        }
    }
}

// Quirk: the turn limit and the threshold play no part.
static Playout military_playout(const Board *board, const State *start, int planner, Rng *shared_rng) {
    static const uint8_t weights[TBS_TYPES] = {5, 5, 5, 5, 5, [TBS_INFANTRY] = 1};
    Rng rng = *shared_rng;
    State state = *start;
    Playout playout = {0};
    int phase = 0;
    for (; phase < MILITARY_PHASES && !wiped_out(&state); phase++) {
        int side = planner ^ (phase & 1);
        playout.actions += bit_count(state.ready[side]);
        military_phase(board, &state, side, &rng);
        make_ready(&state, !side);
    }
    // The survivors' idle moves count, though they need not be made.
    for (; phase < MILITARY_PHASES; phase++)
        playout.actions += bit_count(state.alive[planner ^ (phase & 1)]);
    *shared_rng = rng;
    playout.halves = 2 * (weighted_lead(board, &state, planner, weights) > 0);
    return playout;
}

// The enemies that each of a side's units could attack with a fresh action.
static void fresh_targets(const Board *board, State state, int side, uint64_t *targets) {
    make_ready(&state, side);
    Turn turn;
    turn_refresh(&turn, board, &state, side);
    EACH_BIT (unit, state.alive[side])
        targets[unit] = slots_enemies(unit_attacks(&turn, unit));
}

// Decides which units matter to an action: those that could trade blows with its unit, and friends that
// could join in.
static MilitaryOption military_option(const Question *question, const State *base, Action action) {
    int side = question->side;
    State state = *base;
    place_unit(&state, side, action.unit, action.cell);
    uint64_t targets[TBS_SIDES][TBS_ARMY];
    fresh_targets(question->board, state, side, targets[side]);
    fresh_targets(question->board, state, !side, targets[!side]);

    MilitaryOption option = {.action = action};
    option.kept[!side] = targets[side][action.unit];
    EACH_BIT (enemy, state.alive[!side])
        if (targets[!side][enemy] & bit(action.unit))
            option.kept[!side] |= bit(enemy);
    option.kept[side] = bit(action.unit);
    EACH_BIT (friend, state.alive[side])
        if (targets[side][friend] & option.kept[!side])
            option.kept[side] |= bit(friend);

    int points = option.kept[!side] ? MILITARY_WIN : MILITARY_NO_ENEMY;
    // Quirk: a harmless attack earns the bonus too.
    points += action.target == TBS_NO_TARGET ? 0 : MILITARY_ATTACK_BONUS;
    option.ceiling = points * question->simulations;
    option.playouts_left = option.kept[!side] ? question->simulations : 0;
    return option;
}

// Plays an option out until it is finished or its ceiling is below `rival`.
static void military_refine(const Question *question, const State *base, MilitaryOption *option, int rival) {
    State state = *base;
    for (int side = 0; side < TBS_SIDES; side++)
        EACH_BIT (unit, state.alive[side] & ~option->kept[side])
            remove_unit(&state, side, unit);
    apply(question->board, &state, question->side, option->action);
    for (; option->playouts_left > 0 && option->ceiling >= rival; option->playouts_left--)
        if (!military_playout(question->board, &state, question->side, question->rng).halves)
            option->ceiling -= MILITARY_WIN;
}

// Finds the next best of a unit's options.
static void military_rank_next(const Question *question, MilitaryRanking *ranking) {
    MilitaryOption *first = &ranking->options[ranking->ranked++];
    const MilitaryOption *end = &ranking->options[ranking->count];
    for (;;) {
        MilitaryOption *best = first;
        for (MilitaryOption *option = first; option < end; option++)
            best = option->ceiling > best->ceiling ? option : best;
        if (best->playouts_left == 0) {
            MilitaryOption chosen = *best;
            memmove(first + 1, first, (size_t)(best - first) * sizeof *first);
            *first = chosen;
            return;
        }
        military_refine(question, &ranking->base, best, best->ceiling - 2 * MILITARY_WIN);
    }
}

// TUBSTAP's referee asks only for a free cell, and a target that could be attacked from somewhere.
static bool passes_lax_test(const Turn *turn, const State *state, int side, Action action) {
    bool stays = action.cell == state->cell[side][action.unit];
    bool free =
        !field_has(&state->occupied[side], action.cell) && !field_has(&state->occupied[!side], action.cell);
    return (stays || free) &&
           (action.target == TBS_NO_TARGET || slots_of_enemy(unit_attacks(turn, action.unit), action.target));
}

// Lists a unit's options in the position that the rest of the previous plan leads to.
static void military_list_options(const Question *question, const Plan *previous, int unit,
                                  MilitaryRanking *ranking) {
    const Board *board = question->board;
    int side = question->side;
    State *base = &ranking->base;
    *base = question->state;
    Turn turn;
    turn_refresh(&turn, board, base, side);
    for (int i = 0; i < previous->length; i++)
        if (previous->actions[i].unit != unit && passes_lax_test(&turn, base, side, previous->actions[i]))
            turn_act(&turn, board, base, side, previous->actions[i]);

    Action actions[TBS_MAX_UNIT_ACTIONS];
    const Action *end =
        list_moves(list_attacks(actions, &turn, board, base, side, unit), &turn, base, side, unit);
    ranking->count = (int)(end - actions);
    ranking->ranked = 0;
    // Shuffled, because the original leaves the order of equal scores to an unstable sort.
    for (int i = 0; i < ranking->count; i++) {
        int place = rng_below(question->rng, i + 1);
        ranking->options[i] = ranking->options[place];
        ranking->options[place] = military_option(question, base, actions[i]);
    }
}

// A unit's best option that is legal now. There always is one, for it can stay put.
static Action military_best_action(const Question *question, MilitaryRanking *ranking, const Turn *turn,
                                   const State *state) {
    for (int i = 0;; i++) {
        if (i == ranking->ranked)
            military_rank_next(question, ranking);
        if (is_legal(turn, question->board, state, question->side, ranking->options[i].action))
            return ranking->options[i].action;
    }
}

// Builds one trial plan, which opens with `reused` random actions of the previous one.
static void military_trial(Military *military, const Question *question, const Plan *previous, int reused,
                           Plan *plan, State *state) {
    const Board *board = question->board;
    int side = question->side;
    *state = question->state;
    plan->length = 0;
    Turn turn;
    turn_refresh(&turn, board, state, side);
    for (int next = 0; can_act(state, side); next++) {
        Action action;
        if (next < previous->length && reused > 0) {
            if (rng_below(question->rng, previous->length - next) >= reused)
                continue;
            reused--;
            action = previous->actions[next];
            if (!is_legal(&turn, board, state, side, action))
                continue;
        } else {
            int unit = random_unit(state->ready[side], question->rng);
            action = military_best_action(question, &military->rankings[unit], &turn, state);
        }
        turn_act(&turn, board, state, side, action);
        plan->actions[plan->length++] = action;
    }
}

// 0.7, 0.5 or 0.3 of the units, rounded with halves to even.
static int military_reused(int trial, int units) {
    int tenths = units * (trial < 30 ? 7 : 5 - 2 * (trial >= 60));
    return (tenths + 4 + tenths / 10 % 2) / 10;
}

static void military_improve(Military *military, const Question *question, bool reuse, Plan *plan) {
    const Plan previous = *plan;
    uint64_t ready = question->state.ready[question->side];
    EACH_BIT (unit, ready)
        military_list_options(question, &previous, unit, &military->rankings[unit]);
    int fewest_losses = question->simulations + 1;
    for (int trial = 0; trial < MILITARY_TRIALS && fewest_losses > 0; trial++) {
        Plan candidate;
        State state;
        int reused = reuse ? military_reused(trial, bit_count(ready)) : 0;
        military_trial(military, question, &previous, reused, &candidate, &state);
        int losses = 0;
        for (int i = 0; i < question->simulations && losses < fewest_losses; i++)
            losses += !military_playout(question->board, &state, question->side, question->rng).halves;
        if (losses < fewest_losses) {
            fewest_losses = losses;
            *plan = candidate;
        }
    }
}

static void military_plan(Military *military, const Question *question, Plan *plan) {
    EACH_BIT (unit, question->state.ready[question->side])
        plan->actions[plan->length++] = move_to(unit, question->state.cell[question->side][unit]);
    military_improve(military, question, false, plan);
    military_improve(military, question, true, plan);
}
