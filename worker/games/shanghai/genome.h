// A deal as an individual: one parameter for each tile, whose value is its kind.
#pragma once

#include "worker/games/shanghai/setup.h"

// Its operators give only deals that are proven solvable.
extern const Genome deal_genome;

void shanghai_declare_tiles(const Setup *setup, Spec *spec);
void genome_to_deal(const Layout *layout, const double *values, Kind *deal);
