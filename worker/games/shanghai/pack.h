// What a designer takes away from a run: a graded pack of deals, and figures for the report.
#pragma once

#include "common/game.h"

bool pack_export(const void *game, const Spec *spec, const Measured *individuals, int count,
                 GPtrArray *outputs, GError **error);
void pack_figures(const void *game, const Spec *spec, const Measured *before, const Measured *after,
                  GPtrArray *figures);
