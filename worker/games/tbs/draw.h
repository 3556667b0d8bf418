// A board as text and as a picture.
#pragma once

#include "worker/games/tbs/map.h"

#include <glib.h>

// Draws the terrain with the living ones of `units`, which stand in for the map's own.
void tbs_draw_text(const TbsMap *map, const TbsUnit *units, GString *out);
// The key to that drawing.
void tbs_draw_key(GString *out);

// One <svg> element. Units and cells that differ from `original`, if that is given, are outlined.
void tbs_draw_svg(const TbsMap *map, const TbsMap *original, GString *out);
