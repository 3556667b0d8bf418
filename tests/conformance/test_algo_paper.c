// The paper's table against the figures of an independent prototype of the same rules. The paper's own 0.949
// is no pass mark: no table of equal players reaches it.
#include "tests/support/support.h"

#include "worker/games/algo/algo.h"

#include <math.h>

static Rig *open_table(const char *inference, int deal) {
    return rig_open(&algo_game,
                    "{%s, \"rules\": {\"deal\": %d, \"attacks\": 1},"
                    "\"tables\": {\"t\": {\"players\": [\"random\", \"lr\", \"mid\", \"agent\"]}}}",
                    inference, deal);
}

static void assert_near(const Rig *rig, const int64_t *tally, const char *metric, double expected,
                        double slack) {
    double value = rig_metric(rig, tally, metric);
    if (!(fabs(value - expected) <= slack))
        fail_msg("%s is %.4f, not within %g of %.4f", metric, value, slack, expected);
}

static void success_rises_with_the_engine(void **) {
    static const struct {
        const char *inference;
        int deal;
        double success;
    } cases[] = {
        {"\"engine\": \"propagate\", \"level\": 1", 6, 0.767},
        {"\"engine\": \"propagate\"", 2, 0.687},
        {"\"engine\": \"propagate\"", 6, 0.794},
        {"\"engine\": \"support\"", 6, 0.885},
        {"\"engine\": \"posterior\"", 2, 0.747},
        {"\"engine\": \"posterior\"", 6, 0.924},
        {"\"trust_calls\": true", 2, 0.764},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Rig) rig = open_table(cases[i].inference, cases[i].deal);
        g_autofree int64_t *tally = rig_play(rig, NULL, 0, 1, 1000);
        assert_near(rig, tally, "t.success", cases[i].success, 0.01);
        if (g_strrstr(cases[i].inference, "posterior"))
            assert_near(rig, tally, "t.predicted_success", rig_metric(rig, tally, "t.success"), 0.01);
    }
}

static void the_agent_wins_most_and_mid_least(void **) {
    g_autoptr(Rig) rig = open_table("\"engine\": \"propagate\"", 2);
    g_autofree int64_t *tally = rig_play(rig, NULL, 0, 1, 5000);
    assert_near(rig, tally, "t.random.win_rate", 0.212, 0.025);
    assert_near(rig, tally, "t.lr.win_rate", 0.249, 0.025);
    assert_near(rig, tally, "t.mid.win_rate", 0.180, 0.025);
    assert_near(rig, tally, "t.agent.win_rate", 0.359, 0.025);
    assert_near(rig, tally, "t.mid.defence", 0.337, 0.012);
    assert_near(rig, tally, "t.agent.defence", 0.269, 0.012);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(success_rises_with_the_engine),
        cmocka_unit_test(the_agent_wins_most_and_mid_least),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
