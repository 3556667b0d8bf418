// Boards up to 64x64. A Field has a word to a column; Cells is a window of 32-bit columns around its centre.
#pragma once

enum {
    WINDOW_MARGIN = TBS_MAX_ALLOWANCE + 1, // cells on each side of the centre
    WINDOW_WIDTH = 2 * WINDOW_MARGIN + 1,
    WINDOW_FILLED = 24, // the width, in whole vectors
    WINDOW_COLUMNS = 32,
};

typedef uint16_t Cell;
typedef uint32_t Cells __attribute__((vector_size(4 * WINDOW_COLUMNS), aligned(32)));

typedef struct {
    uint64_t column[TBS_SIZE + WINDOW_COLUMNS]; // column x is at x + WINDOW_MARGIN
} Field;

HOT void field_flip(Field *field, int cell) {
    field->column[cell_x(cell) + WINDOW_MARGIN] ^= bit(cell_y(cell));
}

HOT bool field_has(const Field *field, int cell) {
    return (field->column[cell_x(cell) + WINDOW_MARGIN] >> cell_y(cell)) & 1;
}

HOT Cells cells_around(const Field *field, int centre) {
    const uint64_t *column = &field->column[cell_x(centre)];
    int top = cell_y(centre) - WINDOW_MARGIN;
    int up = top > 0 ? top : 0;
    union {
        Cells cells;
        uint32_t column[WINDOW_COLUMNS];
    } window = {};
    for (int i = 0; i < WINDOW_FILLED; i++)
        window.column[i] = (uint32_t)(column[i] >> up) << (up - top);
    return window.cells;
}

HOT int cell_of_bit(int centre, int place) {
    return centre + cell_at(place / 32 - WINDOW_MARGIN, place % 32 - WINDOW_MARGIN);
}

HOT Cells cells_only(int centre) {
    (void)centre;
    Cells cells = {};
    cells[WINDOW_MARGIN] = 1U << WINDOW_MARGIN;
    return cells;
}

// The neighbours of the cells.
HOT Cells cells_beside(Cells cells) {
#ifdef __AVX2__
    // The window's columns fill three vectors. Moving them through memory would stall on each load.
    union {
        Cells cells;
        __m256i part[4];
    } in = {cells}, out;
    __m256i up[4] = {};
    __m256i down[4] = {};
    for (int i = 0; i < 3; i++) {
        up[i + 1] = _mm256_permutevar8x32_epi32(in.part[i], _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
        down[i] = _mm256_permutevar8x32_epi32(in.part[i], _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0));
    }
    for (int i = 0; i < 3; i++)
        out.part[i] = _mm256_slli_epi32(in.part[i], 1) | _mm256_srli_epi32(in.part[i], 1) |
                      _mm256_blend_epi32(up[i + 1], up[i], 0x01) |
                      _mm256_blend_epi32(down[i], down[i + 1], 0x80);
    out.part[3] = _mm256_setzero_si256();
    return out.cells;
#else
    uint32_t padded[WINDOW_COLUMNS + 2] = {};
    memcpy(&padded[1], &cells, sizeof cells);
    Cells before;
    Cells after;
    memcpy(&before, &padded[0], sizeof cells);
    memcpy(&after, &padded[2], sizeof cells);
    return (cells << 1) | (cells >> 1) | before | after;
#endif
}

HOT bool cells_has(const Cells *cells, int centre, int cell) {
    unsigned x = (unsigned)(cell_x(cell) - cell_x(centre) + WINDOW_MARGIN);
    unsigned y = (unsigned)(cell_y(cell) - cell_y(centre) + WINDOW_MARGIN);
    return x < WINDOW_WIDTH && y < WINDOW_WIDTH && (((*cells)[x] >> y) & 1);
}

HOT int window_place(int offset) {
    offset += WINDOW_MARGIN;
    offset = offset < 0 ? 0 : offset;
    return offset < WINDOW_WIDTH ? offset : WINDOW_WIDTH - 1;
}

// The rectangle that has the centre and another cell at opposite corners.
HOT Cells cells_towards(int centre, int corner) {
    uint32_t columns = (uint32_t)bit_span(WINDOW_MARGIN, window_place(cell_x(corner) - cell_x(centre)));
    uint32_t rows = (uint32_t)bit_span(WINDOW_MARGIN, window_place(cell_y(corner) - cell_y(centre)));
    Cells cells;
    for (int i = 0; i < WINDOW_COLUMNS; i++)
        cells[i] = rows & -((columns >> i) & 1);
    return cells;
}
