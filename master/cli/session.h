// What commands share: the games, the farm, where results go, and the options that choose an experiment.
#pragma once

#include "master/farm/farm.h"
#include "master/store/store.h"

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
bool session_print_run(Session *session, Store *store, int64_t run, bool json, GError **error);

// --seed and --set.
typedef struct {
    char *seed;
    GStrv settings;
} Overrides;

void overrides_clear(Overrides *overrides);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overrides, overrides_clear)
void overrides_apply(const Overrides *overrides, Recipe *recipe);

#define TEXT_OPTION(name, target, help, placeholder)                                                         \
    { name, 0, 0, G_OPTION_ARG_FILENAME, target, help, placeholder }
#define LIST_OPTION(name, target, help, placeholder)                                                         \
    { name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, placeholder }
#define FLAG_OPTION(name, target, help)                                                                      \
    { name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL }
#define JSON_OPTION(flag) FLAG_OPTION("json", flag, "Print the results as JSON")
#define RUN_OPTION(text) TEXT_OPTION("run", text, "Which run (default: the newest)", "ID")
#define OVERRIDE_OPTIONS(overrides)                                                                          \
    TEXT_OPTION("seed", &(overrides)->seed, "Replace the config's seed", "N"),                               \
        LIST_OPTION("set", &(overrides)->settings, "Replace part of the config; may be repeated",            \
                    "PATH=VALUE")

// Reads an option's whole number, such as 120000 or 1e6. NULL text leaves `out` alone.
bool option_number(const char *option, const char *text, int64_t low, int64_t high, int64_t *out,
                   GError **error);
// The run that --run names; the newest if `text` is NULL.
RunRecord *option_run(Store *store, const char *text, GError **error);

Experiment *session_open_config(Session *session, const char *path, const Overrides *overrides,
                                GError **error);
// A stored run's experiment, with any more overrides. It refuses a run that was made under other rules.
Experiment *session_open_run(Session *session, Store *store, const RunRecord *record,
                             const Overrides *overrides, GError **error);
bool session_check_resumable(const RunRecord *record, const Experiment *experiment, GError **error);
// Takes a claimed run to its end unless it is there, and prints it. An error says how to go on.
bool session_finish_run(Session *session, Store *store, int64_t run, bool json, GError **error);
