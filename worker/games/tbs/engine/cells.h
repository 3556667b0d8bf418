// Sets of cells. Cell x * TBS_SIZE + y counts from the first cell inside the wall ring, so rising cell
// numbers are the standard order of moves.
//
// A Field covers the whole board. Cells covers at least all that a unit on some centre cell can reach or
// strike, and supports the bitwise operators between sets of one centre. On small boards the two are the
// same register; on large ones Cells is a window, so a move costs the same on any size of board.
#pragma once

#include "worker/games/tbs/engine/bits.h"
#include "worker/games/tbs/map.h"

enum { CELL_COUNT = TBS_SIZE * TBS_SIZE };

HOT int cell_at(int x, int y) {
    return x * TBS_SIZE + y;
}

HOT int cell_x(int cell) {
    return (int)((unsigned)cell / TBS_SIZE);
}

HOT int cell_y(int cell) {
    return (int)((unsigned)cell % TBS_SIZE);
}

HOT int cell_distance(int a, int b) {
    return abs(cell_x(a) - cell_x(b)) + abs(cell_y(a) - cell_y(b));
}

#if TBS_SIZE == 8
#include "worker/games/tbs/engine/cells_8.h"
#elif TBS_SIZE == 16
#include "worker/games/tbs/engine/cells_16.h"
#else
#include "worker/games/tbs/engine/cells_64.h"
#endif

#if TBS_SIZE <= 16
typedef uint8_t Cell;
typedef Cells Field;

HOT Cells cells_around(const Field *field, int centre) {
    (void)centre;
    return *field;
}

HOT int cell_of_bit(int centre, int place) {
    (void)centre;
    return place;
}

HOT void field_flip(Field *field, int cell) {
    *field ^= cells_only(cell);
}

HOT bool field_has(const Field *field, int cell) {
    return (((const uint8_t *)field)[cell / 8] >> (cell % 8)) & 1;
}
#endif

enum { CELL_WORDS = sizeof(Cells) / 8 };

typedef union {
    Cells cells;
    uint64_t word[CELL_WORDS];
} CellWords;

// A walk through a set.
typedef struct {
    CellWords rest;
    int word, centre;
} CellWalk;

// The next cell, or -1.
HOT int walk_next(CellWalk *walk) {
    for (; walk->word < CELL_WORDS; walk->word++) {
        uint64_t bits = walk->rest.word[walk->word];
        if (bits) {
            walk->rest.word[walk->word] = bits & (bits - 1);
            return cell_of_bit(walk->centre, 64 * walk->word + __builtin_ctzll(bits));
        }
    }
    return -1;
}

// Runs the next statement for each cell of a set, in the standard order.
#define EACH_CELL(name, set, middle)                                                                         \
    for (CellWalk name##_walk = {{(set)}, 0, (middle)}; name##_walk.word < CELL_WORDS;                       \
         name##_walk.word = CELL_WORDS)                                                                      \
        for (int(name) = walk_next(&name##_walk); (name) >= 0; (name) = walk_next(&name##_walk))

HOT int cells_count(Cells cells) {
    CellWords words = {cells};
    return bits_count(words.word, CELL_WORDS);
}

HOT int cells_nth(Cells cells, int centre, int n) {
    CellWords words = {cells};
    return cell_of_bit(centre, bits_nth(words.word, CELL_WORDS, n));
}
