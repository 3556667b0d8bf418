// Kan-keri (kick the can) with a learning oni, after Itoyama and Rokusawa, "Strategy Learning in Kan-Keri
// Game".
#pragma once

#include "common/game.h"

extern const GameType kankeri_game;
