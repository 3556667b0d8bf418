// Reading a run's individuals without the game.
#pragma once

#include "master/store/store.h"

typedef struct {
    char *parameter;
    char *original, *value; // as a user would type them
    bool changed, is_choice;
} Setting;

typedef struct {
    int64_t number;
    GArray *settings; // a Setting for each parameter
    int64_t games;    // that the search gave it
    double fitness;   // its mean over those games; NaN if it has none
} Individual;

// One that was tried or measured in the run, or the original.
Individual *store_read_individual(Store *store, int64_t run, int64_t number, GError **error);
void individual_free(Individual *individual);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Individual, individual_free)
// A finished run's best. Of another, the best of its newest generation or, before the first, the original.
bool store_find_best(Store *store, int64_t run, int64_t *number, GError **error);
