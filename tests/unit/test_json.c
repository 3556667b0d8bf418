#include "tests/support/support.h"

#include <string.h>

static Json *parse(const char *text, GError **error) {
    return json_parse(text, strlen(text), "f.json", error);
}

static void values_know_their_bytes_and_lines(void **) {
    const char *text = "\ufeff{\"a\\\"]\": [1, -2.5e1 ,\r\n\"x,\\\\\"],\r\n\r\n \"B\" : {\"c\":true}}";
    g_autoptr(Json) root = parse(text, NULL);
    const Json *number = root->first->first->next;
    assert_true(number->number == -25);
    assert_memory_equal(text + number->start, "-2.5e1", number->end - number->start);
    assert_string_equal(number->next->string, "x,\\");
    assert_int_equal(number->next->line, 2);
    const Json *flag = json_get(json_get(root, "b"), "c");
    assert_int_equal(flag->line, 4);
    assert_int_equal(flag->end - flag->start, strlen("true"));
    g_autoptr(GError) error = NULL;
    assert_false(json_expect(number, JSON_STRING, &error));
    assert_refused(&error, "f.json:1: a\"][1]: expected a string, found -25");
}

static void faults_are_named(void **) {
    static const char *const cases[][2] = {
        {"", "empty"},
        {"{\"a\": 1,\n}", "trailing comma"},
        {"[1,\n]", "trailing comma"},
        {"{\n// why\n\"a\": 1}", "f.json:2"},
        {"{\"a\": 1 /* why */}", "comments"},
        {"{'a': 1}", "double quotes"},
        {"{\"a\": [1", "ends early"},
        {"{\"a\": \"C:\\data\"}", "backslash"},
        {"{\"a\": \"C:\\users\"}", "backslash"},
        {"{\"a\": \"x\\u0000y\"}", "escape"},
        {"{\"a\": 1e999}", "too large"},
        {"{\"a\": 1, \"A\": 2}", "duplicate"},
        {"{} {}", "syntax"},
        {"{\"a\": 0,5}", "decimal point"},
        {"{\"a\": 120,000, \"b\": 1}", "thousands"},
        {"{\"a\": 1, b: 2}", "key needs double quotes"},
        {"{\"a\": True}", "lower case"},
        {"{\"a\": -Infinity}", "NaN or infinity"},
        {"{\"a\": .5}", "digit before"},
        {"{\u00a0\"a\": 1}", "no-break"},
        {"{\"a\": [1,2 3]}", "missing comma"},
        {"\n\"\xff\"", "f.json:2: the text is not in the UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(parse(cases[i][0], &error));
        assert_refused(&error, cases[i][1]);
    }
}

static void nesting_has_a_limit(void **) {
    g_autofree char *opening = g_strnfill(JSON_DEEPEST + 1, '[');
    g_autofree char *closing = g_strnfill(JSON_DEEPEST + 1, ']');
    g_autofree char *too_deep = g_strconcat(opening, closing, NULL);
    g_autofree char *deepest = g_strconcat(opening + 1, closing + 1, NULL);
    GError *error = NULL;
    assert_null(parse(too_deep, &error));
    assert_refused(&error, "deep");
    g_autofree char *past_the_parser = g_strnfill(100000, '[');
    assert_null(parse(past_the_parser, &error));
    assert_refused(&error, "deep");
    g_autoptr(Json) accepted = parse(deepest, NULL);
    assert_non_null(accepted);
}

static void overrides_replace_and_add(void **) {
    g_autoptr(Json) root = parse("{\"a\": {\"b\": 1, \"z\": 9}, \"list\": [1, 2]}", NULL);
    assert_true(json_override(root, "A.b=maps/x=1.json", NULL));
    assert_true(json_override(root, "new[x.y].n=[3]", NULL));
    assert_true(json_override(root, "list.1=7", NULL));
    assert_string_equal(json_get(json_get(root, "a"), "b")->string, "maps/x=1.json");
    assert_int_equal(json_get(root, "a")->count, 2);
    assert_int_equal(json_get(json_get(json_get(root, "new"), "x.y"), "n")->first->number, 3);
    assert_int_equal(json_get(root, "list")->first->next->number, 7);
    GError *error = NULL;
    assert_false(json_override(root, "list.2=7", &error));
    assert_refused(&error, "no part");
    assert_false(json_override(root, "a.z.deeper=7", &error));
    assert_refused(&error, "a.z");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_know_their_bytes_and_lines),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(overrides_replace_and_add),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
