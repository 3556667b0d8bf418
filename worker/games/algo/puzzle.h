// Solo puzzles: rows of cards, some face down, to be found by inference alone.
#pragma once

#include "common/command.h"
#include "worker/games/algo/inference.h"

typedef struct {
    AlgoRows rows;
    AlgoSlots hidden;
} AlgoPuzzle;

// One row a line, in tokens such as `B3`, `W?` and `B?!4!5` (not 4 or 5). `#` starts a comment.
bool algo_puzzle_parse(const char *text, size_t size, const char *path, AlgoPuzzle *puzzle, GError **error);

// Fills in the exact odds, whose `assignments` is the number of solutions. Returns the weakest engine that
// finds every card, or ALGO_ENGINE_COUNT unless there is exactly one solution.
AlgoEngine algo_puzzle_solve(const AlgoPuzzle *puzzle, AlgoOdds *odds);

bool algo_solve_command(Host *host, const char *const *arguments, GError **error);
