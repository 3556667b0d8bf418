// A stored run, and choosing an individual from it or from a config.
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

#define OUTPUT_OPTIONS(path, force, help, placeholder)                                                       \
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, path, help, placeholder},                                      \
        FLAG_OPTION("force", force, "Replace what exists")

// Writes the file that -o names. Not even `force` replaces a database.
bool write_output(const char *path, const GString *bytes, bool force, GError **error);

#define INDIVIDUAL_OPTION(text)                                                                              \
    TEXT_OPTION("individual", text, "best (the default), original, or an individual's number", "WHO")

// The individual that --individual names. The best of an unfinished run is the search's present choice.
Individual *stored_individual(const StoredRun *stored, const char *who, GError **error);
// Its values in a space, by the parameters' names.
double *individual_values(const Individual *individual, const Space *space, GError **error);
// The run's object. Of an unfinished run, it has the present choice under "so_far".
char *stored_summary(const StoredRun *stored, GError **error);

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
