// algo, the deduction game, after Sasaki and Fujita, "A Design of Algo Player to Act Not to Give Unfavorable
// Information".
#pragma once

#include "common/game.h"

extern const GameType algo_game;
