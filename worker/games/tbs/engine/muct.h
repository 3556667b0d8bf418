// `muct`: TUBSTAP's M-UCT, which grows a new tree for every action. The comments marked "Quirk" are faults
// of the original that are kept, because the published results depend on them.
#pragma once

#include "common/maths.h"
#include "worker/games/tbs/engine/turn.h"

enum {
    MUCT_EXPAND_AT = 11, // visits
    MUCT_LANES = 8,
    MUCT_MAX_EDGES = 1 << 21, // more than 4,800 simulations could ever use; a full tree stops growing
};

typedef float MuctLanes __attribute__((vector_size(4 * MUCT_LANES), aligned(4)));
typedef int32_t MuctKeys __attribute__((vector_size(4 * MUCT_LANES)));

// An expanded position. Its edges lie side by side, and are first visited in order.
typedef struct {
    State state;
    int side;
    int next_turn; // the turn counter of its children
    int first, count, visited;
} MuctNode;

typedef struct {
    Action action;
    int visits, halves;
    int node; // 0 until it is expanded
} MuctEdge;

typedef struct {
    MuctNode *nodes;
    MuctEdge *edges;
    float *mean, *doubt; // by edge, apart from the rest so that the choice of a child is a vector loop
    float *exploration;  // by simulations completed
    int *path;
    int node_count, edge_count, edge_limit;
    Action candidates[TBS_ARMY * TBS_MAX_UNIT_ACTIONS];
} Muct;

static Muct *muct_create(int simulations) {
    Muct *muct = g_new(Muct, 1);
    int nodes = simulations / MUCT_EXPAND_AT + 2;
    muct->edge_limit = (int)MIN((int64_t)nodes * (simulations + MUCT_LANES), MUCT_MAX_EDGES);
    muct->nodes = allocate_aligned(nodes * sizeof(MuctNode));
    muct->edges = g_new(MuctEdge, muct->edge_limit);
    muct->mean = g_new(float, muct->edge_limit);
    muct->doubt = g_new(float, muct->edge_limit);
    muct->path = g_new(int, nodes);
    muct->exploration = g_new0(float, simulations);
    for (int done = 1; done < simulations; done++)
        muct->exploration[done] = (float)(0.15 * sqrt(maths_log(done)));
    return muct;
}

static void muct_destroy(Muct *muct) {
    free(muct->nodes);
    g_free(muct->edges);
    g_free(muct->mean);
    g_free(muct->doubt);
    g_free(muct->path);
    g_free(muct->exploration);
    g_free(muct);
}

// A random one of a unit's moves and harmful attacks.
HOT Action muct_random_candidate(const Turn *turn, const Board *board, const State *state, int side,
                                 Rng *rng) {
    int unit = random_unit(state->ready[side], rng);
    Cells cells = destinations(turn, state, side, unit);
    Slots slots = unit_attacks(turn, unit);
    int moves = cells_count(cells);
    for (;;) {
        int n = rng_below(rng, moves + slots_count(slots));
        if (__builtin_expect(n < moves, 1))
            return move_to(unit, cells_nth(cells, state->cell[side][unit], n));
        Action attack =
            attack_from_slot(board, state, side, unit, bits_nth(slots.word, SLOT_WORDS, n - moves));
        if (damage_dealt(board, state, side, unit, attack.target) > 0)
            return attack;
    }
}

// Uses up a side's ready units, and says how many there were. Once the enemy is gone they need not move.
HOT int muct_phase(const Board *board, State *state, int side, Rng *rng) {
    int actions = bit_count(state->ready[side]);
    Turn turn;
    turn_begin(&turn, board, state, side);
    // Counted down, so that the processor learns early when the loop ends.
    for (int left = actions; left > 0 && state->alive[!side]; left--) {
        Attacks attacks;
        attacks.count = 0;
        if (rng_next(rng) < UINT64_MAX / 5 * 4)
            side_attacks(&attacks, &turn, board, side);
        Action action;
        if (attacks.count > 0) {
            action = nth_attack(&attacks, board, state, side, rng_below(rng, attacks.count));
        } else {
            action = muct_random_candidate(&turn, board, state, side, rng);
            if (action.target == TBS_NO_TARGET) {
                turn_move(&turn, board, state, side, action);
                continue;
            }
        }
        turn_attack(&turn, board, state, side, action);
    }
    end_turn(state, side);
    return actions;
}

// Quirk: the searcher's phase always comes first, and costs a turn even if it has no ready unit.
static Playout muct_playout(const Board *board, State *state, int searcher, Rng *shared_rng) {
    Rng rng = *shared_rng;
    Playout playout = {};
    for (int side = searcher; state->turn < board->turn_limit; side = !side) {
        playout.actions += muct_phase(board, state, side, &rng);
        if (side != searcher && wiped_out(state))
            break;
    }
    *shared_rng = rng;
    int lead = hp_lead(state, searcher);
    if (wiped_out(state))
        playout.halves = state->alive[searcher] ? 2 : 0;
    else // Quirk: a lead of exactly the threshold counts as a win.
        playout.halves = lead >= board->threshold ? 2 : lead > -board->threshold;
    return playout;
}

static int muct_list_candidates(Muct *muct, const Board *board, const State *state, int side) {
    Turn turn;
    turn_refresh(&turn, board, state, side);
    Action *end = muct->candidates;
    EACH_BIT (unit, state->ready[side]) {
        const Action *attack = end;
        for (const Action *last = list_attacks(end, &turn, board, state, side, unit); attack < last; attack++)
            if (damage_dealt(board, state, side, unit, attack->target) > 0)
                *end++ = *attack;
        end = list_moves(end, &turn, state, side, unit);
    }
    return (int)(end - muct->candidates);
}

// Quirk: no position is terminal, so the tree grows past a wipe-out and past the turn limit.
static int muct_side_to_expand(State *state, int searcher) {
    if (!state->ready[searcher] && !state->ready[!searcher]) {
        make_ready(state, TBS_RED);
        make_ready(state, TBS_BLUE);
    }
    return state->ready[searcher] ? searcher : !searcher;
}

// Adds a node, with no more edges than the simulations left could visit. Returns 0 if there is no room.
static int muct_expand(Muct *muct, const Question *question, const State *state, int simulations_left) {
    if (muct->edge_count + simulations_left + MUCT_LANES > muct->edge_limit)
        return 0;
    int index = muct->node_count++;
    MuctNode *node = &muct->nodes[index];
    node->state = *state;
    node->side = muct_side_to_expand(&node->state, question->side);
    // Quirk: a side with no spent unit left alive is taken to be starting a new turn.
    node->next_turn = state->turn + (index > 0 && node->state.ready[node->side] == state->alive[node->side]);
    node->first = muct->edge_count;
    node->visited = 0;
    int count = muct_list_candidates(muct, question->board, &node->state, node->side);
    node->count = MIN(count, simulations_left);
    for (int i = 0; i < node->count; i++)
        muct->edges[muct->edge_count++] = (MuctEdge){.action = muct->candidates[i]};
    for (; muct->edge_count % MUCT_LANES != 0; muct->edge_count++)
        muct->mean[muct->edge_count] = muct->doubt[muct->edge_count] = 0;
    return index;
}

// The first visited edge of greatest mean + exploration * doubt. Floats of one sign compare as integers.
static int muct_best_edge(const Muct *muct, const MuctNode *node, float exploration) {
    MuctKeys best = {};
    MuctKeys best_block = {};
    for (int block = 0; block < node->count; block += MUCT_LANES) {
        const MuctLanes *mean = (const MuctLanes *)&muct->mean[node->first + block];
        const MuctLanes *doubt = (const MuctLanes *)&muct->doubt[node->first + block];
        MuctKeys key = (MuctKeys)(*mean + exploration * *doubt);
        MuctKeys better = key > best;
        for (int lane = 0; lane < MUCT_LANES; lane++) {
            best[lane] = MAX(best[lane], key[lane]);
            best_block[lane] = MAX(best_block[lane], block & better[lane]);
        }
    }
    int64_t winner = 0;
    for (int lane = 0; lane < MUCT_LANES; lane++) {
        int64_t entry = ((int64_t)best[lane] << 32) | (INT32_MAX - best_block[lane] - lane);
        winner = MAX(winner, entry);
    }
    return node->first + (INT32_MAX - (int32_t)(winner & INT32_MAX));
}

// Quirk: the opponent's nodes too choose what is best for the searcher.
static void muct_simulate(Muct *muct, const Question *question, int done) {
    int depth = 0;
    MuctNode *node = &muct->nodes[0];
    State state;
    for (;;) {
        int chosen = node->visited < node->count ? node->first + node->visited++
                                                 : muct_best_edge(muct, node, muct->exploration[done]);
        MuctEdge *edge = &muct->edges[chosen];
        muct->path[depth++] = chosen;
        if (!edge->node) {
            state = node->state;
            apply(question->board, &state, node->side, edge->action);
            state.turn = node->next_turn;
            if (edge->visits >= MUCT_EXPAND_AT)
                edge->node = muct_expand(muct, question, &state, question->simulations - done);
            if (!edge->node)
                break;
        }
        node = &muct->nodes[edge->node];
    }
    int halves = muct_playout(question->board, &state, question->side, question->rng).halves;
    while (depth > 0) {
        int index = muct->path[--depth];
        MuctEdge *edge = &muct->edges[index];
        edge->halves += halves;
        edge->visits++;
        muct->mean[index] = (float)edge->halves / (float)(2 * edge->visits);
        muct->doubt[index] = 1 / sqrtf((float)edge->visits);
    }
}

static void muct_plan(Muct *muct, const Question *question, Plan *plan) {
    State state = question->state;
    while (can_act(&state, question->side)) {
        muct->node_count = muct->edge_count = 0;
        muct_expand(muct, question, &state, question->simulations);
        const MuctNode *root = &muct->nodes[0];
        int chosen = 0;
        if (root->count > 1) {
            for (int done = 0; done < question->simulations; done++)
                muct_simulate(muct, question, done);
            chosen = muct_best_edge(muct, root, 0);
        }
        plan->actions[plan->length++] = muct->edges[chosen].action;
        apply(question->board, &state, question->side, muct->edges[chosen].action);
    }
}
