// A command of the program, or of a game (`playfarm tbs generate`).
#pragma once

#include "common/error.h"

// What the program lends to a command.
typedef struct Host Host;
struct Host {
    // Runs another command, such as {"run", "experiment.json", "--json", NULL}, on this launch's workers. Its
    // results are appended to `output` or, if that is NULL, printed.
    bool (*run)(Host *host, const char *const *arguments, GString *output, GError **error);
};

// A table of commands ends with an all-zero entry.
typedef struct {
    const char *name;
    const char *arguments; // for the usage line: "CONFIG..."
    const char *summary;
    bool plays_games; // it needs the farm: it takes -j, and workers are started for it
    // `arguments` is NULL-terminated and starts with the command's name.
    bool (*run)(Host *host, const char *const *arguments, GError **error);
} Command;

// Parses a command's options, answering --help, and returns the other arguments, of which there must be from
// `least` to `most`. `usage` is the usage line after "playfarm", a line break, and the description. Options
// that take text should be G_OPTION_ARG_FILENAME, which passes it on whatever the locale.
GStrv command_parse(const char *const *arguments, const char *usage, const GOptionEntry *options, int least,
                    int most, GError **error);
