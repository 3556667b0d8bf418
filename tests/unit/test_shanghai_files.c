// The layout formats and the log, as people save them and as they get them wrong.
#include "tests/support/support.h"

#include "worker/games/shanghai/layout_file.h"
#include "worker/games/shanghai/log.h"

// One shape in each format: two tiles in a row, one half a step down beside them, and one on top.
static const Position shape[] = {{0, 0, 0}, {2, 0, 0}, {4, 1, 0}, {1, 0, 1}};
static const char *const samples[] = {
    "kmahjongg-layout-v1.1\n# size\nw6\nh3\nd2\n1212..\n434312\n....43\n# top\n.12...\n.43...\n......\n",
    "<?xml version=\"1.0\"?>\n<!-- a note -->\n<mahjongg>\n<map name=\"Ünï\" scorename=\"u\">\n<layer "
    "z=\"1\"><tile x=\"0.5\"/></layer>\n"
    "<row y=\"0\" left=\"0\" right=\"1\"/>\n<column x=\"2\" top=\"0.5\" "
    "bottom=\"0.5\"/>\n</map>\n</mahjongg>\n",
    "{\"mah\": \"1.0\",\n\"boards\": [{\"name\": \"One\", \"map\": [[0, [[0, [[0, 2]]], [1, 4]]], [1, [[0, "
    "[1]]]]]}]}\n",
    "# row column level\n2 2 0\n2\t4 0\n3 6 0 # beside\n2 3 1\n",
};

static Layout *read_text(const char *text, const char *board, GError **error) {
    return layout_read("file", text, strlen(text), board, error);
}

static void assert_reads_as_shape(const char *text) {
    g_autoptr(GError) error = NULL;
    g_autofree Layout *layout = read_text(text, NULL, &error);
    assert_no_error(error);
    assert_int_equal(layout->tiles, 4);
    assert_memory_equal(layout->position, shape, sizeof shape);
}

static void assert_reads_however_saved(const char *text) {
    const char *const line_ends[] = {"\n", "\r\n", "\r", " \n\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(line_ends); i++) {
        g_autoptr(GString) saved = g_string_new(text);
        g_string_replace(saved, "\n", line_ends[i], 0);
        assert_reads_as_shape(saved->str);
        assert_reads_as_shape(g_string_prepend(saved, "\xef\xbb\xbf")->str);
    }
}

static void each_format_reads_however_it_is_saved(void **) {
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        assert_reads_however_saved(samples[i]);
    g_autofree char *cells = g_strnfill(3400, '0');
    for (int i = 0; i < 4; i++)
        cells[680 * shape[i].z + 34 * shape[i].y + shape[i].x] = '1';
    const char *const titles[] = {"Mine :: Small", "101", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
        g_autofree char *kyodai = g_strdup_printf("Kyodai 6.0\n%s\n%s\n", titles[i], cells);
        assert_reads_however_saved(kyodai);
    }
}

static void a_written_layout_reads_back(void **) {
    g_autofree Layout *turtle = layout_built_in("Turtle");
    g_autoptr(GString) text = g_string_new(NULL);
    layout_write(turtle, text);
    g_autofree Layout *again = read_text(text->str, NULL, NULL);
    assert_non_null(again);
    assert_memory_equal(again->position, turtle->position, sizeof turtle->position);
}

static const char two_boards[] = "<mahjongg><map name=\"Line\"><row left=\"0\" right=\"5\"/></map>"
                                 "<map name=\"Square\"><block right=\"1\" bottom=\"1\"/></map></mahjongg>";

static void a_board_is_chosen_by_name(void **) {
    g_autofree Layout *square = read_text(two_boards, "square", NULL);
    assert_int_equal(square->tiles, 4);
    g_autoptr(GError) error = NULL;
    assert_null(read_text(two_boards, "Sqare", &error));
    assert_refused(&error, "Square");
}

static void bad_layouts_name_the_cause(void **) {
    const char *const cases[][2] = {
        {" \n", "empty"},
        {"hello\n", "file:1: expected a tile"},
        {"0 0 0\n0 2 0\n0 4 0\n", "3 tiles"},
        {"0 0 0\n1 1 0\n", "overlap on level 0"},
        {"0 0 0\n0 900 0\n", "more than 255"},
        {"0 0 0\n\n0 99999999999999999999 0\n", "file:3:"},
        {"kmahjongg-layout-v2.0\n", "versions"},
        {"kmahjongg-layout-v1.1\nw2\nh2\nd1\n12\n4x\n", "file:6: character 2"},
        {"kmahjongg-layout-v1.1\nw2\nh2\nd1\n12\n", "ends after 2 of 2 x 2 x 1"},
        {"kmahjongg-layout-v1.1\nw2\nh1\nd1\n12\n43\n", "more than 2 x 1 x 1"},
        {"kmahjongg-layout-v1.1\nw0\n", "size from 1"},
        {"<mahjongg/>", "no layout"},
        {"<map>\n<tile x=\"0.3\"/></map>", "line 2: x=\"0.3\""},
        {"<map><row y=\"0\" lft=\"1\"/></map>", "\"lft\""},
        {"<map><block right=\"9999\" bottom=\"9999\"/></map>", "limit of 1024"},
        {"<map><tile></map>", "file: "},
        {"{\"boards\": [{\"map\": [[0, [[0]]]]}]}", "boards[0].map[0][1][0]"},
        {two_boards, "2 layouts"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_text(cases[i][0], NULL, &error));
        assert_refused(&error, cases[i][1]);
    }
}

// Tiles are numbered as listed, and the first lies on the second.
#define HEADER                                                                                               \
    "{\"player\": \"Zoë\", \"source\": \"synthetic\", \"tiles\": [[0,0,1,\"C1\"], [0,0,0,\"C1\"], "          \
    "[4,0,0,\"C1\"], [8,0,0,\"c1\"]]}\n"

static void logs_are_replayed_and_scored(void **) {
    const char *text =
        "\xef\xbb\xbf" HEADER
        "{\"move\": [1,3]}\r\n\r\n{\"ticked\": [\"c1\", \"C1\"]}\r\n{\"move\": [2,4]}\r\n"
        "{\"outcome\": \"Cleared\", \"load\": 2}\r\n" HEADER "{\"move\": [3,4]}\n{\"ticked\": []}";
    g_autoptr(GPtrArray) games = logged_games_new();
    assert_true(log_read(games, "log", text, strlen(text), NULL));
    LogTotals totals = {};
    for (guint i = 0; i < games->len; i++)
        log_totals_add(&totals, games->pdata[i]);
    assert_int_equal(totals.games, 2);
    assert_int_equal(totals.cleared, 1);
    assert_true(log_hit_rate(totals) == 0.5);
}

// The first tile hangs two levels above the second.
static void a_log_says_whether_a_tile_covers_across_a_gap(void **) {
    const char *format = "{\"player\": \"a\", \"source\": \"synthetic\", \"covering\": \"%s\", "
                         "\"tiles\": [[0,0,2,\"C1\"], [0,0,0,\"C1\"]]}\n{\"move\": [1,2]}";
    for (Covering covering = COVERING_ANY_LEVEL; covering <= COVERING_NEXT_LEVEL; covering++) {
        g_autofree char *text = g_strdup_printf(format, covering_names[covering]);
        g_autoptr(GPtrArray) games = logged_games_new();
        assert_int_equal(log_read(games, "log", text, strlen(text), NULL), covering == COVERING_NEXT_LEVEL);
    }
}

static void bad_logs_name_the_line(void **) {
    const char *const cases[][2] = {
        {"{\"move\": [1,3]}", "log:1: expected the header"},
        {HEADER "{\"move\": [2,3]}", "not two free tiles"},
        {HEADER "{\"move\": [3,3]}", "not two free tiles"},
        {HEADER "{\"move\": [1,5]}", "log:2:"},
        {HEADER "{\"ticked\": []}", "must follow a move"},
        {HEADER "{\"move\": [1,3]}\n{\"ticked\": [\"H9\"]}", "\"H9\""},
        {HEADER "{\"move\": [3,4]}\n{\"outcome\": \"cleared\"}", "\"stuck\""},
        {HEADER "{\"move\": [1,", "log:2:"},
        {"{\"player\": \"a\", \"tiles\": []}", "\"source\" is missing"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) games = logged_games_new();
        g_autoptr(GError) error = NULL;
        assert_false(log_read(games, "log", cases[i][0], strlen(cases[i][0]), &error));
        assert_refused(&error, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_reads_however_it_is_saved),
        cmocka_unit_test(a_written_layout_reads_back),
        cmocka_unit_test(a_board_is_chosen_by_name),
        cmocka_unit_test(bad_layouts_name_the_cause),
        cmocka_unit_test(logs_are_replayed_and_scored),
        cmocka_unit_test(a_log_says_whether_a_tile_covers_across_a_gap),
        cmocka_unit_test(bad_logs_name_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
