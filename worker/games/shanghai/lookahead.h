// The strong solver's judgement: guess the hidden faces several times, and play each move out on each guess.
#pragma once

#include "worker/games/shanghai/match.h"

enum { DEFAULT_FILLINGS = 16, MAX_FILLINGS = 1024, DEFAULT_NOISE = 4, MAX_NOISE = 100 };

typedef struct Lookahead Lookahead;

// Play-outs are greedy, with uniform noise in [0, noise) on the weight of each pair. Free with g_free.
Lookahead *lookahead_new(int fillings, double noise);

// The index of the first of the legal `moves` that clears the most fillings.
int lookahead_best(Lookahead *lookahead, const Match *match, const Move *moves, int count, Rng *rng);
