// `tbs-traces DIR` replays DIR/traces.jsonl on DIR/maps/ with every build of the engine that fits each map,
// and exits 0 only if every step agrees. Without DIR it takes the reference data, or skips.
#include "tests/support/support.h"
#include "worker/games/tbs/battle.h"
#include "worker/games/tbs/map_file.h"

#include <stdio.h>
#include <string.h>

// `sample` picks the unit to move at random, so it is asked until it picks the trace's.
enum { SAMPLE_ATTEMPTS = 5000 };

typedef struct {
    TbsBattle battle;
    TbsAction legal[TBS_MAX_ACTIONS];
    Rng rng;
    int64_t steps;
} Replay;

static bool member(const Json *object, const char *key, const Json **out, GError **error) {
    *out = json_get(object, key);
    return *out || json_fail(object, error, "\"%s\" is missing", key);
}

// Compares a number, or a list of them, with ours.
static bool agrees(const Json *theirs, const int *ours, int count, GError **error) {
    bool list = theirs->type == JSON_ARRAY;
    if ((list ? theirs->count : 1) != count)
        return json_fail(theirs, error, "expected %d numbers", count);
    const Json *item = list ? theirs->first : theirs;
    for (int i = 0; i < count; i++, item = item->next)
        if (item->type != JSON_NUMBER || item->number != ours[i])
            return json_fail(item, error, "the trace has %g, the engine %d", item->number, ours[i]);
    return true;
}

static bool member_agrees(const Json *object, const char *key, const int *ours, int count, GError **error) {
    const Json *theirs = NULL;
    return member(object, key, &theirs, error) && agrees(theirs, ours, count, error);
}

static bool text_agrees(const Json *object, const char *key, const char *ours, GError **error) {
    const Json *theirs = NULL;
    return member(object, key, &theirs, error) &&
           (g_strcmp0(theirs->string, ours) == 0 || json_fail(theirs, error, "the engine has \"%s\"", ours));
}

static bool units_agree(const TbsBattle *battle, const Json *step, GError **error) {
    const Json *units = NULL;
    if (!member(step, "units", &units, error))
        return false;
    if (units->count != battle->map->unit_count)
        return json_fail(units, error, "the map has %d units", battle->map->unit_count);
    const TbsUnit *unit = battle->units;
    JSON_EACH (theirs, units) {
        if (!agrees(theirs, unit->hp ? (int[]){unit->x, unit->y, unit->hp} : (int[]){0, 0, 0}, 3, error))
            return false;
        unit++;
    }
    return true;
}

static bool sample_agrees(Replay *replay, const Json *step, TbsAction action, GError **error) {
    TbsAction plan[TBS_MAX_ARMY] = {};
    for (int attempt = 0; attempt < SAMPLE_ATTEMPTS; attempt++) {
        tbs_battle_plan(&replay->battle, tbs_player(TBS_SAMPLE), &replay->rng, plan);
        if (plan->target != TBS_NO_TARGET || plan->unit == action.unit)
            break;
    }
    return member_agrees(step, "action", (int[]){plan->unit, plan->x, plan->y, plan->target}, 4, error);
}

// Ends turns until a side has an action or the game is over. Returns the number of legal actions.
static int advance(Replay *replay) {
    TbsBattle *battle = &replay->battle;
    while (!tbs_battle_over(battle)) {
        int count = battle->engine->legal_actions(battle->arena, replay->legal);
        if (count > 0)
            return count;
        tbs_battle_end_turn(battle);
    }
    return 0;
}

static bool replay_step(Replay *replay, const Json *step, const bool *is_sample, GError **error) {
    TbsBattle *battle = &replay->battle;
    int legal = advance(replay);
    if (legal == 0)
        return json_fail(step, error, "the game is over before this step");
    int attacks = 0;
    while (replay->legal[attacks].target != TBS_NO_TARGET)
        attacks++;
    const Json *place = NULL;
    int index = 0;
    if (!member_agrees(step, "turn", &battle->turn, 1, error) ||
        !member_agrees(step, "legal", &legal, 1, error) ||
        !member_agrees(step, "attacks", &attacks, 1, error) || !member(step, "index", &place, error) ||
        !json_int(place, 0, legal - 1, &index, error))
        return false;
    TbsAction action = replay->legal[index];
    if (!member_agrees(step, "action", (int[]){action.unit, action.x, action.y, action.target}, 4, error) ||
        (is_sample[battle->turn % 2] && !sample_agrees(replay, step, action, error)))
        return false;
    TbsBlow blow = tbs_battle_act(battle, action);
    if (tbs_battle_wiped_out(battle))
        tbs_battle_end_turn(battle);
    replay->steps++;
    return member_agrees(step, "damage", (int[]){blow.damage, blow.counter}, 2, error) &&
           units_agree(battle, step, error);
}

static bool replay_game(Replay *replay, const Json *game, GError **error) {
    const Json *players = NULL;
    const Json *steps = NULL;
    if (!member(game, "players", &players, error) || !member(game, "steps", &steps, error))
        return false;
    if (players->count != TBS_SIDES)
        return json_fail(players, error, "expected two players");
    const bool is_sample[] = {g_strcmp0(players->first->string, "sample") == 0,
                              g_strcmp0(players->first->next->string, "sample") == 0};
    JSON_EACH (step, steps)
        if (!replay_step(replay, step, is_sample, error))
            return false;
    if (advance(replay) > 0)
        return json_fail(steps, error, "the game is not over after the last step");
    const TbsBattle *battle = &replay->battle;
    int winner = tbs_battle_winner(battle);
    return text_agrees(game, "result", winner == TBS_DRAW ? "draw" : tbs_side_names[winner], error) &&
           text_agrees(game, "end", tbs_battle_wiped_out(battle) ? "wipeout" : "limit", error) &&
           member_agrees(game, "turns", &battle->turn, 1, error);
}

static bool replay_line(Replay *replay, const char *folder, const char *line, GError **error) {
    g_autoptr(Json) game = json_parse(line, strlen(line), "game", error);
    const Json *name = NULL;
    if (!game || !member(game, "map", &name, error) || !json_expect(name, JSON_STRING, error))
        return false;
    g_autofree char *path = g_build_filename(folder, "maps", name->string, NULL);
    Input input = {.path = path};
    g_autofree char *bytes = input.bytes = input_read_file(path, &input.size, error);
    g_autofree TbsMapFile *file = bytes ? tbs_map_read(&input, error) : NULL;
    if (!file)
        return false;
    const TbsEngine *engine = NULL;
    for (int rank = 0; (engine = tbs_engine(&file->map, rank)) != NULL; rank++) {
        TbsArena *arena = engine->create(NULL, 0);
        engine->load(arena, &file->map);
        tbs_battle_begin(&replay->battle, engine, arena, &file->map);
        bool agreed = replay_game(replay, game, error);
        engine->destroy(arena);
        if (!agreed) {
            g_prefix_error(error, "%s on %s: ", engine->name, name->string);
            return false;
        }
    }
    return true;
}

static bool replay_folder(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, "traces.jsonl", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return false;
    g_autofree Replay *replay = g_new0(Replay, 1);
    int games = 0;
    char *rest = text;
    for (int number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        g_strstrip(line);
        if (*line && !replay_line(replay, folder, line, error)) {
            g_prefix_error(error, "%s:%d: ", path, number);
            return false;
        }
        games += *line != '\0';
    }
    if (games == 0)
        return fail_input(error, "%s holds no game", path);
    printf("%d games agree: %" G_GINT64_FORMAT " steps over all builds of the engine\n", games,
           replay->steps);
    return true;
}

int main(int argc, char **argv) {
    g_autofree char *folder = argc > 1 ? g_strdup(argv[1]) : reference_path("tbs");
    if (!folder)
        return EXIT_SKIPPED;
    g_autoptr(GError) error = NULL;
    if (replay_folder(folder, &error))
        return 0;
    (void)fprintf(stderr, "%s\n", error->message);
    return 1;
}
