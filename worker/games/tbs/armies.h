// Making terrain into a map that can be played: symmetry, armies, and a way from one to the other.
#pragma once

#include "worker/games/tbs/map.h"

typedef enum { TBS_NO_MIRROR, TBS_MIRROR_LEFT_RIGHT, TBS_MIRROR_TOP_BOTTOM, TBS_MIRROR_POINT } TbsMirror;

// Copies the half of the terrain that has more land onto the other.
void tbs_mirror_terrain(TbsMap *map, TbsMirror mirror);

// The most units a side that tbs_place_armies has room for.
int tbs_room_for_army(const TbsMap *map, TbsMirror mirror);

// Gives each side these types, in two camps far apart. Where a camp lacks ground for a unit, a cell becomes
// plain.
void tbs_place_armies(TbsMap *map, TbsMirror mirror, const uint8_t *types, int count);

// Lays road over whatever keeps a ground unit from getting to any of the enemy's. A symmetric map stays so.
void tbs_connect_armies(TbsMap *map, TbsMirror mirror);

// If each army is the other's mirror image, sets each unit's twin and returns true.
bool tbs_find_twins(const TbsMap *map, int *twins);
