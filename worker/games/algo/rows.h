// Cards, and rows of slots that each hold a set of candidate cards.
//
// A card is 2 * number + (1 if white), so a row in play order is a row in ascending order.
#pragma once

#include <stdint.h>

enum {
    ALGO_STANDARD_NUMBERS = 12,
    ALGO_MAX_NUMBERS = 16,
    ALGO_MAX_CARDS = 2 * ALGO_MAX_NUMBERS,
    ALGO_MAX_SEATS = 4,
    ALGO_MAX_ROWS = 8, // puzzles may have more rows than a table has seats
};

// One bit for each card.
typedef uint32_t AlgoCards;
// One bit for each slot.
typedef uint32_t AlgoSlots;

// The rows lie end to end: row r is slots start[r] to start[r + 1] - 1.
typedef struct {
    AlgoCards candidates[ALGO_MAX_CARDS];
    uint8_t start[ALGO_MAX_ROWS + 1];
    uint8_t count;
} AlgoRows;

static inline uint32_t algo_bit(int index) {
    return UINT32_C(1) << index;
}

static inline uint32_t algo_bits_below(int count) {
    return (uint32_t)((UINT64_C(1) << count) - 1);
}

// The set must not be empty.
static inline int algo_lowest(uint32_t set) {
    return __builtin_ctz(set);
}

static inline int algo_size(uint32_t set) {
    return __builtin_popcount(set);
}

static inline bool algo_several(uint32_t set) {
    return (set & (set - 1)) != 0;
}

static inline int algo_number(int card) {
    return card / 2;
}

static inline bool algo_is_white(int card) {
    return card % 2 != 0;
}

static inline char algo_colour_letter(int card) {
    return algo_is_white(card) ? 'W' : 'B';
}

static inline AlgoCards algo_colour_cards(bool white, int numbers) {
    return (white ? UINT32_C(0xaaaaaaaa) : UINT32_C(0x55555555)) & algo_bits_below(2 * numbers);
}

static inline int algo_slot_count(const AlgoRows *rows) {
    return rows->start[rows->count];
}

static inline AlgoSlots algo_row_slots(const AlgoRows *rows, int row) {
    return algo_bits_below(rows->start[row + 1]) & ~algo_bits_below(rows->start[row]);
}

static inline int algo_row_of(const AlgoRows *rows, int slot) {
    int row = 0;
    while (slot >= rows->start[row + 1])
        row++;
    return row;
}
