// A card while a reader builds it. The checks that every file format needs are here.
#pragma once

#include "worker/games/cards/card_set.h"

typedef struct {
    CardSet *set;
    Entry *entry;
    Card *card; // the entry's
    Effect effects[CARD_EFFECT_LIMIT];
    Test tests[CARD_TEST_LIMIT];
} Draft;

// Where the numbers of an effect are written.
typedef struct {
    Site amount, second, times;
    bool both; // `amount` stands for `second` too
} EffectSites;

extern const char *const card_type_names[];

Selection selection_of(Group lanes, Scope scope);
Effect effect_new(void);
// The range that a comparison with `number` allows, as the least and the most.
typedef enum { BELOW, AT_MOST, EXACTLY, AT_LEAST, ABOVE } Comparison;
void comparison_range(Comparison comparison, int number, int16_t *least, int16_t *most);

bool card_type_has(CardType type, KnobKind kind);

void draft_begin(Draft *draft, CardSet *set, int index);
// Fails if the cost, attack or health is missing from a type of card that has one, or the reverse.
bool draft_check_presence(const Draft *draft, KnobKind kind, bool present, GError **error);
bool draft_set_power(Draft *draft, const char *name, GError **error);
// Sets the cost, attack, health or spell damage.
bool draft_set_number(Draft *draft, KnobKind kind, int value, Site site, GError **error);
// Gives the test's index, or NO_TEST with an error.
int draft_add_test(Draft *draft, Test test, GError **error);
bool draft_choose(Draft *draft, Selection choice, GError **error);
bool draft_add_effect(Draft *draft, Effect effect, const EffectSites *sites, GError **error);
bool draft_finish(Draft *draft, GError **error);
// Checks the types of the cards that a card names, once all are read.
bool card_check_references(const CardSet *set, const Card *card, GError **error);
