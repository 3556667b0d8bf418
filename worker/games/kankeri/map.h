// The map file: a row of cells a line. `#` wall, `o` obstacle, `.` floor, `C` the can, `P` a player's start,
// and optionally `O`, the oni's start.
#pragma once

#include "common/inputs.h"
#include "worker/games/kankeri/level.h"

bool kankeri_map_parse(const Input *file, KankeriMap *map, GError **error);

char kankeri_map_letter(const KankeriMap *map, KankeriPoint at);

// Appends the file that a map was read from, with the cells that have changed since rewritten.
void kankeri_map_rewrite(const Input *file, const KankeriMap *original, const KankeriMap *map, GString *out);
