// Agreement with TUBSTAP's own damage table, maps, playouts and games, and with the paper's terrain.
// With an argument, it also plays every pairing of the searching players that many times, and prints each.
#include "tests/support/support.h"

#include "common/text.h"
#include "worker/games/tbs/tally.h"
#include "worker/games/tbs/tbs.h"
#include "worker/games/tbs/terrain.h"

#include <math.h>
#include <stdio.h>

// Over the few hundred comparisons here, chance alone would hardly ever give more.
constexpr double most_standard_errors = 4;

static double number(const Json *object, const char *key) {
    return json_get(object, key)->number;
}

static const char *text(const Json *object, const char *key) {
    return json_get(object, key)->string;
}

static Json *read_matchups(void) {
    g_autofree char *path = reference_path("tbs/matchups.json");
    return read_json_file(path);
}

static Rig *open_map(const char *name, const char *red, const char *blue) {
    g_autofree char *maps = reference_path("tbs/maps");
    return rig_open(&tbs_game, "{\"map\": \"%s/%s\", \"red\": \"%s\", \"blue\": \"%s\"}", maps, name, red,
                    blue);
}

// Returns by how many standard errors the two shares differ.
static double compare_shares(const Json *entry, const char *key, double their_total, double ours,
                             double our_total) {
    double theirs = number(entry, key);
    double pooled = (theirs + ours + 1) / (their_total + our_total + 2);
    double gap = fabs(theirs / their_total - ours / our_total) /
                 sqrt(pooled * (1 - pooled) * (1 / their_total + 1 / our_total));
    if (gap > most_standard_errors)
        fail_msg("line %d: %s is %g of %g, and ours %g of %g", entry->line, key, theirs, their_total, ours,
                 our_total);
    return gap;
}

// The reference gives no spreads. Those of turns and actions are under half of their means.
static void compare_means(const Json *entry, const char *key, double their_total, double ours,
                          double our_total) {
    double theirs = number(entry, key);
    if (fabs(theirs - ours) > most_standard_errors * theirs / 2 * sqrt(1 / their_total + 1 / our_total))
        fail_msg("line %d: %s is %g, and ours %g", entry->line, key, theirs, ours);
}

static void every_blow_of_the_damage_table_agrees(void **) {
    g_autofree char *path = reference_path("tbs/damage.csv");
    g_autofree char *bytes = NULL;
    assert_true(g_file_get_contents(path, &bytes, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strstrip(bytes), "\n", -1);
    g_auto(GStrv) headings = g_strsplit(g_strstrip(lines[0]), ",", -1);
    assert_int_equal(g_strv_length(lines), 1 + 60 * 60);
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        int target = text_find(cells[2], tbs_type_names);
        int power = tbs_types[text_find(cells[0], tbs_type_names)].power[target];
        for (int column = 4; headings[column]; column++) {
            int cover = tbs_cover(target, text_find(headings[column], tbs_terrain_names));
            assert_int_equal(
                tbs_damage(power, (int)strtol(cells[1], NULL, 10), cover, (int)strtol(cells[3], NULL, 10)),
                (int)strtol(cells[column], NULL, 10));
        }
    }
}

static void every_map_is_read_and_written_back_byte_for_byte(void **) {
    g_autofree char *maps = reference_path("tbs/maps");
    g_autoptr(GDir) folder = g_dir_open(maps, 0, NULL);
    int count = 0;
    for (const char *name = NULL; (name = g_dir_read_name(folder)) != NULL; count++) {
        g_autoptr(Rig) rig = open_map(name, "sample", "sample");
        const TbsMapFile *file = ((const TbsSetup *)rig->game.state)->file;
        g_autoptr(GString) written = g_string_new(NULL);
        tbs_map_splice(file, &file->map, written);
        assert_string_equal(written->str, file->input->bytes);

        g_autoptr(GString) record = g_string_new(NULL);
        assert_null(tbs_game.prepare(rig->table, rig->game.spec.space.original, 0));
        assert_true(tbs_game.narrate(rig->table, (GameRange){.count = 1}, "sgf", record, NULL));
        assert_true(g_utf8_validate(record->str, -1, NULL));
    }
    assert_true(count >= 27);
}

static void playouts_agree(void **) {
    enum { PLAYOUTS = 4000 };
    g_autoptr(Json) matchups = read_matchups();
    JSON_EACH (entry, json_get(matchups, "playouts")) {
        g_autoptr(Rig) rig = open_map(text(entry, "map"), "sample", "sample");
        const TbsMap *map = &((const TbsSetup *)rig->game.state)->file->map;
        const TbsEngine *engine = tbs_engine(map, 0);
        TbsArena *arena = engine->create(NULL, 0);
        engine->load(arena, map);
        engine->begin(arena, map->units, map->unit_count);
        Rng rng = rng_for_game(1, entry->line, 0);
        TbsPlayouts ours =
            engine->playouts(arena, text_find(text(entry, "policy"), tbs_player_names), PLAYOUTS, &rng);
        engine->destroy(arena);
        const char *const rewards[] = {"reward_0", "reward_half", "reward_1"};
        for (int halves = 0; halves < 3; halves++)
            compare_shares(entry, rewards[halves], number(entry, "playouts"), ours.rewards[halves], PLAYOUTS);
        compare_means(entry, "mean_actions", number(entry, "playouts"), (double)ours.actions / PLAYOUTS,
                      PLAYOUTS);
    }
}

static void compare_pairing(const Json *entry, int games, bool print) {
    g_autoptr(Rig) rig = open_map(text(entry, "map"), text(entry, "red"), text(entry, "blue"));
    g_autofree int64_t *tally = rig_play(rig, NULL, 0, 1, games);
    double total = number(entry, "games");
    double turns = rig_metric(rig, tally, "match.turns");
    const char *const keys[] = {"red_wins", "blue_wins", "draws", "reached_limit"};
    const int counters[] = {TALLY_WINS, TALLY_LOSSES, TALLY_DRAWS, TBS_COUNT_AT_LIMIT};
    double widest = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        widest = fmax(widest, compare_shares(entry, keys[i], total, tally[counters[i]], games));
    compare_means(entry, "mean_turns", total, turns, games);
    compare_means(entry, "mean_actions", total, rig_metric(rig, tally, "match.actions"), games);
    if (print)
        printf("%-20s %-8s %-8s theirs %g-%g-%g in %.1f turns, ours %d-%d-%d in %.1f: %.1f standard errors\n",
               text(entry, "map"), text(entry, "red"), text(entry, "blue"), number(entry, "red_wins"),
               number(entry, "blue_wins"), number(entry, "draws"), number(entry, "mean_turns"),
               (int)tally[TALLY_WINS], (int)tally[TALLY_LOSSES], (int)tally[TALLY_DRAWS], turns, widest);
}

static void games_agree(void **state) {
    int asked = *(const int *)*state;
    g_autoptr(Json) matchups = read_matchups();
    JSON_EACH (entry, json_get(matchups, "games")) {
        // The reference has most games where they are cheapest.
        if (g_str_equal(text(entry, "red"), "sample") && g_str_equal(text(entry, "blue"), "sample"))
            compare_pairing(entry, asked ? 20000 : 1000, asked);
        else if (asked || number(entry, "games") >= 20)
            compare_pairing(entry, asked ? asked : 10, asked);
    }
}

// Against an independent reading of the paper: mean cells of plain, sea, forest, mountain, road and fort.
static void presets_give_the_expected_mix_of_terrain(void **) {
    enum { BOARDS = 400 };
    const double expected[TBS_PRESETS][TBS_TERRAINS - 1] = {
        {89.6, 25.3, 14.7, 10, 8.4, 2},  {86.8, 25.3, 14.7, 10, 11.3, 1.9}, {41.4, 78.1, 12.6, 10, 6, 1.9},
        {0.9, 130.8, 6.2, 10, 1.6, 0.5}, {113.5, 20, 0, 0, 14.5, 2},        {76.9, 23.9, 29.2, 20, 0, 0},
        {25, 25, 25, 25, 25, 25},
    };
    for (int preset = 0; preset < TBS_PRESETS; preset++) {
        TbsRecipe recipe = tbs_preset(preset, TBS_PAPER_WIDTH, TBS_PAPER_HEIGHT);
        double cells[TBS_TERRAINS] = {};
        for (int board = 0; board < BOARDS; board++) {
            TbsMap map = {.width = TBS_PAPER_WIDTH, .height = TBS_PAPER_HEIGHT};
            Rng rng = rng_for_game(1, board, preset);
            tbs_make_terrain(&map, &recipe, &rng);
            for (int n = 0; n < map.width * map.height; n++)
                cells[map.terrain[tbs_nth_cell(&map, n).y][tbs_nth_cell(&map, n).x]] += 1.0 / BOARDS;
        }
        for (int terrain = TBS_PLAIN; terrain < TBS_TERRAINS; terrain++) {
            double wanted = expected[preset][terrain - 1];
            if (fabs(cells[terrain] - wanted) > 0.05 + 0.35 * sqrt(wanted))
                fail_msg("%s has %.1f %s, not %.1f", tbs_preset_names[preset], cells[terrain],
                         tbs_terrain_names[terrain], wanted);
        }
    }
}

int main(int argc, char **argv) {
    g_autofree char *folder = reference_path("tbs");
    if (!folder)
        return EXIT_SKIPPED;
    int games = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_blow_of_the_damage_table_agrees),
        cmocka_unit_test(every_map_is_read_and_written_back_byte_for_byte),
        cmocka_unit_test(playouts_agree),
        cmocka_unit_test_prestate(games_agree, &games),
        cmocka_unit_test(presets_give_the_expected_mix_of_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
