// What `explain` and `sweep` share: they vary a stored individual, measure every variant on the same games,
// and add the result to its run.
#pragma once

#include "master/cli/stored.h"
#include "master/report/study.h"

typedef struct {
    // The options.
    char *run, *who, *games;
    GStrv metric_patterns;
    gboolean json;
    // Set by studying_open:
    StoredRun stored;
    Experiment *experiment;
    const Measurement *base;
    GArray *metrics;
    Study study;
} Studying;

#define STUDY_OPTIONS(studying)                                                                              \
    RUN_OPTION(&(studying)->run), INDIVIDUAL_OPTION(&(studying)->who),                                       \
        TEXT_OPTION("games", &(studying)->games,                                                             \
                    "Games in each scenario (default: the run's measure.games)", "N"),                       \
        LIST_OPTION("metric", &(studying)->metric_patterns,                                                  \
                    "Metrics to give besides the terms; may be repeated", "PATTERN"),                        \
        JSON_OPTION(&(studying)->json)

bool studying_open(Studying *studying, Session *session, const char *path, GError **error);
void studying_clear(Studying *studying);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Studying, studying_clear)

// Adds a variant of the base.
bool studying_add(Studying *studying, const char *role, const char *label, const double *values,
                  GError **error);
// Plays, stores and prints.
bool studying_finish(Studying *studying, GError **error);
