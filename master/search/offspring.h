// Breeds children for the guided search: each starts from its parents and climbs a random draw from what the
// models believe (Thompson sampling), so trials go where a better individual is plausible.
#pragma once

#include "master/search/surrogate.h"

typedef struct {
    const Problem *problem;
    const History *history;
    Surrogate *surrogate; // fitted
    const int *rows;      // the population's newest trials, best first
    int count;
    const double *errors, *margins; // as in a Belief
    double boldness;                // how much of the models' uncertainty a draw holds
    int effort;                     // predictions for each child
    bool revisit;                   // whether an individual of the history may be a child again
} Nursery;

// Adds up to `count` children that differ from each other and from the generation's other trials.
void offspring_add(const Nursery *nursery, Rng *rng, int count, Span span, Generation *generation);
// Adds a trial unless the generation has that individual. One that the history knows keeps its number.
Trial *offspring_enter(const History *history, const double *values, Span span, Generation *generation);
