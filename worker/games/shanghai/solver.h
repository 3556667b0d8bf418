// The exact solver, which sees every face.
//
// Once it is fixed how each kind splits into pairs, the order of moves does not matter, so the search is
// over splits. It plays forward, choosing a split when no fixed pair is free. At a deadlock it asks which
// choices are to blame, by de Bondt's optimistic play-out ("Solving Mahjong Solitaire boards with peeking"),
// and learns a clause that forbids them together.
#pragma once

#include "worker/games/shanghai/layout.h"

typedef enum { SOLVABLE, UNSOLVABLE, UNDECIDED } Verdict;

enum { DEFAULT_MAX_CONFLICTS = 20000 };

typedef struct Solver Solver;

// Gives up on a deal, as UNDECIDED, after `max_conflicts` dead ends. Free with g_free.
Solver *solver_new(const Layout *layout, int max_conflicts);

// Can the deal still be cleared after the `played` legal moves in `moves`?
Verdict solver_solve(Solver *solver, const Kind *deal, const Move *moves, int played);

// After SOLVABLE: tiles / 2 moves that clear the whole deal, valid until the next call.
const Move *solver_solution(const Solver *solver);

// The dead ends that the last call met.
int solver_conflicts(const Solver *solver);

// The first of `played` moves, counted from 1, after which the deal is proven lost: 0 if it was lost from the
// start, -1 if it is not proven lost even after all of them.
int solver_fatal_move(Solver *solver, const Kind *deal, const Move *moves, int played);
