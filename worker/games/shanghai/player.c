#include "worker/games/shanghai/player.h"

const char *const solver_style_names[] = {"random", "weak", "greedy", "strong", NULL};

static int list_known_safe_moves(const Match *match, Move *moves) {
    int count = 0;
    for (int kind = 0; kind < match->board.layout->kinds; kind++)
        if (match->board.kinds[kind].free_count == (match_knows_last_pair(match, kind) ? 2 : 4))
            count += board_moves_of(&match->board, kind, moves + count);
    return count;
}

// Heaviest first, and equals in random order.
static void sort_by_weight(const Layout *layout, Move *moves, int count, Rng *rng) {
    for (int i = 1; i < count; i++) {
        int other = rng_below(rng, i + 1);
        Move move = moves[i];
        moves[i] = moves[other];
        moves[other] = move;
    }
    for (int i = 1; i < count; i++) {
        Move move = moves[i];
        int place = i;
        for (; place > 0 && move_weight(layout, moves[place - 1]) < move_weight(layout, move); place--)
            moves[place] = moves[place - 1];
        moves[place] = move;
    }
}

bool shanghai_choose_move(Style style, const Match *match, Lookahead *lookahead, Rng *rng, Move *move) {
    Move moves[MAX_MOVES];
    int safe = style == STYLE_RANDOM ? 0 : list_known_safe_moves(match, moves);
    int count = safe ? safe : match_legal_moves(match, moves);
    if (count == 0)
        return false;
    if (safe || count == 1 || style == STYLE_RANDOM || style == STYLE_WEAK) {
        *move = moves[rng_below(rng, count)];
        return true;
    }
    sort_by_weight(match->board.layout, moves, count, rng);
    *move = moves[style == STYLE_STRONG ? lookahead_best(lookahead, match, moves, count, rng) : 0];
    return true;
}

void shanghai_play_out(Style style, Match *match, Lookahead *lookahead, Rng rng) {
    for (Move move; shanghai_choose_move(style, match, lookahead, &rng, &move);)
        match_move(match, move);
}
