// A TUBSTAP map: terrain, armies and limits, and the tables that say what units and terrain do.
#pragma once

#include <stdint.h>
#include <stdlib.h>

enum {
    TBS_MAX_SIZE = 64, // cells across or down, without the wall ring
    TBS_MAX_ARMY = 64,
    TBS_MAX_UNITS = 2 * TBS_MAX_ARMY,
    TBS_MAX_HP = 10,
    TBS_MAX_TURNS = 1000,
    TBS_MAX_THRESHOLD = 1000000,
    TBS_MAX_ALLOWANCE = 9,
    TBS_NO_TARGET = -1,
};

typedef enum { TBS_RED, TBS_BLUE, TBS_SIDES } TbsSide;

// In the order of the codes in map files.
typedef enum {
    TBS_WALL,
    TBS_PLAIN,
    TBS_SEA,
    TBS_FOREST,
    TBS_MOUNTAIN,
    TBS_ROAD,
    TBS_FORT,
    TBS_TERRAINS
} TbsTerrain;

typedef enum {
    TBS_FIGHTER,
    TBS_ATTACKER,
    TBS_PANZER,
    TBS_CANNON,
    TBS_ANTIAIR,
    TBS_INFANTRY,
    TBS_TYPES
} TbsType;

typedef struct {
    uint8_t x, y; // as in map files: the playing area starts at (1, 1)
    uint8_t type, side;
    uint8_t hp; // 0 once destroyed
    bool spent;
} TbsUnit;

typedef struct {
    int width, height; // of the playing area
    int turn_limit;    // one turn is one side's move
    int threshold;     // the lead in HP that must be exceeded to win at the limit
    int unit_count;
    TbsUnit units[TBS_MAX_UNITS];                        // by id
    uint8_t terrain[TBS_MAX_SIZE + 2][TBS_MAX_SIZE + 2]; // [y][x], with the ring
} TbsMap;

typedef struct {
    char letter;
    uint8_t allowance;
    bool flies;
    uint8_t power[TBS_TYPES];         // against each type
    uint8_t entry_cost[TBS_TERRAINS]; // 0: cannot enter
} TbsTypeRules;

// In the header, so that the compiler sees the numbers in the engines' inner loops.
static const TbsTypeRules tbs_types[TBS_TYPES] = {
    [TBS_FIGHTER] = {'F', 9, true, {55, 65, 0, 0, 0, 0}, {0, 1, 1, 1, 1, 1, 1}},
    [TBS_ATTACKER] = {'A', 7, true, {0, 0, 105, 105, 85, 115}, {0, 1, 1, 1, 1, 1, 1}},
    [TBS_PANZER] = {'P', 6, false, {0, 0, 55, 70, 75, 75}, {0, 1, 0, 2, 0, 1, 1}},
    [TBS_CANNON] = {'U', 5, false, {0, 0, 60, 75, 65, 90}, {0, 1, 0, 2, 0, 1, 1}},
    [TBS_ANTIAIR] = {'R', 6, false, {70, 70, 15, 50, 45, 105}, {0, 1, 0, 2, 0, 1, 1}},
    [TBS_INFANTRY] = {'I', 3, false, {0, 0, 5, 10, 3, 55}, {0, 1, 0, 1, 2, 1, 1}},
};

typedef struct {
    int x, y;
} TbsPoint;

// Right, above, left, below: the order in which attacks on one target are listed.
enum { TBS_WAYS = 4 };
static const TbsPoint tbs_ways[TBS_WAYS] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};

// Each list ends with NULL.
extern const char *const tbs_side_names[TBS_SIDES + 1];
extern const char *const tbs_type_names[TBS_TYPES + 1];
extern const char *const tbs_terrain_names[TBS_TERRAINS + 1];

// The cover that a unit of this type gets from this terrain.
static inline int tbs_cover(int type, int terrain) {
    static const uint8_t cover[TBS_TERRAINS] = {0, 1, 0, 3, 4, 0, 4};
    return tbs_types[type].flies ? 0 : cover[terrain];
}

// The HP that one blow takes away.
static inline int tbs_damage(int power, int hp, int cover, int target_hp) {
    int damage = (int)((unsigned)(power * hp + 70) / (unsigned)(100 + cover * target_hp));
    return damage < target_hp ? damage : target_hp;
}

// Whether a unit of this type may enter the cell, which need not be on the board.
static inline bool tbs_can_enter(const TbsMap *map, int type, int x, int y) {
    return x >= 1 && y >= 1 && x <= map->width && y <= map->height &&
           tbs_types[type].entry_cost[map->terrain[y][x]] > 0;
}

// The cells of the playing area, row by row, for n below width * height.
static inline TbsPoint tbs_nth_cell(const TbsMap *map, int n) {
    return (TbsPoint){1 + n % map->width, 1 + n / map->width};
}

// The id of the living unit on a cell, or -1.
int tbs_unit_at(const TbsUnit *units, int count, int x, int y);

int tbs_army_size(const TbsMap *map, int side);

// Sets `seen` on every cell that a unit of this type could come to from (x, y) on an empty board.
void tbs_mark_connected(const TbsMap *map, int type, int x, int y, bool seen[][TBS_MAX_SIZE + 2]);

// Whether a unit could ever come within range of an enemy that it can hurt, if that enemy stood still.
bool tbs_can_strike(const TbsMap *map, const TbsUnit *unit);
