// Telling one game, for `playfarm replay`.
#pragma once

#include "common/game.h"
#include "worker/games/shanghai/match.h"
#include "worker/games/shanghai/solver.h"

// "log" and "deal"; NULL-terminated.
extern const char *const shanghai_record_formats[];

bool shanghai_narrate(void *data, GameRange games, const char *format, GString *out, GError **error);

// Appends a line on how a game stands and, if it cannot be won, on the move that lost it.
void shanghai_tell_outcome(const Match *match, Solver *solver, GString *out);
