// TUBSTAP's `.tbsmap` files.
#pragma once

#include "common/outputs.h"
#include "worker/games/tbs/map.h"

typedef struct {
    size_t start, end;
} TbsSpan;

enum { TBS_UNIT_X, TBS_UNIT_Y, TBS_UNIT_TYPE, TBS_UNIT_SIDE, TBS_UNIT_HP, TBS_UNIT_SPENT, TBS_UNIT_FIELDS };

// A map, and where its values stand in the file that it came from.
typedef struct {
    TbsMap map;
    const Input *input;
    TbsSpan units[TBS_MAX_UNITS][TBS_UNIT_FIELDS];
    TbsSpan cells[TBS_MAX_SIZE + 2][TBS_MAX_SIZE + 2]; // empty for a cell that the file leaves out
} TbsMapFile;

// Refuses a map that cannot be played, naming the line. The input must outlive the result; g_free that.
TbsMapFile *tbs_map_read(const Input *input, GError **error);

// Appends the file's bytes, with the units and terrain of a map that was derived from it.
void tbs_map_splice(const TbsMapFile *file, const TbsMap *changed, GString *out);

// Appends a new file. The comment must hold no `;` or `]`.
void tbs_map_write(const TbsMap *map, const char *comment, GString *out);
