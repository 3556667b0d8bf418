// What is counted at a table, and the metrics made from it.
#pragma once

#include "worker/games/algo/match.h"

// For each member of the cast.
typedef enum {
    ALGO_SEATED,
    ALGO_WINS,
    ALGO_TURNS,
    ALGO_ATTACKS,
    ALGO_HITS,
    ALGO_ATTACKED,
    ALGO_DEFENDED,
    ALGO_LEAKED,
    ALGO_PLAYER_COUNTERS,
} AlgoPlayerCounter;

enum {
    ALGO_ROUNDS = TALLY_STANDARD,
    ALGO_ALL_ATTACKS,
    ALGO_ALL_HITS,
    ALGO_PREDICTED,
    ALGO_BLIND,
    ALGO_SEAT_WINS,
    ALGO_FIRST_PLAYER_COUNTER = ALGO_SEAT_WINS + ALGO_MAX_SEATS,
};

static inline int algo_counter(int member, AlgoPlayerCounter counter) {
    return ALGO_FIRST_PLAYER_COUNTER + member * ALGO_PLAYER_COUNTERS + (int)counter;
}

// Adds the table's counters and metrics to the newest scenario.
void algo_declare_metrics(Spec *spec, const AlgoGame *game, const AlgoLineup *lineup);

void algo_count_round(const AlgoMatch *match, const AlgoRound *round, int64_t *tally);
