// CPU time of whole games and of playouts, on one core. `bench_tbs PLAYER PLAYER GAMES` instead has two
// players meet so many times on each battle map, and gives their score and their CPU time.
#include "tests/support/support.h"

#include "worker/games/tbs/setup.h"
#include "worker/games/tbs/tbs.h"

#include <stdio.h>

// TUBSTAP's seconds for a game of muct against sample, over the least speed-up that we accept.
constexpr double land_rich_target = 26.0 / 100;
constexpr double map01_target = 8.3 / 60;

static const char *const battle_maps[] = {
    "land_rich", "land_sea",      "sea_rich",   "GAT_fujiki",   "GAT_masuda", "GAT_mutoh",
    "GAT_sato",  "GAT_takahashi", "GPW_Fujiki", "GPW_Ishitobi", "GPW_Mizuno", "GPW_Muto",
    "GPW_Sato",  "map01",         "map02",      "map03",        "map04",      "map05",
};

// A shipped map, or else a reference map; NULL if that is not there.
static Rig *open_match(const char *map, const char *red, const char *blue, const char *disturb) {
    g_autofree char *shipped = g_strdup_printf("configs/maps/%s.tbsmap", map);
    g_autofree char *reference = g_strdup_printf("tbs/maps/%s.tbsmap", map);
    g_autofree char *own = source_path(shipped);
    g_autofree char *path = g_file_test(own, G_FILE_TEST_EXISTS) ? g_strdup(own) : reference_path(reference);
    return path ? rig_open(&tbs_game,
                           "{\"map\": \"%s\", \"red\": \"%s\", \"blue\": \"%s\", \"swap\": true, "
                           "\"disturb\": \"%s\"}",
                           path, red, blue, disturb)
                : NULL;
}

static bool time_games(const char *map, const char *red, const char *blue, int games, double target) {
    g_autoptr(Rig) rig = open_match(map, red, blue, "none");
    if (!rig)
        return true;
    double start = cpu_seconds();
    g_autofree int64_t *tally = rig_play(rig, NULL, 0, 1, games);
    double seconds = (cpu_seconds() - start) / games;
    bool missed = target > 0 && seconds > target;
    printf("%-10s %-8s against %-6s %10.3f ms a game of %4.0f actions%s\n", map, red, blue, 1000 * seconds,
           rig_metric(rig, tally, "match.actions"), missed ? "  BELOW TARGET" : "");
    return !missed;
}

static void time_playouts(const char *name, int count) {
    g_autoptr(Rig) rig = open_match(name, "muct", "muct", "none");
    if (!rig)
        return;
    const TbsMap *map = &((const TbsSetup *)rig->game.state)->file->map;
    const TbsEngine *engine = NULL;
    for (int rank = 0; (engine = tbs_engine(map, rank)) != NULL; rank++) {
        TbsArena *arena = engine->create(NULL, 0);
        engine->load(arena, map);
        engine->begin(arena, map->units, map->unit_count);
        Rng rng = rng_for_game(1, 0, 0);
        double start = cpu_seconds();
        TbsPlayouts playouts = engine->playouts(arena, TBS_MUCT, count, &rng);
        double seconds = cpu_seconds() - start;
        engine->destroy(arena);
        printf("%-10s %-18s %8.0f muct playouts/s, %4.0f ns an action\n", name, engine->name, count / seconds,
               1e9 * seconds / (double)playouts.actions);
    }
}

// Adds up the first player's points, and the CPU time of each player.
static double play_timed(Rig *rig, int games, double *seconds) {
    const TbsSetup *setup = rig->game.state;
    const TbsEngine *engine = tbs_engine(&setup->file->map, 0);
    TbsArena *arena = engine->create(setup->matches->players, TBS_SIDES);
    engine->load(arena, &setup->file->map);
    double points = 0;
    for (int i = 0; i < games; i++) {
        TbsGame game = {.map = setup->file->map};
        tbs_game_begin(&game, setup->matches, engine, arena, 1, i);
        while (!tbs_battle_over(&game.battle)) {
            int side = game.battle.turn % 2;
            double start = cpu_seconds();
            tbs_battle_play_turn(&game.battle, game.players[side], &game.streams[side]);
            seconds[side ^ game.first_side] += cpu_seconds() - start;
        }
        int winner = tbs_battle_winner(&game.battle);
        points += winner == TBS_DRAW ? 0.5 : winner == game.first_side;
    }
    engine->destroy(arena);
    return points;
}

static int measure_strength(const char *first, const char *second, int games) {
    double points = 0;
    double seconds[TBS_SIDES] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(battle_maps); i++) {
        g_autoptr(Rig) rig = open_match(battle_maps[i], first, second, "both");
        if (!rig)
            return EXIT_SKIPPED;
        points += play_timed(rig, games, seconds);
    }
    int total = games * (int)G_N_ELEMENTS(battle_maps);
    printf("%s (%.1f ms a game) scores %.1f%% against %s (%.1f ms) in %d games\n", first,
           1000 * seconds[0] / total, 100 * points / total, second, 1000 * seconds[1] / total, total);
    return 0;
}

int main(int argc, char **argv) {
    if (argc == 4)
        return measure_strength(argv[1], argv[2], (int)strtol(argv[3], NULL, 10));
    bool met = time_games("land_rich", "muct", "sample", 20, land_rich_target);
    met &= time_games("map01", "muct", "sample", 20, map01_target);
    for (const char *const *map = (const char *const[]){"land_rich", "map01", "ridge", NULL}; *map; map++) {
        time_games(*map, "military", "sample", 6, 0);
        time_games(*map, "m3lee", "sample", 6, 0);
        time_games(*map, "mcts", "mcts", 40, 0);
        time_games(*map, "sample", "sample", 2000, 0);
        time_playouts(*map, 5000);
    }
    time_games("continent", "muct:200", "sample", 1, 0);
    time_games("continent", "mcts", "mcts", 1, 0);
    time_games("continent", "sample", "sample", 100, 0);
    time_playouts("continent", 300);
    return !met;
}
