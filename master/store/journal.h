// A run's generations on their way to the database. They wait in memory, and are committed together with the
// checkpoint that follows them, so the file always holds whole generations and the state that goes on from
// there.
#pragma once

#include "master/store/store.h"

enum { TRIAL_ID_BITS = 40 };

typedef struct {
    RunState state;
    GByteArray *search; // the optimiser's state after the last generation; empty before the first
    GByteArray *work;   // what has been played since; may be empty
} Checkpoint;

bool store_read_checkpoint(Store *store, int64_t run, Checkpoint *checkpoint, GError **error);
void checkpoint_clear(Checkpoint *checkpoint);

typedef struct Journal Journal;

Journal *journal_new(Store *store, int64_t run);
void journal_free(Journal *journal);

typedef struct {
    double seconds, busy_seconds;
    int workers;
} GenerationCost;

// Adds a scored generation, and moves the state past it. Returns its best fitness.
double journal_add(Journal *journal, const Generation *generation, GenerationCost cost, RunState *state);
// The memory that waiting rows take.
size_t journal_size(const Journal *journal);
// Unless it is to wait, it keeps the rows and sets `*done` to false when somebody is in the way.
bool journal_commit(Journal *journal, const Checkpoint *checkpoint, const char *status, bool wait, bool *done,
                    GError **error);
