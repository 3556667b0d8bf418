// Assignments are counted by dealing the free cards in ascending order: each either fills the next open slot
// of one row or stays outside the rows. A state is a `fill` (how many open slots of each row are filled, as a
// mixed-radix number) and the number of cards left outside; together they say which card is next. A forward
// and a backward pass over the states give every marginal.
#include "worker/games/algo/inference.h"

#include "common/maths.h"

#include <glib.h>
#include <string.h>

const char *const algo_engine_names[ALGO_ENGINE_COUNT + 1] = {"propagate", "support", "posterior", NULL};

// The slots of one row that have several candidates.
typedef struct {
    int length;
    int filled;
    size_t stride;                       // from a state to the one with one more slot of this row filled
    uint8_t slot[ALGO_MAX_CARDS + 1];    // where each is in AlgoRows
    AlgoCards ranks[ALGO_MAX_CARDS + 1]; // its candidates, by rank among the free cards; empty past the end
} OpenRow;

typedef struct {
    OpenRow rows[ALGO_MAX_ROWS];
    int row_count;
    int filled; // in all rows
    int spare;  // free cards that stay outside the rows
    size_t states;
    uint8_t card_of_rank[ALGO_MAX_CARDS];
} Lattice;

void algo_counter_init(AlgoCounter *counter, int rows, int cards) {
    // The states are most when the cards are shared evenly between the rows and the outside.
    size_t states = 1;
    for (int bin = 0; bin <= rows; bin++)
        states *= (size_t)((cards + bin) / (rows + 1)) + 1;
    counter->before = g_new(uint64_t, states);
    counter->after = g_new(uint64_t, states);
}

void algo_counter_clear(AlgoCounter *counter) {
    g_free(counter->before);
    g_free(counter->after);
}

// One sweep each way settles the order within a row.
static void narrow_row(AlgoCards *candidates, int length, AlgoCards fixed) {
    AlgoCards allowed = ~UINT32_C(0);
    for (int i = 0; i < length; i++) {
        AlgoCards taken = algo_several(candidates[i]) ? fixed : 0;
        AlgoCards cards = candidates[i] & ~taken & allowed;
        candidates[i] = cards;
        allowed = cards ^ -cards; // everything above the lowest
    }
    allowed = ~UINT32_C(0);
    for (int i = length - 1; i >= 0; i--) {
        candidates[i] &= allowed;
        allowed = UINT32_C(0x7fffffff) >> __builtin_clz(candidates[i] | 1); // everything below the highest
    }
}

// Returns false if a slot has no candidate or two slots are fixed to one card.
static bool find_fixed(const AlgoRows *rows, AlgoCards *fixed) {
    AlgoCards found = 0;
    AlgoCards faults = 0;
    for (int slot = 0; slot < algo_slot_count(rows); slot++) {
        AlgoCards cards = rows->candidates[slot];
        AlgoCards single = cards & -(AlgoCards)!algo_several(cards);
        faults |= (found & single) | (cards == 0);
        found |= single;
    }
    *fixed = found;
    return faults == 0;
}

bool algo_propagate(AlgoRows *rows) {
    AlgoCards fixed = 0;
    if (!find_fixed(rows, &fixed))
        return false;
    AlgoCards applied = 0;
    do {
        applied = fixed;
        for (int row = 0; row < rows->count; row++)
            narrow_row(&rows->candidates[rows->start[row]], rows->start[row + 1] - rows->start[row], fixed);
        if (!find_fixed(rows, &fixed))
            return false;
    } while (fixed != applied);
    return true;
}

static AlgoSlots open_slots(const AlgoRows *rows, AlgoCards *free_cards) {
    AlgoSlots open = 0;
    *free_cards = 0;
    for (int slot = 0; slot < algo_slot_count(rows); slot++) {
        uint32_t several = algo_several(rows->candidates[slot]);
        open |= several << slot;
        *free_cards |= rows->candidates[slot] & -several;
    }
    return open;
}

static void open_row(OpenRow *row, const AlgoRows *rows, AlgoSlots slots, const uint8_t *rank_of_card) {
    row->length = 0;
    row->filled = 0;
    for (; slots; slots &= slots - 1) {
        int slot = algo_lowest(slots);
        AlgoCards ranks = 0;
        for (AlgoCards cards = rows->candidates[slot]; cards; cards &= cards - 1)
            ranks |= algo_bit(rank_of_card[algo_lowest(cards)]);
        row->slot[row->length] = (uint8_t)slot;
        row->ranks[row->length++] = ranks;
    }
    row->slot[row->length] = 0;
    row->ranks[row->length] = 0;
}

// `rows` must be propagated, which leaves fixed slots with nothing more to say about open ones.
static bool build_lattice(Lattice *lattice, const AlgoRows *rows, AlgoSlots open, AlgoCards free_cards) {
    uint8_t rank_of_card[ALGO_MAX_CARDS] = {0};
    int ranks = 0;
    for (; free_cards; free_cards &= free_cards - 1) {
        lattice->card_of_rank[ranks] = (uint8_t)algo_lowest(free_cards);
        rank_of_card[algo_lowest(free_cards)] = (uint8_t)ranks++;
    }
    lattice->spare = ranks - algo_size(open);
    if (lattice->spare < 0)
        return false;
    lattice->row_count = 0;
    lattice->filled = 0;
    lattice->states = (size_t)lattice->spare + 1;
    for (int r = 0; r < rows->count; r++) {
        AlgoSlots slots = open & algo_row_slots(rows, r);
        if (!slots)
            continue;
        OpenRow *row = &lattice->rows[lattice->row_count++];
        open_row(row, rows, slots, rank_of_card);
        row->stride = lattice->states;
        lattice->states *= (size_t)row->length + 1;
    }
    return true;
}

static void next_fill(Lattice *lattice) {
    OpenRow *row = lattice->rows;
    for (; row->filled == row->length; row++) {
        lattice->filled -= row->length;
        row->filled = 0;
    }
    row->filled++;
    lattice->filled++;
}

static void previous_fill(Lattice *lattice) {
    OpenRow *row = lattice->rows;
    for (; row->filled == 0; row++) {
        lattice->filled += row->length;
        row->filled = row->length;
    }
    row->filled--;
    lattice->filled--;
}

// Bit n is set if the next slot of `row` accepts the card that comes up when n cards are outside.
static uint32_t accepted(const Lattice *lattice, const OpenRow *row) {
    return (row->ranks[row->filled] >> lattice->filled) & algo_bits_below(lattice->spare + 1);
}

// Returns the number of assignments, and leaves the lattice at its last fill.
static uint64_t count_forward(Lattice *lattice, uint64_t *before) {
    const int spare = lattice->spare;
    memset(before, 0, lattice->states * sizeof *before);
    before[0] = 1;
    for (uint64_t *here = before;; here += spare + 1, next_fill(lattice)) {
        uint64_t ways = here[0];
        for (int outside = 1; outside <= spare; outside++)
            here[outside] = ways += here[outside];
        if (here + spare + 1 == before + lattice->states)
            return ways;
        if (ways == 0)
            continue;
        for (const OpenRow *row = lattice->rows; row < lattice->rows + lattice->row_count; row++)
            for (uint32_t set = accepted(lattice, row); set; set &= set - 1)
                here[row->stride + (size_t)algo_lowest(set)] += here[algo_lowest(set)];
    }
}

static void count_backward(Lattice *lattice, const AlgoCounter *counter, AlgoOdds *odds) {
    const int spare = lattice->spare;
    size_t state = lattice->states - (size_t)spare - 1;
    memset(counter->after, 0, state * sizeof *counter->after);
    for (size_t last = state; last < lattice->states; last++)
        counter->after[last] = 1;
    while (state > 0) {
        state -= (size_t)spare + 1;
        previous_fill(lattice);
        const uint64_t *before = &counter->before[state];
        uint64_t *after = &counter->after[state];
        if (before[spare] == 0)
            continue;
        const uint8_t *card = &lattice->card_of_rank[lattice->filled];
        for (const OpenRow *row = lattice->rows; row < lattice->rows + lattice->row_count; row++) {
            uint64_t *ways = odds->ways[row->slot[row->filled]];
            for (uint32_t set = accepted(lattice, row); set; set &= set - 1) {
                size_t outside = (size_t)algo_lowest(set);
                uint64_t finishes = after[row->stride + outside];
                after[outside] += finishes;
                ways[card[outside]] += before[outside] * finishes;
            }
        }
        for (int outside = spare - 1; outside >= 0; outside--)
            after[outside] += after[outside + 1];
    }
}

static void drop_unsupported(AlgoOdds *odds, AlgoSlots open) {
    for (; open; open &= open - 1) {
        int slot = algo_lowest(open);
        for (AlgoCards cards = odds->rows.candidates[slot]; cards; cards &= cards - 1) {
            int card = algo_lowest(cards);
            odds->rows.candidates[slot] ^= (AlgoCards)(odds->ways[slot][card] == 0) << card;
        }
    }
}

static bool count_assignments(AlgoCounter *counter, AlgoOdds *odds) {
    AlgoCards free_cards = 0;
    AlgoSlots open = open_slots(&odds->rows, &free_cards);
    Lattice lattice;
    if (!build_lattice(&lattice, &odds->rows, open, free_cards))
        return false;
    odds->assignments = count_forward(&lattice, counter->before);
    for (AlgoSlots slots = open; slots; slots &= slots - 1)
        memset(odds->ways[algo_lowest(slots)], 0, sizeof odds->ways[0]);
    count_backward(&lattice, counter, odds);
    drop_unsupported(odds, open);
    return odds->assignments > 0;
}

bool algo_infer(AlgoEngine engine, const AlgoRows *rows, AlgoCounter *counter, AlgoOdds *odds) {
    odds->engine = engine;
    odds->rows = *rows;
    odds->assignments = 0;
    return algo_propagate(&odds->rows) && (engine == ALGO_PROPAGATE || count_assignments(counter, odds));
}

static bool is_uniform(const AlgoOdds *odds, int slot) {
    return odds->engine != ALGO_POSTERIOR || !algo_several(odds->rows.candidates[slot]);
}

double algo_chance(const AlgoOdds *odds, int slot, int card) {
    AlgoCards candidates = odds->rows.candidates[slot];
    if (!(candidates & algo_bit(card)))
        return 0;
    if (is_uniform(odds, slot))
        return 1.0 / algo_size(candidates);
    return (double)odds->ways[slot][card] / (double)odds->assignments;
}

AlgoCards algo_likeliest(const AlgoOdds *odds, int slot) {
    AlgoCards cards = odds->rows.candidates[slot];
    if (is_uniform(odds, slot))
        return cards;
    AlgoCards likeliest = 0;
    uint64_t most = 0;
    for (; cards; cards &= cards - 1) {
        uint64_t ways = odds->ways[slot][algo_lowest(cards)];
        likeliest = (ways > most ? 0 : likeliest) | (ways >= most ? cards & -cards : 0);
        most = MAX(most, ways);
    }
    return likeliest;
}

double algo_entropy(const AlgoRows *rows, AlgoSlots slots) {
    // One logarithm of the product, so that equal products tie exactly.
    double product = 1;
    for (; slots; slots &= slots - 1)
        product *= algo_size(rows->candidates[algo_lowest(slots)]);
    return product == 1 ? 0 : maths_log(product) / G_LN2;
}
