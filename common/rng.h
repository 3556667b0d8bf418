// Random streams. A stream is a function of its key alone, never of the rank or the clock.
#pragma once

#include <stdint.h>

// One word of state (Wang Yi's wyrand), so that a search can copy it with a position.
typedef struct {
    uint64_t state;
} Rng;

// Why games are played. Different purposes never share a seed.
typedef enum {
    PURPOSE_SEARCH,  // an optimiser's trials
    PURPOSE_MEASURE, // every figure that is reported
    PURPOSE_COUNT
} Purpose;

// The key of a named stream under a seed.
uint64_t rng_key(uint64_t seed, const char *name);
// The key of all games in a scenario. It goes by name, so adding a scenario leaves the others' games alone.
uint64_t rng_scenario_key(uint64_t seed, Purpose purpose, const char *scenario);
// One of a game's independent streams. Give each deck, deal or player its own: individuals that are
// compared then meet the same luck even after their games diverge.
Rng rng_for_game(uint64_t key, int64_t game, uint64_t stream);

static inline uint64_t rng_next(Rng *rng) {
    rng->state += 0x2d358dccaa6c78a5U;
    __uint128_t product = (__uint128_t)rng->state * (rng->state ^ 0x8bb84b93962eacc9U);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

// Uniform in [0, count). The bias, under count / 2^64, is beyond any measurement.
static inline int rng_below(Rng *rng, int count) {
    return (int)(((__uint128_t)rng_next(rng) * (uint32_t)count) >> 64);
}

// Uniform in [0, 1).
static inline double rng_unit(Rng *rng) {
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

// Standard normal.
double rng_normal(Rng *rng);
