// What a step up and a step down of each parameter does to the metrics of one scenario: a ridge regression on
// the differences between pairs of trials that played the same games. Its size does not grow with the trials.
#pragma once

#include "master/search/search.h"

typedef struct {
    int *parameters; // the free ones that affect the scenario
    int *metrics;    // those of its metrics that are judged
    int parameter_count, metric_count;
    int features; // two for each parameter: its steps above the original, and below
    // The state, as sums over pairs:
    double *sums; // holds the four below
    double *pairs;
    double *squares;  // of each metric's difference
    double *products; // of each feature's and each metric's, feature by feature
    double *gram;     // of each two features', as an upper triangle
    // Set by slopes_fit:
    double *slopes;    // like `products`
    double *variances; // for each metric, the error of a prediction one step away
} Slopes;

// How far one step moves a parameter.
double slopes_unit(const Parameter *parameter);

// `judged` marks the spec's metrics.
void slopes_init(Slopes *slopes, const Spec *spec, int scenario, const bool *judged);
// Until this is called, only the counts and the state's size are there.
void slopes_allocate(Slopes *slopes);
void slopes_clear(Slopes *slopes);
size_t slopes_state_size(const Slopes *slopes);
void slopes_add_pair(Slopes *slopes, const Space *space, const Trial *first, const Trial *second);
void slopes_fit(Slopes *slopes);
// Adds to the spec's `metrics` what moving the scenario's parameter number `position` is expected to do.
void slopes_predict(const Slopes *slopes, const Space *space, int position, double from, double to,
                    double *metrics);
