// The exact solver's knowledge of which ways of pairing each kind are still possible.
//
// The four tiles of a kind split into two pairs in three ways, so a set of splits is three bits. A clause
// says "at least one of these kinds uses one of these splits". This file is conflict-driven clause learning
// over such sets, and knows nothing of tiles: solver.c makes the choices and finds the deadlocks.
#pragma once

#include "worker/games/shanghai/layout.h"

enum {
    ALL_SPLITS = 7,
    MAX_CLAUSES = 1 << 16,
    MAX_CLAUSE_TERMS = 1 << 20, // over all clauses
    NO_CLAUSE = -1,
};

typedef uint16_t SplitSet;

typedef struct {
    Kind kind;
    SplitSet splits;
} SplitTerm;

// Its first two terms are watched: nothing follows from a clause until one of them is ruled out.
typedef struct {
    int first_term, length;
    int next_watcher[2];
} Clause;

// One step of the search: `splits` of `kind` were ruled out, by a clause or (NO_CLAUSE) by a choice.
typedef struct {
    Kind kind;
    SplitSet splits;
    int depth, reason;
} Exclusion;

typedef struct {
    int kinds;
    int depth; // choices in force; what is excluded at depth 0 is proven
    SplitSet allowed[MAX_KINDS];
    SplitSet conflict[MAX_KINDS]; // a clause that is false now, as splits by kind
    double activity[MAX_KINDS];   // high for kinds that took part in recent conflicts
    double activity_step;
    Exclusion trail[2 * MAX_KINDS];
    int trail_length, propagated;
    int first_watcher[MAX_KINDS];
    int clause_count, term_count;
    Clause clauses[MAX_CLAUSES];
    SplitTerm terms[MAX_CLAUSE_TERMS];
} Splits;

// Everything is allowed. Narrow `allowed` directly to state facts before the first choice.
void splits_start(Splits *splits, int kinds);

// Assumes that `kind` uses one of `chosen`.
void splits_choose(Splits *splits, Kind kind, SplitSet chosen);

// Draws the consequences of the clauses. False, with `conflict` set, if they contradict the choices.
bool splits_propagate(Splits *splits);

// Turns `conflict` into a stored clause and takes back choices until that clause forces something new.
// False if the conflict rests on no choice, so that there is no solution.
bool splits_learn(Splits *splits);

// Takes back the choices made beyond `depth`. Clauses stay.
void splits_backtrack(Splits *splits, int depth);

static inline bool splits_can_learn(const Splits *splits) {
    return splits->clause_count < MAX_CLAUSES && splits->term_count + splits->kinds <= MAX_CLAUSE_TERMS;
}
