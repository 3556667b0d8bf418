// One row for each game of a simulation, gathered in memory and stored together.
#pragma once

#include "master/store/store.h"

typedef struct GameLog GameLog;

GameLog *game_log_new(const Spec *spec);
void game_log_free(GameLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GameLog, game_log_free)

// `tally` is a whole tally whose scenario holds that one game.
void game_log_add(GameLog *log, int64_t individual, int scenario, int64_t game, const int64_t *tally);
bool store_add_games(Store *store, int64_t run, const GameLog *log, GError **error);
