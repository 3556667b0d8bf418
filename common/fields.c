#include "common/fields.h"

#include "common/text.h"

#include <limits.h>
#include <math.h>

static bool read_number(const Json *json, const Field *field, void *member, GError **error) {
    bool bounded = field->low != 0 || field->high != 0;
    double low = bounded ? field->low : -INFINITY;
    double high = bounded ? field->high : INFINITY;
    if (field->type == FIELD_INT)
        return json_int(json, (int)fmax(low, INT_MIN), (int)fmin(high, INT_MAX), member, error);
    if (field->type == FIELD_INT64)
        return json_int64(json, low, high, member, error);
    return json_real(json, low, high, member, error);
}

static bool keep_value(const Json *json, JsonType type, void *member, GError **error) {
    *(const Json **)member = json;
    return json_expect(json, type, error);
}

static bool read_field(const Json *json, const Field *field, void *member, GError **error) {
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)member = json->number != 0;
        return json_expect(json, JSON_BOOL, error);
    case FIELD_TEXT:
        *(const char **)member = json->string;
        return json_expect(json, JSON_STRING, error);
    case FIELD_CHOICE:
        return json_choice(json, field->choices, member, error);
    case FIELD_OBJECT:
        return fields_read(json, field->fields, member, error);
    case FIELD_STRING:
        return keep_value(json, JSON_STRING, member, error);
    case FIELD_LIST:
        return keep_value(json, JSON_ARRAY, member, error);
    case FIELD_MAP:
        return keep_value(json, JSON_OBJECT, member, error);
    case FIELD_ANY:
        return keep_value(json, json->type, member, error);
    default:
        return read_number(json, field, member, error);
    }
}

static bool fail_unknown(const Json *member, const Field *fields, GError **error) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (const Field *field = fields; field->key; field++)
        g_ptr_array_add(keys, (char *)field->key);
    g_ptr_array_add(keys, NULL);
    g_autofree char *suggestion = text_suggest(member->key, (const char *const *)keys->pdata);
    return json_fail(member, error, "unknown key; %s", suggestion);
}

bool fields_is_comment(const Json *member) {
    return (member->type == JSON_STRING || member->type == JSON_NULL) && text_same(member->key, "comment");
}

bool fields_read(const Json *object, const Field *fields, void *target, GError **error) {
    if (!object)
        return true;
    if (!json_expect(object, JSON_OBJECT, error))
        return false;
    JSON_EACH (member, object) {
        const Field *field = fields;
        while (field->key && !text_same(field->key, member->key))
            field++;
        if (!field->key && !fields_is_comment(member))
            return fail_unknown(member, fields, error);
        bool present = field->key && (member->type != JSON_NULL || field->required);
        if (present && !read_field(member, field, (char *)target + field->offset, error))
            return false;
    }
    for (const Field *field = fields; field->key; field++)
        if (field->required && !json_get(object, field->key))
            return json_fail(object, error, "the key \"%s\" is missing. %s", field->key, field->help);
    return true;
}
