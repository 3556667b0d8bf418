// One run, from wherever its checkpoint stands to its verdict: ask, play, tell, store; then measure.
#pragma once

#include "master/farm/farm.h"
#include "master/store/store.h"

// The run must be claimed, and the experiment freshly opened from its recipe.
bool run_to_end(Farm *farm, const Stop *stop, Store *store, int64_t id, Experiment *experiment,
                GError **error);
