// What the parts of the MetaStone reader share.
//
// A key or a class that is not understood refuses the card: it could change what the card does.
#pragma once

#include "worker/games/cards/formats/draft.h"

typedef struct {
    Draft draft;
    const Input *file;
} Translation;

// A name of MetaStone's and what it stands for. A table ends with a NULL name.
typedef struct {
    const char *name;
    int first, second;
} Meaning;

extern const Meaning metastone_attributes[]; // traits

// Fails on a key of `object` that is not "class", "comment" or among `keys`, which are separated by spaces.
bool metastone_only_keys(const Json *object, const char *keys, GError **error);
// The meaning of the string under `key`, which is `absent` if there is none (NULL: it is required).
const Meaning *metastone_meaning(const Json *object, const char *key, const Meaning *table,
                                 const char *absent, GError **error);
// Leaves `*number` alone if there is no such key.
bool metastone_number(const Json *object, const char *key, int *number, GError **error);
// NULL with an error if there is none, or it has another type.
const Json *metastone_member(const Json *object, const char *key, JsonType type, GError **error);
// Whether `key` holds that string, in any letter case.
bool metastone_says(const Json *object, const char *key, const char *text);
// Some of MetaStone's files write true as a string.
bool metastone_flag(const Json *object, const char *key);

// Leaves `*selection` alone if there is no such key.
bool metastone_target(const Json *object, const char *key, Selection *selection, GError **error);
// `filter` may be NULL.
bool metastone_filter(Translation *translation, const Json *filter, Selection *selection, GError **error);
// Gives the test's index, or NO_TEST with an error.
int metastone_condition(Translation *translation, const Json *condition, GError **error);
// Reads a number, or an object that computes one.
bool metastone_quantity(Translation *translation, const Json *value, Quantity *quantity, GError **error);

// Each adds effects to the draft. An ability holds a "spell" and perhaps a "targetSelection".
bool metastone_ability(Translation *translation, const Json *ability, const Json *condition, GError **error);
bool metastone_trigger(Translation *translation, const Json *trigger, bool attached, GError **error);
bool metastone_deathrattle(Translation *translation, const Json *spell, GError **error);
bool metastone_aura(Translation *translation, const Json *aura, GError **error);
