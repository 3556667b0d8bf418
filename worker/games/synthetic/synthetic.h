// A game with known true values, and noise and cost that can be set: for testing the farm and the search.
#pragma once

#include "common/game.h"

extern const GameType synthetic_game;
