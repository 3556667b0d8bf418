// The options that several commands have, and reading their values.
#pragma once

#include "master/store/store.h"

// --seed and --set.
typedef struct {
    char *seed;
    GStrv settings;
} Overrides;

void overrides_clear(Overrides *overrides);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overrides, overrides_clear)
void overrides_apply(const Overrides *overrides, Recipe *recipe);

#define TEXT_OPTION(name, target, help, placeholder)                                                         \
    {name, 0, 0, G_OPTION_ARG_FILENAME, target, help, placeholder}
#define LIST_OPTION(name, target, help, placeholder)                                                         \
    {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, placeholder}
#define FLAG_OPTION(name, target, help) {name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL}
#define JSON_OPTION(flag) FLAG_OPTION("json", flag, "Print the results as JSON")
#define RUN_OPTION(text) TEXT_OPTION("run", text, "Which run (default: the newest)", "ID")
#define OVERRIDE_OPTIONS(overrides)                                                                          \
    TEXT_OPTION("seed", &(overrides)->seed, "Replace the config's seed", "N"),                               \
        LIST_OPTION("set", &(overrides)->settings, "Replace part of the config; may be repeated",            \
                    "PATH=VALUE")

// Reads an option's whole number, such as 120000 or 1e6. NULL text leaves `out` alone.
bool option_number(const char *option, const char *text, int64_t low, int64_t high, int64_t *out,
                   GError **error);
// Reads which of the NULL-terminated names an option gives. NULL text leaves `out` alone.
bool option_choice(const char *option, const char *text, const char *const *names, int *out, GError **error);
// The run that --run names; the newest if `text` is NULL.
RunRecord *option_run(Store *store, const char *text, GError **error);

#define OUTPUT_OPTIONS(path, force, help, placeholder)                                                       \
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, path, help, placeholder},                                      \
        FLAG_OPTION("force", force, "Replace what exists")

// Writes the file that -o names. Not even `force` replaces a database.
bool write_output(const char *path, const GString *bytes, bool force, GError **error);
