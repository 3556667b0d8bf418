// A player thinks on a table of its own, and without the cards that it cannot see.
#pragma once

#include "worker/games/cards/engine/rules.h"

INLINE void imagine_table(Table *imagined, const Table *real, Rng *rng) {
    imagined->match = real->match;
    imagined->draws[0] = imagined->draws[1] = imagined->chance = rng;
    imagined->record = NULL;
    imagined->rolls = imagined->fired = imagined->effort = 0;
    imagined->nesting = 0;
    memcpy(imagined->decks, real->decks, sizeof imagined->decks);
}

// Deals the opponent's unseen cards again, from those and its deck. They are sorted first, so that nothing
// of the result depends on which of them it really holds.
OUTLINE void guess_enemy_hand(Board *board, Table *table) {
    const Match *match = table->match;
    const Side side = SIDE_ENEMY;
    int seat = seat_of(board, side);
    Hand *hand = &board->hands[side];
    Group unseen = cards_held(hand) & hand->unseen;
    uint8_t *deck = table->decks[seat];
    EACH_BIT (slot, unseen)
        deck[--hand->drawn] = (uint8_t)hand->cards[slot];
    for (int i = hand->drawn + 1; i < match->seats[seat].deck_size; i++) {
        uint8_t card = deck[i];
        int j = i;
        for (; j > hand->drawn && deck[j - 1] > card; j--)
            deck[j] = deck[j - 1];
        deck[j] = card;
    }
    EACH_BIT (slot, unseen)
        put_in_slot(hand, slot, match, take_from_deck(board, table, side), true);
}
