// `mcts`: our own player. Tree searches in different moods each propose a whole turn (tactics.h). They see
// only one exchange of blows, so the proposals then race on longer playouts, in which both sides attack
// sensibly: all meet the same luck, and after each round the worse half drops out.
#pragma once

#include "worker/games/tbs/engine/habits.h"
#include "worker/games/tbs/engine/tactics.h"

enum { MCTS_MOST_PROPOSALS = 64 };

typedef struct {
    State after;
    Plan plan;
    int first_impression; // the part of its value that the tree search gave it
    int64_t total;
} Proposal;

typedef struct {
    Tactics tactics;
    Proposal proposals[MCTS_MOST_PROPOSALS];
    Proposal *standing[MCTS_MOST_PROPOSALS]; // those still in the race, best first
    int count;
} Mcts;

// In random order, units make their most gainful attack. Those left over advance.
HOT void mcts_phase(const Outlook *outlook, State *state, int side, Rng *rng) {
    Turn turn;
    turn_begin(&turn, outlook->board, state, side);
    for (uint64_t declined = 0, units = 0; (units = attackers(&turn, state, side) & ~declined) != 0;) {
        int unit = random_unit(units, rng);
        Action attack;
        if (best_attack(outlook, &turn, state, side, unit, &attack) > 0)
            turn_attack(&turn, outlook->board, state, side, attack);
        else
            declined |= bit(unit);
    }
    EACH_BIT (unit, state->alive[!side] ? state->ready[side] : 0)
        apply_move(state, side, random_advance(&turn, state, side, unit, rng));
    end_turn(state, side);
}

// What we gain in the next few turns, the later ones counting for less.
static int mcts_playout(const Outlook *outlook, State state, Rng rng) {
    int gained = net_gain(outlook, &state);
    int value = gained;
    int weight = 256;
    for (int ply = 1; ply <= PLAYOUT_TURNS && !game_over(outlook->board, &state); ply++) {
        mcts_phase(outlook, &state, outlook->side ^ (ply & 1), &rng);
        int now = net_gain(outlook, &state);
        value += (now - gained) * weight / 256;
        gained = now;
        weight = weight * DISCOUNT_PERCENT / 100;
    }
    if (game_over(outlook->board, &state))
        value += outcome(outlook->board, &state, outlook->side) * PLAYOUT_VICTORY;
    return value;
}

static bool mcts_already_proposed(const Mcts *mcts, const State *after) {
    for (int i = 0; i < mcts->count; i++) {
        const State *other = &mcts->proposals[i].after;
        if (memcmp(other->cell, after->cell, sizeof after->cell) == 0 &&
            memcmp(other->hp, after->hp, sizeof after->hp) == 0)
            return true;
    }
    return false;
}

static void mcts_propose(Mcts *mcts, int searches, int simulations) {
    Tactics *tactics = &mcts->tactics;
    const Mood usual = {tactics->outlook.eagerness, RIPOSTE_PERCENT};
    mcts->count = 0;
    for (int i = 0; i < searches; i++) {
        Mood mood = usual;
        if (i > 0) {
            mood.eagerness = rng_below(&tactics->rng, MOOD_EAGERNESS);
            mood.riposte_percent = rng_below(&tactics->rng, MOOD_RIPOSTE_PERCENT);
        }
        Line line;
        tactics_search(tactics, mood, simulations, &line);
        if (mcts_already_proposed(mcts, &line.state))
            continue;
        Proposal *proposal = mcts->standing[mcts->count] = &mcts->proposals[mcts->count];
        mcts->count++;
        *proposal = (Proposal){.after = line.state, .plan = line.plan};
        end_turn(&proposal->after, tactics->outlook.side);
        proposal->first_impression =
            judge_turn(&tactics->outlook, usual, &line.state) / 4 * FIRST_IMPRESSION_PERCENT / 25;
    }
}

// One round of the race.
static void mcts_halve(Mcts *mcts, int playouts) {
    for (int done = 0; done < playouts; done += mcts->count) {
        Rng luck = {rng_next(&mcts->tactics.rng)};
        for (int i = 0; i < mcts->count; i++) {
            Proposal *proposal = mcts->standing[i];
            proposal->total +=
                proposal->first_impression + mcts_playout(&mcts->tactics.outlook, proposal->after, luck);
        }
    }
    for (int i = 1; i < mcts->count; i++)
        for (int j = i; j > 0 && mcts->standing[j]->total > mcts->standing[j - 1]->total; j--) {
            Proposal *better = mcts->standing[j];
            mcts->standing[j] = mcts->standing[j - 1];
            mcts->standing[j - 1] = better;
        }
    mcts->count = (mcts->count + 1) / 2;
}

static void mcts_plan(Mcts *mcts, const Question *question, Plan *plan) {
    Tactics *tactics = &mcts->tactics;
    tactics->rng = *question->rng;
    outlook_set(&tactics->outlook, question);
    // Of the simulations for an action, about 70% go to the trees. Each round of the race serves the whole
    // turn.
    int budget = question->simulations;
    int searches = CLAMP((int)sqrt(budget * SEARCHES_PERCENT / 100.0), 1, MCTS_MOST_PROPOSALS);
    mcts_propose(mcts, searches, MAX(1, budget * TREE_PERCENT / 100 / searches));
    while (mcts->count > 1)
        mcts_halve(mcts, budget * ROUND_PERCENT / 100);
    *plan = mcts->standing[0]->plan;
    *question->rng = tactics->rng;
}
