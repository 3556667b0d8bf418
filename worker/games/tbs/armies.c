#include "worker/games/tbs/armies.h"

#include <glib.h>

// How many cells further from its camp a unit goes rather than have ground made for it.
enum { NEW_GROUND_COST = 4 };

static TbsPoint image_of(const TbsMap *map, TbsMirror mirror, TbsPoint cell) {
    if (mirror == TBS_MIRROR_LEFT_RIGHT || mirror == TBS_MIRROR_POINT)
        cell.x = map->width + 1 - cell.x;
    if (mirror == TBS_MIRROR_TOP_BOTTOM || mirror == TBS_MIRROR_POINT)
        cell.y = map->height + 1 - cell.y;
    return cell;
}

// Above 0 in the half where red starts, below 0 in blue's, and 0 on a cell that is its own image.
static int half_of(const TbsMap *map, TbsMirror mirror, TbsPoint cell) {
    TbsPoint image = image_of(map, mirror, cell);
    return image.x != cell.x ? image.x - cell.x : image.y - cell.y;
}

static int distance(TbsPoint a, TbsPoint b) {
    return abs(a.x - b.x) + abs(a.y - b.y);
}

static void set_both(TbsMap *map, TbsMirror mirror, TbsPoint cell, int terrain) {
    TbsPoint image = image_of(map, mirror, cell);
    map->terrain[cell.y][cell.x] = map->terrain[image.y][image.x] = (uint8_t)terrain;
}

void tbs_mirror_terrain(TbsMap *map, TbsMirror mirror) {
    int surplus = 0; // of land in red's half
    for (int n = 0; n < map->width * map->height; n++) {
        TbsPoint cell = tbs_nth_cell(map, n);
        int half = half_of(map, mirror, cell);
        surplus += map->terrain[cell.y][cell.x] == TBS_SEA ? 0 : (half > 0) - (half < 0);
    }
    for (int n = 0; n < map->width * map->height; n++) {
        TbsPoint cell = tbs_nth_cell(map, n);
        if ((half_of(map, mirror, cell) > 0) == (surplus >= 0))
            set_both(map, mirror, cell, map->terrain[cell.y][cell.x]);
    }
}

int tbs_room_for_army(const TbsMap *map, TbsMirror mirror) {
    int room = 0;
    for (int n = 0; n < map->width * map->height; n++)
        room += half_of(map, mirror == TBS_NO_MIRROR ? TBS_MIRROR_POINT : mirror, tbs_nth_cell(map, n)) > 0;
    return MIN(room, TBS_MAX_ARMY);
}

static bool open_to_red(const TbsMap *map, TbsMirror mirror, TbsPoint cell) {
    return mirror == TBS_NO_MIRROR || half_of(map, mirror, cell) > 0;
}

// The cell furthest from the enemy's camp, which on a symmetric map is its own image. It is one that vehicles
// can enter, if there is any, and has as many more of those around it as may be.
static TbsPoint find_camp(const TbsMap *map, TbsMirror mirror, TbsPoint enemy) {
    TbsPoint best = {1, 1};
    int best_merit = -1;
    for (int n = 0; n < map->width * map->height; n++) {
        TbsPoint cell = tbs_nth_cell(map, n);
        int merit = distance(cell, mirror == TBS_NO_MIRROR ? enemy : image_of(map, mirror, cell));
        merit += 1000 * tbs_can_enter(map, TBS_PANZER, cell.x, cell.y);
        for (int around = 0; around < 9; around++)
            merit += tbs_can_enter(map, TBS_PANZER, cell.x + around % 3 - 1, cell.y + around / 3 - 1);
        if (open_to_red(map, mirror, cell) && merit > best_merit) {
            best_merit = merit;
            best = cell;
        }
    }
    return best;
}

static TbsPoint find_place(const TbsMap *map, TbsMirror mirror, int type, TbsPoint camp) {
    TbsPoint best = camp;
    int best_cost = G_MAXINT;
    for (int n = 0; n < map->width * map->height; n++) {
        TbsPoint cell = tbs_nth_cell(map, n);
        int cost = distance(cell, camp) + (tbs_can_enter(map, type, cell.x, cell.y) ? 0 : NEW_GROUND_COST);
        if (cost < best_cost && open_to_red(map, mirror, cell) &&
            tbs_unit_at(map->units, map->unit_count, cell.x, cell.y) < 0) {
            best_cost = cost;
            best = cell;
        }
    }
    return best;
}

void tbs_place_armies(TbsMap *map, TbsMirror mirror, const uint8_t *types, int count) {
    TbsPoint camps[TBS_SIDES];
    camps[TBS_RED] = find_camp(map, mirror, (TbsPoint){map->width, (map->height + 1) / 2});
    camps[TBS_BLUE] = find_camp(map, mirror, camps[TBS_RED]);
    // The sides take turns at choosing; until then a unit has no HP, and so is on no cell.
    map->unit_count = TBS_SIDES * count;
    for (int id = 0; id < map->unit_count; id++)
        map->units[id] = (TbsUnit){};
    for (int i = 0; i < count; i++) {
        TbsPoint cell = {};
        for (int side = 0; side < TBS_SIDES; side++) {
            bool copies = side == TBS_BLUE && mirror != TBS_NO_MIRROR;
            cell = copies ? image_of(map, mirror, cell) : find_place(map, mirror, types[i], camps[side]);
            if (!tbs_can_enter(map, types[i], cell.x, cell.y))
                set_both(map, mirror, cell, TBS_PLAIN);
            map->units[side * count + i] = (TbsUnit){cell.x, cell.y, types[i], side, TBS_MAX_HP, false};
        }
    }
}

// Makes sure that a unit can get to a cell beside another, by a straight road from the nearest that it could
// reach.
static void open_way(TbsMap *map, TbsMirror mirror, const TbsUnit *unit, TbsPoint to) {
    for (;;) {
        bool reached[TBS_MAX_SIZE + 2][TBS_MAX_SIZE + 2] = {};
        TbsPoint from = {unit->x, unit->y};
        tbs_mark_connected(map, unit->type, from.x, from.y, reached);
        for (int n = 0; n < map->width * map->height; n++) {
            TbsPoint cell = tbs_nth_cell(map, n);
            if (reached[cell.y][cell.x] && distance(cell, to) < distance(from, to))
                from = cell;
        }
        if (distance(from, to) <= 1)
            return;
        if (abs(to.x - from.x) >= abs(to.y - from.y))
            from.x += to.x > from.x ? 1 : -1;
        else
            from.y += to.y > from.y ? 1 : -1;
        set_both(map, mirror, from, TBS_ROAD);
    }
}

void tbs_connect_armies(TbsMap *map, TbsMirror mirror) {
    const TbsUnit *end = map->units + map->unit_count;
    for (const TbsUnit *unit = map->units; unit < end; unit++)
        for (const TbsUnit *enemy = map->units; enemy < end; enemy++)
            if (enemy->side != unit->side && !tbs_types[unit->type].flies && !tbs_types[enemy->type].flies)
                open_way(map, mirror, unit, (TbsPoint){enemy->x, enemy->y});
}

static bool are_twins_in(const TbsMap *map, TbsMirror mirror, int *twins) {
    for (int id = 0; id < map->unit_count; id++) {
        const TbsUnit *unit = &map->units[id];
        TbsPoint image = image_of(map, mirror, (TbsPoint){unit->x, unit->y});
        int twin = twins[id] = tbs_unit_at(map->units, map->unit_count, image.x, image.y);
        if (twin < 0 || map->units[twin].side == unit->side || map->units[twin].type != unit->type)
            return false;
    }
    return true;
}

bool tbs_find_twins(const TbsMap *map, int *twins) {
    return are_twins_in(map, TBS_MIRROR_LEFT_RIGHT, twins) ||
           are_twins_in(map, TBS_MIRROR_TOP_BOTTOM, twins) || are_twins_in(map, TBS_MIRROR_POINT, twins);
}
