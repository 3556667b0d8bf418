// A designer's cards and decks, with the place of every tunable number in the files that they came from.
#pragma once

#include "common/outputs.h"
#include "worker/games/cards/card.h"

enum { SET_DECK_LIMIT = 140, NEUTRAL = 0, NO_PARAMETER = -1 };

// Where a number is written. An empty site is where it would go, between `before` and `after`.
typedef struct {
    const Input *file; // NULL for a number that is in no file
    size_t start, end;
    const char *before, *after; // may be NULL
} Site;

typedef enum {
    KNOB_COST,
    KNOB_ATTACK,
    KNOB_HEALTH,
    KNOB_SPELL_DAMAGE,
    KNOB_AMOUNT, // of an effect, as are the rest
    KNOB_SECOND,
    KNOB_BOTH, // one number that stands for the attack and the health of a buff
    KNOB_TIMES,
} KnobKind;

// A number on a card that can be tuned.
typedef struct {
    KnobKind kind;
    int effect;
    Site site;
    int parameter; // or NO_PARAMETER
} Knob;

typedef struct {
    const char *name;
    const char *place;   // "FILE:LINE"
    const char *refusal; // why it cannot be played, or NULL
    int class;
    bool token;  // not for deck building
    bool unique; // deck building allows one copy
    Card card;
    GArray *knobs;
} Entry;

typedef struct {
    int card;
    int count;
    Site site;
    int parameter; // or NO_PARAMETER
} Copies;

typedef struct {
    const char *name;
    const char *place;
    int hero;       // or NO_CARD
    GArray *copies; // in the order of the cards in the set
    Site list;      // the whole list of cards, in a format that rewrites it
} Deck;

// What an export changes and adds.
typedef struct {
    GHashTable *splices; // Input -> GArray of Splice
    GPtrArray *outputs;
} Edits;

typedef struct CardSet CardSet;

// How decks are written back in one file format.
typedef struct {
    // Optional: for a format in which a card's copies are not one number at one site.
    void (*rewrite_deck)(const CardSet *set, const Deck *deck, const GArray *copies, Edits *edits);
    void (*add_deck)(const CardSet *set, const Deck *deck, Edits *edits);
} DeckWriter;

typedef struct {
    const Input *file;
    const char *name; // in an export
} SourceFile;

struct CardSet {
    GArray *entries;
    GArray *decks;
    GArray *pairs;         // of int[2]: the matchups that the file asks for, if any
    GArray *files;         // of SourceFile
    GHashTable *numbers;   // folded name -> 1 + the entry's index
    GHashTable *tribes;    // folded name -> number, from 1
    GHashTable *classes;   // likewise
    GStringChunk *strings; // that the members above point to
    GString *notes;        // what `check` should tell about the files
    const DeckWriter *writer;
    void *layout; // what the writer needs to know of the file
    GDestroyNotify free_layout;
};

CardSet *card_set_new(void);
void card_set_free(CardSet *set);
const char *card_set_keep(CardSet *set, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline Entry *entry_at(const CardSet *set, int index) {
    return &g_array_index(set->entries, Entry, index);
}

static inline Deck *deck_at(const CardSet *set, int index) {
    return &g_array_index(set->decks, Deck, index);
}

static inline Copies *copies_at(const GArray *copies, guint index) {
    return &g_array_index(copies, Copies, index);
}

// Readers name every card first, so that effects and decks can refer to later ones.
bool card_set_add_card(CardSet *set, const char *name, const char *place, GError **error);
// The new deck is the set's last.
bool card_set_add_deck(CardSet *set, const char *name, const char *place, GError **error);
void card_set_add_file(CardSet *set, const Input *file, const char *folder);
// Adds copies of a card, or makes it the deck's hero.
bool deck_add(const CardSet *set, Deck *deck, Copies copies, GError **error);
int deck_size(const GArray *copies);

// These give -1 for an unknown name. `error` may be NULL.
int card_set_find_card(const CardSet *set, const char *name, GError **error);
int card_set_find_deck(const CardSet *set, const char *name, GError **error);
// Reads a list of pairs of deck names into `pairs`.
bool card_set_read_pairs(CardSet *set, const Json *list, GError **error);
// The number of a tribe or class in one of the tables above, which is added if new. No name is 0.
int label_number(GHashTable *labels, const char *name);

// Appends to `cards`, a list of int, each card that those in it can bring into a game. Fails on a card that
// is refused.
bool card_set_close_over(const CardSet *set, GArray *cards, GError **error);

int knob_value(const Knob *knob, const Card *card);
void knob_set(const Knob *knob, Card *card, int value);
Site site_of_json(const Input *file, const Json *value);
// Line breaks in `text` become those of the file.
void edits_splice(Edits *edits, const Site *site, const char *text);
