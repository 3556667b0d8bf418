// Reading back what a search played.
#pragma once

#include "master/store/store.h"

// Called for each feasible individual, with all its trials' games added up.
typedef void (*PooledVisitor)(void *context, int64_t individual, const double *values, const int64_t *tally);

bool store_visit_individuals(Store *store, int64_t run, const Spec *spec, PooledVisitor visit, void *context,
                             GError **error);

// Texts that are equal for runs with the same settings but for the seed, and for runs with the same fitness.
// A simulation's settings include its individual and its number of games.
bool store_read_likeness(Store *store, int64_t run, char **settings, char **fitness, GError **error);
