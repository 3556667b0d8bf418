// How often intervals hold the synthetic game's true values, and how wide they are.
#pragma once

#include "tests/support/study.h"

typedef struct {
    int count, covered;
    double width;   // the sum of the intervals' widths
    GArray *errors; // of the values
} Coverage;

typedef struct {
    Coverage metrics, terms, fitness, gain;
} Coverages;

// A config for the synthetic game, with its true scores on and a noise of 1.
typedef struct {
    const char *name, *config;
} CoverageCase;

// Ends with an all-zero entry.
extern const CoverageCase coverage_cases[];

// Measures an individual beside the original, and compares every interval with the truth.
void coverages_add(Coverages *coverages, Study *study, const double *values, int64_t games);
void coverages_clear(Coverages *coverages);
double coverage_share(const Coverage *coverage);
// The mean width, over that of the narrowest fixed interval about the value that would have covered 95%.
double coverage_excess(const Coverage *coverage);
