// `military`: TUBSTAP's Military Staff System, which plans a whole turn by ranking each unit's actions on a
// reduced board and then trying out orders of play. Unlike the original, it takes only legal actions.
#pragma once

#include "worker/games/tbs/engine/habits.h"
#include "worker/games/tbs/engine/ranking.h"

enum { MILITARY_PHASES = 10, MILITARY_TRIALS = 100 };

// Scores are in tenths of a playout.
enum { MILITARY_WIN = 10, MILITARY_NO_ENEMY = 5, MILITARY_ATTACK_BONUS = 2 };

typedef struct {
    Ranked options[TBS_MAX_UNIT_ACTIONS];
    int count;
} MilitaryRanking;

typedef struct {
    MilitaryRanking rankings[TBS_ARMY];
} Military;

HOT void military_phase(const Board *board, State *state, int side, Rng *rng) {
    Turn turn;
    turn_begin(&turn, board, state, side);
    while (can_act(state, side))
        habit_act(&turn, board, state, side, rushing_action(&turn, board, state, side, rng));
}

// Quirk: the turn limit and the threshold play no part.
static Playout military_playout(const Board *board, const State *start, int planner, Rng *shared_rng) {
    static const uint8_t weights[TBS_TYPES] = {5, 5, 5, 5, 5, [TBS_INFANTRY] = 1};
    Rng rng = *shared_rng;
    State state = *start;
    Playout playout = {};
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

// Takes off the board all but a unit, the enemies that could trade blows with it, and friends that could join
// in.
static void military_reduce(const Board *board, State *state, int side, int unit) {
    uint64_t targets[TBS_SIDES][TBS_ARMY] = {};
    fresh_targets(board, *state, side, targets[side]);
    fresh_targets(board, *state, !side, targets[!side]);
    EACH_BIT (enemy, state->alive[!side] & ~targets[side][unit])
        if (!(targets[!side][enemy] & bit(unit)))
            remove_unit(state, !side, enemy);
    EACH_BIT (ally, state->alive[side] & ~bit(unit))
        if (!(targets[side][ally] & state->alive[!side]))
            remove_unit(state, side, ally);
}

static int military_score(const Question *question, State state, Action action) {
    int side = question->side;
    place_unit(&state, side, action.unit, action.cell);
    military_reduce(question->board, &state, side, action.unit);
    if (!state.alive[!side])
        return MILITARY_NO_ENEMY * question->simulations;
    apply(question->board, &state, side, action);
    // Quirk: a harmless attack earns the bonus too.
    int score = action.target == TBS_NO_TARGET ? 0 : MILITARY_ATTACK_BONUS * question->simulations;
    for (int i = 0; i < question->simulations; i++)
        score += MILITARY_WIN * military_playout(question->board, &state, side, question->rng).halves / 2;
    return score;
}

// TUBSTAP's referee asks only for a free cell, and a target that could be attacked from somewhere.
static bool passes_lax_test(const Turn *turn, const State *state, int side, Action action) {
    bool stays = action.cell == state->cell[side][action.unit];
    bool free =
        !field_has(&state->occupied[side], action.cell) && !field_has(&state->occupied[!side], action.cell);
    return (stays || free) &&
           (action.target == TBS_NO_TARGET || slots_of_enemy(unit_attacks(turn, action.unit), action.target));
}

// Ranks a unit's actions in the position that the rest of the previous plan leads to.
static void military_rank(const Question *question, const Plan *previous, int unit,
                          MilitaryRanking *ranking) {
    const Board *board = question->board;
    int side = question->side;
    State position = question->state;
    State *base = &position;
    Turn turn;
    turn_refresh(&turn, board, base, side);
    for (int i = 0; i < previous->length; i++)
        if (previous->actions[i].unit != unit && passes_lax_test(&turn, base, side, previous->actions[i]))
            turn_act(&turn, board, base, side, previous->actions[i]);

    Action actions[TBS_MAX_UNIT_ACTIONS];
    const Action *end =
        list_moves(list_attacks(actions, &turn, board, base, side, unit), &turn, base, side, unit);
    ranking->count = (int)(end - actions);
    for (int i = 0; i < ranking->count; i++)
        ranking->options[i] = (Ranked){actions[i], military_score(question, position, actions[i])};
    rank(ranking->options, ranking->count);
}

// A unit's best action that is legal now. There always is one, for it can stay put.
static Action military_best_action(const Question *question, const MilitaryRanking *ranking, const Turn *turn,
                                   const State *state) {
    const Ranked *option = ranking->options;
    while (!is_legal(turn, question->board, state, question->side, option->action))
        option++;
    return option->action;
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
        military_rank(question, &previous, unit, &military->rankings[unit]);
    int fewest_losses = question->simulations + 1;
    for (int trial = 0; trial < MILITARY_TRIALS && fewest_losses > 0; trial++) {
        Plan candidate;
        State state;
        int reused = reuse ? military_reused(trial, bit_count(ready)) : 0;
        military_trial(military, question, &previous, reused, &candidate, &state);
        // A trial stops as soon as it can no longer be the best.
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
