// JSON as a tree that remembers where each value stood: messages name the line and the key path, and exports
// splice new values into the original bytes. cJSON does the parsing.
#pragma once

#include "common/error.h"

#include <stddef.h>

enum { JSON_DEEPEST = 64 };

typedef enum { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonType;

typedef struct Json Json;
struct Json {
    JsonType type;
    char *key;     // within the parent object, else NULL
    char *string;  // valid UTF-8
    double number; // finite; 0 or 1 for JSON_BOOL
    int count;     // of children
    Json *first, *next, *parent;
    char *source;      // where the text came from; set on the root of each parsed text only
    int line;          // from 1; 0 in a value that came from the command line
    size_t start, end; // the value's bytes in the text
};

// Accepts a byte-order mark and any line ends. Refuses, naming the cause: comments, trailing commas, keys
// that repeat (whatever their case), text that is not UTF-8, and nesting past JSON_DEEPEST.
Json *json_parse(const char *text, size_t size, const char *source, GError **error);
// The likely cause of a syntax error that cJSON reports at `*fault`, which may be moved back to it; or NULL.
const char *json_syntax_cause(const char *text, const char **fault);
void json_free(Json *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Json, json_free)

// Applies `PATH=VALUE`, making objects along the path as needed. A value that is not JSON is a string. A key
// that holds dots goes in brackets: `parameters[Storm.cost].lock=true`.
bool json_override(Json *root, const char *assignment, GError **error);

#define JSON_EACH(child, container)                                                                          \
    for (const Json *(child) = (container) ? (container)->first : NULL; (child); (child) = (child)->next)

// An object's member, whatever the case of its key; NULL if there is none or `object` is no object.
const Json *json_get(const Json *object, const char *key);
// Takes a member out of an object, and frees it.
void json_remove(Json *object, const Json *member);
// The file that a value came from, or "--set".
const char *json_source(const Json *json);

// Sets an input error, "FILE:LINE: key.path: message", and gives false.
#define json_fail(json, error, ...) (json_set_error(json, error, __VA_ARGS__), failed())
void json_set_error(const Json *json, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Puts "FILE:LINE: key.path: " before an error that is already set, and gives false.
bool json_locate_error(const Json *json, GError **error);

// Each checks the type and the bounds, and otherwise says what was found and what would do.
bool json_expect(const Json *json, JsonType type, GError **error);
bool json_real(const Json *json, double low, double high, double *out, GError **error);
bool json_int(const Json *json, int low, int high, int *out, GError **error);
bool json_int64(const Json *json, double low, double high, gint64 *out, GError **error);
bool json_choice(const Json *json, const char *const *choices, int *out, GError **error);
