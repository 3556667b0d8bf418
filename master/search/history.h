// The latest trials of a search, up to a fixed number: what its models are fitted to.
#pragma once

#include "master/search/search.h"

enum { TELLING_REPEATS = 4 }; // so many without a difference show that a metric has no noise

typedef struct {
    int64_t individual;
    uint64_t hash;  // of its values
    Span span;      // no games if it was infeasible
    double fitness; // as the trial alone gave them
    double violation;
} Record;

typedef struct {
    const Spec *spec;
    int capacity;
    int *metrics; // those that a weighted term or a constraint judges, in the spec's order
    int metric_count;
    double *stand_ins; // for each of them, what a term takes if it has no value
    double *shares;    // and its share of the terms that judge it
    // The state:
    int count;
    Record *records; // oldest first
    double *values, *observed;
    int64_t repeats; // trials of an individual that had been tried before
    bool *varies;    // whether the metric ever differed between such trials
} History;

// `also` marks metrics to judge besides, or is NULL. It holds the wanted number of trials, or fewer if they
// are very large, but never fewer than `least`.
void history_init(History *history, const Problem *problem, const bool *also, int wanted, int least);
void history_clear(History *history);

static inline const double *history_values(const History *history, int row) {
    return history->values + (size_t)row * history->spec->space.count;
}

// The judged metrics; NaN where there was no value.
static inline const double *history_observed(const History *history, int row) {
    return history->observed + (size_t)row * history->metric_count;
}

// The newest row of an individual, or -1.
int history_find(const History *history, int64_t individual);
int history_find_hash(const History *history, uint64_t hash);
// Adds a generation in place of the oldest trials, sparing those of the individuals named, the first most.
void history_add(History *history, const Generation *generation, const int64_t *spared, int spared_count);
// The variance of the fitness from one game, as the repeated trials that it holds show it.
double history_fitness_noise(const History *history);
// Whether repeated trials have shown that the judged metrics do not depend on which games are played.
bool history_is_noiseless(const History *history);
// For each judged metric, the individual's value if its trials leave no doubt about it, and otherwise NaN.
void history_certainties(const History *history, int row, double *certain);

void history_save(const History *history, GByteArray *out);
void history_load(History *history, Reader *reader);
