#include "master/search/model.h"

#include "common/maths.h"

#include <stdlib.h>
#include <string.h>

// A step moves a win rate by about 0.04, where one game's result has a standard deviation of 0.5.
const Weights first_weights = {{0.006, 0.004, 0.0002, 0.0005, 0.2, 0.4, 0.4}};

// Distances are sums and differences, so two equal individuals are only nearly 0 apart.
constexpr double same = 1e-9;
constexpr double luck_reach = 4;
static const double noise_factors[GRADE_COUNT] = {1, 12};

void model_init(Model *model, int metric_count, int capacity) {
    int width = whole_lanes(metric_count + 1);
    *model = (Model){.metric_count = metric_count,
                     .width = width,
                     .weights = first_weights,
                     .learnt = first_weights,
                     .from_centre = linear_new(capacity),
                     .means = linear_new(width),
                     .scales = linear_new(width),
                     .grades = g_new0(Grade, width),
                     .variances = {linear_new(capacity), linear_new(capacity)},
                     .coefficients = linear_new((size_t)capacity * width)};
}

void model_clear(Model *model) {
    free(model->from_centre);
    free(model->means);
    free(model->scales);
    g_free(model->grades);
    free(model->variances[GRADE_CLEAR]);
    free(model->variances[GRADE_FAINT]);
    free(model->coefficients);
}

// The parts that are signal, for two individuals at a distance from each other and at two from the centre.
static inline void signal_parts(double reach, double distance, double a, double b, double *parts) {
    parts[PART_ADDITIVE] = (a + b - distance) / 2;
    parts[PART_INTERACTION] = reach / (reach + distance);
    parts[PART_TREND] = a * b;
    parts[PART_QUIRK] = 0.5 - copysign(0.5, distance - same); // 1 or 0, in a form that vectorises
}

// The parts that are noise, for two trials of the same games.
static inline void luck_parts(double distance, double games, double *parts) {
    parts[PART_SHARED_LUCK] = 1 / games;
    parts[PART_NEAR_LUCK] = luck_reach / (luck_reach + distance) / games;
    parts[PART_OWN_LUCK] = distance < same ? 1 / games : 0;
}

static inline double weigh(const Weights *weights, const double *parts, Part first, Part end) {
    double sum = 0;
#pragma GCC unroll 4
    for (Part part = first; part < end; part++)
        sum += weights->parts[part] * parts[part];
    return sum;
}

VECTORISED static void covariances(const Model *shared, const double *restrict distances, double from_centre,
                                   int first, double *restrict out) {
    const Model model = *shared;
    for (int i = first; i < model.count; i++) {
        double parts[PART_COUNT];
        signal_parts(model.reach, distances[i], from_centre, model.from_centre[i], parts);
        out[i] = model.level + weigh(&model.weights, parts, 0, PART_SHARED_LUCK);
    }
}

void model_covariances(const Model *model, const double *distances, double from_centre, double *out) {
    covariances(model, distances, from_centre, 0, out);
}

static const double *distances_of(const Evidence *evidence, int row) {
    return evidence->distances + (size_t)row * whole_lanes(evidence->count);
}

// The next trial after `row` that played the same games as `first`, or -1. Such trials lie together.
static int next_with_luck_of(const Evidence *evidence, int first, int row) {
    while (++row < evidence->count && !evidence->spans[row].count)
        continue;
    return row < evidence->count && evidence->spans[row].first == evidence->spans[first].first ? row : -1;
}

static void fill_covariance(const Model *model, const Evidence *evidence, Grade grade, Symmetric *matrix) {
    int stride = whole_lanes(evidence->count);
    matrix->size = evidence->count;
    for (int i = 0; i < evidence->count; i++) {
        double *row = matrix->cells + (size_t)i * stride;
        const double *distances = distances_of(evidence, i);
        memset(row, 0, sizeof(double) * stride);
        covariances(model, distances, model->from_centre[i], i, row);
        for (int j = i; j >= 0 && evidence->spans[i].count; j = next_with_luck_of(evidence, i, j)) {
            double parts[PART_COUNT];
            luck_parts(distances[j], (double)evidence->spans[i].count, parts);
            row[j] += noise_factors[grade] * weigh(&model->weights, parts, PART_SHARED_LUCK, PART_COUNT);
        }
        row[i] *= evidence->spans[i].count ? 1 + 1e-10 : 1e20;
    }
}

static void measure_spread(Model *model, const Evidence *evidence) {
    const double *weights = model->weights.parts;
    double distance = 0;
    double noise = 0;
    for (int i = 0; i < evidence->count; i++) {
        distance += evidence->from_centre[i] / evidence->count;
        noise += model_noise(model, GRADE_CLEAR) / (double)MAX(evidence->spans[i].count, 1) / evidence->count;
    }
    model->count = evidence->count;
    model->reach = 2 * distance + same;
    model->level = 10 * (noise + weights[PART_ADDITIVE] * distance + weights[PART_INTERACTION] +
                         weights[PART_TREND] * distance * distance + weights[PART_QUIRK]);
    memcpy(model->from_centre, evidence->from_centre, sizeof(double) * evidence->count);
}

// Puts each observation's difference from its metric's mean into the coefficients.
static void centre_observations(Model *model, const Evidence *evidence) {
    memset(model->coefficients, 0, sizeof(double) * evidence->count * model->width);
    for (int m = 0; m < model->metric_count; m++) {
        const double *observed = evidence->observed + m;
        double first = NAN; // so that the mean of equal numbers is exact
        double sum = 0;
        int known = 0;
        for (size_t i = 0; i < (size_t)evidence->count * model->width; i += model->width) {
            first = isnan(first) ? observed[i] : first;
            sum += isnan(observed[i]) ? 0 : observed[i] - first;
            known += !isnan(observed[i]);
        }
        model->means[m] = first + sum / MAX(known, 1);
        for (size_t i = 0; i < (size_t)evidence->count * model->width; i += model->width)
            model->coefficients[i + m] = isnan(observed[i]) ? 0 : observed[i] - model->means[m];
    }
}

static void add_squares(const double *columns, int width, int rows, double *sums) {
    memset(sums, 0, sizeof(double) * width);
    for (int i = 0; i < rows; i++)
        for (int m = 0; m < width; m++)
            sums[m] += columns[(size_t)i * width + m] * columns[(size_t)i * width + m];
}

// A cheap stand-in for a standard normal value.
static double random_sign(Rng *rng) {
    return rng_next(rng) & 1 ? 1 : -1;
}

// Adds, for each signal part and each trial from `first` on, the part's covariance times a product.
VECTORISED static void add_signal_products(const Model *shared, const double *restrict distances, int first,
                                           const double *restrict products, double *restrict sums,
                                           int stride) {
    const Model model = *shared;
    double from_centre = model.from_centre[first];
#pragma GCC ivdep
    for (int j = first; j < model.count; j++) {
        double parts[PART_COUNT];
        signal_parts(model.reach, distances[j], from_centre, model.from_centre[j], parts);
        for (int part = 0; part < PART_SHARED_LUCK; part++)
            sums[part * stride + j] += parts[part] * products[j];
    }
}

// For each part's covariance C, the sum over some columns x of share * x'Cx.
static Weights quadratic_forms(const Model *model, const Evidence *evidence, const double *columns, int width,
                               const double *shares, int count) {
    int stride = whole_lanes(evidence->count);
    double *turned = linear_new((size_t)(count + 1 + PART_COUNT) * stride + count);
    double *products = turned + (size_t)count * stride;
    double *sums = products + stride;
    double *own = sums + (size_t)PART_COUNT * stride;
    for (int i = 0; i < evidence->count; i++)
        for (int m = 0; m < count; m++)
            turned[(size_t)m * stride + i] = 2 * shares[m] * columns[(size_t)i * width + m];
    for (int i = 0; i < evidence->count; i++) {
        if (!evidence->spans[i].count)
            continue;
        int first = i / LANES * LANES;
        memcpy(own, columns + (size_t)i * width, sizeof(double) * count);
        memset(products, 0, sizeof(double) * stride);
        linear_add_rows(products + first, stride - first, own, turned + first, stride, count);
        products[i] /= 2; // the other cells stand for their mirror images too
        add_signal_products(model, distances_of(evidence, i), i, products, sums, stride);
        for (int j = i; j >= 0; j = next_with_luck_of(evidence, i, j)) {
            double parts[PART_COUNT];
            luck_parts(distances_of(evidence, i)[j], (double)evidence->spans[i].count, parts);
            for (int part = PART_SHARED_LUCK; part < PART_COUNT; part++)
                sums[part * stride + j] += parts[part] * products[j];
        }
    }
    Weights forms = {};
    for (int i = 0; i < PART_COUNT * stride; i++)
        forms.parts[i / stride] += sums[i];
    free(turned);
    return forms;
}

// What the quadratic forms would be on average if the weights were right, from random probes (Hutchinson).
static Weights expected_forms(const Model *model, const Evidence *evidence, const Symmetric *factor,
                              Rng *rng) {
    double shares[LANES];
    double *probes = linear_new((size_t)evidence->count * LANES);
    for (int i = 0; i < LANES; i++)
        shares[i] = 1.0 / LANES;
    for (int i = 0; i < evidence->count * LANES; i++)
        probes[i] = random_sign(rng);
    linear_solve_backward(factor, probes, LANES);
    Weights forms = quadratic_forms(model, evidence, probes, LANES, shares, LANES);
    free(probes);
    return forms;
}

// One damped step of MacKay's fixed-point iteration for the weights of greatest marginal likelihood.
static void learn_weights(Model *model, const Evidence *evidence, const Symmetric *factor, Rng *rng) {
    // A part keeps this many degrees of freedom, so that it can come back when the evidence changes.
    static const Weights least_freedom = {{2, 0.5, 0.3, 0.5, 0.1, 0.3, 0.5}};
    g_autofree double *shares = g_new0(double, model->width);
    double total = 0;
    // If every metric seems faint, the weights have too little noise.
    bool any_clear = false;
    for (int m = 0; m < model->metric_count; m++)
        any_clear |= model->scales[m] > 0 && model->grades[m] == GRADE_CLEAR;
    for (int m = 0; m < model->metric_count; m++) {
        bool counts = model->scales[m] > 0 && (!any_clear || model->grades[m] == GRADE_CLEAR);
        total += counts ? evidence->shares[m] : 0;
        shares[m] = counts ? evidence->shares[m] / model->scales[m] / model->scales[m] : 0;
    }
    model->learnt = model->weights;
    if (total == 0)
        return;
    for (int m = 0; m < model->metric_count; m++)
        shares[m] /= total;
    Weights found =
        quadratic_forms(model, evidence, model->coefficients, model->width, shares, model->metric_count);
    Weights expected = expected_forms(model, evidence, factor, rng);
    double *learnt = model->learnt.parts;
    double sum = 0;
    for (Part part = 0; part < PART_COUNT; part++) {
        double freedom = fmax(0, learnt[part] * expected.parts[part]);
        double ratio = (fmax(0, learnt[part] * found.parts[part]) + 1) / (freedom + 1);
        if (freedom > 0)
            ratio = fmax(ratio, fmin(2, least_freedom.parts[part] / freedom));
        learnt[part] *= CLAMP(ratio, 0.1, 10);
        sum += learnt[part];
    }
    for (Part part = 0; part < PART_COUNT; part++)
        learnt[part] = fmax(learnt[part] / sum, 1e-10);
}

static void find_variances(const Model *model, const Evidence *evidence, const Symmetric *factor,
                           double *variances) {
    const int *rows = evidence->judged;
    int count = evidence->judged_count;
    int width = whole_lanes(count);
    double *columns = linear_new((size_t)(evidence->count + 1) * width);
    double *explained = columns + (size_t)evidence->count * width;
    for (int c = 0; c < count; c++) {
        covariances(model, distances_of(evidence, rows[c]), model->from_centre[rows[c]], 0, factor->scratch);
        variances[c] = factor->scratch[rows[c]];
        for (int i = 0; i < evidence->count; i++)
            columns[(size_t)i * width + c] = factor->scratch[i];
    }
    linear_solve_forward(factor, columns, width);
    add_squares(columns, width, evidence->count, explained);
    for (int c = 0; c < count; c++)
        variances[c] = fmax(0, variances[c] - explained[c]);
    free(columns);
}

// Sets the coefficients, scales and variances as if every metric were of one grade, and gives each metric's
// log marginal likelihood up to a constant.
static void fit_grade(Model *model, const Evidence *evidence, Grade grade, Symmetric *factor,
                      double *likelihoods) {
    fill_covariance(model, evidence, grade, factor);
    linear_factorise(factor);
    centre_observations(model, evidence);
    linear_solve_forward(factor, model->coefficients, model->width);
    add_squares(model->coefficients, model->width, evidence->count, model->scales);
    linear_solve_backward(factor, model->coefficients, model->width);
    find_variances(model, evidence, factor, model->variances[grade]);
    int played = 0;
    double log_determinant = 0; // of the factor
    for (int i = 0; i < evidence->count; i++) {
        played += evidence->spans[i].count > 0;
        log_determinant += evidence->spans[i].count
                               ? maths_log(factor->cells[(size_t)i * whole_lanes(factor->size) + i])
                               : 0;
    }
    for (int m = 0; m < model->metric_count; m++) {
        model->scales[m] = sqrt(model->scales[m] / MAX(played - 1, 1));
        likelihoods[m] = -(played - 1) * maths_log(model->scales[m]) - log_determinant;
    }
}

void model_fit(Model *model, const Evidence *evidence, Rng *rng, Symmetric *factor) {
    size_t width = model->width;
    size_t cells = width * evidence->count;
    g_autofree double *likelihoods = g_new(double, width *(GRADE_COUNT + 1) + cells);
    double *faint_scales = likelihoods + width * GRADE_COUNT;
    double *faint_coefficients = faint_scales + width;
    bool graded = model->metric_count > 1;
    measure_spread(model, evidence);
    if (graded) {
        fit_grade(model, evidence, GRADE_FAINT, factor, likelihoods + width);
        memcpy(faint_scales, model->scales, sizeof(double) * width);
        memcpy(faint_coefficients, model->coefficients, sizeof(double) * cells);
    }
    fit_grade(model, evidence, GRADE_CLEAR, factor, likelihoods);
    for (int m = 0; m < model->metric_count; m++)
        model->grades[m] = graded && likelihoods[width + m] > likelihoods[m] + 2 ? GRADE_FAINT : GRADE_CLEAR;
    learn_weights(model, evidence, factor, rng);
    for (int m = 0; m < model->metric_count; m++) {
        if (model->grades[m] == GRADE_CLEAR)
            continue;
        model->scales[m] = faint_scales[m];
        for (size_t cell = m; cell < cells; cell += width)
            model->coefficients[cell] = faint_coefficients[cell];
    }
}

void model_condition(const Model *model, const Evidence *evidence, const Symmetric *factor, Rng *rng,
                     double *columns, int width) {
    const double *weights = model->weights.parts;
    // Luck that a generation shares moves its trials alike, and so misleads no choice between them.
    double own_noise = weights[PART_OWN_LUCK] + weights[PART_NEAR_LUCK] / 2;
    for (int i = 0; i < evidence->count; i++) {
        double noise = sqrt(own_noise / (double)MAX(evidence->spans[i].count, 1) / weights[PART_ADDITIVE]);
        for (int c = 0; c < width; c++)
            columns[(size_t)i * width + c] = noise * random_sign(rng) - columns[(size_t)i * width + c];
    }
    linear_solve_forward(factor, columns, width);
    linear_solve_backward(factor, columns, width);
}

double model_noise(const Model *model, Grade grade) {
    double parts[PART_COUNT];
    luck_parts(0, 1, parts);
    return noise_factors[grade] * weigh(&model->weights, parts, PART_SHARED_LUCK, PART_COUNT);
}

double model_games_to_resolve(const Model *model, double distance) {
    double near[PART_COUNT];
    double far[PART_COUNT];
    signal_parts(model->reach, 0, distance / 2, distance / 2, near);
    signal_parts(model->reach, distance, distance / 2, distance / 2, far);
    luck_parts(0, 1, near);
    luck_parts(distance, 1, far);
    for (Part part = 0; part < PART_COUNT; part++)
        near[part] -= far[part];
    double signal = weigh(&model->weights, near, 0, PART_SHARED_LUCK);
    return signal > 0 ? weigh(&model->weights, near, PART_SHARED_LUCK, PART_COUNT) / signal : INFINITY;
}
