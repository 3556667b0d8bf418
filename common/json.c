// Looking at a JSON tree, and saying what is wrong with a value.
#include "common/json.h"

#include "common/text.h"

#include <math.h>

static const char *const type_names[] = {"null",     "true or false", "a number",
                                         "a string", "a list",        "an object"};

void json_free(Json *json) {
    if (!json)
        return;
    for (Json *child = json->first, *next = NULL; child; child = next) {
        next = child->next;
        json_free(child);
    }
    g_free(json->key);
    g_free(json->string);
    g_free(json->source);
    g_free(json);
}

const Json *json_get(const Json *object, const char *key) {
    if (!object || object->type != JSON_OBJECT)
        return NULL;
    JSON_EACH (member, object)
        if (text_same(member->key, key))
            return member;
    return NULL;
}

void json_remove(Json *object, const Json *member) {
    Json **link = &object->first;
    while (*link != member)
        link = &(*link)->next;
    Json *removed = *link;
    *link = removed->next;
    object->count--;
    json_free(removed);
}

const char *json_source(const Json *json) {
    while (!json->source)
        json = json->parent;
    return json->source;
}

static void append_path(GString *out, const Json *json) {
    if (!json->parent)
        return;
    append_path(out, json->parent);
    if (json->key) {
        g_string_append_printf(out, "%s%s", json->parent->parent ? "." : "", json->key);
        return;
    }
    int index = 0;
    for (const Json *sibling = json->parent->first; sibling && sibling != json; sibling = sibling->next)
        index++;
    g_string_append_printf(out, "[%d]", index);
}

bool json_locate_error(const Json *json, GError **error) {
    g_autoptr(GString) place = g_string_new(json_source(json));
    if (json->line)
        g_string_append_printf(place, ":%d", json->line);
    if (json->parent)
        append_path(g_string_append(place, ": "), json);
    g_prefix_error(error, "%s: ", place->str);
    return false;
}

void json_set_error(const Json *json, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail_input(error, "%s", message);
    json_locate_error(json, error);
}

static bool fail_expecting(const Json *json, const char *expected, GError **error) {
    g_autoptr(GString) found = g_string_new(NULL);
    if (json->type == JSON_NUMBER)
        text_append_number(found, json->number);
    else if (json->type == JSON_STRING)
        text_append_json(g_string_append(found, "the string "), json->string);
    else if (json->type == JSON_BOOL)
        g_string_append(found, json->number != 0 ? "true" : "false");
    else
        g_string_append(found, type_names[json->type]);
    return json_fail(json, error, "expected %s, found %s", expected, found->str);
}

bool json_expect(const Json *json, JsonType type, GError **error) {
    return json->type == type || fail_expecting(json, type_names[type], error);
}

static bool check_number(const Json *json, double low, double high, bool whole, GError **error) {
    if (json->type == JSON_NUMBER && json->number >= low && json->number <= high &&
        (!whole || json->number == floor(json->number)))
        return true;
    g_autoptr(GString) expected = g_string_new(whole ? "a whole number" : "a number");
    if (isfinite(low))
        text_append_number(g_string_append(expected, " from "), low);
    if (isfinite(high))
        text_append_number(g_string_append(expected, " up to "), high);
    return fail_expecting(json, expected->str, error);
}

bool json_real(const Json *json, double low, double high, double *out, GError **error) {
    if (!check_number(json, low, high, false, error))
        return false;
    *out = json->number;
    return true;
}

bool json_int(const Json *json, int low, int high, int *out, GError **error) {
    if (!check_number(json, low, high, true, error))
        return false;
    *out = (int)json->number;
    return true;
}

bool json_int64(const Json *json, double low, double high, gint64 *out, GError **error) {
    const double exact = 0x1p53 - 1; // beyond it, a double may not be the number that was written
    if (!check_number(json, fmax(low, -exact), fmin(high, exact), true, error))
        return false;
    *out = (gint64)json->number;
    return true;
}

bool json_choice(const Json *json, const char *const *choices, int *out, GError **error) {
    if (!json_expect(json, JSON_STRING, error))
        return false;
    int index = text_find(json->string, choices);
    if (index < 0) {
        g_autofree char *suggestion = text_suggest(json->string, choices);
        return json_fail(json, error, "\"%s\" is not known; %s", json->string, suggestion);
    }
    *out = index;
    return true;
}
