// From an empty table to the first turn.
#pragma once

#include "worker/games/cards/engine/rules.h"

// Replacements are drawn before the rejects go back.
OUTLINE void mulligan(Board *board, Table *table, Side side) {
    int seat = seat_of(board, side);
    Hand *hand = &board->hands[side];
    Hand dealt = *hand;
    Group rejects = cards_held(hand) & slots_of(hand->costs >= (int8_t)table->match->rules.mulligan_cost);
    Group replaced = 0;
    EACH_BIT (slot, rejects) {
        if (cards_left(board, table, side) == 0)
            break;
        table->record->first_drawn[seat][(uint8_t)dealt.cards[slot]] = NEVER_DRAWN;
        replaced |= 1U << slot;
        int card = take_from_deck(board, table, side);
        remove_from_hand(hand, slot);
        add_to_hand(hand, table->match, card, true);
    }
    EACH_BIT (slot, replaced)
        table->decks[seat][--hand->drawn] = (uint8_t)dealt.cards[slot];
    EACH_BIT (slot, cards_held(hand))
        table->record->first_drawn[seat][(uint8_t)hand->cards[slot]] = 0;
}

INLINE void seat_player(Board *board, Table *table, Side side) {
    const Match *match = table->match;
    int number = seat_of(board, side);
    const Seat *seat = &match->seats[number];
    Hand *hand = &board->hands[side];
    memcpy(table->decks[number], seat->deck, sizeof seat->deck);
    assign(&board->health, only_lane(hero_of(side)), splat(seat->health));
    if (seat->power != NO_CARD)
        put_in_slot(hand, POWER_SLOT, match, seat->power, false);
    for (int i = match->rules.opening_hands[side == SIDE_ENEMY]; i > 0 && cards_left(board, table, side); i--)
        deal_card(board, table, side, take_from_deck(board, table, side));
    if (match->rules.mulligan_cost > 0 && seat->player.kind != PLAYER_RANDOM)
        mulligan(board, table, side);
    if (side == SIDE_ENEMY && match->rules.coin != NO_CARD)
        add_to_hand(hand, match, match->rules.coin, false);
}

INLINE void set_up(Board *board, Table *table, int starter) {
    Record *record = table->record;
    record->starter = starter;
    record->turns = record->actions = 0;
    for (int card = 0; card < table->match->card_count; card += LANE_COUNT)
        for (int seat = 0; seat < 2; seat++) {
            memset(&record->first_drawn[seat][card], NEVER_DRAWN, sizeof(Lanes));
            memset(&record->plays[seat][card], 0, sizeof(Lanes));
        }
    *board = (Board){.card = splat(NO_CARD), .attacks = splat(1), .present = HEROES, .mover = starter};
    seat_player(board, table, SIDE_OWN);
    seat_player(board, table, SIDE_ENEMY);
    board->max_health = board->health;
}
