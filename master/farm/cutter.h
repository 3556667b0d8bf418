// Cuts work into messages by measured cost. They shrink as the work runs out, so that workers finish
// together.
#pragma once

#include "master/farm/work.h"

typedef struct Cutter Cutter;

Cutter *cutter_new(int scenario_count);
void cutter_free(Cutter *cutter);

void cutter_start(Cutter *cutter, const Work *work);
void cutter_learn(Cutter *cutter, int scenario, int64_t games, double seconds);
// Moves the next message's batches out of the work.
void cutter_cut(Cutter *cutter, Work *work, int workers, GArray *batches);
// Returns a lost batch to the work. It will travel alone, so that only a guilty batch is blamed twice.
void cutter_put_back(Cutter *cutter, Work *work, Batch batch);
// Whether so much is left that a busy worker can be sent its next message without starving another.
bool cutter_has_plenty(const Cutter *cutter, int workers);
