#include "worker/games/cards/card_set.h"

#include "common/text.h"

#include <string.h>

static void entry_clear(void *data) {
    Entry *entry = data;
    g_free(entry->card.effects);
    g_free(entry->card.tests);
    g_array_unref(entry->knobs);
}

static void deck_clear(void *deck) {
    g_array_unref(((Deck *)deck)->copies);
}

static GHashTable *names_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

CardSet *card_set_new(void) {
    CardSet *set = g_new(CardSet, 1);
    *set = (CardSet){.entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                     .decks = g_array_new(FALSE, FALSE, sizeof(Deck)),
                     .pairs = g_array_new(FALSE, FALSE, sizeof(int[2])),
                     .files = g_array_new(FALSE, FALSE, sizeof(SourceFile)),
                     .numbers = names_new(),
                     .tribes = names_new(),
                     .classes = names_new(),
                     .strings = g_string_chunk_new(4096),
                     .notes = g_string_new(NULL)};
    g_array_set_clear_func(set->entries, entry_clear);
    g_array_set_clear_func(set->decks, deck_clear);
    return set;
}

void card_set_free(CardSet *set) {
    if (set->layout)
        set->free_layout(set->layout);
    g_array_unref(set->entries);
    g_array_unref(set->decks);
    g_array_unref(set->pairs);
    g_array_unref(set->files);
    g_hash_table_unref(set->numbers);
    g_hash_table_unref(set->tribes);
    g_hash_table_unref(set->classes);
    g_string_chunk_free(set->strings);
    g_string_free(set->notes, TRUE);
    g_free(set);
}

const char *card_set_keep(CardSet *set, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(set->strings, text);
}

bool card_set_add_card(CardSet *set, const char *name, const char *place, GError **error) {
    int twin = card_set_find_card(set, name, NULL);
    if (twin >= 0)
        return fail_input(error, "%s: the card \"%s\" is already at %s", place, name,
                          entry_at(set, twin)->place);
    if (!*name)
        return fail_input(error, "%s: the card has no name", place);
    Entry entry = {.name = g_string_chunk_insert(set->strings, name),
                   .place = place,
                   .card = {.needs = NO_TEST, .power = NO_CARD},
                   .knobs = g_array_new(FALSE, FALSE, sizeof(Knob))};
    g_array_append_val(set->entries, entry);
    g_hash_table_insert(set->numbers, text_fold(name),
                        GUINT_TO_POINTER(set->entries->len)); // NOLINT(*-to-ptr)
    return true;
}

bool card_set_add_deck(CardSet *set, const char *name, const char *place, GError **error) {
    if (card_set_find_deck(set, name, NULL) >= 0)
        return fail_input(error, "%s: there is already a deck named \"%s\"", place, name);
    if (!*name)
        return fail_input(error, "%s: the deck has no name", place);
    if (set->decks->len == SET_DECK_LIMIT)
        return fail_input(error, "%s: this passes the limit of %d decks", place, SET_DECK_LIMIT);
    Deck deck = {.name = g_string_chunk_insert(set->strings, name),
                 .place = place,
                 .hero = NO_CARD,
                 .copies = g_array_new(FALSE, FALSE, sizeof(Copies))};
    g_array_append_val(set->decks, deck);
    return true;
}

void card_set_add_file(CardSet *set, const Input *file, const char *folder) {
    SourceFile source = {file, card_set_keep(set, "%s%s", folder, file->name)};
    g_array_append_val(set->files, source);
}

int deck_size(const GArray *copies) {
    int size = 0;
    for (guint i = 0; i < copies->len; i++)
        size += copies_at(copies, i)->count;
    return size;
}

bool deck_add(const CardSet *set, Deck *deck, Copies copies, GError **error) {
    const Entry *entry = entry_at(set, copies.card);
    if (copies.count == 0)
        return true;
    if (entry->card.type == CARD_POWER)
        return fail_input(error, "%s is a hero power, which belongs to a hero and not in a deck",
                          entry->name);
    if (entry->card.type == CARD_HERO) {
        if (deck->hero != NO_CARD || copies.count > 1)
            return fail_input(error, "the deck %s has more than one hero", deck->name);
        deck->hero = copies.card;
        return true;
    }
    if (deck_size(deck->copies) + copies.count > DECK_LIMIT)
        return fail_input(error, "the deck %s passes the limit of %d cards", deck->name, DECK_LIMIT);
    guint at = 0;
    copies.parameter = NO_PARAMETER;
    while (at < deck->copies->len && copies_at(deck->copies, at)->card < copies.card)
        at++;
    if (at < deck->copies->len && copies_at(deck->copies, at)->card == copies.card)
        copies_at(deck->copies, at)->count += copies.count;
    else
        g_array_insert_val(deck->copies, at, copies);
    return true;
}

// `items` are structs that start with a name.
static void suggest_name(const GArray *items, const char *kind, const char *name, GError **error) {
    size_t size = g_array_get_element_size((GArray *)items);
    g_autofree const char **names = g_new0(const char *, items->len + 1);
    for (guint i = 0; i < items->len; i++)
        names[i] = *(const char **)(items->data + i * size);
    g_autofree char *suggestion = text_suggest(name, names);
    fail_input(error, "no %s is named \"%s\"; %s", kind, name, suggestion);
}

int card_set_find_card(const CardSet *set, const char *name, GError **error) {
    g_autofree char *folded = text_fold(name);
    int index = GPOINTER_TO_INT(g_hash_table_lookup(set->numbers, folded)) - 1;
    if (index < 0 && error)
        suggest_name(set->entries, "card", name, error);
    return index;
}

int card_set_find_deck(const CardSet *set, const char *name, GError **error) {
    for (guint i = 0; i < set->decks->len; i++)
        if (text_same(name, deck_at(set, (int)i)->name))
            return (int)i;
    if (error)
        suggest_name(set->decks, "deck", name, error);
    return -1;
}

bool card_set_read_pairs(CardSet *set, const Json *list, GError **error) {
    if (list)
        g_array_set_size(set->pairs, 0);
    JSON_EACH (item, list) {
        int pair[2] = {};
        int *deck = pair;
        if (item->type != JSON_ARRAY || item->count != 2)
            return json_fail(item, error, "expected a list of two decks' names");
        JSON_EACH (name, item) {
            if (!json_expect(name, JSON_STRING, error))
                return false;
            *deck = card_set_find_deck(set, name->string, error);
            if (*deck++ < 0)
                return json_locate_error(name, error);
        }
        g_array_append_vals(set->pairs, pair, 1);
    }
    return true;
}

int label_number(GHashTable *labels, const char *name) {
    if (!name || !*name)
        return 0;
    char *folded = text_fold(name);
    int number = GPOINTER_TO_INT(g_hash_table_lookup(labels, folded));
    number = number ? number : (int)g_hash_table_size(labels) + 1;
    g_hash_table_insert(labels, folded, GINT_TO_POINTER(number)); // NOLINT(*-to-ptr)
    return number;
}

static void reach(GHashTable *seen, const CardSet *set, GArray *cards, int card) {
    if (card != NO_CARD && g_hash_table_add(seen, entry_at(set, card)))
        g_array_append_val(cards, card);
}

bool card_set_close_over(const CardSet *set, GArray *cards, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) given = g_array_copy(cards);
    g_array_set_size(cards, 0);
    for (guint i = 0; i < given->len; i++)
        reach(seen, set, cards, g_array_index(given, int, i));
    for (guint i = 0; i < cards->len; i++) {
        const Entry *entry = entry_at(set, g_array_index(cards, int, i));
        if (entry->refusal)
            return fail_input(error, "cannot play %s: %s", entry->name, entry->refusal);
        reach(seen, set, cards, entry->card.power);
        for (int e = 0; e < entry->card.effect_count; e++)
            for (int c = 0; c < entry->card.effects[e].card_count; c++)
                reach(seen, set, cards, entry->card.effects[e].cards[c]);
    }
    return true;
}

static int16_t *knob_number(const Knob *knob, Card *card) {
    switch (knob->kind) {
    case KNOB_COST:
        return &card->cost;
    case KNOB_ATTACK:
        return &card->attack;
    case KNOB_HEALTH:
        return &card->health;
    case KNOB_SPELL_DAMAGE:
        return &card->spell_damage;
    case KNOB_SECOND:
        return &card->effects[knob->effect].second.number;
    case KNOB_TIMES:
        return &card->effects[knob->effect].times;
    default:
        return &card->effects[knob->effect].amount.number;
    }
}

int knob_value(const Knob *knob, const Card *card) {
    return *knob_number(knob, (Card *)card);
}

void knob_set(const Knob *knob, Card *card, int value) {
    *knob_number(knob, card) = (int16_t)value;
    if (knob->kind == KNOB_BOTH)
        card->effects[knob->effect].second.number = (int16_t)value;
}

Site site_of_json(const Input *file, const Json *value) {
    return (Site){file, value->start, value->end};
}

void edits_splice(Edits *edits, const Site *site, const char *text) {
    GArray *splices = g_hash_table_lookup(edits->splices, site->file);
    if (!splices)
        g_hash_table_insert(edits->splices, (Input *)site->file, splices = splices_new());
    g_autoptr(GString) lines = g_string_new(text);
    if (strchr(text, '\n') && strstr(site->file->bytes, "\r\n"))
        g_string_replace(lines, "\n", "\r\n", 0);
    splices_add(splices, site->start, site->end, "%s%s%s", site->before ? site->before : "", lines->str,
                site->after ? site->after : "");
}
