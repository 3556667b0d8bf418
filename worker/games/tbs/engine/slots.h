// A slot is a place from which to attack: slot 4 * enemy + way is the cell beside that enemy. Rising slot
// numbers are the standard order of one unit's attacks, so a set of slots lists them without a loop.
// Enemies stand still during a side's turn, so a Probe, which turns cells into slots, is set up once.
//
// A cannon's shot at an enemy takes that enemy's first slot.
#pragma once

#include "worker/games/tbs/engine/state.h"

enum { SLOT_COUNT = TBS_WAYS * TBS_ARMY, SLOT_WORDS = (SLOT_COUNT + 63) / 64 };

typedef struct {
    uint64_t word[SLOT_WORDS];
} Slots;

HOT void slots_add(Slots *slots, int slot) {
    slots->word[slot / 64] |= bit(slot % 64);
}

HOT void slots_flip(Slots *slots, Slots others) {
    for (int i = 0; i < SLOT_WORDS; i++)
        slots->word[i] ^= others.word[i];
}

HOT int slots_count(Slots slots) {
    return bits_count(slots.word, SLOT_WORDS);
}

// The slots of one enemy, as a bit for each way.
HOT unsigned slots_of_enemy(Slots slots, int enemy) {
    return (slots.word[enemy / 16] >> (enemy % 16 * TBS_WAYS)) & 0xFU;
}

// A bit for each enemy that has a slot in the set.
HOT uint64_t slots_enemies(Slots slots) {
    uint64_t enemies = 0;
    for (int i = 0; i < SLOT_WORDS; i++) {
        uint64_t any = slots.word[i] | (slots.word[i] >> 2);
        any = (any | (any >> 1)) & 0x1111111111111111U;
#ifdef __BMI2__
        enemies |= _pext_u64(any, 0x1111111111111111U) << (16 * i);
#else
        EACH_BIT (slot, any)
            enemies |= bit(16 * i + slot / TBS_WAYS);
#endif
    }
    return enemies;
}

#if defined(__AVX2__) && TBS_SIZE <= 16
#include "worker/games/tbs/engine/probe_avx2.h"
#else
#include "worker/games/tbs/engine/probe_portable.h"
#endif
