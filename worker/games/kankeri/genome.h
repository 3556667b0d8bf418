// The learner and the level as parameters, and the moves that a search makes among playable levels.
#pragma once

#include "worker/games/kankeri/settings.h"

void kankeri_declare_parameters(KankeriGame *game, Spec *spec);

// The level that an individual describes; its map may have a fault.
void kankeri_level_of(const KankeriGame *game, const double *values, KankeriLevel *level);
