// `--set PATH=VALUE`.
#include "common/json.h"

#include "common/text.h"

#include <string.h>

static const char override_source[] = "--set";

static Json *new_value(JsonType type) {
    Json *json = g_new0(Json, 1);
    json->type = type;
    json->source = g_strdup(override_source);
    return json;
}

static void forget_lines(Json *json) {
    json->line = 0;
    for (Json *child = json->first; child; child = child->next)
        forget_lines(child);
}

static Json *parse_value(const char *text, GError **error) {
    bool meant_as_json = *text == '{' || *text == '[' || *text == '"';
    Json *value = json_parse(text, strlen(text), override_source, meant_as_json ? error : NULL);
    if (value) {
        forget_lines(value);
    } else if (!meant_as_json) {
        value = new_value(JSON_STRING);
        value->string = g_strdup(text);
    }
    return value;
}

// Takes the next key off the path, leaving it at the separator that follows.
static char *take_key(const char **path) {
    const char *start = *path + (**path == '.');
    if (*start == '[') {
        const char *end = strchr(start, ']');
        *path = end ? end + 1 : start;
        return end ? g_strndup(start + 1, (size_t)(end - start - 1)) : NULL;
    }
    *path = start + strcspn(start, ".[=");
    return *path > start ? g_strndup(start, (size_t)(*path - start)) : NULL;
}

// The link that holds a member or a list item; for a new member, the empty link at the end.
static Json **find_link(Json *container, const char *key, GError **error) {
    guint64 index = 0;
    if (container->type != JSON_OBJECT &&
        (!container->count || !g_ascii_string_to_unsigned(key, 10, 0, container->count - 1, &index, NULL))) {
        json_fail(container, error, "has no part \"%s\" for --set to change", key);
        return NULL;
    }
    Json **link = &container->first;
    while (*link && (container->type == JSON_OBJECT ? !text_same((*link)->key, key) : index-- > 0))
        link = &(*link)->next;
    return link;
}

static void put_at(Json *container, Json **link, const char *key, Json *value) {
    value->parent = container;
    value->key = container->type == JSON_OBJECT ? g_strdup(key) : NULL;
    value->next = *link ? (*link)->next : NULL;
    container->count += !*link;
    json_free(*link);
    *link = value;
}

bool json_override(Json *root, const char *assignment, GError **error) {
    if (!g_utf8_validate(assignment, -1, NULL))
        return fail_input(error,
                          "--set takes only UTF-8 text; rename the file, or change the terminal's encoding");
    const char *path = assignment;
    Json *container = root;
    for (int depth = 0; depth < JSON_DEEPEST; depth++) {
        g_autofree char *key = take_key(&path);
        if (!key || !*path)
            break;
        Json **link = find_link(container, key, error);
        if (!link)
            return false;
        if (*path == '=') {
            Json *value = parse_value(path + 1, error);
            if (value)
                put_at(container, link, key, value);
            return value != NULL;
        }
        if (!*link)
            put_at(container, link, key, new_value(JSON_OBJECT));
        container = *link;
    }
    return fail_input(error, "--set %s: expected PATH=VALUE, such as search.population=40", assignment);
}
