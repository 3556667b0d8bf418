// The rules of algo. What everyone can see (AlgoBoard) is kept apart from what is hidden (AlgoTable), and a
// player is only ever handed an AlgoView.
#pragma once

#include "common/rng.h"
#include "worker/games/algo/rows.h"

typedef enum {
    ALGO_STAKE_ANY,   // the attacker chooses among its face-down cards
    ALGO_STAKE_DRAWN, // the card just drawn, while the stock lasts
} AlgoStakeRule;

typedef struct {
    int seats;
    int numbers; // in each colour
    int deal[ALGO_MAX_SEATS];
    AlgoStakeRule stake;
    int attack_limit; // in one turn
    bool hide_colours;
} AlgoRules;

typedef struct {
    AlgoRows
        rows; // one for each seat: the card if it is face up, and otherwise every card that it looks like
    AlgoCards missed[ALGO_MAX_CARDS];   // cards called on this slot in vain
    AlgoCards disowned[ALGO_MAX_CARDS]; // cards that the owner called in vain while holding this slot
    AlgoSlots hidden;
} AlgoBoard;

typedef struct {
    AlgoBoard board;
    int seat;
    AlgoCards hand; // the seat's own cards, face up or down
} AlgoView;

typedef struct {
    AlgoBoard board;
    AlgoCards hands[ALGO_MAX_SEATS];
    uint8_t deck[ALGO_MAX_CARDS]; // dealt and drawn from the front
    int numbers;
    bool hide_colours;
} AlgoTable;

typedef struct {
    int slot;
    int card;
} AlgoCall;

enum { ALGO_NO_SLOT = -1 };

// Whether the deck is large enough for the deal.
bool algo_rules_fit(const AlgoRules *rules);

void algo_shuffle(uint8_t deck[ALGO_MAX_CARDS], int numbers, Rng *rng);
void algo_deal(AlgoTable *table, const AlgoRules *rules, const uint8_t deck[ALGO_MAX_CARDS]);

// Returns the slot of the new card, or ALGO_NO_SLOT if the stock is empty.
int algo_draw(AlgoTable *table, int seat);

// Returns true for a hit, which turns the target face up. After a miss the caller must reveal the stake.
bool algo_attack(AlgoTable *table, int seat, AlgoCall call);
void algo_reveal(AlgoTable *table, int slot);

int algo_card_at(const AlgoTable *table, int slot);
void algo_view(const AlgoTable *table, int seat, AlgoView *view);

static inline AlgoSlots algo_hidden_of(const AlgoBoard *board, int seat) {
    return board->hidden & algo_row_slots(&board->rows, seat);
}

static inline bool algo_has_won(const AlgoBoard *board, int seat) {
    return board->hidden == algo_hidden_of(board, seat);
}

// The next seat in turn order that still has a face-down card.
int algo_next_seat(const AlgoBoard *board, int seat);
