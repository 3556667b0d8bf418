// Settings declared as tables. One table reads an object into a struct, refuses unknown keys with a
// suggestion, and describes the object to the JSON Schema.
#pragma once

#include "common/json.h"

typedef enum {
    FIELD_BOOL,   // bool
    FIELD_INT,    // int, within low..high
    FIELD_INT64,  // int64_t, within low..high
    FIELD_REAL,   // double, within low..high
    FIELD_TEXT,   // const char *, which lives as long as the tree
    FIELD_CHOICE, // int or enum: the index in `choices`
    FIELD_OBJECT, // a struct, read with `fields`
    // The rest store the `const Json *`, for the caller to read on or to name in a message.
    FIELD_STRING, // a string, such as a file's name
    FIELD_LIST,   // an array; `fields`, if given, describes the items
    FIELD_MAP,    // an object with keys of the user's choosing; `fields`, if given, describes the values
    FIELD_ANY,
} FieldType;

// A table ends with an all-zero entry.
typedef struct Field Field;
struct Field {
    const char *key;
    FieldType type;
    size_t offset;    // in the struct
    const char *help; // one sentence, which editors show
    double low, high; // both 0: unbounded
    const char *const *choices;
    const Field *fields;
    bool required;
};

// The start of an entry whose key is the member's name:
//   {FIELD(Settings, health, FIELD_INT, "Help."), .low = 1, .high = 99}
#define FIELD(Struct, member, field_type, help_text)                                                         \
    .key = #member, .type = (field_type), .offset = offsetof(Struct, member), .help = (help_text)

// Fills the members whose keys are present, so `target` starts with the defaults. A null counts as absent.
// Every object may also hold a "comment". A NULL `object` sets nothing.
bool fields_read(const Json *object, const Field *fields, void *target, GError **error);
// Whether the key of a map's member is one that every object may hold.
bool fields_is_comment(const Json *member);
