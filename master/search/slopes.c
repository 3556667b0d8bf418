#include "master/search/slopes.h"

#include "master/search/linear.h"

#include <math.h>

enum { STEPS_IN_RANGE = 8, FITS = 3 };
// Effects do not quite add up. A step's effect may be off by this share, however well measured.
constexpr double curvature = 0.25;

double slopes_unit(const Parameter *parameter) {
    double unit = (parameter->high - parameter->low) / STEPS_IN_RANGE;
    return parameter->step > 0 ? parameter->step * fmax(1, rint(unit / parameter->step)) : unit;
}

double slopes_step(const Parameter *parameter, double value, bool up) {
    double step = up ? slopes_unit(parameter) : -slopes_unit(parameter);
    double moved = parameter_snap(parameter, value + step);
    return moved != value ? moved : parameter_snap(parameter, value - step);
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
    slopes->doubts = g_new0(double, products + 1);
    slopes->typical = g_new0(double, slopes->metric_count + 1);
}

void slopes_clear(Slopes *slopes) {
    void *blocks[] = {slopes->parameters, slopes->metrics, slopes->sums,
                      slopes->slopes,     slopes->doubts,  slopes->typical};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}

// Fills the change in a parameter's two features.
static void steps_between(const Parameter *parameter, double from, double to, double *steps) {
    double original = parameter->original;
    steps[0] = (fmax(to, original) - fmax(from, original)) / slopes_unit(parameter);
    steps[1] = (fmin(from, original) - fmin(to, original)) / slopes_unit(parameter);
}

Shift slopes_shift(const Parameter *parameter, double centre, double from, double to) {
    double before[2];
    double after[2];
    steps_between(parameter, centre, from, before);
    steps_between(parameter, centre, to, after);
    return (Shift){
        {after[0] - before[0], after[1] - before[1]},
        {after[0] * after[0] - before[0] * before[0], after[1] * after[1] - before[1] * before[1]}};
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
    for (int i = 0; i < slopes->features; cell += slopes->features - i++)
        for (int j = i; steps[i] != 0 && j < slopes->features; j++)
            cell[j - i] += steps[i] * steps[j];
    for (int m = 0; m < slopes->metric_count; m++) {
        double difference = second->metrics[slopes->metrics[m]] - first->metrics[slopes->metrics[m]];
        if (!isfinite(difference))
            continue;
        slopes->squares[m] += difference * difference;
        for (int i = 0; i < slopes->features; i++)
            slopes->products[i * slopes->metric_count + m] += steps[i] * difference;
    }
}

void slopes_fade(Slopes *slopes, double factor) {
    for (size_t i = 0; i < slopes_state_size(slopes) / sizeof(double); i++)
        slopes->sums[i] *= factor;
}

// The sum of a feature's squared steps.
static double exposure(const Slopes *slopes, int feature) {
    return slopes->gram[triangle(slopes->features) - triangle(slopes->features - feature)];
}

// How far the pairs, and not the ridge, decide a feature's slopes.
static double resolution(const Slopes *slopes, int feature, double ridge) {
    return exposure(slopes, feature) / (exposure(slopes, feature) + ridge);
}

static void solve(Slopes *slopes, double ridge) {
    int size = slopes->features;
    int stride = whole_lanes(size);
    int width = whole_lanes(slopes->metric_count);
    Symmetric matrix = {linear_new((size_t)stride * stride + LANES),
                        linear_new((size_t)stride * LANES + LANES), size};
    double *columns = linear_new((size_t)stride * width + LANES);
    const double *cell = slopes->gram;
    for (int i = 0; i < size; i++) {
        for (int j = i; j < size; j++)
            matrix.cells[i * stride + j] = *cell++;
        matrix.cells[i * stride + i] += ridge;
        for (int m = 0; m < slopes->metric_count; m++)
            columns[i * width + m] = slopes->products[i * slopes->metric_count + m];
    }
    linear_factorise(&matrix);
    linear_solve_forward(&matrix, columns, width);
    linear_solve_backward(&matrix, columns, width);
    for (int i = 0; i < size; i++)
        for (int m = 0; m < slopes->metric_count; m++)
            slopes->slopes[i * slopes->metric_count + m] = columns[i * width + m];
    free(matrix.cells);
    free(matrix.scratch);
    free(columns);
}

// Sets the typical slopes and the doubts that follow from a solution, and returns the ridge that they call
// for: the noise of a pair over the variance of a slope.
static double appraise(Slopes *slopes, double ridge) {
    double resolved = 0;
    for (int i = 0; i < slopes->features; i++)
        resolved += resolution(slopes, i, ridge);
    resolved = fmin(resolved, *slopes->pairs);
    double signal = 0;
    int varying = 0;
    for (int m = 0; m < slopes->metric_count; m++) {
        double squares = 0;
        double unexplained = slopes->squares[m];
        for (int i = 0, at = m; i < slopes->features; i++, at += slopes->metric_count) {
            squares += slopes->slopes[at] * slopes->slopes[at];
            unexplained -= slopes->slopes[at] * slopes->products[at];
        }
        double noise = fmax(unexplained, 0) / *slopes->pairs;
        slopes->typical[m] = squares / resolved;
        for (int i = 0, at = m; i < slopes->features; i++, at += slopes->metric_count)
            slopes->doubts[at] = noise * resolution(slopes, i, ridge) / (exposure(slopes, i) + ridge);
        varying += noise > 0;
        signal += noise > 0 ? slopes->typical[m] / noise : 0;
    }
    return signal > 0 ? varying / signal : ridge;
}

void slopes_fit(Slopes *slopes) {
    double trace = 0;
    for (int i = 0; i < slopes->features; i++)
        trace += exposure(slopes, i);
    if (trace == 0)
        return;
    // With this ridge, the slopes account for half of the variance.
    double even = trace / *slopes->pairs;
    double ridge = even;
    for (int fit = 0; fit < FITS; fit++) {
        solve(slopes, ridge);
        double wanted = appraise(slopes, ridge);
        ridge = CLAMP(wanted, even / 20, even * 20);
    }
}

void slopes_shake(Slopes *slopes, double factor, Rng *rng) {
    for (int i = 0; i < slopes->features * slopes->metric_count; i++)
        slopes->slopes[i] += factor * sqrt(slopes->doubts[i]) * rng_normal(rng);
}

void slopes_predict(const Slopes *slopes, int position, const Shift *shift, double *metrics,
                    double *variances) {
    for (int side = 0, at = 2 * position * slopes->metric_count; side < 2; side++)
        for (int m = 0; m < slopes->metric_count; m++, at++) {
            double slope = slopes->slopes[at];
            metrics[slopes->metrics[m]] += shift->steps[side] * slope;
            variances[slopes->metrics[m]] +=
                shift->squares[side] * (slopes->doubts[at] + curvature * curvature * slope * slope);
        }
}
