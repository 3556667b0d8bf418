// The engine's builds, the players, and the game as the farm sees it.
#include "tests/support/support.h"

#include "worker/games/tbs/genome.h"
#include "worker/games/tbs/tally.h"
#include "worker/games/tbs/tbs.h"

#include <math.h>
#include <string.h>

// Cheap versions of them all.
static const TbsPlayer players[TBS_PLAYERS] = {{TBS_SAMPLE},    {TBS_MUCT, 40}, {TBS_MILITARY, 1},
                                               {TBS_M3LEE, 80}, {TBS_MCTS, 12}, {TBS_FLAT_MC, 24},
                                               {TBS_RUSH}};

// Any terrain, walls included, with units anywhere, some of them spent.
static TbsMap random_map(int width, int height, int army, int turn_limit, Rng *rng) {
    TbsMap map = {.width = width, .height = height, .turn_limit = turn_limit, .threshold = 3};
    for (int n = 0; n < width * height; n++)
        map.terrain[1 + n / width][1 + n % width] =
            rng_below(rng, 2) ? TBS_PLAIN : rng_below(rng, TBS_TERRAINS);
    while (map.unit_count < 2 * army) {
        TbsPoint cell = tbs_nth_cell(&map, rng_below(rng, width * height));
        TbsUnit unit = {cell.x, cell.y, .side = map.unit_count % 2};
        unit.type = rng_below(rng, TBS_TYPES);
        unit.hp = 1 + rng_below(rng, TBS_MAX_HP);
        unit.spent = rng_below(rng, 8) == 0;
        if (tbs_unit_at(map.units, map.unit_count, cell.x, cell.y) < 0)
            map.units[map.unit_count++] = unit;
    }
    return map;
}

static bool is_listed(const TbsAction *actions, int count, TbsAction action) {
    for (int i = 0; i < count; i++)
        if (memcmp(&actions[i], &action, sizeof action) == 0)
            return true;
    return false;
}

// Checks that every action is legal and every turn complete, and returns all the actions.
static GArray *play_checked(const TbsEngine *engine, const TbsMap *map, TbsPlayer player) {
    GArray *played = g_array_new(FALSE, FALSE, sizeof(TbsAction));
    g_autofree TbsAction *legal = g_new(TbsAction, TBS_MAX_ACTIONS);
    TbsArena *arena = engine->create(&player, 1);
    engine->load(arena, map);
    TbsBattle battle;
    Rng rng = rng_for_game(3, 0, 0);
    for (tbs_battle_begin(&battle, engine, arena, map); !tbs_battle_over(&battle);
         tbs_battle_end_turn(&battle)) {
        TbsAction plan[TBS_MAX_ARMY];
        int count = tbs_battle_plan(&battle, player, &rng, plan);
        for (int i = 0; i < count; i++) {
            assert_false(tbs_battle_wiped_out(&battle));
            assert_true(is_listed(legal, engine->legal_actions(arena, legal), plan[i]));
            tbs_battle_act(&battle, plan[i]);
        }
        assert_true(tbs_battle_wiped_out(&battle) || engine->legal_actions(arena, legal) == 0);
        g_array_append_vals(played, plan, count);
    }
    engine->destroy(arena);
    return played;
}

static void assert_builds_agree(const TbsMap *map, TbsPlayer player) {
    g_autoptr(GArray) first = play_checked(tbs_engine(map, 0), map, player);
    for (int rank = 1; tbs_engine(map, rank); rank++) {
        g_autoptr(GArray) other = play_checked(tbs_engine(map, rank), map, player);
        if (other->len != first->len ||
            (first->len > 0 && memcmp(other->data, first->data, first->len * sizeof(TbsAction)) != 0))
            fail_msg("%s plays differently in %s", tbs_player_names[player.kind],
                     tbs_engine(map, rank)->name);
    }
}

static void every_build_plays_the_same_legal_games(void **) {
    // Width, height, army, turn limit: the edges of each class.
    const int shapes[][4] = {{2, 1, 1, 5},   {4, 3, 4, 4},   {8, 8, 8, 2},
                             {16, 16, 3, 4}, {7, 16, 16, 1}, {64, 9, 3, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        Rng rng = rng_for_game(4, (int64_t)i, 0);
        TbsMap map = random_map(shapes[i][0], shapes[i][1], shapes[i][2], shapes[i][3], &rng);
        for (int kind = 0; kind < TBS_PLAYERS; kind++)
            assert_builds_agree(&map, players[kind]);
    }
}

static void the_largest_armies_play_on_the_largest_board(void **) {
    Rng rng = rng_for_game(5, 0, 0);
    TbsMap map = random_map(TBS_MAX_SIZE, TBS_MAX_SIZE, TBS_MAX_ARMY, 2, &rng);
    assert_builds_agree(&map, players[TBS_SAMPLE]);
    assert_builds_agree(&map, (TbsPlayer){TBS_MUCT, 2});
    assert_builds_agree(&map, (TbsPlayer){TBS_MCTS, 1});
}

// Neither army can move, or reach the other: the walls leave each unit its own cell.
static void a_siege_ends_at_the_longest_turn_limit(void **) {
    TbsMap map = {.width = 8, .height = 1, .turn_limit = TBS_MAX_TURNS, .unit_count = 2};
    map.units[0] = (TbsUnit){1, 1, TBS_CANNON, TBS_RED, TBS_MAX_HP};
    map.units[1] = (TbsUnit){8, 1, TBS_FIGHTER, TBS_BLUE, 1};
    for (int kind = 0; kind < TBS_PLAYERS; kind++) {
        TbsPlayer player = {players[kind].kind, MIN(players[kind].simulations, 2)};
        g_autoptr(GArray) played = play_checked(tbs_engine(&map, 0), &map, player);
        assert_int_equal(played->len, TBS_MAX_TURNS);
    }
}

// The cannon must clear the corridor before the panzer can get to the last enemy.
static void mcts_finds_a_win_that_depends_on_the_order_of_attacks(void **) {
    TbsMap map = {.width = 6, .height = 1, .turn_limit = 1, .threshold = 100, .unit_count = 4};
    memset(&map.terrain[1][1], TBS_ROAD, 6);
    map.units[0] = (TbsUnit){2, 1, TBS_PANZER, TBS_RED, 10};
    map.units[1] = (TbsUnit){1, 1, TBS_CANNON, TBS_RED, 10};
    map.units[2] = (TbsUnit){4, 1, TBS_INFANTRY, TBS_BLUE, 8};
    map.units[3] = (TbsUnit){6, 1, TBS_CANNON, TBS_BLUE, 7};
    g_autoptr(GArray) played = play_checked(tbs_engine(&map, 0), &map, tbs_player(TBS_MCTS));
    assert_int_equal(played->len, 2);
    assert_memory_equal(played->data, ((TbsAction[]){{1, 1, 1, 2}, {0, 5, 1, 3}}), 2 * sizeof(TbsAction));
}

// All its moves score the same, and TUBSTAP's sort leaves a list of from 4 to 16 equals in the standard
// order.
static void military_out_of_reach_takes_the_first_of_equal_moves(void **) {
    TbsMap map = {.width = 16, .height = 1, .turn_limit = 3, .unit_count = 2};
    memset(&map.terrain[1][1], TBS_ROAD, 16);
    map.units[0] = (TbsUnit){5, 1, TBS_INFANTRY, TBS_RED, 10};
    map.units[1] = (TbsUnit){16, 1, TBS_INFANTRY, TBS_BLUE, 10};
    g_autoptr(GArray) played = play_checked(tbs_engine(&map, 0), &map, players[TBS_MILITARY]);
    const TbsAction expected[] = {
        {0, 2, 1, TBS_NO_TARGET}, {1, 13, 1, TBS_NO_TARGET}, {0, 1, 1, TBS_NO_TARGET}};
    assert_int_equal(played->len, 3);
    assert_memory_equal(played->data, expected, sizeof expected);
}

static void disturbances_are_one_step_and_one_hp(void **) {
    enum { TRIALS = 2000 };
    TbsMap map = {.width = 3,
                  .height = 2,
                  .unit_count = 2,
                  .units = {{1, 1, TBS_PANZER, TBS_RED, 10}, {3, 2, TBS_FIGHTER, TBS_BLUE, 5}}};
    memset(&map.terrain[1][1], TBS_PLAIN, 3);
    memset(&map.terrain[2][1], TBS_SEA, 3);
    int moved[2] = {};
    int weakened = 0;
    for (int i = 0; i < TRIALS; i++) {
        TbsMap start = map;
        Rng rng = rng_for_game(6, i, 0);
        tbs_disturb(&start, (TbsDisturbances){true, true}, &rng);
        assert_int_equal(start.units[0].y, 1);
        assert_in_range(start.units[0].hp, 9, 10);
        assert_int_equal(abs(start.units[1].hp - 5), 1);
        moved[0] += start.units[0].x - 1;
        moved[1] += 5 - start.units[1].x - start.units[1].y;
        weakened += start.units[0].hp == 9;
    }
    assert_in_range(moved[0], TRIALS / 4 - 80, TRIALS / 4 + 80);
    assert_in_range(moved[1], TRIALS / 2 - 90, TRIALS / 2 + 90);
    assert_in_range(weakened, TRIALS / 2 - 90, TRIALS / 2 + 90);
}

static Rig *open_skirmish(const char *settings) {
    return rig_open(&tbs_game, "{\"map\": \"maps/skirmish.tbsmap\", %s}", settings);
}

static void tallies_do_not_depend_on_how_games_are_cut(void **) {
    g_autoptr(Rig) rig = open_skirmish("\"disturb\": \"both\", \"swap\": true, \"tune\": [\"hp\", \"type\", "
                                       "\"position\", \"terrain\"], \"matches\": {"
                                       "\"a\": {\"red\": \"mcts:4\", \"blue\": \"muct:8\"}, \"b\": {\"red\": "
                                       "\"military:1\", \"blue\": \"sample\"}}");
    assert_repeatable(rig, 3);
}

static void wins_follow_the_player_and_red_wins_the_army(void **) {
    g_autoptr(Rig) rig =
        open_skirmish("\"red\": \"mcts:20\", \"blue\": \"muct:1\", \"swap\": true, \"disturb\": \"both\"");
    g_autofree int64_t *tally = rig_play(rig, NULL, 0, 1, 40);
    assert_true(rig_metric(rig, tally, "match.score") > 0.8);
    assert_true(fabs(rig_metric(rig, tally, "match.red_edge")) < 0.2);
    int64_t ended = 0;
    for (int counter = TBS_COUNT_LENGTHS; counter < rig->game.spec.counter_count; counter++)
        ended += tally[counter];
    assert_int_equal(ended, 40);
}

static void more_thought_makes_a_stronger_player(void **) {
    g_autoptr(Rig) rig = open_skirmish("\"swap\": true, \"disturb\": \"both\", \"matches\": {"
                                       "\"a\": {\"red\": \"mcts:20\", \"blue\": \"flat-mc\"}, "
                                       "\"b\": {\"red\": \"flat-mc\", \"blue\": \"rush\"}}");
    g_autofree int64_t *tally = rig_play(rig, NULL, 0, 1, 40);
    assert_true(rig_metric(rig, tally, "a.score") > 0.25);
    g_autofree int64_t *second = rig_play(rig, NULL, 1, 1, 40);
    assert_true(rig_metric(rig, second, "b.score") > 0.25);
}

static void the_operators_give_playable_maps_within_the_ranges(void **) {
    g_autoptr(Rig) rig = open_skirmish("\"tune\": [\"type\", \"position\", \"terrain\"]");
    const Space *space = &rig->game.spec.space;
    g_autofree double *values = g_new(double, 3 * space->count);
    double *other = values + space->count;
    double *child = other + space->count;
    Rng rng = rng_for_game(7, 0, 0);
    space_sample(space, &rng, values);
    for (int round = 0; round < 200; round++) {
        space_sample(space, &rng, other);
        space_cross(space, &rng, values, other, child);
        memcpy(values, child, space->count * sizeof *values);
        space->genome->mutate(space, &rng, values);
        assert_true(space_distance(space, values, child) > 0);
        assert_null(tbs_game.prepare(rig->table, values, 0));
        for (int i = 0; i < space->count; i++) {
            const Parameter *parameter = &space->parameters[i];
            assert_true(parameter->locked ? values[i] == parameter->original
                                          : values[i] >= parameter->low && values[i] <= parameter->high);
        }
    }
    values[space_find(space, "red0.x")] = values[space_find(space, "blue5.x")];
    values[space_find(space, "red0.y")] = values[space_find(space, "blue5.y")];
    assert_string_equal(tbs_game.prepare(rig->table, values, 0), "two units stand on one cell");
}

// How often, in some samples, the armies differ in their types.
static int unlike_armies(const char *settings) {
    g_autoptr(Rig) rig = open_skirmish(settings);
    const Space *space = &rig->game.spec.space;
    g_autofree double *values = g_new(double, space->count);
    Rng rng = {1};
    int unlike = 0;
    for (int round = 0; round < 100; round++) {
        space_sample(space, &rng, values);
        TbsMap map;
        assert_null(tbs_map_of(rig->game.state, values, &map));
        int counts[TBS_SIDES][TBS_TYPES] = {};
        for (int id = 0; id < map.unit_count; id++)
            counts[map.units[id].side][map.units[id].type]++;
        unlike += memcmp(counts[TBS_RED], counts[TBS_BLUE], sizeof counts[0]) != 0;
    }
    return unlike;
}

static void mirrored_armies_change_type_together(void **) {
    assert_int_equal(unlike_armies("\"tune\": [\"type\"]"), 0);
    assert_true(unlike_armies("\"tune\": [\"type\"], \"twins\": false") > 50);
}

// The numbers of each item with this key, end to end.
static GArray *record_numbers(const char *record, const char *key) {
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(GStrv) lines = g_strsplit(record, "\n", -1);
    for (char **line = lines; *line; line++)
        for (char *rest = g_str_has_prefix(*line, key) ? *line + strlen(key) : NULL; rest && *rest != ']';) {
            int number = (int)strtol(rest + 1, &rest, 10);
            g_array_append_val(numbers, number);
        }
    return numbers;
}

static void a_record_replays_to_the_game_that_was_counted(void **) {
    g_autoptr(Rig) rig = open_skirmish("\"red\": \"mcts:8\", \"blue\": \"muct:20\", \"disturb\": \"both\"");
    g_autofree int64_t *tally = g_new0(int64_t, rig->game.spec.counter_count);
    g_autoptr(GString) record = g_string_new(NULL);
    const GameRange range = {.key = 9, .first = 5, .count = 1};
    assert_null(tbs_game.prepare(rig->table, rig->game.spec.space.original, 0));
    assert_true(tbs_game.play(rig->table, range, tally, NULL));
    assert_true(tbs_game.narrate(rig->table, range, "sgf", record, NULL));

    g_autofree TbsMapFile *file =
        tbs_map_read(&(Input){.path = "", .bytes = record->str, .size = record->len}, NULL);
    TbsUnit *units = file->map.units;
    g_autoptr(GArray) turns = record_numbers(record->str, "TURNINFO");
    g_autoptr(GArray) actions = record_numbers(record->str, "ACTION");
    assert_int_equal(turns->len, 3 * tally[TBS_COUNT_TURNS]);
    assert_int_equal(actions->len, 11 * tally[TBS_COUNT_ACTIONS]);
    for (guint i = 0; i < actions->len; i += 11) {
        const int *action = &g_array_index(actions, int, i);
        assert_int_equal(tbs_unit_at(units, file->map.unit_count, action[3], action[4]), action[0]);
        assert_int_equal(tbs_unit_at(units, file->map.unit_count, action[6], action[7]), action[5]);
        assert_int_equal(action[8], action[5] < 0 ? 1 : 2);
        units[action[0]].x = action[1];
        units[action[0]].y = action[2];
        units[action[0]].hp -= action[10];
        units[MAX(action[5], 0)].hp -= action[9];
    }
    int lead = 0;
    for (int id = 0; id < file->map.unit_count; id++)
        lead += units[id].side == TBS_RED ? units[id].hp : -units[id].hp;
    assert_int_equal(lead, tally[TBS_COUNT_HP_LEAD]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_build_plays_the_same_legal_games),
        cmocka_unit_test(the_largest_armies_play_on_the_largest_board),
        cmocka_unit_test(a_siege_ends_at_the_longest_turn_limit),
        cmocka_unit_test(mcts_finds_a_win_that_depends_on_the_order_of_attacks),
        cmocka_unit_test(military_out_of_reach_takes_the_first_of_equal_moves),
        cmocka_unit_test(disturbances_are_one_step_and_one_hp),
        cmocka_unit_test(tallies_do_not_depend_on_how_games_are_cut),
        cmocka_unit_test(wins_follow_the_player_and_red_wins_the_army),
        cmocka_unit_test(more_thought_makes_a_stronger_player),
        cmocka_unit_test(mirrored_armies_change_type_together),
        cmocka_unit_test(the_operators_give_playable_maps_within_the_ranges),
        cmocka_unit_test(a_record_replays_to_the_game_that_was_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
