// `m3lee`: TUBSTAP's M3Lee, which makes one plan by tree search and one from random turns, and plays the
// one with the better playouts. The comments marked "Quirk" are faults of the original that are kept.
#pragma once

#include "common/maths.h"
#include "worker/games/tbs/engine/turn.h"

enum { M3LEE_PLAYOUTS = 50, M3LEE_RANDOM_TURNS = 150, M3LEE_UNFINISHED = -1 };

// The root gains a child just before each of these iterations.
static const int m3lee_arrivals[] = {1, 2, 56, 79, 110, 154, 216, 302, 422, 591, 827, 1158, 1620, 2268};

// Nearly every iteration expands a node, so children are made only when they are first visited.
typedef struct {
    State state;
    Action action; // that led here
    int owner;     // the side that took it
    int place;     // among its siblings
    int visits, halves;
    int parent, first_child, next_sibling; // 0 for no child or sibling
    int children, made;                    // how many it has, and how many of those exist
    int lucky;                             // the place of the child that was made first, at random
} M3leeNode;

typedef struct {
    M3leeNode *nodes;
    int node_count;
    Action actions[TBS_ARMY * TBS_MAX_UNIT_ACTIONS];
} M3lee;

static M3lee *m3lee_create(int simulations) {
    M3lee *m3lee = g_new(M3lee, 1);
    m3lee->nodes = allocate_aligned(2 * (simulations + G_N_ELEMENTS(m3lee_arrivals)) * sizeof(M3leeNode));
    return m3lee;
}

static void m3lee_destroy(M3lee *m3lee) {
    free(m3lee->nodes);
    g_free(m3lee);
}

HOT void m3lee_end_turn(State *state) {
    make_ready(state, TBS_RED);
    end_turn(state, TBS_BLUE);
}

// Quirk: at the limit it compares numbers of units with the threshold for HP, even after a wipe-out.
HOT int m3lee_reward(const Board *board, const State *state, int side) {
    if (state->turn == board->turn_limit) {
        int lead = bit_count(state->alive[side]) - bit_count(state->alive[!side]);
        return abs(lead) < board->threshold ? 1 : 2 * (lead > board->threshold);
    }
    return wiped_out(state) ? 2 * (state->alive[side] != 0) : M3LEE_UNFINISHED;
}

// Random attacks while there are any, then random moves, unless nothing follows that they could affect.
static void m3lee_phase(const Board *board, State *state, int side, bool last, Rng *shared_rng) {
    Rng rng = *shared_rng;
    Turn turn;
    turn_begin(&turn, board, state, side);
    for (;;) {
        Attacks attacks;
        side_attacks(&attacks, &turn, board, side);
        if (attacks.count == 0)
            break;
        turn_attack(&turn, board, state, side,
                    nth_attack(&attacks, board, state, side, rng_below(&rng, attacks.count)));
    }
    while (!last && can_act(state, side)) {
        int ends[TBS_ARMY];
        int moves = count_moves(&turn, state, side, ends);
        apply_move(state, side, nth_move(&turn, state, side, ends, rng_below(&rng, moves)));
    }
    m3lee_end_turn(state);
    *shared_rng = rng;
}

// Plays to the end, `side` first, and gives that side's reward.
static Playout m3lee_playout(const Board *board, State *state, int side, Rng *rng) {
    Playout playout = {};
    for (int mover = side; (playout.halves = m3lee_reward(board, state, side)) == M3LEE_UNFINISHED;
         mover = !mover) {
        playout.actions += bit_count(state->ready[mover]);
        m3lee_phase(board, state, mover, state->turn + 1 == board->turn_limit, rng);
    }
    return playout;
}

// The sum over short playouts of the planner's weighted lead, after a turn that has been played out.
static int m3lee_short_score(const Question *question, const State *after) {
    static const uint8_t weights[TBS_TYPES] = {20, 20, 15, 10, 7, 2};
    int score = 0;
    for (int i = 0; i < M3LEE_PLAYOUTS; i++) {
        State state = *after;
        m3lee_phase(question->board, &state, !question->side, false, question->rng);
        m3lee_phase(question->board, &state, question->side, true, question->rng);
        score += weighted_lead(question->board, &state, question->side, weights) * (1 + wiped_out(&state));
    }
    return score;
}

// The n-th of a side's attacks and then moves.
static Action m3lee_nth_action(const Turn *turn, const Board *board, const State *state, int side, int n) {
    Attacks attacks;
    side_attacks(&attacks, turn, board, side);
    if (n < attacks.count)
        return nth_attack(&attacks, board, state, side, n);
    int ends[TBS_ARMY];
    count_moves(turn, state, side, ends);
    return nth_move(turn, state, side, ends, n - attacks.count);
}

static void m3lee_count(const Turn *turn, const Board *board, const State *state, int side, int *attack_count,
                        int *move_count) {
    Attacks attacks;
    int ends[TBS_ARMY];
    side_attacks(&attacks, turn, board, side);
    *attack_count = attacks.count;
    *move_count = count_moves(turn, state, side, ends);
}

static void m3lee_random_turn(const Question *question, Plan *plan, State *state) {
    const Board *board = question->board;
    int side = question->side;
    *state = question->state;
    plan->length = 0;
    Turn turn;
    turn_refresh(&turn, board, state, side);
    while (can_act(state, side)) {
        int attacks = 0;
        int moves = 0;
        m3lee_count(&turn, board, state, side, &attacks, &moves);
        Action action =
            m3lee_nth_action(&turn, board, state, side, rng_below(question->rng, attacks + moves));
        turn_act(&turn, board, state, side, action);
        plan->actions[plan->length++] = action;
    }
    m3lee_end_turn(state);
}

static void m3lee_best_random_turn(const Question *question, Plan *best) {
    int best_score = INT32_MIN;
    for (int i = 0; i < M3LEE_RANDOM_TURNS && best_score < INT32_MAX; i++) {
        Plan plan;
        State state;
        m3lee_random_turn(question, &plan, &state);
        int score = state.alive[!question->side] ? m3lee_short_score(question, &state) : INT32_MAX;
        if (score > best_score) {
            best_score = score;
            *best = plan;
        }
    }
}

static M3leeNode *m3lee_add_child(M3lee *m3lee, const Board *board, M3leeNode *parent, int side,
                                  Action action, int place) {
    int index = m3lee->node_count++;
    M3leeNode *child = &m3lee->nodes[index];
    *child = (M3leeNode){.state = parent->state,
                         .action = action,
                         .owner = side,
                         .place = place,
                         .parent = (int)(parent - m3lee->nodes),
                         .next_sibling = parent->first_child};
    if (side != parent->owner)
        m3lee_end_turn(&child->state);
    apply(board, &child->state, side, action);
    parent->first_child = index;
    parent->made++;
    return child;
}

// Makes a node's child: a random one, which expands the node, and after that the first that is missing.
static M3leeNode *m3lee_make_child(M3lee *m3lee, const Question *question, M3leeNode *parent) {
    State state = parent->state;
    int side = state.ready[parent->owner] ? parent->owner : !parent->owner;
    if (side != parent->owner)
        m3lee_end_turn(&state);
    Turn turn;
    turn_refresh(&turn, question->board, &state, side);
    int attacks = 0;
    int moves = 0;
    m3lee_count(&turn, question->board, &state, side, &attacks, &moves);
    // Quirk: as many moves are left out as there are attacks.
    parent->children = MAX(attacks, moves);
    int place = parent->made - (parent->made <= parent->lucky);
    if (parent->made == 0)
        place = parent->lucky = rng_below(question->rng, parent->children);
    Action action =
        m3lee_nth_action(&turn, question->board, &state, side, place < attacks ? place : place + attacks);
    return m3lee_add_child(m3lee, question->board, parent, side, action, place);
}

static M3leeNode *m3lee_choose_child(M3lee *m3lee, const Question *question, M3leeNode *parent) {
    M3leeNode *best = NULL;
    int visits = 0;
    // The list runs from the newest child to the oldest; below the root only the newest can be unvisited.
    for (int index = parent->first_child; index; index = m3lee->nodes[index].next_sibling) {
        best = m3lee->nodes[index].visits == 0 ? &m3lee->nodes[index] : best;
        visits += m3lee->nodes[index].visits;
        if (parent->made < parent->children)
            return best ? best : m3lee_make_child(m3lee, question, parent);
    }
    if (best)
        return best;
    double exploration = 2 * maths_log(visits);
    double best_value = -INFINITY;
    best = &m3lee->nodes[parent->first_child];
    for (int index = parent->first_child; index; index = m3lee->nodes[index].next_sibling) {
        M3leeNode *child = &m3lee->nodes[index];
        double mean = child->halves / (2.0 * child->visits);
        double value = (child->owner == parent->owner ? mean : 1 - mean) + sqrt(exploration / child->visits);
        if (value > best_value || (value == best_value && child->place < best->place)) {
            best_value = value;
            best = child;
        }
    }
    return best;
}

static void m3lee_iterate(M3lee *m3lee, const Question *question) {
    const Board *board = question->board;
    M3leeNode *node = m3lee->nodes;
    while (node->first_child)
        node = m3lee_choose_child(m3lee, question, node);

    int halves = m3lee_reward(board, &node->state, node->owner);
    if (halves == M3LEE_UNFINISHED) { // Quirk: this visit to the leaf is not counted.
        M3leeNode *child = m3lee_make_child(m3lee, question, node);
        State state = child->state;
        // Quirk: a side that has just finished its turn moves again.
        if (!state.ready[node->owner])
            m3lee_end_turn(&state);
        child->halves = m3lee_playout(board, &state, child->owner, question->rng).halves;
        child->visits = 1;
        halves = m3lee_reward(board, &state, node->owner);
    } else {
        node->visits++;
    }
    node->halves += halves;
    while (node != m3lee->nodes) {
        M3leeNode *parent = &m3lee->nodes[node->parent];
        halves = parent->owner == node->owner ? halves : 2 - halves;
        parent->visits++;
        parent->halves += halves;
        node = parent;
    }
}

static Action m3lee_search(M3lee *m3lee, const Question *question, const State *state, int iterations) {
    Turn turn;
    turn_refresh(&turn, question->board, state, question->side);
    Action *actions = m3lee->actions;
    int count = list_actions(actions, &turn, question->board, state, question->side);
    int attacks = 0;
    while (actions[attacks].target != TBS_NO_TARGET)
        attacks++;

    M3leeNode *root = m3lee->nodes;
    *root = (M3leeNode){.state = *state, .owner = question->side};
    m3lee->node_count = 1;
    for (int iteration = 1; iteration <= iterations; iteration++) {
        int made = root->made;
        if (made < count && made < (int)G_N_ELEMENTS(m3lee_arrivals) && iteration == m3lee_arrivals[made]) {
            int drawn = made + rng_below(question->rng, (made < attacks ? attacks : count) - made);
            m3lee_add_child(m3lee, question->board, root, question->side, actions[drawn], made);
            actions[drawn] = actions[made];
        }
        m3lee_iterate(m3lee, question);
    }
    // Quirk: the greatest total, not the greatest mean.
    const M3leeNode *best = &m3lee->nodes[root->first_child];
    for (int index = root->first_child; index; index = m3lee->nodes[index].next_sibling)
        best = m3lee->nodes[index].halves >= best->halves ? &m3lee->nodes[index] : best;
    return best->action;
}

static int m3lee_long_score(const Question *question, const Plan *plan) {
    State after = question->state;
    for (int i = 0; i < plan->length; i++)
        apply(question->board, &after, question->side, plan->actions[i]);
    m3lee_end_turn(&after);
    int score = 0;
    for (int i = 0; i < M3LEE_PLAYOUTS; i++) {
        State state = after;
        m3lee_playout(question->board, &state, !question->side, question->rng);
        score += m3lee_reward(question->board, &state, question->side);
    }
    return score;
}

static void m3lee_plan(M3lee *m3lee, const Question *question, Plan *plan) {
    State state = question->state;
    int iterations = question->simulations / bit_count(state.ready[question->side]) + 1;
    while (can_act(&state, question->side)) {
        Action action = m3lee_search(m3lee, question, &state, iterations);
        apply(question->board, &state, question->side, action);
        plan->actions[plan->length++] = action;
    }
    Plan random = {};
    m3lee_best_random_turn(question, &random);
    int searched_score = m3lee_long_score(question, plan);
    if (m3lee_long_score(question, &random) > searched_score)
        *plan = random;
}
