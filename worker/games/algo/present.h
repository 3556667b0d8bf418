// algo for people to read: a round as text, and figures for the report.
#pragma once

#include "common/game.h"
#include "worker/games/algo/match.h"

// Tells the round that the match has just seated and played.
void algo_narrate_round(const AlgoMatch *match, const AlgoRound *round, GString *out);

void algo_figures(const void *data, const Spec *spec, const Measured *before, const Measured *after,
                  GPtrArray *figures);
