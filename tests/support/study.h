// A search that runs in the test's own process, without the farm or the store.
#pragma once

#include "master/experiment/experiment.h"
#include "master/objective/measurement.h"
#include "tests/support/support.h"

typedef struct {
    Experiment *experiment;
    const Spec *spec;
    void *table;
    Generation generation; // the last that was played
    int64_t games;
    double own_seconds, play_seconds; // of processor time: in the optimiser, and in the game
    GArray *picks;
} Study;

// The config is text, or the name of a file in configs/. The overrides are "PATH=VALUE" words, as a printf
// format. NULL with the error set if it is refused; with `error` NULL a refusal fails the test.
Study *study_open(const GameType *type, const char *config, GError **error, const char *overrides, ...)
    G_GNUC_PRINTF(4, 5);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

// Plays one generation; false if the search is over.
bool study_step(Study *study);
// Plays the rest of the search, fills `picks`, and gives the best individual.
const double *study_finish(Study *study);
GByteArray *study_save(const Study *study);
// Goes on from another study's saved state, as a resumed run does.
void study_resume(Study *study, const Study *from);
// On seeds that no search sees.
Measurement *study_measure(Study *study, const double *values, int64_t games);
double study_fitness(Study *study, const double *values, int64_t games);
