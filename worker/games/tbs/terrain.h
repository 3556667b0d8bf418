// Terrain by the eight steps of Uchida and Sato (2021): sea, land, mountains, river, forest, road, corner
// filling and forts.
#pragma once

#include "common/rng.h"
#include "worker/games/tbs/map.h"

// A size of 0 switches its step off.
typedef struct {
    int land;      // cells that are not sea before the later steps
    int mountains; // cells
    int rivers;
    int forest; // how many mountains around a plain make it forest
    int road;   // cells, at most
    bool corners;
    int forts;   // at each end of the road
    bool random; // the baseline: every cell is drawn by itself, and the steps are skipped
} TbsRecipe;

enum { TBS_PRESETS = 7, TBS_PAPER_WIDTH = 15, TBS_PAPER_HEIGHT = 10 };

extern const char *const tbs_preset_names[TBS_PRESETS + 1];

// The paper's sizes, in proportion to the board's area.
TbsRecipe tbs_preset(int preset, int width, int height);

// Fills the playing area of a map whose size is set.
void tbs_make_terrain(TbsMap *map, const TbsRecipe *recipe, Rng *rng);
