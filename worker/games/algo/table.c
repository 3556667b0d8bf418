#include "worker/games/algo/table.h"

#include <string.h>

bool algo_rules_fit(const AlgoRules *rules) {
    int dealt = 0;
    for (int seat = 0; seat < rules->seats; seat++)
        dealt += rules->deal[seat];
    return dealt <= 2 * rules->numbers;
}

void algo_shuffle(uint8_t deck[ALGO_MAX_CARDS], int numbers, Rng *rng) {
    memset(deck, 0, ALGO_MAX_CARDS);
    for (int card = 0; card < 2 * numbers; card++) {
        int place = rng_below(rng, card + 1);
        deck[card] = deck[place];
        deck[place] = (uint8_t)card;
    }
}

static AlgoCards look_alikes(const AlgoTable *table, int card) {
    return table->hide_colours ? algo_bits_below(2 * table->numbers)
                               : algo_colour_cards(algo_is_white(card), table->numbers);
}

void algo_deal(AlgoTable *table, const AlgoRules *rules, const uint8_t deck[ALGO_MAX_CARDS]) {
    *table = (AlgoTable){.numbers = rules->numbers,
                         .hide_colours = rules->hide_colours,
                         .board.rows.count = (uint8_t)rules->seats};
    memcpy(table->deck, deck, sizeof table->deck);
    AlgoRows *rows = &table->board.rows;
    int slot = 0;
    for (int seat = 0; seat < rules->seats; seat++) {
        for (int i = 0; i < rules->deal[seat]; i++)
            table->hands[seat] |= algo_bit(deck[slot + i]);
        for (AlgoCards hand = table->hands[seat]; hand; hand &= hand - 1)
            rows->candidates[slot++] = look_alikes(table, algo_lowest(hand));
        rows->start[seat + 1] = (uint8_t)slot;
    }
    table->board.hidden = algo_bits_below(slot);
}

static void insert(AlgoCards *slots, int count, int slot, AlgoCards cards) {
    memmove(&slots[slot + 1], &slots[slot], (size_t)(count - slot) * sizeof *slots);
    slots[slot] = cards;
}

int algo_draw(AlgoTable *table, int seat) {
    AlgoBoard *board = &table->board;
    int count = algo_slot_count(&board->rows);
    if (count == 2 * table->numbers)
        return ALGO_NO_SLOT;
    int card = table->deck[count];
    int slot = board->rows.start[seat] + algo_size(table->hands[seat] & algo_bits_below(card));
    table->hands[seat] |= algo_bit(card);
    insert(board->rows.candidates, count, slot, look_alikes(table, card));
    insert(board->missed, count, slot, 0);
    insert(board->disowned, count, slot, 0);
    AlgoSlots left = board->hidden & algo_bits_below(slot);
    board->hidden = left | algo_bit(slot) | (board->hidden ^ left) << 1;
    for (int row = seat + 1; row <= board->rows.count; row++)
        board->rows.start[row]++;
    return slot;
}

int algo_card_at(const AlgoTable *table, int slot) {
    int seat = algo_row_of(&table->board.rows, slot);
    AlgoCards hand = table->hands[seat];
    for (int i = table->board.rows.start[seat]; i < slot; i++)
        hand &= hand - 1;
    return algo_lowest(hand);
}

void algo_reveal(AlgoTable *table, int slot) {
    AlgoBoard *board = &table->board;
    board->rows.candidates[slot] = algo_bit(algo_card_at(table, slot));
    board->disowned[slot] = 0;
    board->hidden &= ~algo_bit(slot);
}

bool algo_attack(AlgoTable *table, int seat, AlgoCall call) {
    AlgoBoard *board = &table->board;
    if (algo_card_at(table, call.slot) == call.card) {
        algo_reveal(table, call.slot);
        return true;
    }
    board->missed[call.slot] |= algo_bit(call.card);
    for (AlgoSlots own = algo_hidden_of(board, seat); own; own &= own - 1)
        board->disowned[algo_lowest(own)] |= algo_bit(call.card);
    return false;
}

void algo_view(const AlgoTable *table, int seat, AlgoView *view) {
    view->board = table->board;
    view->seat = seat;
    view->hand = table->hands[seat];
}

int algo_next_seat(const AlgoBoard *board, int seat) {
    do
        seat = seat + 1 == board->rows.count ? 0 : seat + 1;
    while (!algo_hidden_of(board, seat));
    return seat;
}
