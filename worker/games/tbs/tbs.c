#include "worker/games/tbs/tbs.h"

#include "worker/games/tbs/figures.h"
#include "worker/games/tbs/generate_command.h"
#include "worker/games/tbs/genome.h"
#include "worker/games/tbs/narrate.h"
#include "worker/games/tbs/tally.h"

#include <string.h>

typedef struct {
    const TbsSetup *setup;
    const TbsEngine *engine; // an individual has the original's size and armies, so one serves for all
    TbsArena *arena;
    const TbsMatch *match;
    TbsMap map;
    TbsGame game;
} Table;

static void *tbs_open(const Json *settings, Inputs *inputs, Spec *spec, GError **error) {
    TbsSetup *setup = tbs_setup_read(settings, inputs, error);
    if (setup) {
        tbs_declare_parameters(setup, spec);
        tbs_declare_scenarios(setup, spec);
    }
    return setup;
}

static void tbs_close(void *game) {
    tbs_setup_free(game);
}

static bool tbs_export(const void *game, [[maybe_unused]] const Spec *spec, const Measured *individuals,
                       [[maybe_unused]] int count, GPtrArray *outputs, GError **error) {
    const TbsSetup *setup = game;
    TbsMap map;
    const char *fault = tbs_map_of(setup, individuals->values, &map);
    if (fault)
        return fail_input(error, "this map cannot be played: %s", fault);
    tbs_map_splice(setup->file, &map, outputs_add(outputs, setup->file->input->name));
    return true;
}

static void *tbs_start(const void *game, [[maybe_unused]] int worker, [[maybe_unused]] GError **error) {
    Table *table = g_new0(Table, 1);
    const TbsSetup *setup = table->setup = game;
    g_autofree TbsPlayer *players = g_new(TbsPlayer, TBS_SIDES * setup->match_count);
    for (int i = 0; i < TBS_SIDES * setup->match_count; i++)
        players[i] = setup->matches[i / TBS_SIDES].players[i % TBS_SIDES];
    table->engine = tbs_engine(&setup->file->map, 0);
    table->arena = table->engine->create(players, TBS_SIDES * setup->match_count);
    return table;
}

static void tbs_stop(void *data) {
    Table *table = data;
    table->engine->destroy(table->arena);
    g_free(table);
}

static const char *tbs_prepare(void *data, const double *values, int scenario) {
    Table *table = data;
    table->match = &table->setup->matches[scenario];
    const char *fault = tbs_map_of(table->setup, values, &table->map);
    if (!fault)
        table->engine->load(table->arena, &table->map);
    return fault;
}

static TbsGame *begin_game(Table *table, uint64_t key, int64_t index) {
    table->game.map = table->map;
    tbs_game_begin(&table->game, table->match, table->engine, table->arena, key, index);
    return &table->game;
}

static bool tbs_play(void *data, GameRange games, int64_t *tally, [[maybe_unused]] GError **error) {
    Table *table = data;
    for (int64_t i = games.first; i < games.first + games.count; i++)
        tbs_play_and_count(table->setup, begin_game(table, games.key, i), tally);
    return true;
}

static bool tbs_narrate(void *data, GameRange games, const char *format, GString *out, GError **error) {
    Table *table = data;
    TbsGame *game = begin_game(table, games.key, games.first);
    if (format)
        return tbs_narrate_record(game, table->setup->file, out, error);
    tbs_narrate_text(game, out);
    return true;
}

static const Command commands[] = {
    {"generate", "[OPTION...]", "make a map: terrain and armies", false, tbs_generate_command},
    {},
};

const GameType tbs_game = {
    .name = "tbs",
    .summary = "turn-based strategy: battles on TUBSTAP maps",
    .rules_version = 1,
    .settings = tbs_settings_fields,
    .commands = commands,
    .open = tbs_open,
    .close = tbs_close,
    .export = tbs_export,
    .figures = tbs_figures,
    .advise = tbs_advise,
    .start = tbs_start,
    .stop = tbs_stop,
    .prepare = tbs_prepare,
    .play = tbs_play,
    .narrate = tbs_narrate,
    .record_formats = (const char *const[]){"sgf", NULL},
};
