// The search space: what may change, and the moves that optimisers make in it.
// An individual is a `double` for every parameter, locked ones included.
#pragma once

#include "common/error.h"
#include "common/rng.h"

typedef enum { PARAMETER_INTEGER, PARAMETER_REAL, PARAMETER_CHOICE } ParameterKind;

typedef struct {
    const char *name;
    ParameterKind kind;
    double original;
    double low, high;   // what the search may try; the config can change them
    double least, most; // what the game can play; both 0 stands for low and high
    double step;        // values are the original plus a multiple of it; 0 is 1 for an integer, else fine
    bool log_scale;     // of a real above 0: equal ratios are equally far apart
    bool locked;        // stays at the original; the config can lock and unlock
    // Names, NULL-terminated. The value is an index, and the bounds set themselves.
    const char *const *choices;
    const char *group; // the card or unit that it belongs to, if any
    int leader;        // the parameter that it moves with: its own index, unless the game or config ties it
} Parameter;

typedef struct Space Space;

// The operators of a game whose parameters are not independent: a deck, a deal, a map. Each gives an
// individual within the space's ranges, with locked parameters at their originals, and preferably a feasible
// one. They run on the master, and `space->game` is the opened game.
typedef struct {
    void (*sample)(const Space *space, Rng *rng, double *out);
    // Makes one small change.
    void (*mutate)(const Space *space, Rng *rng, double *values);
    void (*cross)(const Space *space, Rng *rng, const double *a, const double *b, double *out);
    // Optional: about how many small changes lie between two individuals.
    double (*distance)(const Space *space, const double *a, const double *b);
    // Optional: the patch in the game's own words, a line for each change.
    void (*describe_change)(const Space *space, const double *from, const double *to, GString *out);
    // Optional, and cheap: false if `prepare` would surely answer "infeasible". It lets an optimiser
    // try single parameters, such as undoing one change, without wasting a trial.
    bool (*allows)(const Space *space, const double *values);
    // Optional, both or neither: `mutate` in two halves, where making sure of a change is dear. An optimiser
    // that screens many changes then has only the best of them proved feasible.
    void (*sketch)(const Space *space, Rng *rng, double *values);
    bool (*proves)(const Space *space, const double *values);
} Genome;

struct Space {
    Parameter *parameters;
    int count;
    const Genome *genome; // NULL if parameters can be changed one by one
    const void *game;
    bool arbitrary_original; // it is just some feasible individual (a random deal), worth no loyalty
    GHashTable *by_name;     // a folded name -> 1 + the index of its parameter
    // Set by space_finish:
    double *original;
    int *free; // indices of those that a search changes: not locked, constant or tied to another
    int free_count;
    int *followers; // indices of those that are tied to another
    int follower_count;
};

// Derives the members above, once the parameters are final.
void space_finish(Space *space);
// The index of a parameter, whatever the case of its name, or -1.
int space_find(const Space *space, const char *name);

// Whether every value is one that the game can play.
bool space_holds(const Space *space, const double *values);

// The nearest value that the search may try. Reals keep about six digits, so a patch is readable.
double parameter_snap(const Parameter *parameter, double value);
// A uniform draw from the range.
double parameter_draw(const Parameter *parameter, Rng *rng);
// Between a value and its place in the range, from 0 to 1.
double parameter_to_unit(const Parameter *parameter, double value);
double parameter_from_unit(const Parameter *parameter, double unit);
// How far apart two values are: their difference, or 1 for two different choices.
double parameter_distance(const Parameter *parameter, double a, double b);
// Appends the number, or the choice's name.
void parameter_append_value(const Parameter *parameter, double value, GString *out);
// Reads a value as a user types it, within what the game can play.
bool parameter_parse(const Parameter *parameter, const char *text, double *out, GError **error);

// Moves tied parameters as their leaders have moved. Call it after setting free parameters by hand.
void space_follow(const Space *space, double *values);

// These use the game's operators if it has them.
void space_sample(const Space *space, Rng *rng, double *out);
// Redraws each free parameter with the given chance, or makes about as many of the game's small changes.
void space_mutate(const Space *space, Rng *rng, double rate, double *values);
void space_cross(const Space *space, Rng *rng, const double *a, const double *b, double *out);
double space_distance(const Space *space, const double *a, const double *b);
// A line for each change: "Storm.cost: 3 -> 4".
void space_describe_change(const Space *space, const double *from, const double *to, GString *out);
