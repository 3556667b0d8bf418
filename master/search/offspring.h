// Breeds children with the models' help: each starts from its parents and climbs a random draw from what the
// models believe (Thompson sampling), so trials go where a better individual is plausible.
#pragma once

#include "master/search/surrogate.h"

typedef struct {
    int64_t individual;
    const double *values;
} Parent;

typedef struct {
    const Problem *problem;
    const History *history;
    Surrogate *surrogate; // fitted
    double boldness;      // how much of the models' uncertainty a draw holds
    int effort;           // predictions for each child
    bool revisit;         // whether an individual of the history may be a child again
    // Scouts are children that then take random steps, up to so many: many changes at once teach the models
    // most.
    double scout_share, scout_steps;
    // The search's own part:
    const void *search;
    Parent (*choose_parent)(const void *search, Rng *rng);
    // What an individual would be worth to it, constraints apart, on about the scale of the fitness.
    double (*worth)(const void *search, const double *values, const Belief *belief);
    // Optional: whether it has the individual already, who then cannot be a child.
    bool (*keeps)(const void *search, uint64_t hash);
} Nursery;

// Adds up to `count` children that differ from each other and from the generation's other trials.
void offspring_add(const Nursery *nursery, Rng *rng, int count, Span span, Generation *generation);
// Adds the parent less the changes that seem to earn least, if that gives an individual not yet tried.
void offspring_prune(const Nursery *nursery, Rng *rng, Parent parent, Span span, Generation *generation);
// One child by crossover and mutation alone, for which the nursery needs no models.
void offspring_breed_blind(const Nursery *nursery, Rng *rng, double *child, int64_t *parents);
// Adds a trial unless the generation has that individual. One that the history knows keeps its number.
Trial *offspring_enter(const History *history, const double *values, Span span, Generation *generation);
