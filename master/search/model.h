// Gaussian-process regression of some metrics on the distances between trials. The metrics share one
// covariance up to a scale each and one of two grades of noise, so two factorisations serve them all.
#pragma once

#include "master/search/history.h"
#include "master/search/linear.h"

// The covariance is a weighted sum of these parts. The data decide the weights.
typedef enum {
    PART_ADDITIVE,    // each parameter has an effect of its own
    PART_INTERACTION, // similar individuals are alike beyond that
    PART_TREND,       // changes to the best individual hurt, or help, on the whole
    PART_QUIRK,       // each individual is a little unlike all others
    PART_SHARED_LUCK, // the noise of a game that is the same for everyone who plays it,
    PART_NEAR_LUCK,   // that is alike for similar individuals,
    PART_OWN_LUCK,    // and that any change draws anew
    PART_COUNT
} Part;

typedef struct {
    double parts[PART_COUNT];
} Weights;

extern const Weights first_weights;

// What a model is fitted to. Distances add up over parameters, and the centre is the best individual so far.
typedef struct {
    int count;               // of trials
    const Span *spans;       // a trial without games is ignored
    const double *distances; // between trials, in rows of whole_lanes(count)
    const double *from_centre;
    const double *observed; // for each trial, a row of the model's width; NaN where there is no value
    const double *shares;   // how much each metric counts in choosing the weights
    const int *judged;      // trials about whose individuals the uncertainty is wanted
    int judged_count;
} Evidence;

// A faint metric has much more noise, for its signal, than the weights say.
typedef enum { GRADE_CLEAR, GRADE_FAINT, GRADE_COUNT } Grade;

typedef struct {
    int metric_count;
    int width;       // with room for one more column
    Weights weights; // to fit with
    // Set by model_fit:
    Weights learnt; // a step from `weights` towards those that explain the evidence best
    int count;
    double level, reach; // the variance of the constant, and the typical distance
    double *from_centre;
    double *means, *scales; // for each metric
    Grade *grades;
    double *variances[GRADE_COUNT]; // left at each judged trial, in units of a metric's scale
    double *coefficients;           // for each trial, a row of `width`
} Model;

void model_init(Model *model, int metric_count, int capacity);
void model_clear(Model *model);
// Leaves in `factor` what model_condition needs.
void model_fit(Model *model, const Evidence *evidence, Rng *rng, Symmetric *factor);

// The covariance with each trial of an individual at these distances from them and from the centre.
void model_covariances(const Model *model, const double *distances, double from_centre, double *out);
// Takes columns of random additive functions at the trials, with variance 1 at distance 1. Gives the
// coefficients that, added to such a function, leave a draw of the model's error (Matheron's rule).
void model_condition(const Model *model, const Evidence *evidence, const Symmetric *factor, Rng *rng,
                     double *columns, int width);

// The variance of one game, in units of a metric's scale.
double model_noise(const Model *model, Grade grade);
// The games at which noise and signal are equal in the difference of two individuals at a distance.
double model_games_to_resolve(const Model *model, double distance);
