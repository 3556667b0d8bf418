#include "master/objective/outlook.h"

#include <math.h>

// Which of the values that a shape takes near a number is wanted.
typedef enum { VIEW_LOWEST = -1, VIEW_EXPECTED, VIEW_HIGHEST } View;

// Close to the normal distribution function, but its tails never flatten, so there is always a way downhill.
static double soft_step(double z) {
    double stretched = z * (0.8 + 0.18 * fabs(z));
    return 0.5 + 0.5 * stretched / sqrt(1 + stretched * stretched);
}

static double expected_shape(const Term *term, double x, double error) {
    if (shape_is_count(term->shape))
        return soft_step((term->shape <= SHAPE_AT_LEAST ? x - term->low : term->low - x) / error);
    // Gauss-Hermite quadrature with three points.
    double step = 1.7320508 * error;
    return (term_shape(term, x - step) + 4 * term_shape(term, x) + term_shape(term, x + step)) / 6;
}

static double shape_in_view(const Term *term, double x, double spread, View view) {
    if (spread == 0 || (view == VIEW_EXPECTED && term->shape == SHAPE_VALUE))
        return term_shape(term, x);
    if (view == VIEW_EXPECTED)
        return expected_shape(term, x, spread);
    if (term->shape == SHAPE_BAND) // some of the band must be left to aim for
        spread = fmin(spread, 0.35 * (term->high - term->low));
    double below = term_shape(term, x - spread);
    double above = term_shape(term, x + spread);
    return view == VIEW_HIGHEST ? fmax(below, above) : fmin(below, above);
}

static double term_in_view(const Term *term, const Spec *spec, const double *metrics, const double *spreads,
                           View view) {
    bool pooled = term->pool != FOLD_NONE;
    Folded folded = {};
    double variance = 0;
    view *= term->scale < 0 ? -1 : 1;
    for (int i = 0; i < term->member_count; i++) {
        int index = term->members[i];
        double x = isnan(metrics[index]) ? term->missing : metrics[index];
        double spread = isnan(metrics[index]) ? 0 : spreads[index];
        double factor = term->factors[i];
        if (isnan(x))
            continue;
        x = spec->metrics[index].share ? CLAMP(x, 0, 1) : x;
        variance += factor * factor * spread * spread;
        folded_add(&folded,
                   factor * (pooled ? x : shape_in_view(term, x, spread, factor < 0 ? -view : view)));
    }
    if (!pooled || !folded.count)
        return term_finish(term, &folded, folded_result(&folded, term->combine));
    double shares = term->pool == FOLD_SUM      ? 1
                    : term->pool == FOLD_MEAN   ? folded.count * (double)folded.count
                    : term->pool == FOLD_SPREAD ? folded.count / 2.0
                                                : folded.count;
    return term_finish(
        term, &folded,
        shape_in_view(term, folded_result(&folded, term->pool), sqrt(variance / shares), view));
}

double outlook_term(const Term *term, const Spec *spec, const double *values, const Belief *belief) {
    return term->on_parameters ? term_value(term, spec, values, NULL)
                               : term_in_view(term, spec, belief->metrics, belief->errors, VIEW_EXPECTED);
}

double outlook_fitness(const Objective *objective, const double *values, const Belief *belief) {
    double fitness = 0;
    for (const Term *term = objective->terms; term < objective->terms + objective->term_count; term++) {
        double value = term->weight != 0 ? outlook_term(term, objective->spec, values, belief) : 0;
        fitness += isnan(value) ? 0 : value;
    }
    return fitness;
}

static double shape_variance(const Term *term, double x, double error) {
    if (isnan(x) || error == 0)
        return 0;
    if (shape_is_count(term->shape))
        return expected_shape(term, x, error) * (1 - expected_shape(term, x, error));
    double half = (term_shape(term, x + error) - term_shape(term, x - error)) / 2;
    return half * half;
}

static double term_variance(const Term *term, const Spec *spec, const Belief *belief) {
    if (term->pool != FOLD_NONE || term->combine > FOLD_MEAN) {
        double half = (term_in_view(term, spec, belief->metrics, belief->errors, VIEW_HIGHEST) -
                       term_in_view(term, spec, belief->metrics, belief->errors, VIEW_LOWEST)) /
                      2;
        return isnan(half) ? 0 : half * half;
    }
    double variance = 0;
    for (int i = 0; i < term->member_count; i++)
        variance += term->factors[i] * term->factors[i] *
                    shape_variance(term, belief->metrics[term->members[i]], belief->errors[term->members[i]]);
    double scale = term->weight * term->scale / (term->combine == FOLD_MEAN ? term->member_count : 1);
    return scale * scale * variance;
}

double outlook_doubt(const Objective *objective, const Belief *belief) {
    double variance = 0;
    for (const Term *term = objective->terms; term < objective->terms + objective->term_count; term++)
        variance +=
            term->weight != 0 && !term->on_parameters ? term_variance(term, objective->spec, belief) : 0;
    return sqrt(variance);
}

static double constraint_risk(const Term *constraint, const Spec *spec, const Belief *belief) {
    double value = term_value(constraint, spec, NULL, belief->metrics);
    if (isnan(value))
        return 0;
    double room = 0.35 * (constraint->at_most - constraint->at_least);
    double risk = 0;
    for (View view = VIEW_LOWEST; view <= VIEW_HIGHEST; view += 2) {
        if (isinf(view == VIEW_LOWEST ? constraint->at_least : constraint->at_most))
            continue;
        double worst = term_in_view(constraint, spec, belief->metrics, belief->margins, view);
        risk = fmax(risk, term_violation(constraint, CLAMP(worst, value - room, value + room)));
    }
    // A count alone does not say how near a threshold is.
    if (risk > 0 && shape_is_count(constraint->shape))
        risk += term_violation(
            constraint, term_in_view(constraint, spec, belief->metrics, belief->errors, VIEW_EXPECTED));
    return risk;
}

double outlook_risk(const Objective *objective, const Belief *belief) {
    const Term *constraints = objective->terms + objective->term_count;
    double risk = 0;
    for (int i = 0; i < objective->constraint_count; i++)
        risk += constraints[i].on_parameters ? 0 : constraint_risk(&constraints[i], objective->spec, belief);
    return risk;
}

double outlook_breach(const Objective *objective, const double *values) {
    const Term *constraints = objective->terms + objective->term_count;
    double breach = 0;
    for (int i = 0; i < objective->constraint_count; i++)
        if (constraints[i].on_parameters)
            breach +=
                term_violation(&constraints[i], term_value(&constraints[i], objective->spec, values, NULL));
    return breach;
}
