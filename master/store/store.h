// The database: opening it, and its runs.
//
// It uses SQLite's rollback journal, the one mode that is sound on network file systems and that leaves a
// single file. Writers gather rows in memory and commit them in short bursts, so readers are seldom in the
// way.
#pragma once

#include "master/experiment/experiment.h"
#include "master/experiment/finding.h"
#include "master/farm/stop.h"

typedef struct Store Store;

typedef enum { STORE_READ, STORE_WRITE, STORE_CREATE } StoreMode;

// Refuses, untouched, a file that is not a playfarm database of this format. A writer that is blocked waits
// until `stop`, which may be NULL, says otherwise.
Store *store_open(const char *path, StoreMode mode, const Stop *stop, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
const char *store_path(const Store *store);
// Whether a file is an SQLite database, ours or not. It opens and closes the file, which drops any lock that
// this process has on it, so never ask during a transaction.
bool store_is_database(const char *path);

// Marks a run as this process's to write, until the store closes or the process dies.
bool store_claim(Store *store, int64_t run, GError **error);

// How far a run has got.
typedef struct {
    int64_t generations, games, partial_games, trials, individuals;
    double seconds, worker_seconds, busy_seconds;
} RunState;

typedef struct {
    int64_t id, launch;
    char *name, *game, *seed;
    char *method; // NULL for a simulation
    // waiting, running, stopped, failed or finished; or interrupted, if it was running and its writer has
    // gone
    char *status;
    int rules_version, search_version;
    RunState state;
    char *summary; // JSON; NULL until it has finished
} RunRecord;

// Run 0 is the newest.
RunRecord *store_read_run(Store *store, int64_t run, GError **error);
void run_record_free(RunRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunRecord, run_record_free)
// The newest searches are those of the last `run` command.
typedef enum { ALL_RUNS, NEWEST_SEARCHES } WhichRuns;
// Their ids, as int64_t.
GArray *store_list_runs(Store *store, WhichRuns which, GError **error);
Recipe *store_read_recipe(Store *store, int64_t run, GError **error);

// Adds a claimed run for each experiment, all or none, and fills `runs` with their ids. With `reuse`, the
// newest run of the same config, overrides and inputs stands in for a new one.
bool store_add_runs(Store *store, const GPtrArray *experiments, bool simulation, bool reuse, int64_t *runs,
                    GError **error);
// Makes a run unfinished again, with the experiment's overrides and budget.
bool store_reopen_run(Store *store, int64_t run, const Experiment *experiment, GError **error);

// Stores findings that have been assessed. With a summary, it also marks the run finished.
bool store_add_findings(Store *store, int64_t run, const Objective *objective, const GPtrArray *findings,
                        const char *summary, GError **error);
// A run's findings, not yet assessed, the original first. The spec must be the run's own.
GPtrArray *store_read_findings(Store *store, int64_t run, const Spec *spec, GError **error);

// Stores an `explain` or a `sweep`. It needs no claim, so the run may still be going.
bool store_add_study(Store *store, int64_t run, const Objective *objective, const GPtrArray *findings,
                     const char *subject, const char *summary, GError **error);
// The parsed summaries of a run's studies: the newest of each subject.
GPtrArray *store_read_studies(Store *store, int64_t run, GError **error);
