// What a good game looks like: metrics -> terms -> fitness.
//
// A term takes metrics or parameters (its members) and, in this order: pools them into one number, if asked;
// applies its shape to each; multiplies by the member's factor; combines them; scales; adds its offset (in a
// sum, once a member); and multiplies by its weight. When members are pooled, their factors apply before the
// pooling.
#pragma once

#include "common/fields.h"
#include "common/spec.h"

typedef enum {
    SHAPE_VALUE,
    SHAPE_TARGET, // distance from `target`, to the power
    SHAPE_BAND,   // distance outside `low`..`high`, to the power
    SHAPE_ABOVE,  // the next four are 1 or 0, against `threshold`
    SHAPE_AT_LEAST,
    SHAPE_BELOW,
    SHAPE_AT_MOST,
    SHAPE_CHANGE,  // a parameter's distance from its original, to the power
    SHAPE_CHANGED, // 1 if a parameter is not at its original
} Shape;

// Ways to make one number of several.
typedef enum { FOLD_SUM, FOLD_MEAN, FOLD_MIN, FOLD_MAX, FOLD_SPREAD, FOLD_NONE } Fold;

// Numbers on their way to becoming one.
typedef struct {
    double sum, least, most;
    int count;
} Folded;

static inline void folded_add(Folded *folded, double x) {
    folded->sum += x;
    folded->least = folded->count && folded->least < x ? folded->least : x;
    folded->most = folded->count && folded->most > x ? folded->most : x;
    folded->count++;
}

static inline double folded_result(const Folded *folded, Fold fold) {
    switch (fold) {
    case FOLD_MEAN:
        return folded->sum / folded->count;
    case FOLD_MIN:
        return folded->least;
    case FOLD_MAX:
        return folded->most;
    case FOLD_SPREAD:
        return folded->most - folded->least;
    default:
        return folded->sum;
    }
}

typedef struct {
    const char *name;
    bool on_parameters; // it needs no games
    int *members;       // indices of parameters or of metrics
    double *factors;
    int member_count;
    Fold pool;
    Shape shape;
    double low, high; // of a band; both hold the target or the threshold of the other shapes
    double power;
    double scale, offset;
    Fold combine;
    double missing;           // stands in for a metric that has no value; NaN leaves that member out
    double weight;            // 0: recorded as if it were 1, and left out of the fitness
    double at_least, at_most; // the bounds of a constraint
} Term;

typedef struct {
    const Spec *spec;
    Term *terms; // the terms of the fitness vector, then the constraints
    int term_count, constraint_count;
} Objective;

extern const Field term_fields[];

// Reads the config's "terms" and "constraints", which must outlive the objective. Either may be NULL.
bool objective_read(Objective *objective, const Spec *spec, const Json *terms, const Json *constraints,
                    GError **error);
void objective_clear(Objective *objective);

static inline bool shape_is_count(Shape shape) {
    return shape >= SHAPE_ABOVE && shape <= SHAPE_AT_MOST;
}

static inline double term_multiplier(const Term *term) {
    return term->weight != 0 ? term->weight : 1;
}

// The shape alone, at a number. For the shapes of change, the number is the distance from the original.
double term_shape(const Term *term, double x);
// The last steps: from the one shaped number that the members gave to the term's value.
double term_finish(const Term *term, const Folded *members, double shaped);
// NaN if no member has a value, except that a count is then 0.
double term_value(const Term *term, const Spec *spec, const double *values, const double *metrics);
// How far a constraint's value lies outside its bounds.
double term_violation(const Term *constraint, double value);

// Every metric of a whole tally.
void objective_metrics(const Spec *spec, const int64_t *tally, double *metrics);
// Fills the fitness vector, unless `terms` is NULL, and returns the fitness: -INFINITY if a weighted term is
// NaN.
double objective_fitness(const Objective *objective, const double *values, const double *metrics,
                         double *terms);
// The sum of the constraints' violations: 0 if all hold.
double objective_violation(const Objective *objective, const double *values, const double *metrics);
