// The memory models, and that fitting recovers them from synthetic logs.
#include "tests/support/support.h"

#include "worker/games/shanghai/deal.h"
#include "worker/games/shanghai/fit.h"
#include "worker/games/shanghai/memory_file.h"
#include "worker/games/shanghai/player.h"

#include <math.h>

static const MemoryModel *const good = &built_in_memories[1];
static const MemoryModel *const poor = &built_in_memories[2];
static const FitSettings settings = {.step = 0.01,
                                     .clip = 1e-6,
                                     .forest = {.trees = 30, .features_per_split = 4, .smallest_leaf = 1},
                                     .seed = 1};

static void assert_strengths(const MemoryModel *model, const double *after_two, const double *after_three) {
    Memory memory;
    memory_start(&memory, model, 20);
    for (int move = 1; move <= 3; move++) {
        memory_store(&memory, (Kind)move, move, 0.96, 1);
        memory_fade(&memory);
        for (int slot = 0; move > 1 && slot < move; slot++) {
            double expected = (move == 2 ? after_two : after_three)[slot];
            assert_float_equal(memory.slots[slot].strength, expected, 0.00006);
            assert_int_equal(memory.recalled[slot + 1], expected > 0.96);
        }
    }
    memory_drop(&memory, 1);
    assert_int_equal(memory.count, 2);
    assert_false(memory.recalled[1]);
}

static void interference_gives_the_worked_examples(void **) {
    assert_strengths(good, (double[]){0.99, 0.98}, (double[]){0.9752, 0.9502, 0.9705});
    assert_strengths(poor, (double[]){0.98, 0.97}, (double[]){0.9506, 0.9206, 0.9562});
}

static void fit_synthetic(Fit *fit, const MemoryModel *model, int count) {
    g_autofree Layout *layout = layout_built_in("study80");
    g_autoptr(GString) log = g_string_new(NULL);
    for (int game = 0; game < count; game++) {
        Rng rng = rng_for_game(1, game, 0);
        Rng memory = rng_for_game(1, game, 1);
        Kind deal[MAX_TILES];
        deal_shuffled(layout, &rng, deal);
        Match match;
        match_start(&match, layout, deal, model, memory);
        shanghai_play_out(STYLE_GREEDY, &match, NULL, rng);
        log_append_simulated(log, "simulated", &match, memory, DEFAULT_SURVEY_MOVES);
    }
    g_autoptr(GPtrArray) games = logged_games_new();
    g_autoptr(GError) error = NULL;
    log_read(games, "log", log->str, log->len, &error);
    assert_no_error(error);
    fit_games(fit, games, &settings);
    assert_true(fit->totals.synthetic);
}

static void fitting_recovers_the_constants(void **) {
    const MemoryModel models[] = {*good, *poor, {.proactive = 0.02, .retroactive = 0.05, .store = 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        g_auto(Fit) fit = {};
        fit_synthetic(&fit, &models[i], 200);
        assert_float_equal(fit.forgetting.proactive, models[i].proactive, 1e-6);
        assert_float_equal(fit.forgetting.retroactive, models[i].retroactive, 1e-6);
    }
}

static void the_forest_recovers_who_stores_what(void **) {
    g_auto(Fit) fit = {};
    fit_synthetic(&fit, &(MemoryModel){.store = 1, .crowding = 0.5}, 300);
    double with_room = 0;
    double crowded = 0;
    for (int kind = 0; kind < 20; kind++) {
        ForestInput input = {{1, 1, 1, 1}, (Kind)kind};
        input.counts[kind / 5] = 0;
        with_room += forest_predict(fit.forest, input) / 20;
        input.counts[kind / 5] = 2;
        crowded += forest_predict(fit.forest, input) / 20;
    }
    assert_true(with_room > 0.75);
    assert_true(crowded < 0.4);
    for (guint survey = 0; survey < 4; survey++) {
        NewKinds row = g_array_index(fit.by_survey, NewKinds, survey);
        assert_float_equal(row.predicted / row.kinds, (double)row.missed / row.kinds, 0.06);
    }
}

static void a_tree_of_one_split_cannot_learn_two_features(void **) {
    ForestExample examples[400];
    for (int i = 0; i < 400; i++)
        examples[i] = (ForestExample){{{i % 2, i / 2 % 2}}, i % 2 != i / 2 % 2};
    for (int depth = 1; depth <= 2; depth++) {
        g_autoptr(Forest) forest = forest_train(examples, 400, 8, (ForestShape){20, 4, 1, depth}, &(Rng){1});
        assert_float_equal(forest_predict(forest, examples[1].input), depth / 2.0, 0.1);
    }
}

static void a_forest_survives_its_file(void **) {
    ForestExample examples[400];
    Rng rng = {1};
    for (int i = 0; i < 400; i++) {
        ForestInput input = {{(uint8_t)rng_below(&rng, 4), (uint8_t)rng_below(&rng, 4)},
                             (Kind)rng_below(&rng, 8)};
        examples[i] = (ForestExample){input, (input.counts[1] > 1) != (input.kind == 3)};
    }
    g_autoptr(Forest) forest = forest_train(examples, 400, 8, settings.forest, &rng);
    g_autoptr(GString) text = g_string_new(NULL);
    memory_write(&(MemoryModel){.proactive = 0.03, .forest = forest}, true, text);
    g_auto(MemoryModel) model = {};
    g_autoptr(GError) error = NULL;
    assert_false(memory_read(&model, "m.json", text->str, text->len, 20, &error));
    assert_refused(&error, "trained for 8 kinds");
    assert_true(memory_read(&model, "m.json", text->str, text->len, 8, NULL));
    assert_true(model.proactive == 0.03);
    for (int i = 0; i < 400; i++) {
        double chance = memory_store_chance(&model, examples[i].input, 8);
        assert_true(chance == forest_predict(forest, examples[i].input));
        assert_int_equal(chance > 0.5, examples[i].stored);
    }
}

static void a_tree_cannot_jump_outside_itself(void **) {
    const char *text = "{\"forest\": {\"kinds\": 8, \"trees\": [[[0, 1, 3], 0.5, 1], [0.5]]}}";
    g_auto(MemoryModel) model = {};
    g_autoptr(GError) error = NULL;
    assert_false(memory_read(&model, "m.json", text, strlen(text), 8, &error));
    assert_refused(&error, "forest.trees[0][0][2]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interference_gives_the_worked_examples),
        cmocka_unit_test(fitting_recovers_the_constants),
        cmocka_unit_test(the_forest_recovers_who_stores_what),
        cmocka_unit_test(a_forest_survives_its_file),
        cmocka_unit_test(a_tree_of_one_split_cannot_learn_two_features),
        cmocka_unit_test(a_tree_cannot_jump_outside_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
