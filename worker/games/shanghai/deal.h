// Making deals: a kind for each tile of a layout.
#pragma once

#include "common/rng.h"
#include "worker/games/shanghai/solver.h"

enum { DEFAULT_SHUFFLES = 20 };

void shuffle_kinds(Kind *kinds, int count, Rng *rng);

// Uniform, and not always solvable.
void deal_shuffled(const Layout *layout, Rng *rng, Kind *deal);

// Takes pairs of free tiles from the blank layout and labels them. False if it keeps meeting dead ends.
bool deal_built(const Layout *layout, Rng *rng, Kind *deal);

// The first of `shuffles` uniform deals that the solver accepts, or else a built one.
bool deal_solvable(const Layout *layout, Solver *solver, int shuffles, Rng *rng, Kind *deal, GError **error);

// The first kind that has too many or too few tiles, or -1.
int deal_miscounted_kind(const Layout *layout, const Kind *deal);
