// `playfarm shanghai ...`, and what those commands share.
#pragma once

#include "common/command.h"
#include "worker/games/shanghai/log.h"
#include "worker/games/shanghai/puzzle.h"

bool shanghai_play_command(Host *host, const char *const *arguments, GError **error);
bool shanghai_synthesise_command(Host *host, const char *const *arguments, GError **error);
bool shanghai_logs_command(Host *host, const char *const *arguments, GError **error);
bool shanghai_fit_command(Host *host, const char *const *arguments, GError **error);

// The options that say what to play on.
typedef struct {
    char *layout, *board, *deal;
} PuzzleOptions;

// clang-format off
#define PUZZLE_OPTION_ENTRIES(options) \
    {"layout", 0, 0, G_OPTION_ARG_FILENAME, &(options).layout, "study80 (the default), turtle or a layout file", "LAYOUT"}, \
    {"board", 0, 0, G_OPTION_ARG_FILENAME, &(options).board, "Which layout of a file that holds several", "NAME"}, \
    {"deal", 0, 0, G_OPTION_ARG_FILENAME, &(options).deal, "A deal file, in place of random solvable deals", "FILE"}
// clang-format on

void puzzle_options_clear(PuzzleOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PuzzleOptions, puzzle_options_clear)

// Gives the layout and, if the options name a deal file, the deal.
bool puzzle_options_load(const PuzzleOptions *options, Puzzle *puzzle, GError **error);

// The games of one or more logs, as LoggedGame; just one player's, unless `player` is NULL. None is an error.
GPtrArray *load_logs(char **paths, const char *player, GError **error);

typedef struct {
    const char *name;
    LogTotals totals;
} PlayerTotals;

// A PlayerTotals for each player, in order of appearance. `*of_game` gets each game's index in it.
GArray *total_by_player(const GPtrArray *games, int **of_game);
