#include "tests/support/support.h"

#include "common/maths.h"
#include "common/text.h"

#include <string.h>

static const char *written(double value, char *text) {
    *text_put_number(text, value) = '\0';
    return text;
}

static void numbers_are_short(void **) {
    char text[NUMBER_TEXT_SIZE];
    assert_string_equal(written(-3, text), "-3");
    assert_string_equal(written(-0.05, text), "-0.05");
    assert_string_equal(written(5000000000000001, text), "5000000000000001");
    assert_string_equal(written(1e-12, text), "1e-12");
    assert_string_equal(written(NAN, text), "null");
    *text_put_int(text, INT64_MIN) = '\0';
    assert_string_equal(text, "-9223372036854775808");
}

static void numbers_read_back_exactly(void **) {
    Rng rng = {1};
    char text[NUMBER_TEXT_SIZE];
    for (int i = 0; i < 30000; i++) {
        double any = ldexp(rng_unit(&rng) - 0.5, rng_below(&rng, 200) - 100);
        double decimal = (rng_below(&rng, 2000000000) - 1e9) / (i % 2 ? 1e9 : 1e4);
        assert_true(g_ascii_strtod(written(any, text), NULL) == any);
        assert_true(g_ascii_strtod(written(decimal, text), NULL) == decimal);
    }
}

static void names_match_whatever_their_case_or_composition(void **) {
    assert_true(text_same("\u00c9p\u00e9e", "e\u0301pe\u0301E"));
    assert_false(text_same("\u00e9", "e"));
}

static void the_t_quantile_matches_its_table(void **) {
    static const double table[][2] = {{1, 12.706}, {6, 2.447}, {10, 2.228}, {39, 2.023}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        assert_true(fabs(maths_t95(table[i][0]) - table[i][1]) < 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_short),
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(names_match_whatever_their_case_or_composition),
        cmocka_unit_test(the_t_quantile_matches_its_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
