// Changes to a board that set off no trigger, and questions about it.
#pragma once

#include "worker/games/cards/engine/lanes.h"

#include <stddef.h>
#include <string.h>

// What a line of play shares beyond the board. A search has its own, with the real one's remaining cards.
typedef struct {
    const Match *match;
    Rng *draws[2]; // by seat
    Rng *chance;
    Record *record;  // nULL in a search
    unsigned rolls;  // counts random choices, so that the search can tell which actions involve chance
    unsigned fired;  // likewise for triggers
    unsigned effort; // counts actions tried, effects, hits and draws, so that thinking can be cut short
    int fuel;        // the triggers that the present action may still set off
    int nesting;
    uint8_t decks[2][DECK_LIMIT]; // from Hand.drawn on, the cards that are left, in no order
} Table;

INLINE void copy_board(Board *copy, const Board *board) {
    size_t vectors = (RICH ? sizeof(Board) : offsetof(Board, boost)) / sizeof(Lanes);
#pragma GCC unroll 32
    for (size_t i = 0; i < vectors; i++)
        ((RawLanes *)copy)[i] = ((const RawLanes *)board)[i];
}

INLINE Side side_of(int lane) {
    return (Side)(lane / SIDE_LANES);
}

INLINE int hero_of(Side side) {
    return (int)side * SIDE_LANES;
}

INLINE Group lanes_on(Side side) {
    return (Group)ENEMY_SIDE << hero_of(side);
}

INLINE int seat_of(const Board *board, Side side) {
    return board->mover ^ (int)side ^ 1;
}

INLINE const MatchCard *card_in_slot(const Match *match, const Hand *hand, int slot) {
    return &match->cards[(uint8_t)hand->cards[slot]];
}

INLINE unsigned roll(Table *table, Rng *rng, int sides) {
    table->rolls += sides > 1;
    return (unsigned)rng_below(rng, sides);
}

INLINE int random_member(Table *table, Group group) {
    return nth_of(group, roll(table, table->chance, count_of(group)));
}

INLINE Group cards_held(const Hand *hand) {
    return hand->held & ~(1U << POWER_SLOT);
}

INLINE void remove_from_hand(Hand *hand, int slot) {
    hand->held &= (uint16_t)~(1U << slot);
}

INLINE void put_in_slot(Hand *hand, int slot, const Match *match, int card, bool unseen) {
    const Slots numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Slots where = numbers == (int8_t)slot;
    unsigned bit = 1U << slot;
    hand->cards = (hand->cards & ~where) | (where & (int8_t)card);
    hand->costs = (hand->costs & ~where) | (where & (int8_t)match->cards[card].card.cost);
    hand->held |= bit;
    hand->unseen = (uint16_t)((hand->unseen & ~bit) | (unseen ? bit : 0));
    if (RICH)
        hand->removal = (uint16_t)((hand->removal & ~bit) | (match->cards[card].card.removal ? bit : 0));
}

OUTLINE void close_up_hand(Hand *hand, const Match *match) {
    Hand old = *hand;
    int next = POWER_SLOT + 1;
    hand->held &= 1U << POWER_SLOT;
    EACH_BIT (slot, cards_held(&old))
        put_in_slot(hand, next++, match, (uint8_t)old.cards[slot], old.unseen >> slot & 1);
}

// False if the hand is full, and the card lost.
INLINE bool add_to_hand(Hand *hand, const Match *match, int card, bool unseen) {
    if (count_of(cards_held(hand)) >= match->rules.hand_limit)
        return false;
    if (hand->held >> (SLOT_COUNT - 1))
        close_up_hand(hand, match);
    put_in_slot(hand, last_of(hand->held | 1U << POWER_SLOT) + 1, match, card, unseen);
    return true;
}

INLINE int cards_left(const Board *board, const Table *table, Side side) {
    int seat = seat_of(board, side);
    return table->match->seats[seat].deck_size - board->hands[side].drawn;
}

// Swapping within what is left keeps the deck right for every earlier board of a search too.
INLINE int take_from_deck(Board *board, Table *table, Side side) {
    int seat = seat_of(board, side);
    uint8_t *left = &table->decks[seat][board->hands[side].drawn];
    unsigned pick = roll(table, table->draws[seat], cards_left(board, table, side));
    uint8_t card = left[pick];
    left[pick] = left[0];
    left[0] = card;
    board->hands[side].drawn++;
    return card;
}

INLINE void deal_card(Board *board, Table *table, Side side, int card) {
    int seat = seat_of(board, side);
    if (add_to_hand(&board->hands[side], table->match, card, true) && table->record) {
        uint16_t *first = (uint16_t *)&table->record->first_drawn[seat][card];
        uint16_t turn = (uint16_t)table->record->turns;
        *first = turn < *first ? turn : *first; // NEVER_DRAWN is the greatest value without a sign
    }
}

INLINE bool has_room(const Board *board, const Match *match, Side side) {
    return count_of(board->present & lanes_on(side)) <= match->rules.board_limit;
}

// The member of `group`, all of one side, that stands furthest right; NO_LANE if it is empty.
INLINE int rightmost(const Board *board, Group group) {
    int found = NO_LANE;
    EACH_BIT (lane, group)
        if (found == NO_LANE || board->place[lane] > board->place[found])
            found = lane;
    return found;
}

INLINE Group neighbours(const Board *board, int lane) {
    Group row = board->present & MINIONS & lanes_on(side_of(lane));
    Group found = 1U << rightmost(board, row & group_of(greater(splat(board->place[lane]), board->place)));
    int right = NO_LANE;
    EACH_BIT (other, row & group_of(greater(board->place, splat(board->place[lane]))))
        if (right == NO_LANE || board->place[other] < board->place[right])
            right = other;
    return (found | 1U << right) & row;
}

// Makes a new character of `card` in `lane`. Its triggers and auras are not yet active.
INLINE void embody(Board *board, int lane, const Match *match, int card) {
    const Card *minion = &match->cards[card].card;
    Lanes where = only_lane(lane);
    assign(&board->attack, where, splat(minion->attack));
    assign(&board->health, where, splat(minion->health));
    assign(&board->max_health, where, splat(minion->health));
    assign(&board->attacks, where, splat(minion->traits & TRAIT_WINDFURY ? 2 : 1));
    assign(&board->spell_damage, where, splat(minion->spell_damage));
    assign(&board->traits, where, splat(minion->traits | TRAIT_ASLEEP));
    assign(&board->card, where, splat(card));
    if (RICH) {
        board->boost &= ~where;
        board->aura_attack &= ~where;
        board->aura_health &= ~where;
        board->aura_traits &= ~where;
        board->listens &= ~where;
        board->marks &= ~where;
        board->auras_stale = true;
    }
}

INLINE void add_listeners(Board *board, Lanes where, unsigned events) {
    board->listens |= where & splat((int)events);
    board->heard |= events;
}

// Whether any of `events` may be listened for. They include the LISTENS bits.
INLINE bool hears(const Board *board, unsigned events) {
    return RICH && (board->heard & events);
}

INLINE void activate(Board *board, int lane, const MatchCard *card) {
    add_listeners(board, only_lane(lane), card->listens);
    board->auras_stale = true;
}

// Takes the gaps out of a side's places, which would otherwise rise with every summoning.
OUTLINE void close_up_row(Board *board, Group row) {
    Lanes old = board->place;
    EACH_BIT (lane, row)
        board->place[lane] = (int16_t)count_of(row & group_of(greater(splat(old[lane]), old)));
}

// Finds a lane for a minion to the right of `after`, on a side that has room. Lanes fill from the top, so
// that their order is usually that of a row whose newest minion stands on the left.
INLINE int make_room(Board *board, int after) {
    Group side = lanes_on(side_of(after));
    int lane = last_of(side & ~board->present);
    if (RICH && (side & board->present & group_of(greater(board->place, splat(STAT_LIMIT - 1)))))
        close_up_row(board, side & board->present);
    Lanes left = splat(board->place[after]);
    Lanes moved = greater(board->place, left) & lanes_of(side & board->present);
    board->place -= moved;
    assign(&board->place, only_lane(lane), left + 1);
    board->present |= 1U << lane;
    return lane;
}

INLINE void remove_minions(Board *board, Group minions) {
    board->present &= ~minions;
    if (RICH) {
        board->listens &= ~lanes_of(minions);
        board->auras_stale |= minions != 0;
    }
}

INLINE int own_spell_damage(const Board *board) {
    int sum = sum_of(board->spell_damage & lanes_of(board->present), SIDE_OWN);
    return sum < STAT_LIMIT ? sum : STAT_LIMIT;
}

// Whoever is at 0 or less or destroyed.
INLINE Group dying(const Board *board) {
    return group_of((board->health - 1) | bit_as_sign(board->traits, TRAIT_DOOMED)) & board->present;
}

INLINE void doom(Board *board, Lanes where) {
    board->traits |= where & splat(TRAIT_DOOMED);
}

INLINE Lanes attack_allowance(const Board *board) {
    return 1 - having(board->traits, TRAIT_WINDFURY);
}

// Gives the hero of `side` the weapon `card`, or none if that is NO_CARD.
INLINE void equip(Board *board, Side side, const Match *match, int card) {
    const MatchCard *weapon = card == NO_CARD ? NULL : &match->cards[card];
    Lanes hero = only_lane(hero_of(side));
    assign(&board->attack, hero, board->boost + board->aura_attack + splat(weapon ? weapon->card.attack : 0));
    assign(&board->card, hero, splat(card));
    board->listens &= ~hero;
    add_listeners(board, hero, weapon ? weapon->listens : 0);
    assign(&board->spell_damage, hero, splat(weapon ? weapon->card.spell_damage : 0));
    assign(&board->traits, hero,
           (board->traits & splat(TRAIT_FROZEN | TRAIT_DOOMED | TRAIT_SHIELD)) |
               splat(weapon ? weapon->card.traits : 0));
    board->hands[side].durability = (int16_t)(weapon ? weapon->card.health : 0);
    board->auras_stale = true;
}

// Turns the board round for the other player.
INLINE void change_mover(Board *board) {
    Lanes *properties[] = {&board->attack,       &board->health,  &board->max_health,  &board->attacks,
                           &board->spell_damage, &board->traits,  &board->card,        &board->place,
                           &board->boost,        &board->armour,  &board->aura_attack, &board->aura_health,
                           &board->aura_traits,  &board->listens, &board->marks};
    size_t count = RICH ? sizeof properties / sizeof *properties : offsetof(Board, hands) / sizeof(Lanes);
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        *properties[i] = sides_swapped(*properties[i]);
    board->present = mirrored(board->present);
    board->mover ^= 1;
    Hand waiting = board->hands[SIDE_ENEMY];
    board->hands[SIDE_ENEMY] = board->hands[SIDE_OWN];
    board->hands[SIDE_OWN] = waiting;
}
