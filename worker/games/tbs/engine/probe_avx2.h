// A Probe for boards whose cell numbers fit a byte: it tests 32 slots at once.
#pragma once

enum { PROBE_VECTORS = SLOT_COUNT / 32 };

typedef uint8_t Bytes __attribute__((vector_size(32)));

// Every vector has a byte for each slot.
typedef struct {
    Bytes cell[PROBE_VECTORS];
    Bytes byte[PROBE_VECTORS], mask[PROBE_VECTORS]; // where that cell is in a set
    Bytes enemy[PROBE_VECTORS];                     // the enemy's own cell
    uint64_t alive;                                 // the slots of living enemies
} Probe;

HOT Bytes bytes_pick(Bytes from, Bytes places) {
    return (Bytes)_mm256_shuffle_epi8((__m256i)from, (__m256i)places);
}

HOT uint64_t bytes_equal(Bytes a, Bytes b) {
    return (uint32_t)_mm256_movemask_epi8((__m256i)(a == b));
}

HOT Bytes bytes_apart(Bytes a, Bytes b) {
    return (Bytes)_mm256_abs_epi8((__m256i)(a - b));
}

HOT void probe_set(Probe *probe, const Board *board, const State *state, int enemy_side) {
    const Bytes masks = (Bytes)_mm256_set1_epi64x((long long)0x8040201008040201U);
    for (int i = 0; i < PROBE_VECTORS; i++) {
        const Cell *cells = &state->cell[enemy_side][8 * i];
        uint32_t __attribute__((vector_size(32))) beside, own;
        for (int enemy = 0; enemy < 8; enemy++) {
            uint32_t four;
            memcpy(&four, board->beside[cells[enemy]], sizeof four);
            beside[enemy] = four;
            own[enemy] = cells[enemy];
        }
        probe->cell[i] = (Bytes)beside;
        probe->byte[i] = (Bytes)beside >> 3;
        probe->mask[i] = bytes_pick(masks, (Bytes)beside & 7);
        probe->enemy[i] = (Bytes)(own * 0x01010101U);
    }
    probe->alive = _pdep_u64(state->alive[enemy_side], 0x1111111111111111U) * 0xFU;
}

// The slots that lie on one cell, which holds no enemy.
HOT Slots probe_cell(const Probe *probe, const Board *board, int cell) {
    (void)board;
    uint64_t slots = 0;
    for (int i = 0; i < PROBE_VECTORS; i++)
        slots |= bytes_equal(probe->cell[i], (Bytes){} + (uint8_t)cell) << (32 * i);
    return (Slots){{slots & probe->alive}};
}

HOT Bytes bytes_of_cells(Cells cells, Bytes places) {
#if TBS_SIZE == 8
    return bytes_pick((Bytes)_mm256_set1_epi64x((long long)cells), places);
#else
    __m256i all = (__m256i)cells;
    Bytes low = bytes_pick((Bytes)_mm256_permute2x128_si256(all, all, 0x00), places);
    Bytes high = bytes_pick((Bytes)_mm256_permute2x128_si256(all, all, 0x11), places);
    return (Bytes)_mm256_blendv_epi8((__m256i)low, (__m256i)high, _mm256_slli_epi16((__m256i)places, 3));
#endif
}

// The slots that lie on any of the cells, which hold no enemy.
HOT Slots probe_cells(const Probe *probe, const Board *board, Cells cells, int centre) {
    (void)board;
    (void)centre;
    uint64_t slots = 0;
    for (int i = 0; i < PROBE_VECTORS; i++)
        slots |= bytes_equal(bytes_of_cells(cells, probe->byte[i]) & probe->mask[i], probe->mask[i])
                 << (32 * i);
    return (Slots){{slots & probe->alive}};
}

// The shots of a cannon on this cell.
HOT Slots probe_shots(const Probe *probe, int cell) {
    uint64_t slots = 0;
    for (int i = 0; i < PROBE_VECTORS; i++) {
        Bytes distance = bytes_apart(probe->enemy[i] / TBS_SIZE, (Bytes){} + (uint8_t)cell_x(cell)) +
                         bytes_apart(probe->enemy[i] % TBS_SIZE, (Bytes){} + (uint8_t)cell_y(cell));
        slots |= bytes_equal(distance | 1, (Bytes){} + 3) << (32 * i);
    }
    return (Slots){{slots & probe->alive & 0x1111111111111111U}};
}
