#include "worker/games/tbs/map.h"

const char *const tbs_side_names[] = {"red", "blue", NULL};
const char *const tbs_type_names[] = {"fighter", "attacker", "panzer", "cannon", "antiair", "infantry", NULL};
const char *const tbs_terrain_names[] = {"wall", "plain", "sea", "forest", "mountain", "road", "fort", NULL};

int tbs_unit_at(const TbsUnit *units, int count, int x, int y) {
    for (int id = 0; id < count; id++)
        if (units[id].x == x && units[id].y == y && units[id].hp > 0)
            return id;
    return -1;
}

int tbs_army_size(const TbsMap *map, int side) {
    int size = 0;
    for (int id = 0; id < map->unit_count; id++)
        size += map->units[id].side == side;
    return size;
}

void tbs_mark_connected(const TbsMap *map, int type, int x, int y, bool seen[][TBS_MAX_SIZE + 2]) {
    TbsPoint stack[TBS_MAX_SIZE * TBS_MAX_SIZE];
    int depth = 0;
    stack[depth++] = (TbsPoint){x, y};
    seen[y][x] = true;
    while (depth > 0) {
        TbsPoint from = stack[--depth];
        for (int way = 0; way < TBS_WAYS; way++) {
            TbsPoint next = {from.x + tbs_ways[way].x, from.y + tbs_ways[way].y};
            if (tbs_can_enter(map, type, next.x, next.y) && !seen[next.y][next.x]) {
                seen[next.y][next.x] = true;
                stack[depth++] = next;
            }
        }
    }
}

bool tbs_can_strike(const TbsMap *map, const TbsUnit *unit) {
    bool seen[TBS_MAX_SIZE + 2][TBS_MAX_SIZE + 2] = {};
    tbs_mark_connected(map, unit->type, unit->x, unit->y, seen);
    for (const TbsUnit *enemy = map->units; enemy < map->units + map->unit_count; enemy++) {
        if (enemy->side == unit->side || tbs_types[unit->type].power[enemy->type] == 0)
            continue;
        for (int place = 0; place < map->width * map->height; place++) {
            TbsPoint cell = tbs_nth_cell(map, place);
            int distance = abs(cell.x - enemy->x) + abs(cell.y - enemy->y);
            if (seen[cell.y][cell.x] && (unit->type == TBS_CANNON ? distance / 2 == 1 : distance == 1))
                return true;
        }
    }
    return false;
}
