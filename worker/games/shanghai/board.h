// A pile with faces: which tiles of each kind are free, and how many are left.
#pragma once

#include "worker/games/shanghai/pile.h"

enum { MAX_MOVES = 6 * MAX_KINDS };

typedef struct {
    Tile free[4];
    uint16_t free_count;
    uint16_t left; // 4, 2 or 0
} KindState;

typedef struct {
    const Layout *layout;
    const Kind *deal;
    int left;
    KindState kinds[MAX_KINDS];
    Pile pile;
} Board;

// Files the tiles that the pile has freed under their kinds.
static inline void board_file_freed(Board *board) {
    while (pile_has_freed(&board->pile)) {
        Tile tile = pile_next_freed(&board->pile);
        KindState *state = &board->kinds[board->deal[tile]];
        state->free[state->free_count++] = tile;
    }
}

static inline void board_start(Board *board, const Layout *layout, const Kind *deal) {
    board->layout = layout;
    board->deal = deal;
    board->left = layout->tiles;
    for (int kind = 0; kind < layout->kinds; kind++)
        board->kinds[kind] = (KindState){.left = (uint16_t)layout_kind_size(layout, kind)};
    pile_start(&board->pile, layout);
    board_file_freed(board);
}

// Makes a legal move.
static inline void board_move(Board *board, Move move) {
    KindState *state = &board->kinds[board->deal[move.first]];
    int kept = 0;
    for (int i = 0; i < state->free_count; i++) {
        Tile tile = state->free[i];
        state->free[kept] = tile;
        kept += (tile != move.first) & (tile != move.second);
    }
    state->free_count = (uint16_t)kept;
    state->left -= 2;
    board->left -= 2;
    pile_lift(&board->pile, board->layout, move.first);
    pile_lift(&board->pile, board->layout, move.second);
    board_file_freed(board);
}

// Writes the legal moves of one kind, at most six, and returns their number.
static inline int board_moves_of(const Board *board, int kind, Move *moves) {
    const KindState *state = &board->kinds[kind];
    int count = 0;
    for (int second = 1; second < state->free_count; second++)
        for (int first = 0; first < second; first++)
            moves[count++] = (Move){state->free[first], state->free[second]};
    return count;
}

static inline int move_weight(const Layout *layout, Move move) {
    return layout->weight[move.first] + layout->weight[move.second];
}
