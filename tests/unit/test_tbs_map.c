// Map files, and the maps that are generated.
#include "tests/support/support.h"

#include "worker/games/tbs/armies.h"
#include "worker/games/tbs/map_file.h"
#include "worker/games/tbs/terrain.h"

#include <string.h>

static const char small_map[] = "SIZEX[5];SIZEY[4];\n"
                                "TURNLIMIT[9];HPTHRESHOLD[3];\n"
                                "MAPCOM[\x83\x5B\x83\x5D];\n" // Shift-JIS whose second bytes are [ and ]
                                "UNIT[1,1,panzer,0,10,0];\n"
                                "UNIT[3,2,infantry,1,4,1];\n"
                                "MAP[0,0,0,0,0];\n"
                                "MAP[0,1,3,2,0];\n"
                                "MAP[0,5,6,4,0];\n";

static char *edited(const char *from, const char *to) {
    GString *text = g_string_new(small_map);
    assert_true(g_string_replace(text, from, to, 0) > 0);
    return g_string_free(text, FALSE);
}

static TbsMapFile *read_text(Input *input, const char *text, GError **error) {
    *input = (Input){.path = "my.tbsmap", .bytes = (char *)text, .size = strlen(text)};
    return tbs_map_read(input, error);
}

static void a_map_reads_the_same_however_it_was_saved(void **) {
    Input input;
    g_autofree TbsMapFile *clean = read_text(&input, small_map, NULL);
    const TbsMap *map = &clean->map;
    assert_memory_equal(((int[]){map->width, map->height, map->turn_limit, map->threshold, map->unit_count}),
                        ((int[]){3, 2, 9, 3, 2}), 5 * sizeof(int));
    assert_memory_equal(&map->units[1], (&(TbsUnit){3, 2, TBS_INFANTRY, TBS_BLUE, 4, true}), sizeof(TbsUnit));
    assert_int_equal(map->terrain[1][2], TBS_FOREST);

    const char *const edits[][2] = {
        {"\n", "\r\n"},
        {"\n", ""},
        {"\n", "\n\n"},
        {"SIZEX", "\xEF\xBB\xBFSIZEX"},
        {",", " , "},
        {"panzer", "Panzer"},
        {"UNIT[", "unit ["},
        {"];SIZEY", "]SIZEY"},
        {"SIZEX[5]", "SIZEX[9];NEW[1];stray text;SIZEX[5]"},
        {"UNIT[3", "# blue\n// infantry\nUNIT[3"},
        {"4,1]", "4,-7]"},
        {"6,4,0];\n", "6,4]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autofree char *text = edited(edits[i][0], edits[i][1]);
        g_autoptr(GError) error = NULL;
        g_autofree TbsMapFile *file = read_text(&input, text, &error);
        assert_no_error(error);
        assert_memory_equal(&file->map, map, sizeof *map);
    }
}

static void a_map_that_cannot_be_played_is_refused_with_the_place(void **) {
    const char *const edits[][3] = {
        {"3,2,inf", "1,1,inf", "my.tbsmap:5: this unit overlaps the one on line 4"},
        {"panzer", "panzr", "my.tbsmap:4: unknown unit type \"panzr\"; did you mean \"panzer\""},
        {"0,10,0", "0,11,0", "my.tbsmap:4: the unit's HP is \"11\""},
        {"0,10,0", "0,0,0", "my.tbsmap:4: the unit's HP is \"0\""},
        {"0,10,0", "0,10", "my.tbsmap:4: this UNIT has 5 values"},
        {"3,2,inf", "4,2,inf", "my.tbsmap:5: the unit's x is \"4\""},
        {"infantry,1", "infantry,0", "no blue UNIT"},
        {"0];\nUNIT", "0]\nUNIT", "my.tbsmap:5: a ; is missing"},
        {"UNIT[3", "// UNIT[3", "my.tbsmap:5: a map has no comments"},
        {"UNIT[3", "UNTI[3", "my.tbsmap:5: unknown key \"UNTI\"; did you mean \"UNIT\""},
        {"4,1];", "4,1;", "my.tbsmap:5: UNIT[ has no closing ]"},
        {"1,3,2", "1,7,2", "my.tbsmap:7: the terrain at (2,1) is \"7\""},
        {"3,2,0]", "3,2,1]", "my.tbsmap:7: the terrain at (4,1) is plain, but the outermost ring"},
        {"3,2,0]", "3,2,0,0]", "my.tbsmap:7: this MAP row has 6 cells"},
        {"SIZEX[5]", "SIZEX[67]", "my.tbsmap:1: SIZEX is \"67\"; expected a whole number from 3 to 66"},
        {"TURNLIMIT[9]", "TURNLIMIT[0]", "my.tbsmap:2: TURNLIMIT is \"0\""},
        {"HPTHRESHOLD[3];", "", "HPTHRESHOLD[...] is missing"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autofree char *text = edited(edits[i][0], edits[i][1]);
        GError *error = NULL;
        Input input;
        assert_null(read_text(&input, text, &error));
        assert_refused(&error, edits[i][2]);
    }
}

static void changes_are_spliced_into_the_original_bytes(void **) {
    Input input;
    g_autofree TbsMapFile *file = read_text(&input, small_map, NULL);
    TbsMap changed = file->map;
    changed.units[0] = (TbsUnit){2, 2, TBS_CANNON, TBS_RED, 7, false};
    changed.terrain[1][3] = TBS_ROAD;
    g_autoptr(GString) out = g_string_new(NULL);
    tbs_map_splice(file, &changed, out);
    g_autoptr(GString) expected = g_string_new(small_map);
    g_string_replace(expected, "1,1,panzer,0,10", "2,2,cannon,0,7", 1);
    g_string_replace(expected, "1,3,2", "1,3,5", 1);
    assert_string_equal(out->str, expected->str);
}

static void assert_armies_can_meet(const TbsMap *map) {
    for (const TbsUnit *unit = map->units; unit < map->units + map->unit_count; unit++) {
        assert_true(tbs_can_enter(map, unit->type, unit->x, unit->y));
        bool seen[TBS_MAX_SIZE + 2][TBS_MAX_SIZE + 2] = {};
        tbs_mark_connected(map, unit->type, unit->x, unit->y, seen);
        for (const TbsUnit *enemy = map->units; enemy < map->units + map->unit_count; enemy++)
            if (enemy->side != unit->side && !tbs_types[enemy->type].flies)
                assert_true(seen[enemy->y - 1][enemy->x] || seen[enemy->y + 1][enemy->x] ||
                            seen[enemy->y][enemy->x - 1] || seen[enemy->y][enemy->x + 1]);
    }
}

static void assert_symmetric(const TbsMap *map, bool flip_x, bool flip_y) {
    for (int n = 0; n < map->width * map->height; n++) {
        TbsPoint cell = tbs_nth_cell(map, n);
        TbsPoint image = {flip_x ? map->width + 1 - cell.x : cell.x,
                          flip_y ? map->height + 1 - cell.y : cell.y};
        assert_int_equal(map->terrain[cell.y][cell.x], map->terrain[image.y][image.x]);
        int id = tbs_unit_at(map->units, map->unit_count, cell.x, cell.y);
        if (id >= 0)
            assert_int_equal(tbs_unit_at(map->units, map->unit_count, image.x, image.y),
                             (id + map->unit_count / 2) % map->unit_count);
    }
}

static void generated_maps_are_playable_connected_and_symmetric(void **) {
    const uint8_t types[] = {TBS_PANZER, TBS_INFANTRY, TBS_FIGHTER, TBS_CANNON, TBS_ANTIAIR, TBS_ATTACKER};
    for (int i = 0; i < 300; i++) {
        Rng rng = rng_for_game(2, i, 0);
        TbsMap map = {.width = 2 + rng_below(&rng, 16), .height = 2 + rng_below(&rng, 12), .turn_limit = 9};
        TbsMirror mirror = i % 4;
        TbsRecipe recipe = tbs_preset(i % TBS_PRESETS, map.width, map.height);
        tbs_make_terrain(&map, &recipe, &rng);
        tbs_mirror_terrain(&map, mirror);
        tbs_place_armies(&map, mirror, types, MIN((int)sizeof types, tbs_room_for_army(&map, mirror)));
        tbs_connect_armies(&map, mirror);
        assert_armies_can_meet(&map);
        if (mirror != TBS_NO_MIRROR)
            assert_symmetric(&map, mirror != TBS_MIRROR_TOP_BOTTOM, mirror != TBS_MIRROR_LEFT_RIGHT);

        g_autoptr(GString) text = g_string_new(NULL);
        tbs_map_write(&map, "generated", text);
        Input input;
        g_autoptr(GError) error = NULL;
        g_autofree TbsMapFile *file = read_text(&input, text->str, &error);
        assert_no_error(error);
        assert_memory_equal(&file->map, &map, sizeof map);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_map_that_cannot_be_played_is_refused_with_the_place),
        cmocka_unit_test(changes_are_spliced_into_the_original_bytes),
        cmocka_unit_test(generated_maps_are_playable_connected_and_symmetric),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
