// What the C tests and benchmarks share. It includes cmocka.
#pragma once

#include "common/game.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// The exit status with which a test program reports a skip.
enum { EXIT_SKIPPED = 77 };

// A path under the checkout.
char *source_path(const char *relative);
// A path under the reference data beside the checkout, or NULL if it is not there.
char *reference_path(const char *relative);
Json *read_json_file(const char *path);
double cpu_seconds(void);

// Fails the test, with the error's message, if there is one.
void assert_no_error(const GError *error);
// Checks that the error is bad input and mentions the text, then clears it.
void assert_refused(GError **error, const char *mention);

// A game, opened and started.
typedef struct {
    Json *settings;
    Inputs *inputs;
    Game game;
    void *table;
} Rig;

// Opens a game from the text of its settings, whose files are relative to configs/. NULL with the error set,
// if it refuses them.
Rig *rig_try(const GameType *type, const char *settings, GError **error);
// The same from a printf format, where a refusal fails the test.
Rig *rig_open(const GameType *type, const char *settings, ...) G_GNUC_PRINTF(2, 3);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

// A new whole tally of the first games of one scenario or, for -1, of each. NULL `values` is the original.
int64_t *rig_play(Rig *rig, const double *values, int scenario, uint64_t seed, int64_t games);
// A metric by its full name.
double rig_metric(const Rig *rig, const int64_t *tally, const char *name);
// Checks that a tally depends neither on how the games are cut into ranges nor on what was played before, for
// the original and a few of its mutants.
void assert_repeatable(Rig *rig, int64_t games);
