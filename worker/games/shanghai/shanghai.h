// Shanghai, or mahjong solitaire, after Sagara, Hsueh and Ikeda, "Models of Humans' Memory Selection and
// Forgetting for Generating Shanghai Game Puzzles that Reward Players' Ingenuity".
//
//   layout, pile, board, match     the rules, from geometry up to a game in progress
//   layout_file, puzzle, log       files
//   solver, splits, deal           the exact solver, and deals that it has proven
//   player, lookahead              the solvers that see what a person sees
//   memory, forest, fit            what they remember, and fitting that to logs
//   setup, genome, table           the game on the farm
//   narrate, pack, drawing         what it shows and exports
//   commands, command_*            `playfarm shanghai ...`
#pragma once

#include "common/game.h"

extern const GameType shanghai_game;
