// What follows from rows of candidates, given that every row ascends and no card lies in two slots.
#pragma once

#include "worker/games/algo/rows.h"

#include <stddef.h>

// From weakest to strongest.
typedef enum {
    ALGO_PROPAGATE, // the candidates that survive algo_propagate(), all equally likely
    ALGO_SUPPORT,   // those that occur in some full assignment, all equally likely
    ALGO_POSTERIOR, // each as likely as its share of the full assignments
    ALGO_ENGINE_COUNT,
} AlgoEngine;

extern const char *const algo_engine_names[ALGO_ENGINE_COUNT + 1];

typedef struct AlgoFill AlgoFill;

// Memory for counting assignments.
typedef struct {
    uint64_t *before;  // for each state, the ways to reach it
    uint64_t *after;   // and the ways to finish from it
    uint32_t *reached; // for each fill, the numbers of cards outside that a step into it had
    AlgoFill *fills;
} AlgoCounter;

typedef struct {
    AlgoEngine engine;
    AlgoRows rows;                                 // narrowed as far as the engine can
    uint64_t assignments;                          // not counted by ALGO_PROPAGATE
    uint64_t ways[ALGO_MAX_CARDS][ALGO_MAX_CARDS]; // read through algo_chance()
} AlgoOdds;

// `rows` is the most rows that will have undecided slots, and `cards` the size of the deck. Counts fit in 64
// bits for ALGO_MAX_SEATS rows of any deck, and for ALGO_MAX_ROWS rows of the standard one.
void algo_counter_init(AlgoCounter *counter, int rows, int cards);
void algo_counter_clear(AlgoCounter *counter);

// Removes cards that are fixed in another slot or out of order with a neighbour, until nothing changes.
// Returns false on a contradiction.
bool algo_propagate(AlgoRows *rows);

// Returns false, and leaves `odds` undefined, if the engine finds that no assignment exists.
bool algo_infer(AlgoEngine engine, const AlgoRows *rows, AlgoCounter *counter, AlgoOdds *odds);

// The probability that `slot` holds `card`.
double algo_chance(const AlgoOdds *odds, int slot, int card);

// The cards that share the highest probability in `slot`.
AlgoCards algo_likeliest(const AlgoOdds *odds, int slot);

// How much is left to learn about some slots: the sum of log2(candidates).
double algo_entropy(const AlgoRows *rows, AlgoSlots slots);
