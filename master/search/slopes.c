#include "master/search/slopes.h"

#include "master/search/linear.h"

#include <math.h>

enum { STEPS_IN_RANGE = 8 };
// Effects do not quite add up. A step's effect may be off by this share of a typical one, however well
// measured.
static const double curvature = 0.25;

double slopes_unit(const Parameter *parameter) {
    double unit = (parameter->high - parameter->low) / STEPS_IN_RANGE;
    return parameter->step > 0 ? parameter->step * fmax(1, rint(unit / parameter->step)) : unit;
}

static size_t triangle(int size) {
    return (size_t)size * (size + 1) / 2;
}

size_t slopes_state_size(const Slopes *slopes) {
    return sizeof(double) *
           (1 + (size_t)slopes->metric_count * (1 + slopes->features) + triangle(slopes->features));
}

void slopes_init(Slopes *slopes, const Spec *spec, int scenario, const bool *judged) {
    const Space *space = &spec->space;
    const Scenario *declared = &spec->scenarios[scenario];
    g_autofree bool *affects = g_new0(bool, space->count + 1);
    for (int i = 0; i < (declared->parameters ? declared->parameter_count : space->count); i++)
        affects[space->parameters[declared->parameters ? declared->parameters[i] : i].leader] = true;
    *slopes = (Slopes){g_new(int, space->free_count + 1), g_new(int, declared->metric_count + 1)};
    for (int metric = declared->first_metric; metric < declared->first_metric + declared->metric_count;
         metric++)
        if (judged[metric])
            slopes->metrics[slopes->metric_count++] = metric;
    for (int i = 0; slopes->metric_count && i < space->free_count; i++)
        if (affects[space->free[i]])
            slopes->parameters[slopes->parameter_count++] = space->free[i];
    slopes->features = 2 * slopes->parameter_count;
}

void slopes_allocate(Slopes *slopes) {
    size_t products = (size_t)slopes->features * slopes->metric_count;
    slopes->pairs = slopes->sums = g_malloc0(slopes_state_size(slopes));
    slopes->squares = slopes->pairs + 1;
    slopes->products = slopes->squares + slopes->metric_count;
    slopes->gram = slopes->products + products;
    slopes->slopes = g_new0(double, products + 1);
    slopes->variances = g_new0(double, slopes->metric_count + 1);
}

void slopes_clear(Slopes *slopes) {
    void *blocks[] = {slopes->parameters, slopes->metrics, slopes->sums, slopes->slopes, slopes->variances};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}

// Fills the change in a parameter's two features.
static void steps_between(const Parameter *parameter, double from, double to, double *steps) {
    double original = parameter->original;
    steps[0] = (fmax(to, original) - fmax(from, original)) / slopes_unit(parameter);
    steps[1] = (fmin(from, original) - fmin(to, original)) / slopes_unit(parameter);
}

void slopes_add_pair(Slopes *slopes, const Space *space, const Trial *first, const Trial *second) {
    g_autofree double *steps = g_new0(double, slopes->features + 1);
    for (int i = 0; i < slopes->parameter_count; i++) {
        int parameter = slopes->parameters[i];
        steps_between(&space->parameters[parameter], first->values[parameter], second->values[parameter],
                      steps + 2 * i);
    }
    ++*slopes->pairs;
    double *cell = slopes->gram;
    for (int i = 0; i < slopes->features; i++)
        for (int j = i; j < slopes->features; j++)
            *cell++ += steps[i] * steps[j];
    for (int m = 0; m < slopes->metric_count; m++) {
        double difference = second->metrics[slopes->metrics[m]] - first->metrics[slopes->metrics[m]];
        if (!isfinite(difference))
            continue;
        slopes->squares[m] += difference * difference;
        for (int i = 0; i < slopes->features; i++)
            slopes->products[i * slopes->metric_count + m] += steps[i] * difference;
    }
}

// The share of the differences' variance that the slopes account for, by the method of moments: without any
// effect, the squared products would average the Gram matrix's diagonal times that variance.
static double explained_share(const Slopes *slopes, double trace) {
    double sum = 0;
    int varying = 0;
    for (int m = 0; m < slopes->metric_count; m++) {
        double products = 0;
        for (int i = 0; i < slopes->features; i++)
            products += slopes->products[i * slopes->metric_count + m] *
                        slopes->products[i * slopes->metric_count + m];
        varying += slopes->squares[m] > 0;
        if (slopes->squares[m] > 0)
            sum += (products * *slopes->pairs / (slopes->squares[m] * trace) - 1) * slopes->features /
                   *slopes->pairs;
    }
    return CLAMP(sum / MAX(varying, 1), 0.05, 0.95);
}

void slopes_fit(Slopes *slopes) {
    int size = slopes->features;
    int stride = whole_lanes(size);
    int width = whole_lanes(slopes->metric_count);
    Symmetric matrix = {linear_new((size_t)stride * stride + LANES),
                        linear_new((size_t)stride * LANES + LANES), size};
    double *columns = linear_new((size_t)stride * width + LANES);
    const double *cell = slopes->gram;
    double trace = 0;
    for (int i = 0; i < size; i++) {
        trace += *cell;
        for (int j = i; j < size; j++)
            matrix.cells[i * stride + j] = *cell++;
        for (int m = 0; m < slopes->metric_count; m++)
            columns[i * width + m] = slopes->products[i * slopes->metric_count + m];
    }
    if (trace > 0) {
        double share = explained_share(slopes, trace);
        double ridge = (1 - share) / share * trace / *slopes->pairs;
        for (int i = 0; i < size; i++)
            matrix.cells[i * stride + i] += ridge;
        linear_factorise(&matrix);
        linear_solve_forward(&matrix, columns, width);
        linear_solve_backward(&matrix, columns, width);
        double unknown = ridge / (ridge + trace / size) + curvature * curvature;
        for (int m = 0; m < slopes->metric_count; m++) {
            slopes->variances[m] = unknown * share * slopes->squares[m] / trace;
            for (int i = 0; i < size; i++)
                slopes->slopes[i * slopes->metric_count + m] = columns[i * width + m];
        }
    }
    free(matrix.cells);
    free(matrix.scratch);
    free(columns);
}

void slopes_predict(const Slopes *slopes, const Space *space, int position, double from, double to,
                    double *metrics) {
    double steps[2];
    steps_between(&space->parameters[slopes->parameters[position]], from, to, steps);
    const double *up = slopes->slopes + (size_t)2 * position * slopes->metric_count;
    for (int m = 0; m < slopes->metric_count; m++)
        metrics[slopes->metrics[m]] += steps[0] * up[m] + steps[1] * up[slopes->metric_count + m];
}
