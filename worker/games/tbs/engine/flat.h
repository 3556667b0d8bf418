// `flat-mc`: a casual player, with no tree and no judgement of its own. For each action a handful of
// candidates race on short random playouts, and after each round the worse half drops out.
#pragma once

#include "worker/games/tbs/engine/habits.h"

enum {
    FLAT_MOST_CANDIDATES = 16,
    FLAT_PLAYOUTS_PER_CANDIDATE = 6,
    FLAT_ROUNDS = 3, // about so many share the simulations
    FLAT_PLAYOUT_TURNS = 10,
};

typedef struct {
    Action action;
    int total;
} FlatCandidate;

// The side's lead in HP a few turns on, the rest of its present turn included.
static int flat_playout(const Board *board, State state, int side, Rng rng) {
    int last_turn = MIN(state.turn + FLAT_PLAYOUT_TURNS, board->turn_limit);
    for (int mover = side; state.turn < last_turn && !wiped_out(&state); mover = !mover) {
        Turn turn;
        turn_begin(&turn, board, &state, mover);
        while (can_act(&state, mover))
            habit_act(&turn, board, &state, mover, roaming_action(&turn, board, &state, mover, &rng));
        end_turn(&state, mover);
    }
    return hp_lead(&state, side);
}

// Draws different actions, most of them attacks while there are any. Returns how many.
static int flat_draw(const Question *question, const Turn *turn, FlatCandidate *candidates) {
    const State *state = &question->state;
    int draws = CLAMP(question->simulations / FLAT_PLAYOUTS_PER_CANDIDATE, 1, FLAT_MOST_CANDIDATES);
    int count = 0;
    for (int i = 0; i < draws; i++) {
        Action action;
        if (i % 2 == 0)
            action = roaming_action(turn, question->board, state, question->side, question->rng);
        else if (i % 4 == 1)
            action = rushing_action(turn, question->board, state, question->side, question->rng);
        else
            action = random_move(turn, state, question->side, question->rng);
        bool is_new = true;
        for (int j = 0; j < count; j++)
            is_new &= memcmp(&candidates[j].action, &action, sizeof action) != 0;
        if (is_new)
            candidates[count++] = (FlatCandidate){action, 0};
    }
    return count;
}

// One round of the race, in which all meet the same luck. It leaves the best first.
static void flat_round(const Question *question, FlatCandidate *candidates, int count) {
    for (int done = 0; done < question->simulations / FLAT_ROUNDS; done += count) {
        Rng luck = {rng_next(question->rng)};
        for (int i = 0; i < count; i++) {
            State after = question->state;
            apply(question->board, &after, question->side, candidates[i].action);
            candidates[i].total += flat_playout(question->board, after, question->side, luck);
        }
    }
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && candidates[j].total > candidates[j - 1].total; j--) {
            FlatCandidate better = candidates[j];
            candidates[j] = candidates[j - 1];
            candidates[j - 1] = better;
        }
}

static Action flat_action(const Question *question, const Turn *turn) {
    FlatCandidate candidates[FLAT_MOST_CANDIDATES] = {};
    for (int count = flat_draw(question, turn, candidates); count > 1; count = (count + 1) / 2)
        flat_round(question, candidates, count);
    return candidates[0].action;
}
