// Text to tree. cJSON parses; a second walk over the text finds where each value stood, and refuses what
// cJSON would silently get wrong.
#include "common/json.h"

#include "common/text.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *text, *at;
    int line;
} Cursor;

static void advance_to(Cursor *cursor, const char *place) {
    for (; cursor->at < place; cursor->at++)
        cursor->line += *cursor->at == '\n' || (*cursor->at == '\r' && cursor->at[1] != '\n');
}

static void skip_separators(Cursor *cursor) {
    const char *end = cursor->at;
    while (*end && ((unsigned char)*end <= ' ' || *end == ',' || *end == ':'))
        end++;
    advance_to(cursor, end);
}

// False at an escape where cJSON would cut the string short.
static bool skip_string(Cursor *cursor) {
    const char *end = cursor->at + 1;
    for (; *end != '"'; end++) {
        if (*end != '\\' || *++end != 'u')
            continue;
        if (strspn(end + 1, "0123456789abcdefABCDEF") < 4 || g_str_has_prefix(end, "u0000"))
            return false;
    }
    advance_to(cursor, end + 1);
    return true;
}

static bool check_unique_keys(const Json *object, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    JSON_EACH (member, object)
        if (!g_hash_table_add(seen, text_fold(member->key)))
            return json_fail(member, error, "duplicate key; keep one of the two");
    return true;
}

static bool read_value(Cursor *cursor, const cJSON *parsed, Json *json, int depth, GError **error);

static bool read_children(Cursor *cursor, const cJSON *parsed, Json *json, int depth, GError **error) {
    if (depth == JSON_DEEPEST)
        return json_fail(json, error, "nested more than %d deep", JSON_DEEPEST);
    cursor->at++;
    Json **tail = &json->first;
    for (const cJSON *item = parsed->child; item; item = item->next) {
        Json *child = *tail = g_new0(Json, 1);
        tail = &child->next;
        child->parent = json;
        child->key = g_strdup(item->string);
        json->count++;
        skip_separators(cursor);
        if (child->key && !skip_string(cursor))
            return json_fail(json, error, "a key holds a \\u escape that is no character");
        if (!read_value(cursor, item, child, depth + 1, error))
            return false;
    }
    skip_separators(cursor);
    cursor->at++;
    return json->type == JSON_ARRAY || check_unique_keys(json, error);
}

static bool read_value(Cursor *cursor, const cJSON *parsed, Json *json, int depth, GError **error) {
    skip_separators(cursor);
    json->line = cursor->line;
    json->start = (size_t)(cursor->at - cursor->text);
    if (cJSON_IsArray(parsed) || cJSON_IsObject(parsed)) {
        json->type = cJSON_IsArray(parsed) ? JSON_ARRAY : JSON_OBJECT;
        if (!read_children(cursor, parsed, json, depth, error))
            return false;
    } else if (cJSON_IsString(parsed)) {
        json->type = JSON_STRING;
        json->string = g_strdup(parsed->valuestring);
        if (!skip_string(cursor))
            return json_fail(json, error, "a \\u escape is no character; write a backslash as \\\\");
    } else {
        json->type = cJSON_IsNumber(parsed) ? JSON_NUMBER : cJSON_IsBool(parsed) ? JSON_BOOL : JSON_NULL;
        json->number = cJSON_IsNumber(parsed) ? parsed->valuedouble : cJSON_IsTrue(parsed);
        while (g_ascii_isalnum(*cursor->at) || *cursor->at == '+' || *cursor->at == '-' || *cursor->at == '.')
            cursor->at++;
        if (!isfinite(json->number))
            return json_fail(json, error, "the number is too large");
    }
    json->end = (size_t)(cursor->at - cursor->text);
    return true;
}

static void report_syntax(const char *text, const char *fault, const char *source, GError **error) {
    const char *cause = json_syntax_cause(text, &fault);
    Cursor cursor = {text, text, 1};
    advance_to(&cursor, fault);
    g_autofree char *near = g_utf8_make_valid(fault, (gssize)MIN(strcspn(fault, "\r\n"), 24));
    fail_input(error, "%s:%d: invalid JSON syntax near '%s': %s", source, cursor.line, near,
               cause ? cause : "look for a missing comma, colon, quote or bracket");
}

Json *json_parse(const char *text, size_t size, const char *source, GError **error) {
    text = size ? text : "";
    g_autofree char *terminated = g_strndup(text, size);
    Cursor cursor = {terminated, terminated, 1};
    const char *fault = NULL;
    if (!g_utf8_validate_len(text, size, &fault)) {
        advance_to(&cursor, terminated + (fault - text));
        fail_input(error, "%s:%d: the text is not in the UTF-8 encoding; save it as UTF-8", source,
                   cursor.line);
        return NULL;
    }
    if (g_str_has_prefix(terminated, "\ufeff"))
        cursor.at += strlen("\ufeff");
    cJSON *parsed = cJSON_ParseWithOpts(cursor.at, &fault, true);
    if (!parsed) {
        report_syntax(cursor.at, fault ? fault : cursor.at, source, error);
        return NULL;
    }
    g_autoptr(Json) root = g_new0(Json, 1);
    root->source = g_strdup(source);
    bool read = read_value(&cursor, parsed, root, 0, error);
    cJSON_Delete(parsed);
    return read ? g_steal_pointer(&root) : NULL;
}
