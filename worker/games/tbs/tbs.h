// Turn-based strategy: battles under the rules of TUBSTAP, and the tuning of their maps.
#pragma once

#include "common/game.h"

extern const GameType tbs_game;
