#include "master/objective/objective.h"

#include "common/maths.h"

static double raise_to(double x, double power) {
    return power == 1 ? x : power == 2 ? x * x : maths_pow(x, power);
}

double term_shape(const Term *term, double x) {
    switch (term->shape) {
    case SHAPE_TARGET:
    case SHAPE_BAND:
        return raise_to(x < term->low ? term->low - x : x > term->high ? x - term->high : 0, term->power);
    case SHAPE_ABOVE:
        return x > term->low;
    case SHAPE_AT_LEAST:
        return x >= term->low;
    case SHAPE_BELOW:
        return x < term->low;
    case SHAPE_AT_MOST:
        return x <= term->low;
    case SHAPE_CHANGE:
        return raise_to(x, term->power);
    case SHAPE_CHANGED:
        return x != 0;
    default:
        return x;
    }
}

// The number that a member brings, before its factor; NaN if it has none.
static double term_member(const Term *term, const Spec *spec, int member, const double *values,
                          const double *metrics) {
    int index = term->members[member];
    if (!term->on_parameters)
        return isnan(metrics[index]) ? term->missing : metrics[index];
    if (term->shape < SHAPE_CHANGE)
        return values[index];
    return parameter_distance(&spec->space.parameters[index], values[index], spec->space.original[index]);
}

double term_finish(const Term *term, const Folded *members, double shaped) {
    if (!members->count)
        return shape_is_count(term->shape) || !term->member_count ? 0 : NAN;
    double offsets = term->pool == FOLD_NONE && term->combine == FOLD_SUM ? members->count : 1;
    return term_multiplier(term) * (term->scale * shaped + offsets * term->offset) + 0.0; // + 0.0: never -0
}

double term_value(const Term *term, const Spec *spec, const double *values, const double *metrics) {
    bool pooled = term->pool != FOLD_NONE;
    bool of_change = term->shape >= SHAPE_CHANGE;
    Folded folded = {};
    int unchanged = 0;
    for (int i = 0; i < term->member_count; i++) {
        // A search asks this of very many patches, in each of which nearly all parameters bring 0.
        if (of_change && values[term->members[i]] == spec->space.original[term->members[i]]) {
            unchanged++;
            continue;
        }
        double x = term_member(term, spec, i, values, metrics);
        if (!isnan(x))
            folded_add(&folded, term->factors[i] * (pooled ? x : term_shape(term, x)));
    }
    if (unchanged) {
        folded_add(&folded, 0);
        folded.count += unchanged - 1;
    }
    return term_finish(term, &folded,
                       pooled ? term_shape(term, folded_result(&folded, term->pool))
                              : folded_result(&folded, term->combine));
}

double term_violation(const Term *constraint, double value) {
    return isnan(value) ? INFINITY : fmax(0, fmax(constraint->at_least - value, value - constraint->at_most));
}

void objective_metrics(const Spec *spec, const int64_t *tally, double *metrics) {
    for (int i = 0; i < spec->metric_count; i++)
        metrics[i] = spec_metric(spec, i, tally);
}

double objective_fitness(const Objective *objective, const double *values, const double *metrics,
                         double *terms) {
    double fitness = 0;
    for (int i = 0; i < objective->term_count; i++) {
        const Term *term = &objective->terms[i];
        double value = terms || term->weight != 0 ? term_value(term, objective->spec, values, metrics) : 0;
        if (terms)
            terms[i] = value;
        if (term->weight != 0)
            fitness += value;
    }
    return isnan(fitness) ? -INFINITY : fitness;
}

double objective_violation(const Objective *objective, const double *values, const double *metrics) {
    double violation = 0;
    for (int i = 0; i < objective->constraint_count; i++) {
        const Term *constraint = &objective->terms[objective->term_count + i];
        violation += term_violation(constraint, term_value(constraint, objective->spec, values, metrics));
    }
    return violation;
}
