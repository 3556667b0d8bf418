// What every optimiser promises, and what each is for, on the synthetic game.
#include "tests/support/study.h"
#include "worker/games/synthetic/synthetic.h"

#include <math.h>
#include <string.h>

static const char *const config =
    "{\"game\": {\"name\": \"synthetic\", \"parameters\": 9, \"shared_noise\": 0.5, \"noise\": 0.5}, "
    "\"budget\": 20000,"
    " \"terms\": {\"score\": {\"metrics\": \"*.score\"},"
    " \"patch\": {\"parameters\": \"*\", \"shape\": \"changed\", \"scale\": -0.02}}}";

// Small enough to be quick under sanitizers.
#define GUIDED "search={\"effort\":30,\"memory\":32,\"generations\":14}"
#define NSGA2 "search={\"method\":\"nsga2\",\"effort\":20,\"population\":12,\"games\":100}"
#define MAP_ELITES "search={\"method\":\"map-elites\",\"effort\":20,\"population\":12,\"games\":100}"
static const char *const methods[] = {
    GUIDED,
    NSGA2,
    MAP_ELITES,
    NSGA2 " search.effort=0",
    MAP_ELITES " game.noise=0",
    "search={\"method\":\"ga\",\"games\":50}",
    "search={\"method\":\"hill-climb\",\"values\":5}",
    NULL,
};

#define OPEN(...) study_open(&synthetic_game, config, NULL, __VA_ARGS__)

static double true_fitness(const char *overrides, const double *values) {
    g_autoptr(Study) judge = OPEN("%s game.noise=0", overrides);
    return study_fitness(judge, values, 1);
}

static int changes(const Space *space, const double *values) {
    int count = 0;
    for (int i = 0; i < space->count; i++)
        count += values[i] != space->original[i];
    return count;
}

static void assert_same_state(const Study *a, const Study *b) {
    g_autoptr(GByteArray) of_a = study_save(a);
    g_autoptr(GByteArray) of_b = study_save(b);
    assert_int_equal(of_a->len, of_b->len);
    assert_memory_equal(of_a->data, of_b->data, of_a->len);
}

static void assert_resumable(const char *overrides) {
    g_autoptr(Study) whole = OPEN("%s", overrides);
    g_autoptr(Study) resumed = OPEN("%s", overrides);
    for (bool more = study_step(whole); more;) {
        study_free(resumed);
        resumed = OPEN("%s", overrides);
        study_resume(resumed, whole);
        more = study_step(whole);
        assert_int_equal(study_step(resumed), more);
        assert_same_state(whole, resumed);
    }
    assert_true(whole->generation.number > 5);
    assert_memory_equal(study_finish(whole), study_finish(resumed), sizeof(double) * 9);
    assert_int_equal(whole->picks->len, resumed->picks->len);
}

static void resuming_at_any_generation_changes_nothing(void **) {
    for (const char *const *method = methods; *method; method++) {
        g_autofree char *overrides =
            g_strconcat(*method, " game.kind=mixed game.infeasible_above=0.2 budget=16000", NULL);
        assert_resumable(overrides);
    }
    assert_resumable("search.method=surface game.infeasible_above=0.2");
    assert_resumable(
        "search.effort=10 search.memory=32 game.kind=deck game.landscape=balance game.scenarios=10");
}

static void a_raised_budget_is_used(void **) {
    for (const char *const *method = methods; *method; method++) {
        g_autoptr(Study) first = OPEN("%s budget=2000", *method);
        study_finish(first);
        g_autoptr(Study) longer = OPEN("%s budget=5000", *method);
        study_resume(longer, first);
        study_finish(longer);
        assert_in_range(longer->games, 4000, 5000);
    }
}

static void check_trial(const Trial *trial, const Study *study, GHashTable *individuals) {
    const Space *space = &study->spec->space;
    for (int i = 0; i < space->count; i++)
        assert_true(trial->values[i] == parameter_snap(&space->parameters[i], trial->values[i]));
    assert_true(trial->values[0] == 0 && trial->values[3] == trial->values[6]);
    assert_true(trial->values[1] * 2 == rint(trial->values[1] * 2));
    assert_int_equal(trial->spans[1].count, 0);
    for (int i = 0; i < 2; i++)
        assert_true(trial->parents[i] < trial->individual);
    // A number always means the same values.
    uint64_t hash = individual_hash(space, trial->values);
    const uint64_t *known = g_hash_table_lookup(individuals, &trial->individual);
    assert_true(!known || *known == hash);
    assert_true(trial->individual != ORIGINAL_INDIVIDUAL || !changes(space, trial->values));
    g_hash_table_insert(individuals, g_memdup2(&trial->individual, sizeof(int64_t)),
                        g_memdup2(&hash, sizeof hash));
}

static void trials_keep_to_locks_steps_and_ties(void **) {
    const char *game =
        "game.kind=mixed game.scenarios=2 scenarios={\"s1\":{\"held_out\":true}} start={\"x4\":1} "
        "parameters={\"x0\":{\"lock\":true},\"x1\":{\"step\":0.5},\"x3|x6\":{\"tie\":true}}";
    for (const char *const *method = methods; *method; method++) {
        g_autoptr(Study) study = OPEN("%s %s", game, *method);
        g_autoptr(GHashTable) individuals =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
        while (study_step(study)) {
            assert_true(study->generation.number > 1 || study->generation.trials[0]->values[4] == 1);
            for (int i = 0; i < study->generation.count; i++)
                check_trial(study->generation.trials[i], study, individuals);
        }
        assert_true(true_fitness(game, study_finish(study)) > true_fitness(game, study->experiment->start));
    }
}

static void odd_problems_end_with_a_pick(void **) {
    const char *const problems[] = {
        "budget=2",
        "budget=3",
        "budget=17",
        "budget=150 game.scenarios=12",
        "game.parameters=1 budget=3000",
        "game.parameters=1 game.noise=0 budget=3000",
        "terms.score.weight=0 budget=300",
        "game.noise=1000000 budget=300",
        "game.infeasible_above=0 start={\"x0\":2} budget=300",
        "constraints={\"never\":{\"metrics\":\"*.score\",\"at_least\":100}} budget=300",
    };
    const char *const searches[] = {
        "search={\"effort\":10}",
        "search={\"method\":\"nsga2\",\"population\":2,\"effort\":5,\"objectives\":[\"score\",\"patch\"]}",
        "search={\"method\":\"map-elites\",\"population\":2,\"effort\":5}"};
    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(searches); j++) {
            g_autoptr(Study) study = OPEN("%s %s", problems[i], searches[j]);
            g_autoptr(Measurement) measured = study_measure(study, study_finish(study), 1);
            assert_true(study->games > 0);
            assert_null(measured->infeasible);
        }
    }
}

static void guided_finds_the_best_of_each_kind(void **) {
    const struct {
        const char *game;
        double best, slack;
    } cases[] = {{"game.kind=integer", -0.12, 0},
                 {"game.kind=choice", -0.12, 0},
                 {"game.kind=deck", -0.12, 0},
                 {"game.kind=real", -0.12, 0.06},
                 {"game.infeasible_above=0", -0.12, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Study) study =
            OPEN("%s search.effort=60 search.generations=20 search.memory=200", cases[i].game);
        assert_true(true_fitness(cases[i].game, study_finish(study)) >=
                    cases[i].best - cases[i].slack - 1e-6);
        assert_in_range(study->games, 19000, 20000);
    }
}

static void guided_drops_changes_that_earn_nothing(void **) {
    // Only x0 and x5 matter, and no term puts a price on the others.
    g_autoptr(Study) study = OPEN(GUIDED " game.landscape=sparse terms.patch.weight=0 game.noise=0");
    const double *best = study_finish(study);
    assert_true(best[0] == -1 && best[5] == 1);
    assert_int_equal(changes(&study->spec->space, best), 2);
}

static void constraints_hold_in_truth(void **) {
    // The fitness pushes the score up, against the constraint.
    const char *limits = "game.kind=real terms.patch.scale=-0.001 "
                         "constraints={\"few\":{\"parameters\":\"*\",\"shape\":\"changed\",\"at_most\":3},"
                         "\"low\":{\"metrics\":\"*.score\",\"at_most\":-0.45}}";
    for (int i = 0; i < 3; i++) {
        g_autoptr(Study) study = OPEN("%s %s", methods[i], limits);
        while (study_step(study))
            for (int t = 0; t < study->generation.count; t++)
                assert_true(i > 0 || changes(&study->spec->space, study->generation.trials[t]->values) <= 3);
        const double *best = study_finish(study);
        assert_true(changes(&study->spec->space, best) <= 3);
        double score = true_fitness("game.kind=real terms.patch.weight=0", best);
        assert_true(score <= -0.45 && score > -0.55);
    }
}

static void hill_climb_logs_each_pass_alone(void **) {
    // x1 to x4 do not matter, so their ties go to the highest value.
    g_autoptr(Study) study = OPEN("search={\"method\":\"hill-climb\",\"games\":1} game.noise=0 "
                                  "game.parameters=6 game.landscape=sparse terms.patch.weight=0");
    const double climbed[] = {-1, 3, 3, 3, 3, 1};
    while (study_step(study)) {
        bool pass_end = study->generation.number % 7 == 1;
        assert_int_equal(study->generation.count, pass_end ? 1 : 7);
        if (pass_end && study->generation.number > 1)
            assert_memory_equal(study->generation.trials[0]->values, climbed, sizeof climbed);
    }
    assert_int_equal(study->generation.number, 15); // the second pass changes nothing
    assert_memory_equal(study_finish(study), climbed, sizeof climbed);
}

static void nsga2_finds_the_best_patch_of_each_size(void **) {
    g_autoptr(Study) study = OPEN(NSGA2 " budget=40000");
    study_finish(study);
    int perfect = 0;
    for (guint i = 1; i < study->picks->len; i++) {
        const Pick *pick = &g_array_index(study->picks, Pick, i);
        // Each of six changes mends a ninth.
        double best = -(6 - changes(&study->spec->space, pick->values)) / 9.0;
        perfect += fabs(true_fitness("terms.patch.weight=0", pick->values) - best) < 1e-5;
        assert_string_equal(pick->role, "front");
    }
    assert_int_equal(perfect, 7);
    assert_in_range(study->picks->len, 8, 9);
}

static void nsga2_reaches_a_known_front(void **) {
    g_autoptr(Study) study = OPEN(
        "search={\"method\":\"nsga2\",\"population\":30,\"picks\":10} game.landscape=zdt1 game.noise=0 "
        "game.parameters=5 budget=6000 "
        "terms={\"a\":{\"metrics\":\"*.score\",\"scale\":-1},\"b\":{\"metrics\":\"*.score2\",\"scale\":-1}}");
    study_finish(study);
    assert_int_equal(study->picks->len, 11);
    double last = 0;
    for (guint i = 1; i < study->picks->len; i++) {
        g_autoptr(Measurement) measured =
            study_measure(study, g_array_index(study->picks, Pick, i).values, 1);
        double first = -measured->terms[0].value;
        assert_true(fabs(-measured->terms[1].value - (1 - sqrt(first))) < 0.02);
        assert_true(first - last < 0.3);
        last = first;
    }
    assert_true(last > 0.95);
}

static void map_elites_fills_each_cell_with_its_best(void **) {
    g_autoptr(Study) study =
        OPEN(MAP_ELITES " budget=40000 game.parameters=5 terms.patch.weight=0 "
                        "search.features={\"X0\":{\"low\":-3.5,\"high\":3.5,\"bins\":7}}");
    study_finish(study);
    assert_int_equal(study->picks->len, 8);
    for (guint i = 1; i < study->picks->len; i++) {
        const double *values = g_array_index(study->picks, Pick, i).values;
        const double others[] = {0, 1, -1, 0};
        assert_memory_equal(values + 1, others, sizeof others);
    }
    assert_string_equal(g_array_index(study->picks, Pick, 1).label, "x0 -1.5 to -0.5");
}

static void bad_settings_are_refused(void **) {
    const char *const cases[][2] = {
        {"budget=1", "budget"},
        {"search.populaton=8", "population"},
        {"search.method=hill-climb budget=5", "budget"},
        {"search.method=nsga2 budget=5", "budget"},
        {"search.method=nsga2 terms.patch.weight=0", "objectives"},
        {"search.method=nsga2 search.objectives=[\"score\"]", "from 2"},
        {"search.method=nsga2 search.objectives=[\"score\",[\"pach\"]]", "patch"},
        {"search.method=nsga2 search.objectives=[\"score\",[]]", "objectives"},
        {"search.method=map-elites search.features={\"s0.scor\":{\"low\":0,\"high\":1}}", "s0.score"},
        {"search.method=map-elites search.features={\"x0\":{\"low\":1,\"high\":1}}", "empty"},
        {"search.method=map-elites search.features={\"x0\":{\"low\":1}}", "high"},
        {"search.method=map-elites "
         "search.features={\"x0\":{\"low\":0,\"high\":1,\"bins\":999},\"x1\":{\"low\":0,\"high\":1,\"bins\":"
         "999}}",
         "cells"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(study_open(&synthetic_game, config, &error, "%s", cases[i][0]));
        assert_refused(&error, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resuming_at_any_generation_changes_nothing),
        cmocka_unit_test(a_raised_budget_is_used),
        cmocka_unit_test(trials_keep_to_locks_steps_and_ties),
        cmocka_unit_test(odd_problems_end_with_a_pick),
        cmocka_unit_test(guided_finds_the_best_of_each_kind),
        cmocka_unit_test(guided_drops_changes_that_earn_nothing),
        cmocka_unit_test(constraints_hold_in_truth),
        cmocka_unit_test(hill_climb_logs_each_pass_alone),
        cmocka_unit_test(nsga2_finds_the_best_patch_of_each_size),
        cmocka_unit_test(nsga2_reaches_a_known_front),
        cmocka_unit_test(map_elites_fills_each_cell_with_its_best),
        cmocka_unit_test(bad_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
