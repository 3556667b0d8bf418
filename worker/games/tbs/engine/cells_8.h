// Boards up to 8x8: one word, a column to a byte.
#pragma once

typedef uint64_t Cells;

HOT Cells cells_only(int centre) {
    return bit(centre);
}

// The neighbours of the cells.
HOT Cells cells_beside(Cells cells) {
    return (cells << 8) | (cells >> 8) | ((cells << 1) & 0xFEFEFEFEFEFEFEFEU) |
           ((cells >> 1) & 0x7F7F7F7F7F7F7F7FU);
}

HOT bool cells_has(const Cells *cells, int centre, int cell) {
    (void)centre;
    return (*cells >> cell) & 1;
}

// The rectangle that has the centre and another cell at opposite corners.
HOT Cells cells_towards(int centre, int corner) {
    uint64_t columns = bit_span(8 * cell_x(centre), 8 * cell_x(corner)) & 0x0101010101010101U;
    return columns * bit_span(cell_y(centre), cell_y(corner));
}
