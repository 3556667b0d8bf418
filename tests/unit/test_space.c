#include "tests/support/support.h"

#include <math.h>

enum { DRAWS = 8000 };

static void steps_are_drawn_evenly_from_the_original(void **) {
    const Parameter parameter = {
        .kind = PARAMETER_REAL, .original = 0.1, .low = -0.05, .high = 0.3, .step = 0.1};
    const double values[] = {0, 0.1, 0.2, 0.3};
    int counts[G_N_ELEMENTS(values)] = {};
    Rng rng = {1};
    for (int i = 0; i < DRAWS; i++) {
        double value = parameter_draw(&parameter, &rng);
        int index = (int)lrint(value * 10);
        assert_in_range(index, 0, 3);
        assert_true(value == values[index]);
        counts[index]++;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        assert_in_range(counts[i], DRAWS / 4 - 150, DRAWS / 4 + 150);
}

static void a_log_scale_is_even_in_ratios(void **) {
    const Parameter parameter = {
        .kind = PARAMETER_REAL, .original = 1, .low = 1e-8, .high = 1, .log_scale = true};
    Rng rng = {2};
    int small = 0;
    for (int i = 0; i < DRAWS; i++) {
        double value = parameter_draw(&parameter, &rng);
        assert_true(value >= parameter.low && value <= parameter.high);
        assert_true(parameter_snap(&parameter, value) == value);
        small += value < 1e-6;
    }
    assert_in_range(small, DRAWS / 4 - 150, DRAWS / 4 + 150);
}

static void the_streams_of_a_seed_differ(void **) {
    uint64_t key = rng_scenario_key(1, PURPOSE_SEARCH, "a");
    const uint64_t states[] = {
        rng_for_game(key, 0, 0).state,
        rng_for_game(key, 1, 0).state,
        rng_for_game(key, 0, 1).state,
        rng_for_game(rng_scenario_key(2, PURPOSE_SEARCH, "a"), 0, 0).state,
        rng_for_game(rng_scenario_key(1, PURPOSE_MEASURE, "a"), 0, 0).state,
        rng_for_game(rng_scenario_key(1, PURPOSE_SEARCH, "b"), 0, 0).state,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        for (size_t j = 0; j < i; j++)
            assert_true(states[i] != states[j]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_drawn_evenly_from_the_original),
        cmocka_unit_test(a_log_scale_is_even_in_ratios),
        cmocka_unit_test(the_streams_of_a_seed_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
