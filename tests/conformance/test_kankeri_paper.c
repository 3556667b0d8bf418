// The paper gives only the shape of its result: the win rate rises and slows from about 100 games on, while
// knowledge goes on growing. The other bounds are from an independent prototype of the same rules.
#include "tests/support/support.h"

#include "worker/games/kankeri/kankeri.h"
#include "worker/games/kankeri/trial.h"

static void the_curve_has_the_papers_shape(void **) {
    g_autoptr(Rig) rig = rig_open(&kankeri_game, "{\"map\": \"kankeri/park.map\", \"tests\": 200}");
    g_autofree int64_t *tally = rig_play(rig, NULL, KANKERI_SCENARIO_LEARNER, 1, 30);
    double untrained = rig_metric(rig, tally, "learner.win_rate_at_0");
    double early = rig_metric(rig, tally, "learner.win_rate_at_100");
    double late = rig_metric(rig, tally, "learner.win_rate_at_10000");
    assert_true(untrained < 0.2 && early > 0.6);
    assert_true(late > early && late - early < early - untrained);
    assert_true(late == rig_metric(rig, tally, "learner.win_rate"));
    assert_in_range(rig_metric(rig, tally, "learner.entries_a_at_10"), 115, 155);
    assert_true(rig_metric(rig, tally, "learner.entries_a_at_10000") >
                rig_metric(rig, tally, "learner.entries_a_at_1000"));
}

static double win_rate(const char *settings, int scenario, int trials) {
    g_autoptr(Rig) rig = rig_open(&kankeri_game, "{\"map\": \"kankeri/park.map\", %s}", settings);
    g_autofree int64_t *tally = rig_play(rig, NULL, scenario, 1, trials);
    g_autofree char *metric = g_strconcat(rig->game.spec.scenarios[scenario].name, ".win_rate", NULL);
    return rig_metric(rig, tally, metric);
}

static void the_variants_differ_as_expected(void **) {
    const char *ignore = "\"learner\": {\"untried\": \"ignore\"}, \"training\": 200, \"tests\": 100";
    const char *every = "\"learner\": {\"credit\": \"every\"}, \"training\": 100, \"tests\": 100";
    assert_float_equal(win_rate(ignore, KANKERI_SCENARIO_LEARNER, 60), 0.32, 0.1);
    assert_float_equal(win_rate(every, KANKERI_SCENARIO_LEARNER, 60), 0.51, 0.12);
}

static void camping_wins_the_default_level(void **) {
    assert_float_equal(win_rate("\"tests\": 10000", KANKERI_SCENARIO_RANDOM, 1), 0.14, 0.02);
    assert_true(win_rate("\"tests\": 10000", KANKERI_SCENARIO_CAMPERS, 1) > 0.998);
    assert_float_equal(win_rate("\"rules\": {\"capture\": \"enter\"}", KANKERI_SCENARIO_CAMPERS, 10), 0.977,
                       0.012);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_curve_has_the_papers_shape),
        cmocka_unit_test(the_variants_differ_as_expected),
        cmocka_unit_test(camping_wins_the_default_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
