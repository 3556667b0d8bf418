// A simulation as a run of one generation, so that it can be queried and reported like any other.
#pragma once

#include "master/run/measure.h"
#include "master/store/games.h"
#include "master/store/journal.h"

typedef struct {
    const Experiment *experiment;
    GPtrArray *findings;
    Sampling sampling;
    GameLog *log; // NULL, unless single games are kept
    GenerationCost cost;
} Simulation;

// Measures the findings, and fills the log and the cost.
bool simulation_play(Simulation *simulation, Farm *farm, const Stop *stop, GError **error);
// Adds the run. The findings, of which the first is the original, gain a best if they have none.
bool simulation_store(const Simulation *simulation, Store *store, int64_t *run, GError **error);
