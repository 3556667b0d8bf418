// One game in progress: the board, the moves so far, and what its player remembers.
#pragma once

#include "worker/games/shanghai/board.h"
#include "worker/games/shanghai/memory.h"

enum { HIDDEN_FACE = MAX_KINDS, DEFAULT_SURVEY_MOVES = 5 };

typedef struct {
    Board board;
    Memory memory;
    Rng memory_rng; // a stream of its own, so that memories are compared on the same tie-breaks
    int played;
    int half;                    // kinds with one pair gone and one left
    bool present[MAX_TILES + 1]; // NO_TILE never is
    Move moves[MAX_TILES / 2];
    struct {
        uint16_t half, recalled;
    } after[MAX_TILES / 2]; // each move
} Match;

void match_start(Match *match, const Layout *layout, const Kind *deal, const MemoryModel *model,
                 Rng memory_rng);

// Makes a legal move, and lets the memory store, drop and fade.
void match_move(Match *match, Move move);

// Writes the legal moves, at most MAX_MOVES, and returns their number.
int match_legal_moves(const Match *match, Move *moves);

bool match_is_free(const Match *match, Tile tile);
bool match_is_legal(const Match *match, Move move);

// The kind of a tile that is still there, or HIDDEN_FACE while all four of its cells are covered.
Kind match_face(const Match *match, Tile tile);

static inline bool match_is_half(const Match *match, int kind) {
    return match->board.kinds[kind].left == 2 && layout_kind_size(match->board.layout, kind) == 4;
}

// Whether the player knows that only two tiles of `kind` are left. A kind dealt only twice is no secret.
static inline bool match_knows_last_pair(const Match *match, int kind) {
    return match->memory.recalled[kind] || layout_kind_size(match->board.layout, kind) == 2;
}
