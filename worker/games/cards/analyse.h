// What analyse.c and promise.c share.
#pragma once

#include "worker/games/cards/match.h"

enum {
    HARM_EVENTS = 1 << EVENT_TAKES_DAMAGE | 1 << EVENT_DEALS_DAMAGE | 1 << EVENT_DIES | 1 << EVENT_ATTACKS
};

static inline bool is_played(const Effect *effect) {
    return effect->event == EVENT_PLAY && !effect->attached;
}

static inline bool is_constant(const Effect *effect) {
    return effect->amount.measure == MEASURE_NUMBER && effect->second.measure == MEASURE_NUMBER;
}

static inline bool is_single(const Effect *effect) {
    return effect->target.scope == SCOPE_IT || effect->target.scope == SCOPE_SELF;
}

// A trigger is mild if it only buffs its host or draws for its owner, and so sets off nothing more.
static inline bool is_mild(const Effect *effect) {
    bool buffs = effect->verb == VERB_BUFF && effect->target.scope == SCOPE_SELF;
    bool draws = effect->verb == VERB_DRAW && effect->target.lanes == OWN_HERO;
    return (buffs || draws) && !effect->attached && is_constant(effect) && effect->amount.number >= 0 &&
           effect->second.number >= 0;
}

// Fills in each card's promise to the player in seat `number`, once the cards' habits are known.
void find_promises(Match *match, int number);
