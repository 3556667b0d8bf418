// Deck building: the genome is the number of copies of each card of a pool, and keeps the deck's size.
#include "common/text.h"
#include "worker/games/cards/card_game.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Json *from, *name, *pool, *exclude;
    int copies;
} BuildKeys;

const Field build_fields[] = {
    {FIELD(BuildKeys, from, FIELD_STRING,
           "The deck to start from, whose hero and size are kept; the first unless given.")},
    {FIELD(BuildKeys, name, FIELD_STRING, "The new deck's name; \"new\" unless given.")},
    {FIELD(BuildKeys, copies, FIELD_INT, "The most copies of a card."), .low = 1, .high = DECK_LIMIT},
    {FIELD(BuildKeys, pool, FIELD_LIST, "Patterns for the cards to choose from; all unless given.")},
    {FIELD(BuildKeys, exclude, FIELD_LIST, "Patterns for cards to leave out.")},
    {},
};

bool name_matches(const Json *patterns, const char *name) {
    g_autofree char *folded = text_fold(name);
    JSON_EACH (item, patterns) {
        g_autofree char *pattern = text_fold(item->string);
        if (g_pattern_match_simple(pattern, folded))
            return true;
    }
    return false;
}

static bool check_patterns(const CardSet *set, const Json *patterns, GError **error) {
    JSON_EACH (pattern, patterns) {
        if (!json_expect(pattern, JSON_STRING, error))
            return false;
        if (!strpbrk(pattern->string, "*?") && card_set_find_card(set, pattern->string, error) == NO_CARD)
            return json_locate_error(pattern, error);
    }
    return true;
}

// A deck without a hero may take cards of any class.
static bool is_in_pool(const CardSet *set, const BuildKeys *keys, const Deck *start, const Entry *entry) {
    bool fits = entry->class == NEUTRAL || start->hero == NO_CARD ||
                entry->class == entry_at(set, start->hero)->class;
    return fits && !entry->token && entry->card.type < CARD_HERO &&
           (!keys->pool || name_matches(keys->pool, entry->name)) &&
           !name_matches(keys->exclude, entry->name);
}

static bool list_pool(const CardSet *set, const BuildKeys *keys, const Deck *start, GArray *pool,
                      GError **error) {
    guint next = 0;
    for (int card = 0; card < (int)set->entries->len; card++) {
        const Entry *entry = entry_at(set, card);
        Copies copies = {.card = card, .parameter = NO_PARAMETER};
        if (next < start->copies->len && copies_at(start->copies, next)->card == card)
            copies.count = copies_at(start->copies, next++)->count;
        bool pooled = is_in_pool(set, keys, start, entry);
        int most = pooled ? (entry->unique ? 1 : keys->copies) : 0;
        if (copies.count > most)
            return fail_input(error,
                              "%s starts with %d of %s, where the pool and the limit on copies allow %d",
                              start->name, copies.count, entry->name, most);
        if (pooled)
            g_array_append_val(pool, copies);
    }
    return true;
}

bool build_read(CardGame *game, const Json *build, GError **error) {
    const CardSet *set = game->set;
    BuildKeys keys = {.copies = 2};
    if (!fields_read(build, build_fields, &keys, error) || !check_patterns(set, keys.pool, error) ||
        !check_patterns(set, keys.exclude, error))
        return false;
    int from = keys.from ? card_set_find_deck(set, keys.from->string, error) : 0;
    if (from < 0)
        return json_locate_error(keys.from, error);
    const char *name = keys.name ? keys.name->string : "new";
    if (!*name || *name == '.' || strpbrk(name, "/\\") || card_set_find_deck(set, name, NULL) >= 0)
        return json_fail(keys.name ? keys.name : build, error,
                         "\"%s\" cannot be the new deck's \"name\": it must suit a file, and not be taken",
                         name);
    const Deck *start = deck_at(set, from);
    Deck deck = {name, start->place, start->hero, g_array_new(FALSE, FALSE, sizeof(Copies))};
    game->built = (int)game->lineups->len;
    game->most_copies = keys.copies;
    add_lineup(game, deck);
    return list_pool(set, &keys, start, deck.copies, error) || json_locate_error(build, error);
}

// In a run that builds a deck, every parameter is a number of copies.

static double least_copies(const Parameter *parameter) {
    return parameter->locked ? parameter->original : parameter->low;
}

static double most_copies(const Parameter *parameter) {
    return parameter->locked ? parameter->original : parameter->high;
}

static int size_of(const Space *space, const double *values) {
    double size = 0;
    for (int i = 0; i < space->count; i++)
        size += values[i];
    return (int)size;
}

// Picks a card by its weight; -1 if all are 0.
static int pick_card(const Space *space, Rng *rng, const int *weights) {
    int sum = 0;
    for (int i = 0; i < space->count; i++)
        sum += weights[i];
    int pick = sum ? rng_below(rng, sum) : -1;
    for (int i = 0; pick >= 0; i++) {
        pick -= weights[i];
        if (pick < 0)
            return i;
    }
    return -1;
}

// Adds cards until the deck is full. `room` says how many more of each may go in.
static void fill_deck(const Space *space, Rng *rng, int *room, double *values) {
    for (int missing = size_of(space, space->original) - size_of(space, values); missing > 0; missing--) {
        int card = pick_card(space, rng, room);
        if (card < 0)
            return;
        room[card]--;
        values[card]++;
    }
}

static void sample_deck(const Space *space, Rng *rng, double *out) {
    g_autofree int *room = g_new0(int, space->count);
    for (int i = 0; i < space->count; i++) {
        out[i] = least_copies(&space->parameters[i]);
        room[i] = (int)(most_copies(&space->parameters[i]) - out[i]);
    }
    fill_deck(space, rng, room, out);
}

// Exchanges one copy or, half the time, as many as can go from the one card to the other.
static void mutate_deck(const Space *space, Rng *rng, double *values) {
    g_autofree int *weights = g_new0(int, space->count);
    for (int i = 0; i < space->count; i++)
        weights[i] = (int)(values[i] - least_copies(&space->parameters[i]));
    int out = pick_card(space, rng, weights);
    for (int i = 0; i < space->count; i++)
        weights[i] = i != out && values[i] < most_copies(&space->parameters[i]);
    int in = pick_card(space, rng, weights);
    if (out < 0 || in < 0)
        return;
    double possible = fmin(values[out] - least_copies(&space->parameters[out]),
                           most_copies(&space->parameters[in]) - values[in]);
    double moved = rng_below(rng, 2) ? possible : 1;
    values[out] -= moved;
    values[in] += moved;
}

// Keeps what both parents have, and fills up from what only one has.
static void cross_decks(const Space *space, Rng *rng, const double *a, const double *b, double *out) {
    g_autofree int *room = g_new0(int, space->count);
    for (int i = 0; i < space->count; i++) {
        room[i] = (int)fabs(a[i] - b[i]);
        out[i] = fmin(a[i], b[i]);
    }
    fill_deck(space, rng, room, out);
}

static double decks_apart(const Space *space, const double *a, const double *b) {
    double differences = 0;
    for (int i = 0; i < space->count; i++)
        differences += fabs(a[i] - b[i]);
    return differences / 2;
}

static void describe_exchange(const Space *space, const double *from, const double *to, GString *out) {
    for (int sign = 1; sign >= -1; sign -= 2)
        for (int i = 0; i < space->count; i++)
            if ((to[i] - from[i]) * sign > 0)
                g_string_append_printf(out, "%+d %s\n", (int)(to[i] - from[i]), space->parameters[i].group);
}

static bool keeps_size(const Space *space, const double *values) {
    return size_of(space, values) == size_of(space, space->original);
}

const Genome deck_genome = {sample_deck, mutate_deck,       cross_decks,
                            decks_apart, describe_exchange, keeps_size};
