// The short language in which playfarm's own formats write keywords and effects. docs/cards-format.md has it.
#pragma once

#include "worker/games/cards/formats/draft.h"
#include "worker/games/cards/formats/words.h"

bool read_keywords(Draft *draft, const GArray *words, GError **error);
bool read_effects(Draft *draft, const GArray *words, GError **error);
// Reads a text of keywords or of effects with one of the two above.
typedef bool WordReader(Draft *draft, const GArray *words, GError **error);
bool read_text(Draft *draft, WordReader *reader, Text text, GError **error);
// The number of a class in a card set, where "neutral" and "any" are no class.
int class_number(CardSet *set, const char *name);
