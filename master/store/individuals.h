// Reading the search's log without the game.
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

// A quantity over the generations: arrays of double.
typedef struct {
    char *name;
    bool weighted; // a term that counts towards the fitness
    GArray *best, *mean;
} Curve;

// The generations of a run or, of a long one, a sample at even steps that ends with the last.
typedef struct {
    int64_t step;
    GArray *generations; // doubles
    GArray *busy_shares; // doubles
    GArray *curves;      // the fitness, then each term
    int workers;         // the most at any time
} Course;

Course *store_read_course(Store *store, const RunRecord *record, int most_points, GError **error);
void course_free(Course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_free)
