// Rates known from elsewhere: de Bondt's share of unsolvable Turtle deals, and the clear and hit rates that
// an independent program measured for the same solvers on study80.
#include "tests/support/support.h"

#include "worker/games/shanghai/shanghai.h"

#include <math.h>

// Within three standard errors of our own sample, and `slack` for the other side's.
static void assert_rate(const char *layout, const char *scenario, const char *metric, int games,
                        double expected, double slack) {
    g_autoptr(Rig) rig =
        rig_open(&shanghai_game, "{\"layout\": \"%s\", \"deals\": \"random\", \"scenarios\": [\"%s\"]}",
                 layout, scenario);
    g_autofree int64_t *tally = rig_play(rig, NULL, 0, 1, games);
    g_autofree char *name = g_strconcat(scenario, ".", metric, NULL);
    assert_float_equal(rig_metric(rig, tally, name), expected,
                       slack + 3 * sqrt(expected * (1 - expected) / games));
}

static void as_many_deals_are_unsolvable(void **) {
    assert_rate("turtle", "exact", "unsolvable", 3000, 0.0295, 0);
    assert_rate("study80", "exact", "unsolvable", 10000, 0.014, 0.001);
}

static void solvers_clear_as_often(void **) {
    assert_rate("study80", "random-none", "clear_rate", 4000, 0.33, 0.01);
    assert_rate("study80", "weak-perfect", "clear_rate", 4000, 0.28, 0.01);
    assert_rate("study80", "greedy-poor", "clear_rate", 4000, 0.45, 0.01);
    assert_rate("study80", "strong-perfect", "clear_rate", 800, 0.62, 0.02);
}

static void memories_recall_as_much(void **) {
    assert_rate("study80", "weak-good", "hit_rate", 2000, 0.64, 0);
    assert_rate("study80", "weak-poor", "hit_rate", 2000, 0.50, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(as_many_deals_are_unsolvable),
        cmocka_unit_test(solvers_clear_as_often),
        cmocka_unit_test(memories_recall_as_much),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
