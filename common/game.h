// The game interface. A game has two halves: describing is pure, cheap and runs anywhere; playing runs in
// workers, in scratch memory that is sized before play.
#pragma once

#include "common/command.h"
#include "common/fields.h"
#include "common/figure.h"
#include "common/outputs.h"
#include "common/spec.h"

// An individual with what was measured of it.
typedef struct {
    const double *values;
    const int64_t *tally; // the whole tally; all zeros in a scenario that it has not played
} Measured;

// A range of one scenario's games. Game i draws all its chance from rng_for_game(key, i, stream). Besides
// that it may use only the parity of i, to take turns at starting; ranges are cut anywhere.
typedef struct {
    uint64_t key;
    int64_t first, count;
} GameRange;

// What one `prepare` and one `play` are given.
typedef struct {
    const double *values;
    int scenario;
    GameRange games;
    int64_t *tally;
} GameJob;

typedef struct {
    const char *name;
    const char *summary;
    // Raise it with any change that alters a tally: resume and replay then refuse runs made before.
    int rules_version;
    // The keys of the config's "game" object, for the JSON Schema. Its "name" has been taken out.
    const Field *settings;
    const Command *commands; // optional
    // Optional: the experiment that `init` writes for it, if none has the game's own name.
    const char *example;
    // Playing starts a program that the config names, so a database that holds such a config is a script.
    bool starts_programs;

    // ---- Describing ----

    // Checks everything that could go wrong later, and fills the spec. Settings and inputs outlive the game.
    void *(*open)(const Json *settings, Inputs *inputs, Spec *spec, GError **error);
    void (*close)(void *game);
    // Optional. Adds files in the user's own formats. The first individual is the one to export; the others
    // are the run's alternatives, best first, for a game that ships a collection.
    bool (*export)(const void *game, const Spec *spec, const Measured *individuals, int count,
                   GPtrArray *outputs, GError **error);
    // Optional. Adds figures for the report. `after` is NULL when there is only one individual to show.
    void (*figures)(const void *game, const Spec *spec, const Measured *before, const Measured *after,
                    GPtrArray *figures);
    // Optional. Appends lines of advice for `check`, from a short simulation of the original.
    void (*advise)(const void *game, const Spec *spec, const Measured *baseline, GString *out);
    // Optional, for a game that needs more than its inputs: whether a stored run can go on here. It is asked
    // before the run is touched.
    bool (*can_resume)(const void *game, GError **error);

    // ---- Playing ----

    // Makes a worker's scratch memory, the `table` of the calls below. Workers are numbered from 0.
    void *(*start)(const void *game, int worker, GError **error);
    void (*stop)(void *table);
    // Sets up an individual for a scenario. Values are within each parameter's `least` and `most`, and stay
    // in place until the next call. Returns NULL or, if the individual cannot be played, a constant string
    // that says why.
    const char *(*prepare)(void *table, const double *values, int scenario);
    // Adds the games to the scenario's tally, TALLY_GAMES apart. A built-in game allocates nothing here.
    bool (*play)(void *table, GameRange games, int64_t *tally, GError **error);
    // Optional, for a game that gains from having many jobs under way at once, and has no infeasible
    // individuals. Workers then call it in place of `prepare` and `play`.
    bool (*play_many)(void *table, const GameJob *jobs, int count, GError **error);
    // Optional. Tells the first game of the range, the very game that `play` counts, as text or in one of
    // `record_formats` (`format` is NULL for text).
    bool (*narrate)(void *table, GameRange games, const char *format, GString *out, GError **error);
    const char *const *record_formats; // optional, NULL-terminated
} GameType;

// A game, opened.
typedef struct {
    const GameType *type;
    void *state;
    Spec spec;
} Game;

// Opens a game of a known type with its settings. Clear it afterwards, even if this fails.
bool game_open(Game *game, const GameType *type, const Json *settings, Inputs *inputs, GError **error);
void game_clear(Game *game);
// Finds the type that a name means in a NULL-terminated table.
const GameType *game_find(const GameType *const *types, const char *name, GError **error);
