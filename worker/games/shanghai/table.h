// A worker's scratch memory, and the playing of one game of each kind of scenario.
#pragma once

#include "worker/games/shanghai/setup.h"
#include "worker/games/shanghai/solver.h"

// The counters of each kind of scenario.
enum { PLAY_CLEARED = TALLY_STANDARD, PLAY_TILES_LEFT, PLAY_PEAK_HALF, PLAY_SURVEYED, PLAY_RECALLED };
enum { EXACT_VERDICTS = TALLY_STANDARD, EXACT_CONFLICTS = EXACT_VERDICTS + UNDECIDED + 1 };
enum { CLASSES_FIRST = TALLY_STANDARD };

typedef struct {
    const Setup *setup;
    const Job *job;
    Solver *solver;
    Lookahead *lookahead;
    Kind deal[MAX_TILES];
    Kind proven[MAX_TILES]; // the last deal that was found solvable
    // What the last game came to.
    Match match;
    Rng memory_rng; // as the match began with it
    Verdict verdict;
    double weak_rate, strong_rates[MAX_STRONG_PLAYERS];
    DealClass deal_class;
} Table;

// Declares a scenario's counters and metrics.
void shanghai_declare_scenario(const Job *job, Spec *spec);

void *shanghai_start(const void *game, int worker, GError **error);
void shanghai_stop(void *data);
const char *shanghai_prepare(void *data, const double *values, int scenario);
bool shanghai_play(void *data, GameRange games, int64_t *tally, GError **error);

// Plays one game and leaves its result in the table.
bool shanghai_play_one(Table *table, uint64_t key, int64_t game, GError **error);
