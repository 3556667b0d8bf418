// Shanghai behind the game interface.
#include "tests/support/support.h"

#include "worker/games/shanghai/setup.h"
#include "worker/games/shanghai/shanghai.h"

#include <math.h>

static void tallies_repeat(void **) {
    g_autoptr(Rig) one = rig_open(&shanghai_game, "{}");
    assert_repeatable(one, 6);
    g_autoptr(Rig) random =
        rig_open(&shanghai_game, "{\"deals\": \"random\", \"grading\": {\"plays\": 1},"
                                 "\"scenarios\": [\"exact\", \"classes\", \"greedy-good\"]}");
    assert_repeatable(random, 4);
}

static void assert_offspring_playable(Rig *rig, int rounds) {
    const Space *space = &rig->game.spec.space;
    Rng rng = {1};
    double a[MAX_TILES];
    double b[MAX_TILES];
    double child[MAX_TILES];
    for (int round = 0; round < rounds; round++) {
        space_sample(space, &rng, a);
        space_sample(space, &rng, b);
        assert_true(space_distance(space, a, b) > 20);
        space_cross(space, &rng, a, b, child);
        assert_true(space_distance(space, a, child) > 0 && space_distance(space, b, child) > 0);
        assert_null(shanghai_game.prepare(rig->table, child, 0));
        memcpy(b, child, sizeof b);
        space->genome->mutate(space, &rng, child);
        assert_true(space_distance(space, b, child) == 1);
        assert_null(shanghai_game.prepare(rig->table, child, 0));
        for (int tile = 0; tile < space->count; tile++)
            assert_true(!space->parameters[tile].locked || child[tile] == space->original[tile]);
    }
}

static void offspring_are_solvable_and_keep_locked_tiles(void **) {
    g_autoptr(Rig) rig = rig_open(&shanghai_game, "{}");
    assert_offspring_playable(rig, 200);
    rig->game.spec.space.parameters[78].locked = rig->game.spec.space.parameters[79].locked = true;
    space_finish(&rig->game.spec.space);
    assert_offspring_playable(rig, 5);
}

static void a_sketch_is_proved_exactly_when_it_can_be_played(void **) {
    g_autoptr(Rig) rig = rig_open(&shanghai_game, "{}");
    const Space *space = &rig->game.spec.space;
    g_autofree double *deal = g_memdup2(space->original, sizeof(double) * space->count);
    Rng rng = {1};
    int refused = 0;
    for (int step = 0; step < 1000; step++) {
        for (int swap = 0; swap < 40; swap++)
            space->genome->sketch(space, &rng, deal);
        bool playable = !shanghai_game.prepare(rig->table, deal, 0);
        assert_int_equal(space->genome->proves(space, deal), playable);
        refused += !playable;
    }
    assert_in_range(refused, 1, 200);
}

static void impossible_deals_are_infeasible(void **) {
    g_autoptr(Rig) rig = rig_open(&shanghai_game, "{}");
    double values[80];
    for (int tile = 0; tile < 80; tile++)
        values[tile] = floor(tile / 4.0);
    // Tiles 18, 55 and 72 lie one on another; give the upper two the kind of the lowest.
    values[16] = values[55];
    values[17] = values[72];
    values[55] = values[72] = values[18];
    assert_string_equal(shanghai_game.prepare(rig->table, values, 0), "the deal cannot be cleared");
    values[0] = 19;
    assert_non_null(strstr(shanghai_game.prepare(rig->table, values, 0), "too many"));
}

static void deals_fall_into_omachis_classes(void **) {
    const Grading grading = {.strong_count = 2, .high = 0.7, .low = 0.3};
    assert_int_equal(grading_classify(&grading, 0.7, (double[]){0.7, 1}), CLASS_TOO_EASY);
    assert_int_equal(grading_classify(&grading, 0.3, (double[]){0.3, 0}), CLASS_TOO_HARD);
    assert_int_equal(grading_classify(&grading, 0.9, (double[]){0.1, 0.2}), CLASS_UNFAIR);
    assert_int_equal(grading_classify(&grading, 0.1, (double[]){0.9, 0.8}), CLASS_REWARDS_SKILL);
    assert_int_equal(grading_classify(&grading, 0.1, (double[]){0.9, 0.6}), CLASS_MIDDLE);
    assert_int_equal(grading_classify(&grading, 0.5, (double[]){0.9, 0.9}), CLASS_MIDDLE);
}

static void a_config_can_define_and_replace_memories(void **) {
    g_autoptr(Rig) rig =
        rig_open(&shanghai_game, "{\"memories\": {\"half-awake\": {\"store\": 0.5}, \"poor\": {}},"
                                 "\"scenarios\": [\"weak-half-awake\", \"Weak-Poor\", \"weak-none\"]}");
    g_autofree int64_t *tally = rig_play(rig, NULL, -1, 1, 500);
    assert_float_equal(rig_metric(rig, tally, "weak-half-awake.hit_rate"), 0.5, 0.03);
    assert_true(rig_metric(rig, tally, "weak-poor.hit_rate") == 1);
    assert_true(rig_metric(rig, tally, "weak-none.hit_rate") == 0);
}

static void one_slot_holds_the_newest_kind(void **) {
    Memory memory;
    memory_start(&memory, &(MemoryModel){.store = 1, .slots = 1}, 20);
    memory_store(&memory, 3, 1, 0, 1);
    memory_store(&memory, 7, 2, 0, 1);
    assert_true(!memory.recalled[3] && memory.recalled[7]);
}

static double clear_rate_with(const char *player, const char *setting) {
    g_autoptr(Rig) rig =
        rig_open(&shanghai_game, "{\"deals\": \"random\", \"fillings\": 4, \"scenarios\": [\"%s\"], %s}",
                 player, setting);
    g_autofree int64_t *tally = rig_play(rig, NULL, 0, 1, 300);
    g_autofree char *metric = g_strconcat(player, ".clear_rate", NULL);
    return rig_metric(rig, tally, metric);
}

static void open_faces_and_the_weight_of_covering_help(void **) {
    assert_true(clear_rate_with("strong-perfect", "\"open_faces\": true") >
                clear_rate_with("strong-perfect", "\"open_faces\": false") + 0.2);
    assert_true(clear_rate_with("greedy-perfect", "\"cover_weight\": 2") >
                clear_rate_with("greedy-perfect", "\"cover_weight\": 0"));
}

static void bad_settings_name_the_cause(void **) {
    const char *const cases[][2] = {
        {"{\"scenarios\": [\"strung-poor\"]}", "\"strong\""},
        {"{\"scenarios\": [\"strong-por\"]}", "\"poor\""},
        {"{\"scenarios\": [\"strong\"]}", "scenarios[0]"},
        {"{\"scenarios\": [\"exact\"]}", "\"random\""},
        {"{\"layout\": \"missing.layout\"}", "missing.layout"},
        {"{\"board\": \"Cloud\"}", "layout file"},
        {"{\"layout\": \"turtle\", \"deal\": \"d.json\"}", "its own layout"},
        {"{\"grading\": {\"low\": 0.8}}", "below"},
        {"{\"grading\": {\"strong\": []}}", "grading.strong"},
        {"{\"memories\": {\"m\": {\"proactive\": 2}}}", "memories.m.proactive"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(rig_try(&shanghai_game, cases[i][0], &error));
        assert_refused(&error, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tallies_repeat),
        cmocka_unit_test(offspring_are_solvable_and_keep_locked_tiles),
        cmocka_unit_test(a_sketch_is_proved_exactly_when_it_can_be_played),
        cmocka_unit_test(impossible_deals_are_infeasible),
        cmocka_unit_test(deals_fall_into_omachis_classes),
        cmocka_unit_test(a_config_can_define_and_replace_memories),
        cmocka_unit_test(one_slot_holds_the_newest_kind),
        cmocka_unit_test(open_faces_and_the_weight_of_covering_help),
        cmocka_unit_test(bad_settings_name_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
