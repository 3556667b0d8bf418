// Terms, what to expect of them under uncertainty, and their intervals.
#include "master/objective/outlook.h"
#include "tests/support/coverage.h"
#include "worker/games/synthetic/synthetic.h"

#include <math.h>

// Three scenarios with the metrics win_rate, loss_rate, draw_rate and score.
static const char *const config =
    "{\"game\": {\"name\": \"synthetic\", \"parameters\": 3, \"scenarios\": 3}}";
static const double values[] = {2, 0, -1};
static const double metrics[] = {0.7, 0, 0, 1, 0.4, 0, 0, NAN, 0.5, 0, 0, 4};

#define RATES "\"metrics\":\"*.win_rate\""
#define SCORES "\"metrics\":\"*.score\""

static void assert_near(double found, double expected, double slack) {
    if (!(fabs(found - expected) <= slack))
        fail_msg("found %.9g, expected %.9g", found, expected);
}

static void terms_have_their_values(void **) {
    const struct {
        const char *term;
        double value;
    } cases[] = {
        {RATES, 1.6},
        {RATES ",\"shape\":\"target\",\"target\":0.5,\"power\":2,\"scale\":-400,\"offset\":100", 280},
        {RATES ",\"shape\":\"target\",\"target\":0.5,\"combine\":\"max\",\"offset\":1,\"weight\":2", 2.4},
        {RATES ",\"shape\":\"band\",\"low\":0.45,\"high\":0.55", 0.2},
        {RATES ",\"shape\":\"above\",\"threshold\":0.5", 1},
        {RATES ",\"shape\":\"at_least\",\"threshold\":0.5", 2},
        {RATES ",\"shape\":\"below\",\"threshold\":0.5", 1},
        {RATES ",\"shape\":\"at_most\",\"threshold\":0.5,\"except\":\"s1.*\"", 1},
        {RATES ",\"pool\":\"spread\",\"shape\":\"band\",\"high\":0.1", 0.2},
        {RATES ",\"pool\":\"min\",\"factors\":{\"s0.*\":-1}", -0.7},
        {SCORES ",\"pool\":\"mean\"", 2.5},
        {SCORES ",\"pool\":\"mean\",\"missing\":1", 2},
        {"\"parameters\":\"*\",\"shape\":\"change\",\"factors\":{\"x2\":10}", 12},
        {"\"parameters\":\"*\",\"shape\":\"changed\"", 2},
        {"\"parameters\":\"*\",\"shape\":\"changed\",\"combine\":\"min\"", 0},
        {"\"parameters\":\"*\",\"shape\":\"changed\",\"offset\":1", 5},
    };
    const double none[G_N_ELEMENTS(metrics)] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Study) study =
            study_open(&synthetic_game, config, NULL, "terms={\"t\":{%s}}", cases[i].term);
        const Objective *objective = &study->experiment->objective;
        assert_near(objective_fitness(objective, values, metrics, NULL), cases[i].value, 1e-12);
        assert_near(outlook_fitness(objective, values, &(Belief){metrics, none, none}), cases[i].value,
                    1e-12);
    }
}

static void a_weighted_term_without_a_value_is_worst(void **) {
    g_autoptr(Study) study =
        study_open(&synthetic_game, config, NULL,
                   "terms={\"t\":{\"metrics\":\"s1.score\"},\"r\":{" RATES ",\"weight\":0}}");
    double terms[2];
    assert_true(objective_fitness(&study->experiment->objective, values, metrics, terms) == -INFINITY);
    assert_near(terms[1], 1.6, 1e-12);
}

static void the_outlook_agrees_with_sampling(void **) {
    enum { SAMPLES = 20000, COUNT = G_N_ELEMENTS(metrics) };
    g_autoptr(Study) study =
        study_open(&synthetic_game, config, NULL,
                   "terms={\"a\":{" RATES ",\"shape\":\"target\",\"target\":0.5,\"power\":2,\"scale\":-20},"
                   "\"b\":{" SCORES ",\"shape\":\"above\",\"threshold\":3.95,\"scale\":-1}}");
    const Objective *objective = &study->experiment->objective;
    double errors[COUNT];
    for (int m = 0; m < COUNT; m++)
        errors[m] = 0.05;
    Rng rng = {1};
    double mean = 0;
    double squares = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double sample[COUNT];
        for (int m = 0; m < COUNT; m++)
            sample[m] = metrics[m] + errors[m] * rng_normal(&rng);
        double fitness = objective_fitness(objective, values, sample, NULL);
        mean += fitness / SAMPLES;
        squares += fitness * fitness / SAMPLES;
    }
    Belief belief = {metrics, errors, errors};
    assert_near(outlook_fitness(objective, values, &belief), mean, 0.03);
    assert_near(outlook_doubt(objective, &belief), sqrt(squares - mean * mean), 0.04);
}

static void constraints_need_room(void **) {
    g_autoptr(Study) study =
        study_open(&synthetic_game, config, NULL,
                   "constraints={\"a\":{" RATES ",\"shape\":\"band\",\"low\":0.3,\"high\":0.72},"
                   "\"b\":{\"metrics\":\"s2.score\",\"scale\":-1,\"at_least\":-4.04},\"c\":{\"parameters\":"
                   "\"*\",\"shape\":\"changed\",\"at_most\":1}}");
    const Objective *objective = &study->experiment->objective;
    assert_near(objective_violation(objective, values, metrics), 1, 1e-12);
    assert_near(outlook_breach(objective, values), 1, 1e-12);
    const double cases[][2] = {{0.01, 0}, {0.03, 0.01}, {0.05, 0.04}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double margins[G_N_ELEMENTS(metrics)];
        for (size_t m = 0; m < G_N_ELEMENTS(metrics); m++)
            margins[m] = cases[i][0];
        assert_near(outlook_risk(objective, &(Belief){metrics, margins, margins}), cases[i][1], 1e-12);
    }
}

static void shares_get_wilson_intervals(void **) {
    // Newcombe's examples: 81 of 263, and 0 of 20.
    const double cases[][4] = {{81, 263, 0.2553, 0.3662}, {0, 20, 0, 0.1611}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Uncertain share = {.value = cases[i][0] / cases[i][1]};
        uncertain_use_binomial(&share, cases[i][1]);
        assert_near(uncertain_estimate(&share).low, cases[i][2], 1e-4);
        assert_near(uncertain_estimate(&share).high, cases[i][3], 1e-4);
    }
}

static void intervals_reach_the_bottom_and_span_a_threshold(void **) {
    Uncertain x = {.value = 0.51, .down = 0.03, .up = 0.03};
    Uncertain squared =
        uncertain_shape(x, &(Term){.shape = SHAPE_TARGET, .low = 0.5, .high = 0.5, .power = 2});
    assert_near(uncertain_estimate(&squared).low, 0, 1e-15);
    assert_near(uncertain_estimate(&squared).high, 0.0016, 1e-15);
    Uncertain undecided = uncertain_shape(x, &(Term){.shape = SHAPE_ABOVE, .low = 0.5});
    assert_true(uncertain_estimate(&undecided).low == 0 && uncertain_estimate(&undecided).high == 1);
    Uncertain decided = uncertain_shape(x, &(Term){.shape = SHAPE_ABOVE, .low = 0.4});
    assert_true(uncertain_estimate(&decided).low == 1);
}

static void shared_luck_cancels_in_a_gain(void **) {
    g_autoptr(Study) study = study_open(&synthetic_game, config, NULL, "terms={\"t\":{" SCORES "}}");
    g_autoptr(Measurement) before = study_measure(study, study->spec->space.original, 400);
    g_autoptr(Measurement) after = study_measure(study, (const double[]){-1, 0, 0}, 400);
    Estimate gain = measurement_gain(&study->experiment->objective, before, after);
    assert_true(after->fitness.high - after->fitness.low > 0.2);
    assert_near(gain.low, 1, 1e-4);
    assert_near(gain.high, 1, 1e-4);
}

static void one_game_says_nothing_of_the_noise(void **) {
    g_autoptr(Study) study = study_open(&synthetic_game, config, NULL, "terms={\"t\":{" SCORES "}}");
    g_autoptr(Measurement) measured = study_measure(study, values, 1);
    assert_true(isfinite(measured->fitness.value) && isinf(measured->fitness.low) &&
                isinf(measured->fitness.high));
}

// At the best individual, where every distance is at its kink.
static void intervals_cover_the_truth(void **) {
    double best[12];
    for (int i = 0; i < 12; i++)
        best[i] = i % 3 - 1;
    for (const CoverageCase *of = coverage_cases; of->name; of++) {
        Coverages coverages = {};
        g_autoptr(Study) study = study_open(&synthetic_game, of->config, NULL, "search.method=ga");
        for (int seed = 1; seed <= 200; seed++) {
            study->experiment->problem.seed = seed;
            coverages_add(&coverages, study, best, 160);
        }
        assert_true(coverage_share(&coverages.metrics) > 0.9 && coverage_share(&coverages.metrics) < 0.99);
        assert_true(coverage_share(&coverages.terms) > 0.9);
        assert_true(coverage_share(&coverages.fitness) > 0.9);
        assert_true(coverage_share(&coverages.gain) > 0.9);
        assert_true(coverage_excess(&coverages.gain) < (of == coverage_cases ? 1.25 : 3));
        coverages_clear(&coverages);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terms_have_their_values),
        cmocka_unit_test(a_weighted_term_without_a_value_is_worst),
        cmocka_unit_test(the_outlook_agrees_with_sampling),
        cmocka_unit_test(constraints_need_room),
        cmocka_unit_test(shares_get_wilson_intervals),
        cmocka_unit_test(intervals_reach_the_bottom_and_span_a_threshold),
        cmocka_unit_test(shared_luck_cancels_in_a_gain),
        cmocka_unit_test(one_game_says_nothing_of_the_noise),
        cmocka_unit_test(intervals_cover_the_truth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
