// The parts of the short effect language that name characters, amounts and conditions.
#pragma once

#include "worker/games/cards/formats/draft.h"
#include "worker/games/cards/formats/words.h"

// A selection, gathered a word at a time. The order of its words does not matter.
typedef struct {
    Selection selection;
    bool any_word;
    bool chosen;
} Description;

Description description_new(void);
// Reads the next word or two into the description; sets `*taken` if they belong there.
bool describe_more(const CardSet *set, Phrase *phrase, Description *description, bool *taken, GError **error);
// Reads a whole phrase.
bool describe(const CardSet *set, Phrase phrase, Description *description, GError **error);

// The traits of the keyword that comes next, or 0.
unsigned take_keyword(Phrase *phrase);
// Reads a whole phrase such as "health of self" or "friendly minions".
bool read_quantity(const CardSet *set, Phrase phrase, Quantity *quantity, GError **error);
// Reads a whole phrase, and gives the index of its test, or NO_TEST with an error.
int read_condition(Draft *draft, Phrase phrase, GError **error);
// Says that the next word is not understood, and gives false.
bool fail_at_word(Phrase phrase, const char *expected, GError **error);
