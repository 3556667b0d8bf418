// An individual's games in fixed blocks of seeds, and the estimates that follow from them.
#pragma once

#include "master/objective/uncertain.h"

typedef struct {
    double *values;
    int64_t games; // in each scenario
    int block_count;
    int64_t *blocks;  // a whole tally for each block
    char *infeasible; // why it could not be played, or NULL
    // Set by measurement_assess:
    int64_t *tally; // the blocks' sum
    Estimate *metrics;
    Estimate *terms; // the fitness vector, then the constraints
    Estimate fitness;
    double violation; // of the constraints, at the measured values
} Measurement;

// With empty blocks.
Measurement *measurement_new(const Spec *spec, const double *values, int64_t games);
void measurement_free(Measurement *measurement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurement, measurement_free)
// The first game of a block; that of block `block_count` is the number of games.
int64_t measurement_block_start(const Measurement *measurement, int block);

// Derives the estimates from the blocks. It can be called again with another objective over the same spec.
bool measurement_assess(Measurement *measurement, const Objective *objective, GError **error);
// The fitness of `after` less that of `before`, both assessed. They must have played the same games, and the
// luck that they share cancels.
Estimate measurement_gain(const Objective *objective, const Measurement *before, const Measurement *after);
