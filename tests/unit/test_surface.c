// The response-surface search, which balances large card pools, on a game whose true values are known.
#include "master/search/kin.h"
#include "tests/support/study.h"
#include "worker/games/synthetic/synthetic.h"

#include <math.h>
#include <string.h>

static const char config[] =
    "{\"game\": {\"name\": \"synthetic\", \"landscape\": \"balance\", \"parameters\": 80, \"scenarios\": 6},"
    " \"budget\": 300000, \"search\": {\"method\": \"surface\"},"
    " \"terms\": {\"balance\": {\"metrics\": \"*.win_rate\", \"shape\": \"target\", \"target\": 0.5,"
    "                           \"power\": 2, \"scale\": -1000}},"
    " \"constraints\": {\"steps\": {\"parameters\": \"*\", \"shape\": \"change\", \"at_most\": 12}}}";

static void it_removes_most_of_the_imbalance_within_the_limit(void **) {
    g_autoptr(Study) study = study_open(&synthetic_game, config, NULL, "seed=1");
    const double *best = study_finish(study);
    const Space *space = &study->spec->space;
    double before = study_fitness(study, space->original, 20000);
    double after = study_fitness(study, best, 20000);
    print_message("fitness %.1f -> %.1f\n", before, after);
    assert_true(after > before / 5);
    assert_true(space_distance(space, space->original, best) <= 12);
}

static void any_budget_is_kept_and_the_pick_has_played(void **) {
    const int budgets[] = {288, 301, 700, 1999, 12345};
    for (size_t i = 0; i < G_N_ELEMENTS(budgets); i++) {
        g_autoptr(Study) study =
            study_open(&synthetic_game, config, NULL, "budget=%d game.parameters=5", budgets[i]);
        study_finish(study);
        assert_in_range(study->games, budgets[i] * 3 / 4, budgets[i]);
        assert_int_not_equal(g_array_index(study->picks, Pick, 0).individual, NO_INDIVIDUAL);
    }
}

static void a_resumed_search_ends_alike(void **) {
    const char *overrides = "budget=20000 game.parameters=12 game.kind=real";
    g_autoptr(Study) whole = study_open(&synthetic_game, config, NULL, "%s", overrides);
    g_autoptr(Study) resumed = study_open(&synthetic_game, config, NULL, "%s", overrides);
    for (int i = 0; i < 3; i++)
        assert_true(study_step(whole));
    study_resume(resumed, whole);
    const double *expected = study_finish(whole);
    assert_memory_equal(study_finish(resumed), expected, sizeof(double) * whole->spec->space.count);
    assert_memory_not_equal(whole->spec->space.original, expected, sizeof(double) * whole->spec->space.count);
}

static void what_it_cannot_search_is_refused(void **) {
    GError *error = NULL;
    assert_null(study_open(&synthetic_game, config, &error, "game.kind=deck"));
    assert_refused(&error, "one by one");
    assert_null(study_open(&synthetic_game, config, &error, "budget=100"));
    assert_refused(&error, "at least 288 games");
}

// Every feature helps in even scenarios and harms in odd ones, and only the first has an effect of its own.
static void kin_share_their_pattern_and_keep_what_stands_out(void **) {
    enum { SCENARIOS = 12, PARAMETERS = 15, FEATURES = 2 * PARAMETERS };
    const double noise = 0.4;
    double truth[SCENARIOS][FEATURES];
    double seen[SCENARIOS][FEATURES];
    double doubts[SCENARIOS][FEATURES];
    Slopes slopes[SCENARIOS];
    GArray *uses[PARAMETERS];
    double typical = 1;
    Rng rng = {1};
    for (int s = 0; s < SCENARIOS; s++) {
        slopes[s] = (Slopes){.metric_count = 1, .slopes = seen[s], .doubts = doubts[s], .typical = &typical};
        for (int f = 0; f < FEATURES; f++) {
            truth[s][f] = (s % 2 ? -1 : 1) * (f % 7 - 3) / 2.0 + (f == 0 && s == 0 ? 4 : 0);
            seen[s][f] = truth[s][f] + noise * rng_normal(&rng);
            doubts[s][f] = noise * noise;
        }
    }
    for (int p = 0; p < PARAMETERS; p++) {
        uses[p] = g_array_new(FALSE, FALSE, sizeof(Use));
        for (Use use = {0, p}; use.scenario < SCENARIOS; use.scenario++)
            g_array_append_val(uses[p], use);
    }
    kin_pool(&(Space){.count = PARAMETERS}, uses, slopes);
    double squares = 0;
    for (int s = 0; s < SCENARIOS; s++)
        for (int f = 0; f < FEATURES; f++)
            squares += (seen[s][f] - truth[s][f]) * (seen[s][f] - truth[s][f]);
    assert_true(sqrt(squares / SCENARIOS / FEATURES) < 0.65 * noise);
    assert_true(seen[0][0] - seen[2][0] > 2);
    for (int p = 0; p < PARAMETERS; p++)
        g_array_unref(uses[p]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kin_share_their_pattern_and_keep_what_stands_out),
        cmocka_unit_test(it_removes_most_of_the_imbalance_within_the_limit),
        cmocka_unit_test(any_budget_is_kept_and_the_pick_has_played),
        cmocka_unit_test(a_resumed_search_ends_alike),
        cmocka_unit_test(what_it_cannot_search_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
