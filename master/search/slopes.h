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
    double *slopes, *doubts; // like `products`; a doubt is the variance of a slope's error
    double *typical;         // for each metric, the mean square of its true slopes
} Slopes;

// How far one step moves a parameter.
double slopes_unit(const Parameter *parameter);
// A step the given way or, at the end of the range, the other.
double slopes_step(const Parameter *parameter, double value, bool up);

// A change in a parameter's two features: in their steps, and in the squares of their steps from the centre.
typedef struct {
    double steps[2], squares[2];
} Shift;

Shift slopes_shift(const Parameter *parameter, double centre, double from, double to);

// `judged` marks the spec's metrics.
void slopes_init(Slopes *slopes, const Spec *spec, int scenario, const bool *judged);
// Until this is called, only the counts and the state's size are there.
void slopes_allocate(Slopes *slopes);
void slopes_clear(Slopes *slopes);
size_t slopes_state_size(const Slopes *slopes);
void slopes_add_pair(Slopes *slopes, const Space *space, const Trial *first, const Trial *second);
// Weighs all pairs so far by this factor.
void slopes_fade(Slopes *slopes, double factor);
void slopes_fit(Slopes *slopes);
// Adds to each slope a random error, times this factor.
void slopes_shake(Slopes *slopes, double factor, Rng *rng);
// Adds to the spec's `metrics` what moving the scenario's parameter number `position` is expected to do, and
// to their `variances` how far that may be off.
void slopes_predict(const Slopes *slopes, int position, const Shift *shift, double *metrics,
                    double *variances);
