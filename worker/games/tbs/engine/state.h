// A position, and what an action does to it. Here a unit is a side and a place in that side's army.
#pragma once

#include "worker/games/tbs/engine.h"
#include "worker/games/tbs/engine/cells.h"

#include <glib.h>

// Memory for anything that holds sets of cells. Like GLib's allocators it never returns NULL.
static void *allocate_aligned(size_t size) {
    void *memory = NULL;
    if (posix_memalign(&memory, 64, size) != 0)
        g_error("out of memory");
    return memory;
}

// What does not change during a battle.
typedef struct {
    Field cheap[TBS_TYPES], dear[TBS_TYPES]; // the cells that cost a type 1, and 2
    Cell beside[CELL_COUNT][TBS_WAYS];       // the cell itself where a neighbour is off the board
    uint8_t terrain[CELL_COUNT];
    uint8_t cover[TBS_TYPES][CELL_COUNT];
    uint8_t type[TBS_SIDES][TBS_ARMY];
    uint8_t power[TBS_SIDES][TBS_ARMY][TBS_ARMY];  // of a unit against an enemy
    uint8_t answer[TBS_SIDES][TBS_ARMY][TBS_ARMY]; // and of that enemy's counter-attack
    int army[TBS_SIDES];
    int width, height, turn_limit, threshold;
} Board;

typedef struct {
    Field occupied[TBS_SIDES];
    uint64_t alive[TBS_SIDES], ready[TBS_SIDES]; // a bit for each unit; ready units are alive
    Cell cell[TBS_SIDES][TBS_ARMY];
    uint8_t hp[TBS_SIDES][TBS_ARMY];
    int turn;
} State;

typedef struct {
    int16_t cell;
    int8_t unit, target;
} Action;

HOT Action move_to(int unit, int cell) {
    return (Action){(int16_t)cell, (int8_t)unit, TBS_NO_TARGET};
}

static void board_load(Board *board, const TbsMap *map) {
    memset(board, 0, sizeof *board);
    board->width = map->width;
    board->height = map->height;
    board->turn_limit = map->turn_limit;
    board->threshold = map->threshold;
    for (int place = 0; place < map->width * map->height; place++) {
        int x = place / map->height;
        int y = place % map->height;
        int cell = cell_at(x, y);
        int terrain = map->terrain[y + 1][x + 1];
        board->terrain[cell] = (uint8_t)terrain;
        for (int type = 0; type < TBS_TYPES; type++) {
            int cost = tbs_types[type].entry_cost[terrain];
            if (cost > 0)
                field_flip(cost == 1 ? &board->cheap[type] : &board->dear[type], cell);
            board->cover[type][cell] = (uint8_t)tbs_cover(type, terrain);
        }
        for (int way = 0; way < TBS_WAYS; way++) {
            TbsPoint next = {x + tbs_ways[way].x, y + tbs_ways[way].y};
            bool inside = next.x >= 0 && next.y >= 0 && next.x < map->width && next.y < map->height;
            board->beside[cell][way] = (Cell)(inside ? cell_at(next.x, next.y) : cell);
        }
    }
}

// Call it once the types of both armies are set.
static void board_set_powers(Board *board, int side) {
    for (int unit = 0; unit < board->army[side]; unit++)
        for (int enemy = 0; enemy < board->army[!side]; enemy++) {
            int type = board->type[side][unit];
            int enemy_type = board->type[!side][enemy];
            bool answered = type != TBS_CANNON && enemy_type != TBS_CANNON;
            board->power[side][unit][enemy] = tbs_types[type].power[enemy_type];
            board->answer[side][unit][enemy] = answered ? tbs_types[enemy_type].power[type] : 0;
        }
}

HOT bool wiped_out(const State *state) {
    return !state->alive[TBS_RED] || !state->alive[TBS_BLUE];
}

// Whether a side's turn goes on.
HOT bool can_act(const State *state, int side) {
    return state->ready[side] && state->alive[!side];
}

HOT void make_ready(State *state, int side) {
    state->ready[side] = state->alive[side];
}

HOT void end_turn(State *state, int side) {
    make_ready(state, side);
    state->turn++;
}

// A side's HP less its enemy's, each unit's weighted by its type.
HOT int weighted_lead(const Board *board, const State *state, int side, const uint8_t *weights) {
    int lead = 0;
    for (int unit = 0; unit < TBS_ARMY; unit++)
        lead += state->hp[side][unit] * weights[board->type[side][unit]] -
                state->hp[!side][unit] * weights[board->type[!side][unit]];
    return lead;
}

HOT int hp_lead(const State *state, int side) {
    int lead = 0;
    for (int unit = 0; unit < TBS_ARMY; unit++)
        lead += state->hp[side][unit] - state->hp[!side][unit];
    return lead;
}

HOT void remove_unit(State *state, int side, int unit) {
    field_flip(&state->occupied[side], state->cell[side][unit]);
    state->alive[side] &= ~bit(unit);
    state->ready[side] &= ~bit(unit);
    state->hp[side][unit] = 0;
}

HOT void place_unit(State *state, int side, int unit, int cell) {
    field_flip(&state->occupied[side], state->cell[side][unit]);
    field_flip(&state->occupied[side], cell);
    state->cell[side][unit] = (Cell)cell;
}

HOT int damage_dealt(const Board *board, const State *state, int side, int unit, int target) {
    int target_type = board->type[!side][target];
    return tbs_damage(board->power[side][unit][target], state->hp[side][unit],
                      board->cover[target_type][state->cell[!side][target]], state->hp[!side][target]);
}

// What an attack would do.
HOT TbsBlow foresee(const Board *board, const State *state, int side, Action attack) {
    int type = board->type[side][attack.unit];
    int damage = damage_dealt(board, state, side, attack.unit, attack.target);
    // A target with no HP left strikes back for nothing.
    int counter =
        tbs_damage(board->answer[side][attack.unit][attack.target], state->hp[!side][attack.target] - damage,
                   board->cover[type][attack.cell], state->hp[side][attack.unit]);
    return (TbsBlow){damage, counter};
}

HOT void apply_move(State *state, int side, Action action) {
    place_unit(state, side, action.unit, action.cell);
    state->ready[side] &= ~bit(action.unit);
}

HOT TbsBlow apply_attack(const Board *board, State *state, int side, Action attack) {
    TbsBlow blow = foresee(board, state, side, attack);
    apply_move(state, side, attack);
    state->hp[!side][attack.target] -= (uint8_t)blow.damage;
    state->hp[side][attack.unit] -= (uint8_t)blow.counter;
    if (state->hp[!side][attack.target] == 0)
        remove_unit(state, !side, attack.target);
    else if (state->hp[side][attack.unit] == 0)
        remove_unit(state, side, attack.unit);
    return blow;
}

static TbsBlow apply(const Board *board, State *state, int side, Action action) {
    if (action.target != TBS_NO_TARGET)
        return apply_attack(board, state, side, action);
    apply_move(state, side, action);
    return (TbsBlow){0, 0};
}

// The cells that a unit on `from` can come to or pass through, its own included.
HOT Cells flood(const Board *board, const Field *enemies, int type, int from) {
    Cells free = ~cells_around(enemies, from);
    Cells cheap = cells_around(&board->cheap[type], from) & free;
    Cells dear = cells_around(&board->dear[type], from) & free;
    Cells reach = cells_only(from);
    Cells paying = {}; // dear cells, which are entered a step late
    for (int step = tbs_types[type].allowance; step > 0; step--) {
        Cells next = cells_beside(reach);
        reach |= paying | (next & cheap);
        paying = next & dear;
    }
    return reach;
}
