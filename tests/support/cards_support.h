// What the card game's tests share.
#pragma once

#include "tests/support/support.h"
#include "worker/games/cards/cards.h"

#define THESIS_SETTINGS "\"cards\": \"cards/thesis.json\", \"rules\": {\"health\": 10, \"mulligan\": 0}"

// The engine is some forty times slower under the sanitizers, so they get fewer games.
static inline int affordable(int games) {
#ifdef __SANITIZE_ADDRESS__
    return MAX(games / 12, 2);
#else
    return games;
#endif
}
