// The synthetic game's landscapes, noise and narration.
#include "tests/support/support.h"
#include "worker/games/synthetic/synthetic.h"

#include <math.h>
#include <string.h>

static double measure(Rig *rig, const double *values, const char *metric, int64_t games) {
    g_autofree int64_t *tally = rig_play(rig, values, -1, 1, games);
    return rig_metric(rig, tally, metric);
}

static void every_landscape_repeats(void **) {
    const char *const settings[][2] = {{"bowl", "deck"},  {"peak", "choice"},  {"sparse", "mixed"},
                                       {"ridge", "real"}, {"rugged", "mixed"}, {"balance", "integer"},
                                       {"zdt3", "real"},  {"dtlz2", "real"}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(Rig) rig = rig_open(&synthetic_game,
                                      "{\"landscape\": \"%s\", \"kind\": \"%s\", \"scenarios\": 3, "
                                      "\"shared_noise\": 0.5, \"instance\": 4}",
                                      settings[i][0], settings[i][1]);
        assert_repeatable(rig, 8);
    }
}

static void the_best_scores_nothing(void **) {
    const char *const names[] = {"bowl", "sparse", "ridge", "rugged", "balance"};
    const double best[] = {-1, 0, 1, -1, 0, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Rig) rig = rig_open(
            &synthetic_game, "{\"landscape\": \"%s\", \"parameters\": 6, \"truth\": true}", names[i]);
        assert_true(measure(rig, best, "s0.true_score", 3) == 0);
        assert_true(measure(rig, best, "s0.score", 3) != 0);
        assert_true(measure(rig, NULL, "s0.true_score", 3) != 0);
    }
}

static void fronts_are_the_published_ones(void **) {
    const struct {
        const char *name;
        double x[3], second;
    } cases[] = {{"zdt1", {0.25, 0, 0}, 0.5},
                 {"zdt2", {0.5, 0, 0}, 0.75},
                 {"zdt3", {0.25, 0, 0}, 0.25},
                 {"zdt2", {0, 1, 1}, 10},
                 {"dtlz2", {0.5, 0.5, 0.5}, 0.5}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Rig) rig = rig_open(
            &synthetic_game, "{\"landscape\": \"%s\", \"parameters\": 3, \"noise\": 0}", cases[i].name);
        assert_true(fabs(measure(rig, cases[i].x, "s0.score2", 1) - cases[i].second) < 1e-6);
    }
}

static void shared_noise_cancels_between_individuals(void **) {
    // Both are equally far from the best.
    const double one[] = {0, 0};
    const double other[] = {-1, 1};
    g_autoptr(Rig) shared = rig_open(&synthetic_game, "{\"parameters\": 2}");
    g_autoptr(Rig) own = rig_open(&synthetic_game, "{\"parameters\": 2, \"shared_noise\": 0}");
    assert_true(measure(shared, one, "s0.score", 5) == measure(shared, other, "s0.score", 5));
    assert_true(measure(own, one, "s0.score", 5) != measure(own, other, "s0.score", 5));
    assert_true(fabs(measure(own, one, "s0.win_rate", 20000) - 0.3085) < 0.01); // half a deviation below 0
}

static void narration_tells_the_game_that_is_counted(void **) {
    g_autoptr(Rig) rig = rig_open(&synthetic_game, "{}");
    g_autofree char *score = g_strdup_printf(", score %.6f.", measure(rig, NULL, "s0.score", 1));
    g_autoptr(GString) text = g_string_new(NULL);
    GameRange first = {rng_scenario_key(1, PURPOSE_MEASURE, "s0"), 0, 1};
    assert_true(synthetic_game.narrate(rig->table, first, NULL, text, NULL));
    assert_non_null(strstr(text->str, score));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_landscape_repeats),
        cmocka_unit_test(the_best_scores_nothing),
        cmocka_unit_test(fronts_are_the_published_ones),
        cmocka_unit_test(shared_noise_cancels_between_individuals),
        cmocka_unit_test(narration_tells_the_game_that_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
