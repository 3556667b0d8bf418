// A Probe for any processor and size: it looks up who stands beside each cell.
#pragma once

typedef struct {
    Field enemies;
    uint8_t enemy_at[CELL_COUNT]; // means something only on the cells of `enemies`
    Cell cell[TBS_ARMY];
    uint64_t alive;
} Probe;

HOT void probe_set(Probe *probe, const Board *board, const State *state, int enemy_side) {
    (void)board;
    probe->enemies = state->occupied[enemy_side];
    probe->alive = state->alive[enemy_side];
    EACH_BIT (enemy, probe->alive) {
        probe->cell[enemy] = state->cell[enemy_side][enemy];
        probe->enemy_at[probe->cell[enemy]] = (uint8_t)enemy;
    }
}

// The slots that lie on one cell, which holds no enemy.
HOT Slots probe_cell(const Probe *probe, const Board *board, int cell) {
    Slots slots = {};
    for (int way = 0; way < TBS_WAYS; way++) {
        int opposite = board->beside[cell][way ^ 2];
        if (field_has(&probe->enemies, opposite))
            slots_add(&slots, TBS_WAYS * probe->enemy_at[opposite] + way);
    }
    return slots;
}

// The slots that lie on any of the cells, which hold no enemy.
HOT Slots probe_cells(const Probe *probe, const Board *board, Cells cells, int centre) {
    Slots slots = {};
    EACH_CELL (cell, cells_beside(cells) & cells_around(&probe->enemies, centre), centre)
        for (int way = 0; way < TBS_WAYS; way++) {
            int slot = TBS_WAYS * probe->enemy_at[cell] + way;
            slots.word[slot / 64] |= (uint64_t)cells_has(&cells, centre, board->beside[cell][way])
                                     << (slot % 64);
        }
    return slots;
}

// The shots of a cannon on this cell.
HOT Slots probe_shots(const Probe *probe, int cell) {
    Slots slots = {};
    EACH_BIT (enemy, probe->alive)
        if (cell_distance(cell, probe->cell[enemy]) / 2 == 1)
            slots_add(&slots, TBS_WAYS * enemy);
    return slots;
}
