// Predicts the judged metrics of any individual from a search's history, with a model for each scenario that
// sees only the parameters which affect it.
#pragma once

#include "master/objective/outlook.h"
#include "master/search/history.h"

typedef struct Surrogate Surrogate;

// It holds `draws` draws of its own error at a time. Its margins allow for a measurement of so many games.
Surrogate *surrogate_new(const History *history, int draws, int64_t measured_games);
void surrogate_free(Surrogate *surrogate);

// Fits the history. The rows name the trials whose individuals are to be judged, the best so far first.
// A fit depends on the saved state and its arguments alone, so a resumed run can repeat it.
void surrogate_fit(Surrogate *surrogate, const int *rows, int count, Rng *rng);
// Takes what the last fit learnt about the game's noise and shape into the state.
void surrogate_learn(Surrogate *surrogate);
void surrogate_save(const Surrogate *surrogate, GByteArray *out);
void surrogate_load(Surrogate *surrogate, Reader *reader);

// What it believes of the individual of one of the fit's rows, until the next call. Unless it is `wary`, a
// newcomer needs no wider margins than the best, who has had more games. Only judged metrics are set.
Belief surrogate_judge(Surrogate *surrogate, int judged, bool wary);
// The part of the noise that does not cancel between individuals who play the same games.
double surrogate_unshared_noise(const Surrogate *surrogate);
// About how many games it takes to tell the newest trials' individuals from the best.
double surrogate_games_to_resolve(const Surrogate *surrogate, int newest);
// The same for individuals one step apart, in the scenario where it is easiest.
double surrogate_games_to_resolve_step(const Surrogate *surrogate);

// Predictions are made from a standpoint, and are the cheaper the less they differ from it.
typedef struct {
    Belief belief; // with the errors that are typical of the fit's rows

    double infeasibility; // about the chance that the game refuses it
} Prediction;

// Stands at the best individual. From now on predictions hold `boldness` times one draw of their own error.
void surrogate_begin(Surrogate *surrogate, int draw, double boldness, Rng *rng);
Prediction surrogate_predict(Surrogate *surrogate, const double *values);
// Predicts, and makes the individual the standpoint.
Prediction surrogate_move(Surrogate *surrogate, const double *values);
