// Predicts the judged metrics of any individual from a search's history, with a model for each scenario that
// sees only the parameters which affect it.
#pragma once

#include "master/search/history.h"

typedef struct Surrogate Surrogate;

// It can hold `draws` draws of its own error at a time.
Surrogate *surrogate_new(const History *history, int draws);
void surrogate_free(Surrogate *surrogate);

// Fits the history. The rows name the trials whose individuals are to be judged, the best so far first.
// A fit depends on the saved state and its arguments alone, so a resumed run can repeat it.
void surrogate_fit(Surrogate *surrogate, const int *rows, int count, Rng *rng);
// Takes what the last fit learnt about the game's noise and shape into the state.
void surrogate_learn(Surrogate *surrogate);
void surrogate_save(const Surrogate *surrogate, GByteArray *out);
void surrogate_load(Surrogate *surrogate, Reader *reader);

// The arrays below have a number for each of the spec's metrics; only the judged ones are set.

// The standard errors for one of the fit's rows, or on average for -1, with the noise of a measurement of so
// many games on top, if any.
void surrogate_errors(const Surrogate *surrogate, int judged, double measured_games, double *errors);
// About how many games it takes to tell the newest trials' individuals from the best.
double surrogate_games_to_resolve(const Surrogate *surrogate, int newest);

// Predictions are made from a standpoint, and are the cheaper the less they differ from it.
typedef struct {
    const double *metrics;
    double infeasibility; // about the chance that the game refuses it
} Prediction;

// Stands at the best individual. From now on predictions hold `boldness` times one draw of their own error.
void surrogate_begin(Surrogate *surrogate, int draw, double boldness, Rng *rng);
Prediction surrogate_predict(Surrogate *surrogate, const double *values);
// Predicts, and makes the individual the standpoint.
Prediction surrogate_move(Surrogate *surrogate, const double *values);
