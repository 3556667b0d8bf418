// Boards up to 16x16: a 256-bit vector, a column to a 16-bit lane.
#pragma once

typedef uint64_t Cells __attribute__((vector_size(32)));
typedef uint16_t Columns __attribute__((vector_size(32)));

HOT Cells cells_only(int centre) {
#ifdef __AVX2__
    // Shifts that are out of range give zero.
    return (Cells)_mm256_sllv_epi64((__m256i)(Cells){1, 1, 1, 1},
                                    (__m256i)((uint64_t)centre - (Cells){0, 64, 128, 192}));
#else
    uint64_t one = bit(centre % 64);
    int word = centre / 64;
    return (Cells){word == 0 ? one : 0, word == 1 ? one : 0, word == 2 ? one : 0, word == 3 ? one : 0};
#endif
}

// The neighbours of the cells.
HOT Cells cells_beside(Cells cells) {
    Cells along = (Cells)(((Columns)cells << 1) | ((Columns)cells >> 1));
#ifdef __AVX2__
    __m256i all = (__m256i)cells;
    __m256i low_half_up = _mm256_permute2x128_si256(all, all, 0x08);
    __m256i high_half_down = _mm256_permute2x128_si256(all, all, 0x81);
    return along | (Cells)_mm256_alignr_epi8(all, low_half_up, 14) |
           (Cells)_mm256_alignr_epi8(high_half_down, all, 2);
#else
    Cells before = {0, cells[0], cells[1], cells[2]};
    Cells after = {cells[1], cells[2], cells[3], 0};
    return along | (cells << 16) | (before >> 48) | (cells >> 16) | (after << 48);
#endif
}

HOT bool cells_has(const Cells *cells, int centre, int cell) {
    (void)centre;
    return ((*cells)[cell / 64] >> (cell % 64)) & 1;
}

// The rectangle that has the centre and another cell at opposite corners.
HOT Cells cells_towards(int centre, int corner) {
    const Columns lanes = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    Columns columns = (Columns)((lanes & (uint16_t)bit_span(cell_x(centre), cell_x(corner))) == lanes);
    return (Cells)(columns & (uint16_t)bit_span(cell_y(centre), cell_y(corner)));
}
