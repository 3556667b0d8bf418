// What the game tells a designer about a measured map.
#pragma once

#include "common/game.h"

void tbs_figures(const void *game, const Spec *spec, const Measured *before, const Measured *after,
                 GPtrArray *figures);
void tbs_advise(const void *game, const Spec *spec, const Measured *baseline, GString *out);
