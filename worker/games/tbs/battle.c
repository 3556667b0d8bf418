#include "worker/games/tbs/battle.h"

#include <string.h>

void tbs_disturb(TbsMap *map, TbsDisturbances disturbances, Rng *rng) {
    for (int id = 0; id < map->unit_count; id++) {
        TbsUnit *unit = &map->units[id];
        // Both draws are always made, so that maps which are compared are disturbed alike.
        TbsPoint way = tbs_ways[rng_below(rng, TBS_WAYS)];
        int hp = unit->hp + 2 * rng_below(rng, 2) - 1;
        int x = unit->x + way.x;
        int y = unit->y + way.y;
        if (disturbances.position && tbs_can_enter(map, unit->type, x, y) &&
            tbs_unit_at(map->units, map->unit_count, x, y) < 0) {
            unit->x = (uint8_t)x;
            unit->y = (uint8_t)y;
        }
        if (disturbances.hp && hp >= 1 && hp <= TBS_MAX_HP)
            unit->hp = (uint8_t)hp;
    }
}

void tbs_battle_begin(TbsBattle *battle, const TbsEngine *engine, TbsArena *arena, const TbsMap *map) {
    *battle = (TbsBattle){.engine = engine, .arena = arena, .map = map};
    memcpy(battle->units, map->units, map->unit_count * sizeof *map->units);
    for (int id = 0; id < map->unit_count; id++)
        battle->hp[map->units[id].side] += map->units[id].hp;
    engine->begin(arena, map->units, map->unit_count);
}

static void wound(TbsBattle *battle, TbsUnit *unit, int damage) {
    unit->hp -= damage;
    battle->hp[unit->side] -= damage;
}

TbsBlow tbs_battle_act(TbsBattle *battle, TbsAction action) {
    TbsBlow blow = battle->engine->act(battle->arena, action);
    TbsUnit *unit = &battle->units[action.unit];
    unit->x = (uint8_t)action.x;
    unit->y = (uint8_t)action.y;
    if (action.target != TBS_NO_TARGET) {
        wound(battle, &battle->units[action.target], blow.damage);
        wound(battle, unit, blow.counter);
    }
    battle->actions++;
    return blow;
}

void tbs_battle_end_turn(TbsBattle *battle) {
    battle->engine->end_turn(battle->arena);
    battle->turn++;
}

int tbs_battle_plan(TbsBattle *battle, TbsPlayer player, Rng *rng, TbsAction *actions) {
    return battle->engine->plan(battle->arena, player, rng, actions);
}

void tbs_battle_play_turn(TbsBattle *battle, TbsPlayer player, Rng *rng) {
    TbsAction actions[TBS_MAX_ARMY];
    int count = tbs_battle_plan(battle, player, rng, actions);
    for (int i = 0; i < count; i++)
        tbs_battle_act(battle, actions[i]);
    tbs_battle_end_turn(battle);
}

bool tbs_battle_wiped_out(const TbsBattle *battle) {
    return battle->hp[TBS_RED] == 0 || battle->hp[TBS_BLUE] == 0;
}

bool tbs_battle_over(const TbsBattle *battle) {
    return tbs_battle_wiped_out(battle) || battle->turn == battle->map->turn_limit;
}

int tbs_battle_winner(const TbsBattle *battle) {
    int lead = battle->hp[TBS_RED] - battle->hp[TBS_BLUE];
    if (!tbs_battle_wiped_out(battle) && abs(lead) <= battle->map->threshold)
        return TBS_DRAW;
    return lead > 0 ? TBS_RED : TBS_BLUE;
}
