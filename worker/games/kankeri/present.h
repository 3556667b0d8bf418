// Kan-keri for people to read: a trial as text, and figures for the report.
#pragma once

#include "common/game.h"
#include "worker/games/kankeri/trial.h"

// Runs one trial, and tells its tests and then the last game step by step.
void kankeri_narrate_trial(KankeriTrial *trial, uint64_t key, int64_t index, GString *out);

void kankeri_figures(const void *game, const Spec *spec, const Measured *before, const Measured *after,
                     GPtrArray *figures);
