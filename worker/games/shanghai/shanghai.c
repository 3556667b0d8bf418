#include "worker/games/shanghai/shanghai.h"

#include "worker/games/shanghai/commands.h"
#include "worker/games/shanghai/genome.h"
#include "worker/games/shanghai/narrate.h"
#include "worker/games/shanghai/pack.h"
#include "worker/games/shanghai/table.h"

static void *shanghai_open(const Json *settings, Inputs *inputs, Spec *spec, GError **error) {
    Setup *setup = shanghai_setup_open(settings, inputs, error);
    if (!setup)
        return NULL;
    if (setup->deals == DEALS_ONE)
        shanghai_declare_tiles(setup, spec);
    for (guint i = 0; i < setup->jobs->len; i++)
        shanghai_declare_scenario(setup_job(setup, (int)i), spec);
    return setup;
}

static void shanghai_close(void *game) {
    shanghai_setup_free(game);
}

static const Command commands[] = {
    {"play", "--log FILE", "play in the terminal, with the memory survey", false, shanghai_play_command},
    {"synthesise", "-o FILE", "write the synthetic log of a simulated player", false,
     shanghai_synthesise_command},
    {"logs", "LOG...", "clear and hit rates by player, or the chart of one game", false,
     shanghai_logs_command},
    {"fit", "LOG...", "fit the memory models to logs", false, shanghai_fit_command},
    {},
};

const GameType shanghai_game = {
    .name = "shanghai",
    .summary = "mahjong solitaire: deals that reward skill without a heavy memory load",
    .rules_version = 1,
    .settings = shanghai_setup_fields,
    .commands = commands,
    .open = shanghai_open,
    .close = shanghai_close,
    .export = pack_export,
    .figures = pack_figures,
    .start = shanghai_start,
    .stop = shanghai_stop,
    .prepare = shanghai_prepare,
    .play = shanghai_play,
    .narrate = shanghai_narrate,
    .record_formats = shanghai_record_formats,
};
