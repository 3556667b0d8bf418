// Choosing an individual to play, from a config or a stored run.
#pragma once

#include "master/cli/stored.h"

// The options that say what to play.
typedef struct {
    Overrides overrides;
    GStrv parameters;
    char *from, *run, *individual;
} Choice;

void choice_clear(Choice *choice);

#define CHOICE_OPTIONS(choice)                                                                               \
    LIST_OPTION("param", &(choice)->parameters, "Change a parameter; may be repeated", "NAME=VALUE"),        \
        TEXT_OPTION("from", &(choice)->from, "Take the individual from this database", "DB"),                \
        RUN_OPTION(&(choice)->run), INDIVIDUAL_OPTION(&(choice)->individual),                                \
        OVERRIDE_OPTIONS(&(choice)->overrides)

typedef struct {
    Experiment *experiment;
    double *values;
    char *origin; // "individual 7 of run 2", or NULL if it is from no database
} Chosen;

// `path` is a config or a database. Clear the result afterwards, even if this fails.
bool choose(Session *session, const char *path, const Choice *choice, Chosen *chosen, GError **error);
void chosen_clear(Chosen *chosen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chosen, chosen_clear)
// Which scenarios --scenario leaves out.
bool *choose_scenarios(const Spec *spec, char **names, GError **error);
