// Assignments are counted by dealing the free cards in ascending order: each either fills the next open slot
// of one row or stays outside the rows. A state is a `fill` (how many open slots of each row are filled, as a
// mixed-radix number) and the number of cards left outside; together they say which card is next. A forward
// and a backward pass over the states give every marginal.
#include "worker/games/algo/inference.h"

#include "common/maths.h"

#include <glib.h>
#include <string.h>

const char *const algo_engine_names[ALGO_ENGINE_COUNT + 1] = {"propagate", "support", "posterior", NULL};

// The slots of one row that have several candidates, and one more that accepts nothing.
typedef struct {
    uint32_t stride;                      // from a fill's index to that with one more slot of this row filled
    uint8_t slot[ALGO_MAX_CARDS + 1];     // where each is in AlgoRows
    uint32_t ranks[ALGO_MAX_CARDS + 1];   // its candidates, by rank among the free cards
    uint32_t in_time[ALGO_MAX_CARDS + 1]; // the ranks up to its last candidate
} OpenRow;

typedef struct {
    OpenRow rows[ALGO_MAX_ROWS];
    int row_count;
    int spare; // free cards that stay outside the rows
    uint32_t fills;
    uint8_t card_of_rank[ALGO_MAX_CARDS];
} Lattice;

struct AlgoFill {
    uint64_t filled; // a byte for each row
    uint32_t index;
    uint32_t depth;  // slots filled in all rows
    uint32_t window; // a bit for each number of cards outside that is worth following
};

void algo_counter_init(AlgoCounter *counter, int rows, int cards) {
    // The states are most when the cards are shared evenly between the rows and the outside.
    size_t states = 1;
    for (int bin = 0; bin <= rows; bin++)
        states *= (size_t)((cards + bin) / (rows + 1)) + 1;
    counter->before = g_new(uint64_t, states);
    counter->after = g_new(uint64_t, states);
    counter->reached = g_new(uint32_t, states);
    counter->fills = g_new(AlgoFill, states + 1);
}

void algo_counter_clear(AlgoCounter *counter) {
    g_free(counter->before);
    g_free(counter->after);
    g_free(counter->reached);
    g_free(counter->fills);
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
    int i = 0;
    for (; slots; slots &= slots - 1, i++) {
        row->slot[i] = (uint8_t)algo_lowest(slots);
        uint32_t ranks = 0;
        uint32_t last = 0;
        for (AlgoCards cards = rows->candidates[row->slot[i]]; cards; cards &= cards - 1)
            ranks |= last = algo_bit(rank_of_card[algo_lowest(cards)]);
        row->ranks[i] = ranks;
        row->in_time[i] = last | (last - 1);
    }
    row->slot[i] = 0;
    row->ranks[i] = 0;
    row->in_time[i] = UINT32_MAX;
}

// `rows` must be propagated, which leaves fixed slots with nothing more to say about open ones.
static bool build_lattice(Lattice *lattice, const AlgoRows *rows, AlgoSlots open, AlgoCards free_cards) {
    uint8_t rank_of_card[ALGO_MAX_CARDS] = {};
    int ranks = 0;
    for (; free_cards; free_cards &= free_cards - 1) {
        lattice->card_of_rank[ranks] = (uint8_t)algo_lowest(free_cards);
        rank_of_card[algo_lowest(free_cards)] = (uint8_t)ranks++;
    }
    lattice->spare = ranks - algo_size(open);
    if (lattice->spare < 0)
        return false;
    lattice->row_count = 0;
    lattice->fills = 1;
    for (int r = 0; r < rows->count; r++) {
        AlgoSlots slots = open & algo_row_slots(rows, r);
        if (!slots)
            continue;
        OpenRow *row = &lattice->rows[lattice->row_count++];
        open_row(row, rows, slots, rank_of_card);
        row->stride = lattice->fills;
        lattice->fills *= (uint32_t)algo_size(slots) + 1;
    }
    return true;
}

static int next_slot(const AlgoFill *fill, int row) {
    return (int)(fill->filled >> 8 * row & 0xff);
}

// The numbers of cards outside with which a fill can be reached, and no row's last chance has gone by.
static uint32_t viable_window(const Lattice *lattice, const AlgoFill *fill, uint32_t reached) {
    uint32_t window = (reached | -reached) & algo_bits_below(lattice->spare + 1);
    for (int row = 0; row < lattice->row_count; row++)
        window &= (uint32_t)((uint64_t)lattice->rows[row].in_time[next_slot(fill, row)] >> fill->depth);
    return window;
}

// Those with which the next card fits the next slot of a row.
static uint32_t accepted(const Lattice *lattice, const AlgoFill *fill, int row) {
    return (uint32_t)((uint64_t)lattice->rows[row].ranks[next_slot(fill, row)] >> fill->depth) & fill->window;
}

// Lists the fills that can be reached, breadth first, and returns how many there are.
static size_t count_forward(const Lattice *lattice, const AlgoCounter *counter) {
    const size_t width = (size_t)lattice->spare + 1;
    memset(counter->before, 0, lattice->fills * width * sizeof *counter->before);
    memset(counter->reached, 0, lattice->fills * sizeof *counter->reached);
    counter->before[0] = counter->reached[0] = 1;
    counter->fills[0] = (AlgoFill){};
    size_t count = 1;
    for (AlgoFill *fill = counter->fills; fill < counter->fills + count; fill++) {
        fill->window = viable_window(lattice, fill, counter->reached[fill->index]);
        if (!fill->window)
            continue;
        uint64_t *before = &counter->before[fill->index * width];
        for (size_t outside = 1; outside < width; outside++)
            before[outside] += before[outside - 1];
        for (int row = 0; row < lattice->row_count; row++) {
            uint32_t set = accepted(lattice, fill, row);
            if (!set)
                continue;
            uint32_t next = fill->index + lattice->rows[row].stride;
            counter->fills[count] =
                (AlgoFill){fill->filled + (UINT64_C(1) << 8 * row), next, fill->depth + 1};
            count += !counter->reached[next];
            counter->reached[next] |= set;
            for (; set; set &= set - 1)
                counter->before[next * width + algo_lowest(set)] += before[algo_lowest(set)];
        }
    }
    return count;
}

static void count_backward(const Lattice *lattice, const AlgoCounter *counter, size_t count, AlgoOdds *odds) {
    const size_t width = (size_t)lattice->spare + 1;
    const size_t full = (lattice->fills - 1) * width;
    memset(counter->after, 0, full * sizeof *counter->after);
    for (size_t outside = 0; outside < width; outside++)
        counter->after[full + outside] = 1;
    while (count-- > 0) {
        const AlgoFill *fill = &counter->fills[count];
        if (!fill->window || fill->index == lattice->fills - 1)
            continue;
        const uint64_t *before = &counter->before[fill->index * width];
        uint64_t *after = &counter->after[fill->index * width];
        const uint8_t *card = &lattice->card_of_rank[fill->depth];
        for (int row = 0; row < lattice->row_count; row++) {
            uint64_t *ways = odds->ways[lattice->rows[row].slot[next_slot(fill, row)]];
            for (uint32_t set = accepted(lattice, fill, row); set; set &= set - 1) {
                size_t outside = (size_t)algo_lowest(set);
                uint64_t finishes = after[lattice->rows[row].stride * width + outside];
                after[outside] += finishes;
                ways[card[outside]] += before[outside] * finishes;
            }
        }
        for (size_t outside = width - 1; outside > 0; outside--)
            after[outside - 1] += after[outside];
    }
    odds->assignments = counter->after[0];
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
    for (AlgoSlots slots = open; slots; slots &= slots - 1)
        memset(odds->ways[algo_lowest(slots)], 0, sizeof odds->ways[0]);
    count_backward(&lattice, counter, count_forward(&lattice, counter), odds);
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
