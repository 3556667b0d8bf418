// Playing the games of measurements.
#pragma once

#include "master/experiment/experiment.h"
#include "master/experiment/finding.h"
#include "master/farm/farm.h"
#include "master/farm/stop.h"

// Which games a measurement plays. All zeros, the purpose apart, is the usual: each scenario's first games.
typedef struct {
    Purpose purpose;
    int64_t first_game;
    const bool *skipped; // by scenario; NULL skips none
} Sampling;

#define USUAL_SAMPLING ((Sampling){.purpose = PURPOSE_MEASURE})

// Asks for every finding's games, block by block.
void measure_request(Work *work, const GPtrArray *findings, Sampling sampling);
// Once they are played: notes who was infeasible, and assesses them all.
bool measure_conclude(const Work *work, GPtrArray *findings, const Objective *objective, GError **error);

// Both, with the playing between them, showing progress.
bool measure(Farm *farm, const Stop *stop, const Experiment *experiment, GPtrArray *findings,
             Sampling sampling, GError **error);
