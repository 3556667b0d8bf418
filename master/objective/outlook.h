// What to expect of the objective when the metrics are known only roughly: thresholds soften, and a
// constraint counts as kept only with room to spare.
#pragma once

#include "master/objective/objective.h"

// The room that searches leave a constraint, in standard errors.
#define OUTLOOK_SAFETY 1.5

// Each array has a number for each of the spec's metrics.
typedef struct {
    const double *metrics;
    const double *errors;  // their standard errors
    const double *margins; // how far each may be off without breaking a constraint
} Belief;

// The expected value of a term; NaN if it has none.
double outlook_term(const Term *term, const Spec *spec, const double *values, const Belief *belief);
// The expected fitness, less the terms that have no value.
double outlook_fitness(const Objective *objective, const double *values, const Belief *belief);
// About the standard deviation of the true fitness.
double outlook_doubt(const Objective *objective, const Belief *belief);
// The violation of the constraints on metrics, if each metric is off by its margin in the worse direction.
double outlook_risk(const Objective *objective, const Belief *belief);
// The violation of the constraints on parameters, which need no games.
double outlook_breach(const Objective *objective, const double *values);
