#include "tests/support/coverage.h"

#include "common/maths.h"

#define CONFIG(game, terms)                                                                                  \
    "{\"game\": {\"name\": \"synthetic\", \"truth\": true, \"shared_noise\": 0.5, " game                     \
    "}, \"terms\": {" terms "}}"
#define DECKS(scenarios) "\"landscape\": \"balance\", \"parameters\": 12, \"scenarios\": " #scenarios
#define EVEN "\"metrics\": \"*.win_rate\", \"shape\": \"target\", \"target\": 0.5, "
#define PATCH ", \"patch\": {\"parameters\": \"*\", \"shape\": \"change\", \"scale\": -0.5}"

const CoverageCase coverage_cases[] = {
    {"plain value", CONFIG("\"parameters\": 6", "\"score\": {\"metrics\": \"*.score\"}")},
    {"squared distance, 3 scenarios",
     CONFIG(DECKS(3), "\"even\": {" EVEN "\"power\": 2, \"scale\": -400}" PATCH)},
    {"distance, 15 scenarios", CONFIG(DECKS(15), "\"even\": {" EVEN "\"scale\": -20}" PATCH)},
    {"worst of 6 scenarios",
     CONFIG(DECKS(6), "\"even\": {" EVEN "\"combine\": \"max\", \"scale\": -100}" PATCH)},
    {"spread of 6 scenarios",
     CONFIG(DECKS(6), "\"even\": {\"metrics\": \"*.score\", \"pool\": \"spread\", \"scale\": -40}" PATCH)},
    {"band and threshold",
     CONFIG(DECKS(3),
            "\"band\": {\"metrics\": \"*.win_rate\", \"shape\": \"band\", \"low\": 0.48, \"high\": 0.52, "
            "\"scale\": -50}, \"high\": {\"metrics\": \"*.score\", \"shape\": \"above\", "
            "\"threshold\": 0.05, \"scale\": -2}" PATCH)},
    {},
};

static void note(Coverage *coverage, Estimate estimate, double truth) {
    double error = estimate.value - truth;
    coverage->errors = coverage->errors ? coverage->errors : g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_val(coverage->errors, error);
    coverage->count++;
    coverage->covered += estimate.low <= truth + 1e-9 && truth - 1e-9 <= estimate.high;
    coverage->width += estimate.high - estimate.low;
}

// A scenario's metrics are win_rate, loss_rate, draw_rate, score and true_score.
static double compare_with_truth(Coverages *coverages, const Objective *objective,
                                 const Measurement *measurement) {
    const Spec *spec = objective->spec;
    g_autofree double *metrics = g_new0(double, spec->metric_count);
    g_autofree double *terms = g_new(double, objective->term_count);
    for (int first = 0; first < spec->metric_count; first += 5) {
        double score = measurement->metrics[first + 4].value;
        metrics[first] = maths_normal_cdf(score);
        metrics[first + 3] = score;
        if (coverages)
            note(&coverages->metrics, measurement->metrics[first], metrics[first]);
    }
    double fitness = objective_fitness(objective, measurement->values, metrics, terms);
    for (int i = 0; i < objective->term_count && coverages; i++)
        if (!objective->terms[i].on_parameters)
            note(&coverages->terms, measurement->terms[i], terms[i]);
    if (coverages)
        note(&coverages->fitness, measurement->fitness, fitness);
    return fitness;
}

void coverages_add(Coverages *coverages, Study *study, const double *values, int64_t games) {
    const Objective *objective = &study->experiment->objective;
    g_autoptr(Measurement) before = study_measure(study, study->spec->space.original, games);
    g_autoptr(Measurement) after = study_measure(study, values, games);
    double gain =
        compare_with_truth(coverages, objective, after) - compare_with_truth(NULL, objective, before);
    note(&coverages->gain, measurement_gain(objective, before, after), gain);
}

void coverages_clear(Coverages *coverages) {
    const Coverage *all[] = {&coverages->metrics, &coverages->terms, &coverages->fitness, &coverages->gain};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i]->errors)
            g_array_unref(all[i]->errors);
    *coverages = (Coverages){};
}

double coverage_share(const Coverage *coverage) {
    return (double)coverage->covered / coverage->count;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double coverage_excess(const Coverage *coverage) {
    g_array_sort(coverage->errors, compare_numbers);
    const double *errors = (const double *)coverage->errors->data;
    int left_out = coverage->count / 20;
    double narrowest = INFINITY;
    for (int low = 0; low <= left_out; low++)
        narrowest = fmin(narrowest, errors[coverage->count - 1 - left_out + low] - errors[low]);
    return coverage->width / coverage->count / narrowest;
}
