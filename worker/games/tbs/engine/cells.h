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

enum { CELL_WORDS = sizeof(Cells) / sizeof(uint64_t) };

typedef union {
    Cells cells;
    uint64_t word[CELL_WORDS];
} CellWords;

// Runs the next statement for each cell of a set, in the standard order. It cannot be left with `break`.
#define EACH_CELL(name, set, centre)                                                                         \
    for (CellWords name##_set = {(set)}, *name##_once = &name##_set; name##_once; name##_once = NULL)        \
        for (int name##_word = 0; name##_word < CELL_WORDS; name##_word++)                                   \
            for (int name = 0;                                                                               \
                 name##_set.word[name##_word] &&                                                             \
                 (name =                                                                                     \
                      cell_of_bit(centre, 64 * name##_word + __builtin_ctzll(name##_set.word[name##_word])), \
                 true);                                                                                      \
                 name##_set.word[name##_word] &= name##_set.word[name##_word] - 1)

HOT int cells_count(Cells cells) {
    CellWords words = {cells};
    return bits_count(words.word, CELL_WORDS);
}

HOT int cells_nth(Cells cells, int centre, int n) {
    CellWords words = {cells};
    return cell_of_bit(centre, bits_nth(words.word, CELL_WORDS, n));
}
