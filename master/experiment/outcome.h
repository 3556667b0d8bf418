// What a game should have come to, as `replay --find` takes it: "a flawless win", "draw, turns > 30".
#pragma once

#include "common/spec.h"

typedef struct Outcome Outcome;

// Conditions are parted by commas or "and". Each names a metric or a counter of the scenario, which must not
// be 0, or must be 0 after "no", or is compared with a number. NULL if the scenario lacks such a name.
Outcome *outcome_read(const char *text, const Spec *spec, int scenario, GError **error);
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

// `tally` is a whole tally whose scenario holds one game.
bool outcome_holds(const Outcome *outcome, const int64_t *tally);
