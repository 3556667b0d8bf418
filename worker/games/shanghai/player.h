// The four solvers that, like a person, see only visible faces, shapes and their own memory.
#pragma once

#include "worker/games/shanghai/lookahead.h"

typedef enum {
    STYLE_RANDOM, // any legal pair
    STYLE_WEAK,   // a move known to be safe, else any legal pair
    STYLE_GREEDY, // a move known to be safe, else the heaviest pair
    STYLE_STRONG, // a move known to be safe, else the pair that clears most sampled fillings
    STYLE_COUNT,
} Style;

// NULL-terminated, in the order of Style.
extern const char *const solver_style_names[];

// False if no move is left. Only STYLE_STRONG uses `lookahead`.
bool shanghai_choose_move(Style style, const Match *match, Lookahead *lookahead, Rng *rng, Move *move);

// Plays until no move is left.
void shanghai_play_out(Style style, Match *match, Lookahead *lookahead, Rng rng);
