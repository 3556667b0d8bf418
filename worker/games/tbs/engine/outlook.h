// What `mcts` knows about the game before it searches: what each unit is worth, and how good each cell is for
// it. An Outlook is worked out once a turn.
#pragma once

#include "worker/games/tbs/engine/turn.h"
#include "worker/games/tbs/engine/weights.h"

enum { BLOCKED_COST = 8, FAR = 1000, UNKNOWN_DANGER = 0x7F7F };

typedef struct {
    const Board *board;
    State start;
    int side;
    int worth[TBS_SIDES][TBS_ARMY];          // of one HP
    int eagerness;                           // points for a step towards the enemy
    int16_t distance[TBS_TYPES][CELL_COUNT]; // to the enemies that a type can hurt
    uint64_t strikers[CELL_COUNT];           // the enemies that could strike a cell next turn
    int16_t danger[TBS_ARMY][CELL_COUNT];    // remembers work_out_danger
} Outlook;

// A unit is worth more the harder it hits the enemy's army, and the fewer of its friends can.
static void outlook_set_worth(Outlook *outlook, int side) {
    const Board *board = outlook->board;
    const State *state = &outlook->start;
    memset(outlook->worth[side], 0, sizeof outlook->worth[side]);
    int offence[TBS_ARMY] = {};
    int rarity[TBS_ARMY] = {};
    int enemy_hp = 1;
    EACH_BIT (enemy, state->alive[!side]) {
        int hp = state->hp[!side][enemy];
        int target = board->type[!side][enemy];
        int firepower = 500;
        enemy_hp += hp;
        EACH_BIT (unit, state->alive[side])
            firepower += tbs_types[board->type[side][unit]].power[target] * state->hp[side][unit];
        int share = 10000 * hp / firepower;
        EACH_BIT (unit, state->alive[side]) {
            offence[unit] += tbs_types[board->type[side][unit]].power[target] * hp;
            rarity[unit] += tbs_types[board->type[side][unit]].power[target] * share;
        }
    }
    EACH_BIT (unit, state->alive[side]) {
        int worth = WORTH_BASE + offence[unit] * WORTH_OFFENCE / (100 * enemy_hp) +
                    MIN(rarity[unit], 40000) * WORTH_RARITY / 10000;
        outlook->worth[side][unit] = worth + (board->type[side][unit] == TBS_CANNON ? WORTH_CANNON : 0);
    }
}

// Path lengths to the enemy. Poor targets count as further away. Ground that cannot be crossed is only dear,
// so that a unit which cannot get there still comes to the shore.
static void outlook_set_distances(Outlook *outlook, int type) {
    const Board *board = outlook->board;
    const State *state = &outlook->start;
    int16_t *distance = outlook->distance[type];
    Cell queue[CELL_COUNT];
    bool queued[CELL_COUNT] = {};
    unsigned head = 0;
    unsigned tail = 0;
    for (int cell = 0; cell < cell_at(board->width, 0); cell++)
        distance[cell] = FAR;
    EACH_BIT (enemy, state->alive[!outlook->side]) {
        int cell = state->cell[!outlook->side][enemy];
        int target = board->type[!outlook->side][enemy];
        int edge = tbs_types[type].power[target] - tbs_types[target].power[type] / 2;
        distance[cell] = (int16_t)((115 - edge) * PREY_DETOUR / 100);
        queue[tail++] = (Cell)cell;
        queued[cell] = true;
    }
    while (head != tail) {
        int cell = queue[head++ % CELL_COUNT];
        queued[cell] = false;
        for (int way = 0; way < TBS_WAYS; way++) {
            int next = board->beside[cell][way];
            int cost = tbs_types[type].entry_cost[board->terrain[next]];
            int length = distance[cell] + (cost ? cost : BLOCKED_COST);
            if (length >= distance[next])
                continue;
            distance[next] = (int16_t)length;
            if (!queued[next])
                queue[tail++ % CELL_COUNT] = (Cell)next;
            queued[next] = true;
        }
    }
}

// Our own units are left off the board, since they are about to move.
static void outlook_set_strikers(Outlook *outlook) {
    static const Field nobody;
    const Board *board = outlook->board;
    int enemy_side = !outlook->side;
    memset(outlook->strikers, 0, cell_at(board->width, 0) * sizeof *outlook->strikers);
    EACH_BIT (enemy, outlook->start.alive[enemy_side]) {
        int from = outlook->start.cell[enemy_side][enemy];
        int type = board->type[enemy_side][enemy];
        Cells zone = cells_beside(type == TBS_CANNON ? cells_only(from) : flood(board, &nobody, type, from));
        if (type == TBS_CANNON) {
            Cells second = cells_beside(zone);
            zone = (second | cells_beside(second)) & ~zone;
        }
        zone &= cells_around(&board->cheap[TBS_FIGHTER], from);
        EACH_CELL (cell, zone, from)
            outlook->strikers[cell] |= bit(enemy);
    }
}

static void outlook_set(Outlook *outlook, const Question *question) {
    const Board *board = outlook->board = question->board;
    int side = outlook->side = question->side;
    outlook->start = question->state;
    outlook_set_worth(outlook, TBS_RED);
    outlook_set_worth(outlook, TBS_BLUE);
    outlook_set_strikers(outlook);
    // A side that would not win at the limit presses harder as time runs out.
    bool winning = hp_lead(&question->state, side) > board->threshold;
    outlook->eagerness = APPROACH + (winning ? 0 : URGENCY * question->state.turn / board->turn_limit);
    uint64_t types = 0;
    EACH_BIT (unit, question->state.ready[side]) {
        types |= bit(board->type[side][unit]);
        memset(outlook->danger[unit], UNKNOWN_DANGER & 0xFF, cell_at(board->width, 0) * sizeof(int16_t));
    }
    EACH_BIT (type, types)
        outlook_set_distances(outlook, type);
}

// How far one of our units would be from where it can fight.
HOT int way_to_go(const Outlook *outlook, int unit, int cell) {
    int type = outlook->board->type[outlook->side][unit];
    int distance = outlook->distance[type][cell];
    return type == TBS_CANNON ? MAX(distance, CANNON_DISTANCE) : distance;
}

static int work_out_danger(const Outlook *outlook, int unit, int cell) {
    const Board *board = outlook->board;
    int side = outlook->side;
    int type = board->type[side][unit];
    int hp = outlook->start.hp[side][unit];
    int worst = 0;
    int total = 0;
    EACH_BIT (enemy, outlook->strikers[cell]) {
        int damage = tbs_damage(tbs_types[board->type[!side][enemy]].power[type],
                                outlook->start.hp[!side][enemy], board->cover[type][cell], hp);
        worst = MAX(worst, damage);
        total += damage;
    }
    int danger = WORST_BLOW_PERCENT * worst + OTHER_BLOWS_PERCENT * (MIN(total, hp) - worst);
    return danger * outlook->worth[side][unit] / 100 - COVER * board->cover[type][cell];
}

// What one of our units stands to lose by ending its turn on a cell.
HOT int danger_at(Outlook *outlook, int unit, int cell) {
    int16_t *known = &outlook->danger[unit][cell];
    if (*known == UNKNOWN_DANGER)
        *known = (int16_t)work_out_danger(outlook, unit, cell);
    return *known;
}

// What either side gains by an attack and the answer to it.
HOT int attack_gain(const Outlook *outlook, const State *state, int side, Action attack) {
    TbsBlow blow = foresee(outlook->board, state, side, attack);
    return blow.damage * outlook->worth[!side][attack.target] -
           blow.counter * outlook->worth[side][attack.unit];
}

// What our side has gained, less what it has lost, since the start of the turn.
HOT int net_gain(const Outlook *outlook, const State *state) {
    int side = outlook->side;
    int gain = 0;
    for (int unit = 0; unit < TBS_ARMY; unit++)
        gain += (outlook->start.hp[!side][unit] - state->hp[!side][unit]) * outlook->worth[!side][unit] -
                (outlook->start.hp[side][unit] - state->hp[side][unit]) * outlook->worth[side][unit];
    return gain;
}

HOT bool game_over(const Board *board, const State *state) {
    return wiped_out(state) || state->turn >= board->turn_limit;
}

// 1, 0 or -1, as a finished game is won, drawn or lost.
HOT int outcome(const Board *board, const State *state, int side) {
    int lead = hp_lead(state, side);
    int margin = wiped_out(state) ? 0 : board->threshold;
    return (lead > margin) - (lead < -margin);
}

// A unit's most gainful attack, from the best cover. Returns the gain, or 0 if no attack gains anything.
HOT int best_attack(const Outlook *outlook, const Turn *turn, const State *state, int side, int unit,
                    Action *best) {
    const Board *board = outlook->board;
    const uint8_t *cover = board->cover[board->type[side][unit]];
    Slots slots = unit_attacks(turn, unit);
    int best_key = 0;
    for (int i = 0; i < SLOT_WORDS; i++)
        EACH_BIT (place, slots.word[i]) {
            int slot = 64 * i + place;
            Action attack = attack_from_slot(board, state, side, unit, slot);
            int key =
                (8 * attack_gain(outlook, state, side, attack) + cover[attack.cell]) * SLOT_COUNT + slot;
            best_key = MAX(best_key, key);
        }
    *best = attack_from_slot(board, state, side, unit, best_key % SLOT_COUNT);
    return best_key / (8 * SLOT_COUNT);
}
