// The file formats of a card set. Each reader fills an empty set.
#pragma once

#include "worker/games/cards/card_set.h"

bool read_card_json(CardSet *set, const Input *file, GError **error);
bool read_card_sheet(CardSet *set, const Input *file, GError **error);
// Both lists are of Input. A card that cannot be read is marked as refused, and is no error yet.
bool read_metastone(CardSet *set, const GPtrArray *cards, const GPtrArray *decks, GError **error);
