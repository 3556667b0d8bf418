// The game that docs/adding-a-game.md is written around.
#include "tests/support/support.h"

extern const GameType pig_game;

static double win_rate(Rig *rig, double head_start) {
    g_autofree int64_t *tally = rig_play(rig, &head_start, -1, 1, 20000);
    return rig_metric(rig, tally, "first-second.win_rate");
}

static void test_a_head_start_offsets_the_first_move(void **) {
    g_autoptr(Rig) rig = rig_open(&pig_game, "{\"goal\": 50}");
    assert_true(win_rate(rig, 0) > 0.55);
    assert_true(win_rate(rig, 20) < 0.45);
    assert_repeatable(rig, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_head_start_offsets_the_first_move)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
