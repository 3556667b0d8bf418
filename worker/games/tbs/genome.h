// A map as an individual: each unit's HP, type and cell and then, if terrain is tuned, each cell that is no
// wall.
#pragma once

#include "common/spec.h"
#include "worker/games/tbs/setup.h"

// Also sets the genome's operators, which take the space's game to be a TbsSetup.
void tbs_declare_parameters(const TbsSetup *setup, Spec *spec);

// Makes an individual's map. Returns NULL, or why that map cannot be played.
const char *tbs_map_of(const TbsSetup *setup, const double *values, TbsMap *map);
