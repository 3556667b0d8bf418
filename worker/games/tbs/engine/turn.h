// A side's legal actions, kept up to date through its turn.
//
// Enemies do not move meanwhile and friends do not block paths, so what each unit can reach is worked out
// at the start, and again only after a kill. Actions are counted and the n-th is picked without a list.
#pragma once

#include "worker/games/tbs/engine/slots.h"

// An attack set has bit unit * SLOT_COUNT + slot for each attack, which is the standard order.
enum { ATTACK_WORDS = TBS_ARMY * SLOT_COUNT / 64 };

typedef struct {
    Cells reach[TBS_ARMY];
    Probe probe;
    uint64_t distant[ATTACK_WORDS];  // each ready unit's slots within reach, taken or not
    uint64_t standing[ATTACK_WORDS]; // and the attacks that it can make without moving
    Slots held[TBS_ARMY];            // the slots that each unit stands on
    Slots taken;                     // all of those together
} Turn;

// All of a side's legal attacks.
typedef struct {
    uint64_t word[ATTACK_WORDS];
    int length; // of the words in use
    int count;
} Attacks;

HOT Slots unit_slots(const uint64_t *all, int unit) {
    Slots slots = {};
    memcpy(&slots, (const char *)all + unit * (SLOT_COUNT / 8), SLOT_COUNT / 8);
    return slots;
}

// Written as whole words, so that the loads that follow need not wait for a narrower store.
HOT void set_unit_slots(uint64_t *all, int unit, Slots slots) {
    uint64_t *words = &all[(unsigned)unit * SLOT_COUNT / 64];
    unsigned shift = (unsigned)unit * SLOT_COUNT % 64;
    uint64_t mine = SLOT_COUNT < 64 ? (bit(SLOT_COUNT % 64) - 1) << shift : ~(uint64_t)0;
    for (int i = 0; i < SLOT_WORDS; i++)
        words[i] = (words[i] & ~mine) | (slots.word[i] << shift);
}

HOT void turn_begin(Turn *turn, const Board *board, const State *state, int side) {
    probe_set(&turn->probe, board, state, !side);
    memset(turn->distant, 0, sizeof turn->distant);
    memset(turn->standing, 0, sizeof turn->standing);
    Slots taken = {};
    EACH_BIT (unit, state->alive[side] & ~state->ready[side])
        slots_flip(&taken, probe_cell(&turn->probe, board, state->cell[side][unit]));
    EACH_BIT (unit, state->ready[side]) {
        int from = state->cell[side][unit];
        int type = board->type[side][unit];
        Cells reach = flood(board, &state->occupied[!side], type, from);
        Slots held = probe_cell(&turn->probe, board, from);
        turn->reach[unit] = reach;
        turn->held[unit] = held;
        slots_flip(&taken, held);
        if (type == TBS_CANNON) {
            set_unit_slots(turn->standing, unit, probe_shots(&turn->probe, from));
        } else {
            set_unit_slots(turn->standing, unit, held);
            set_unit_slots(turn->distant, unit, probe_cells(&turn->probe, board, reach, from));
        }
    }
    turn->taken = taken;
}

// For callers that are not in an inner loop.
static void turn_refresh(Turn *turn, const Board *board, const State *state, int side) {
    turn_begin(turn, board, state, side);
}

HOT Cells destinations(const Turn *turn, const State *state, int side, int unit) {
    int from = state->cell[side][unit];
    return (turn->reach[unit] & ~cells_around(&state->occupied[side], from)) | cells_only(from);
}

HOT Slots unit_attacks(const Turn *turn, int unit) {
    Slots attacks = unit_slots(turn->standing, unit);
    Slots distant = unit_slots(turn->distant, unit);
    for (int i = 0; i < SLOT_WORDS; i++)
        attacks.word[i] |= distant.word[i] & ~turn->taken.word[i];
    return attacks;
}

// A bit for each unit that has an attack.
HOT uint64_t attackers(const Turn *turn, const State *state, int side) {
    uint64_t units = 0;
    EACH_BIT (unit, state->ready[side])
        units |= (uint64_t)(slots_count(unit_attacks(turn, unit)) > 0) << unit;
    return units;
}

HOT void side_attacks(Attacks *attacks, const Turn *turn, const Board *board, int side) {
    // A constant for small armies, so that loops unroll.
    attacks->length = TBS_ARMY <= 8 ? ATTACK_WORDS : board->army[side] * SLOT_WORDS;
    attacks->count = 0;
    attacks->word[0] = 0; // no army is empty, but the compiler cannot know
    for (int i = 0; i < attacks->length; i++) {
        uint64_t taken = turn->taken.word[i % SLOT_WORDS];
        taken |= taken << (SLOT_COUNT % 64);
        attacks->word[i] = turn->standing[i] | (turn->distant[i] & ~taken);
        attacks->count += bit_count(attacks->word[i]);
    }
}

HOT Action attack_from_slot(const Board *board, const State *state, int side, int unit, int slot) {
    int target = (int)((unsigned)slot / TBS_WAYS);
    int beside = board->beside[state->cell[!side][target]][(unsigned)slot % TBS_WAYS];
    int shoots = -(board->type[side][unit] == TBS_CANNON);
    int cell = (state->cell[side][unit] & shoots) | (beside & ~shoots);
    return (Action){(int16_t)cell, (int8_t)unit, (int8_t)target};
}

// The attack that a bit of an attack set stands for.
HOT Action attack_from_place(const Board *board, const State *state, int side, unsigned place) {
    return attack_from_slot(board, state, side, (int)(place / SLOT_COUNT), (int)(place % SLOT_COUNT));
}

HOT Action nth_attack(const Attacks *attacks, const Board *board, const State *state, int side, int n) {
    return attack_from_place(board, state, side, bits_nth(attacks->word, attacks->length, n));
}

// Sets `ends[unit]` to the number of moves that the ready units up to that one have, and returns the total.
HOT int count_moves(const Turn *turn, const State *state, int side, int *ends) {
    int total = 0;
    EACH_BIT (unit, state->ready[side]) {
        total += cells_count(destinations(turn, state, side, unit));
        ends[unit] = total;
    }
    return total;
}

HOT Action nth_move(const Turn *turn, const State *state, int side, const int *ends, int n) {
    int before = 0;
    int passed = 0;
    EACH_BIT (unit, state->ready[side]) {
        before = ends[unit] <= n ? ends[unit] : before;
        passed += ends[unit] <= n;
    }
    int unit = bit_nth(state->ready[side], passed);
    return move_to(unit,
                   cells_nth(destinations(turn, state, side, unit), state->cell[side][unit], n - before));
}

HOT int random_unit(uint64_t units, Rng *rng) {
    return bit_nth(units, rng_below(rng, bit_count(units)));
}

HOT void spend(Turn *turn, int unit) {
    set_unit_slots(turn->distant, unit, (Slots){});
    set_unit_slots(turn->standing, unit, (Slots){});
    slots_flip(&turn->taken, turn->held[unit]);
}

HOT void turn_move(Turn *turn, const Board *board, State *state, int side, Action move) {
    apply_move(state, side, move);
    spend(turn, move.unit);
    slots_flip(&turn->taken, probe_cell(&turn->probe, board, move.cell));
}

HOT void turn_attack(Turn *turn, const Board *board, State *state, int side, Action attack) {
    apply_attack(board, state, side, attack);
    if (state->hp[!side][attack.target] == 0) {
        turn_refresh(turn, board, state, side);
        return;
    }
    spend(turn, attack.unit);
    if (state->hp[side][attack.unit] > 0)
        slots_flip(&turn->taken, probe_cell(&turn->probe, board, attack.cell));
}

static void turn_act(Turn *turn, const Board *board, State *state, int side, Action action) {
    if (action.target == TBS_NO_TARGET)
        turn_move(turn, board, state, side, action);
    else
        turn_attack(turn, board, state, side, action);
}

static bool is_legal(const Turn *turn, const Board *board, const State *state, int side, Action action) {
    if (!(state->ready[side] & bit(action.unit)))
        return false;
    int from = state->cell[side][action.unit];
    Cells cells = destinations(turn, state, side, action.unit);
    if (!cells_has(&cells, from, action.cell))
        return false;
    if (action.target == TBS_NO_TARGET)
        return true;
    EACH_BIT (way, slots_of_enemy(unit_attacks(turn, action.unit), action.target))
        if (attack_from_slot(board, state, side, action.unit, TBS_WAYS * action.target + way).cell ==
            action.cell)
            return true;
    return false;
}

// The next two append one unit's actions in the standard order, and return the new end of the list.
static Action *list_attacks(Action *end, const Turn *turn, const Board *board, const State *state, int side,
                            int unit) {
    Slots slots = unit_attacks(turn, unit);
    for (int i = 0; i < SLOT_WORDS; i++)
        EACH_BIT (slot, slots.word[i])
            *end++ = attack_from_slot(board, state, side, unit, 64 * i + slot);
    return end;
}

static Action *list_moves(Action *end, const Turn *turn, const State *state, int side, int unit) {
    EACH_CELL (cell, destinations(turn, state, side, unit), state->cell[side][unit])
        *end++ = move_to(unit, cell);
    return end;
}

// All of a side's actions in the standard order.
static int list_actions(Action *actions, const Turn *turn, const Board *board, const State *state, int side) {
    Action *end = actions;
    EACH_BIT (unit, state->ready[side])
        end = list_attacks(end, turn, board, state, side, unit);
    EACH_BIT (unit, state->ready[side])
        end = list_moves(end, turn, state, side, unit);
    return (int)(end - actions);
}

// What a player is asked: the actions of one side's turn from a position.
typedef struct {
    const Board *board;
    State state;
    int side;
    int simulations;
    Rng *rng;
} Question;

typedef struct {
    Action actions[TBS_ARMY];
    int length;
} Plan;

// How a playout ended for the side that asked: the reward in halves.
typedef struct {
    int halves;
    int actions;
} Playout;
