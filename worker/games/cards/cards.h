// A collectible card game in the manner of HearthStone, with cards and decks as data.
#pragma once

#include "common/game.h"

extern const GameType cards_game;
