#include "common/rng.h"

#include "common/maths.h"
#include "common/text.h"

#include <string.h>
#include <xxhash.h>

uint64_t rng_key(uint64_t seed, const char *name) {
    return XXH3_64bits_withSeed(name, strlen(name), seed);
}

uint64_t rng_scenario_key(uint64_t seed, Purpose purpose, const char *scenario) {
    g_autofree char *folded = text_fold(scenario);
    return rng_key(rng_key(seed, purpose == PURPOSE_SEARCH ? "search" : "measure"), folded);
}

Rng rng_for_game(uint64_t key, int64_t game, uint64_t stream) {
    const uint64_t words[] = {key, (uint64_t)game, stream};
    return (Rng){XXH3_64bits(words, sizeof words)};
}

// Marsaglia's polar method.
double rng_normal(Rng *rng) {
    for (;;) {
        double x = 2 * rng_unit(rng) - 1;
        double y = 2 * rng_unit(rng) - 1;
        double radius = x * x + y * y;
        if (radius > 0 && radius < 1)
            return x * sqrt(-2 * maths_log(radius) / radius);
    }
}
