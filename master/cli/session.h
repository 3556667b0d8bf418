// What commands share: the games, the farm, where results go, and opening and finishing experiments.
#pragma once

#include "master/cli/options.h"
#include "master/farm/farm.h"

typedef struct {
    Host host; // first, so that a command gets from its host to the session
    const GameType *const *games;
    Farm *farm; // in this process, for a command that does not play games
    Stop *stop;
    GString *captured; // takes the results instead of standard output, if set
} Session;

static inline Session *session_of(Host *host) {
    return (Session *)host;
}

// Prints results.
bool session_print(Session *session, const char *text, GError **error);
// Prints a JSON object on a line or, unless `json` is set, what `draw` makes of it.
bool session_print_object(Session *session, const char *object, bool json,
                          void (*draw)(const Json *, GString *), GError **error);

Experiment *session_open_config(Session *session, const char *path, const Overrides *overrides,
                                GError **error);
// A stored run's experiment, with any more overrides. It refuses a run that was made under other rules.
Experiment *session_open_run(Session *session, Store *store, const RunRecord *record,
                             const Overrides *overrides, GError **error);
bool session_check_resumable(const RunRecord *record, const Experiment *experiment, GError **error);
// Takes a claimed run to its end unless it is there, and prints it. An error says how to go on.
bool session_finish_run(Session *session, Store *store, int64_t run, bool json, GError **error);
