// One game as the farm counts them: a deal and a seating, played once or once from every seat.
#pragma once

#include "worker/games/algo/round.h"
#include "worker/games/algo/settings.h"

typedef struct {
    const AlgoGame *game;
    AlgoMind mind;
    // Set by algo_match_prepare:
    const AlgoLineup *lineup;
    AlgoRules rules;
    AlgoPlayer tuned;
    // Set by algo_match_seat:
    int seated[ALGO_MAX_SEATS]; // players of the game
    AlgoSetup setup;
} AlgoMatch;

// Returns false if the deal does not fit the deck.
bool algo_match_prepare(AlgoMatch *match, const double *values, int scenario);

int algo_match_rounds(const AlgoMatch *match);

// Sets up one round of one game.
void algo_match_seat(AlgoMatch *match, uint64_t key, int64_t game, int round);
