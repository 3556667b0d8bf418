// A stored run and its individuals.
#pragma once

#include "master/cli/session.h"
#include "master/store/individuals.h"

typedef struct {
    Session *session;
    Store *store;
    RunRecord *record;
} StoredRun;

// `run` is the text of --run. Clear it afterwards, even if this fails.
bool stored_open(StoredRun *stored, Session *session, const char *path, StoreMode mode, const char *run,
                 GError **error);
void stored_clear(StoredRun *stored);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StoredRun, stored_clear)

// The run's experiment for describing, whatever the version of the rules. NULL if this playfarm cannot open
// it, which a reader must get by without.
Experiment *stored_describe(const StoredRun *stored, GError **error);
// Whether that experiment's tallies mean what the run's did.
bool stored_has_same_rules(const StoredRun *stored, const Experiment *experiment);
// The run's findings, assessed; none if the rules are not the same.
GPtrArray *stored_findings(const StoredRun *stored, const Experiment *experiment, GError **error);

#define INDIVIDUAL_OPTION(text)                                                                              \
    TEXT_OPTION("individual", text, "best (the default), original, or an individual's number", "WHO")

// The individual that --individual names. The best of an unfinished run is the search's present choice.
Individual *stored_individual(const StoredRun *stored, const char *who, GError **error);
// Its values in a space, by the parameters' names.
double *individual_values(const Individual *individual, const Space *space, GError **error);
// The run's object. Of an unfinished run, it has the present choice under "so_far".
char *stored_summary(const StoredRun *stored, GError **error);
