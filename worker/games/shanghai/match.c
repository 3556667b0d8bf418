#include "worker/games/shanghai/match.h"

void match_start(Match *match, const Layout *layout, const Kind *deal, const MemoryModel *model,
                 Rng memory_rng) {
    board_start(&match->board, layout, deal);
    memory_start(&match->memory, model, layout->kinds);
    match->memory_rng = memory_rng;
    match->played = match->half = 0;
    memset(match->present, true, (size_t)layout->tiles);
    match->present[NO_TILE] = false;
}

static void try_to_store(Match *match, Kind kind) {
    Memory *memory = &match->memory;
    ForestInput situation = {.kind = kind};
    if (memory->model->forest || memory->model->crowding != 0)
        situation = memory_situation(memory->recalled, memory->kinds, kind);
    double attention = rng_unit(&match->memory_rng);
    double threshold = rng_unit(&match->memory_rng);
    if (attention < memory_store_chance(memory->model, situation, memory->kinds))
        memory_store(memory, kind, match->played, threshold, 1);
}

void match_move(Match *match, Move move) {
    Kind kind = match->board.deal[move.first];
    match->half -= match_is_half(match, kind);
    board_move(&match->board, move);
    match->present[move.first] = match->present[move.second] = false;
    match->moves[match->played++] = move;
    if (match_is_half(match, kind)) {
        match->half++;
        try_to_store(match, kind);
    } else {
        memory_drop(&match->memory, kind);
    }
    memory_fade(&match->memory);
    match->after[match->played - 1].half = (uint16_t)match->half;
    match->after[match->played - 1].recalled = (uint16_t)memory_count_recalled(&match->memory);
}

int match_legal_moves(const Match *match, Move *moves) {
    int count = 0;
    for (int kind = 0; kind < match->board.layout->kinds; kind++)
        count += board_moves_of(&match->board, kind, moves + count);
    return count;
}

bool match_is_free(const Match *match, Tile tile) {
    return tile < match->board.layout->tiles && match->present[tile] &&
           blocks_leave_free(match->board.pile.blocks[tile]);
}

bool match_is_legal(const Match *match, Move move) {
    return move.first != move.second && match_is_free(match, move.first) &&
           match_is_free(match, move.second) &&
           match->board.deal[move.first] == match->board.deal[move.second];
}

Kind match_face(const Match *match, Tile tile) {
    const Tile *lids = match->board.layout->lids[tile];
    const bool *present = match->present;
    bool hidden = present[lids[0]] & present[lids[1]] & present[lids[2]] & present[lids[3]];
    return hidden && !match->board.layout->rules.open_faces ? HIDDEN_FACE : match->board.deal[tile];
}
