// How a run went, generation by generation.
#pragma once

#include "master/store/store.h"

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
