// playfarm schema
#include "master/cli/schema.h"

#include "common/text.h"
#include "master/cli/commands.h"

#include <math.h>

static void append_names(const char *const *names, bool nullable, GString *out) {
    g_string_append(out, "\"enum\":[");
    for (const char *const *name = names; *name; name++)
        text_append_json(name > names ? g_string_append_c(out, ',') : out, *name);
    g_string_append(out, nullable ? ",null]" : "]");
}

static void append_bound(const char *keyword, double bound, GString *out) {
    if (!isfinite(bound))
        return;
    g_string_append_printf(out, ",\"%s\":", keyword);
    text_append_number(out, bound);
}

static void append_object(const Field *fields, const char *selector, GString *out);

// The keywords for what a list or a map holds. They bind only objects, since some tables also take a name or
// a file in an object's place.
static void append_contents(const Field *field, GString *out) {
    if (field->type != FIELD_LIST && field->type != FIELD_MAP) {
        append_object(field->fields, NULL, g_string_append_c(out, ','));
        return;
    }
    g_string_append(out, field->type == FIELD_LIST ? ",\"items\":{" : ",\"additionalProperties\":{");
    append_object(field->fields, NULL, out);
    g_string_append_c(out, '}');
}

static void append_field(const Field *field, GString *out) {
    static const char *const types[] = {
        [FIELD_BOOL] = "boolean",  [FIELD_INT] = "integer",   [FIELD_INT64] = "integer",
        [FIELD_REAL] = "number",   [FIELD_TEXT] = "string",   [FIELD_CHOICE] = "string",
        [FIELD_OBJECT] = "object", [FIELD_STRING] = "string", [FIELD_LIST] = "array",
        [FIELD_MAP] = "object",    [FIELD_ANY] = NULL};
    text_append_json(out, field->key);
    text_append_json(g_string_append(out, ":{\"description\":"), field->help);
    if (types[field->type])
        g_string_append_printf(out, field->required ? ",\"type\":\"%s\"" : ",\"type\":[\"%s\",\"null\"]",
                               types[field->type]);
    if (field->type == FIELD_CHOICE)
        append_names(field->choices, !field->required, g_string_append_c(out, ','));
    if (field->low != 0 || field->high != 0) {
        append_bound("minimum", field->low, out);
        append_bound("maximum", field->high, out);
    }
    if (field->fields)
        append_contents(field, out);
    g_string_append_c(out, '}');
}

// `selector` is a further key, which has chosen this table.
static void append_object(const Field *fields, const char *selector, GString *out) {
    g_string_append(out, "\"additionalProperties\":false,\"required\":[");
    for (const Field *field = fields; field && field->key; field++)
        if (field->required)
            text_append_json(out->str[out->len - 1] == '[' ? out : g_string_append_c(out, ','), field->key);
    g_string_append(out, "],\"properties\":{\"comment\":{\"description\":\"A note.\",\"type\":\"string\"}");
    if (selector)
        g_string_append_printf(out, ",\"%s\":{}", selector);
    for (const Field *field = fields; field && field->key; field++)
        append_field(field, g_string_append_c(out, ','));
    g_string_append_c(out, '}');
}

// A game or an optimiser.
typedef struct {
    const char *name, *summary;
    const Field *settings;
} Variant;

// An object whose keys depend on the one that names a variant. Without `required`, the first is the default.
static void append_variants(const char *selector, bool required, const GArray *variants, GString *out) {
    g_autofree const char **names = g_new0(const char *, variants->len + 1);
    g_string_append(out, "{\"allOf\":[");
    for (guint i = 0; i < variants->len; i++) {
        const Variant *variant = &g_array_index(variants, Variant, i);
        names[i] = variant->name;
        g_string_append_printf(out, "%s{\"if\":{\"properties\":{\"%s\":{\"const\":\"%s\"}}", i ? "," : "",
                               selector, variant->name);
        if (required || i > 0)
            g_string_append_printf(out, ",\"required\":[\"%s\"]", selector);
        text_append_json(g_string_append(out, "},\"then\":{\"description\":"), variant->summary);
        append_object(variant->settings, selector, g_string_append_c(out, ','));
        g_string_append(out, "}}");
    }
    g_string_append_printf(out, "],\"properties\":{\"%s\":{", selector);
    append_names(names, false, out);
    g_string_append(out, "}}");
    if (required)
        g_string_append_printf(out, ",\"required\":[\"%s\"]", selector);
    g_string_append_c(out, '}');
}

void schema_append(const GameType *const *games, GString *out) {
    g_string_append(out, "{\"$schema\":\"http://json-schema.org/draft-07/schema#\","
                         "\"title\":\"A playfarm experiment\",\"type\":\"object\",");
    append_object(config_fields, NULL, out);
    g_autoptr(GArray) variants = g_array_new(FALSE, FALSE, sizeof(Variant));
    for (const GameType *const *game = games; *game; game++)
        g_array_append_vals(variants, &(Variant){(*game)->name, (*game)->summary, (*game)->settings}, 1);
    append_variants("name", true, variants, g_string_append(out, ",\"allOf\":[{\"properties\":{\"game\":"));
    g_array_set_size(variants, 0);
    for (const Optimiser *const *method = optimisers; *method; method++)
        g_array_append_vals(variants, &(Variant){(*method)->name, (*method)->summary, (*method)->settings},
                            1);
    append_variants("method", false, variants, g_string_append(out, ",\"search\":"));
    g_string_append(out, "}}]}\n");
}

bool command_schema(Host *host, const char *const *arguments, GError **error) {
    g_auto(GStrv) none =
        command_parse(arguments, "schema\nPrint the JSON Schema of configs, for editors.", NULL, 0, 0, error);
    if (!none)
        return false;
    g_autoptr(GString) out = g_string_new(NULL);
    schema_append(session_of(host)->games, out);
    return session_print(session_of(host), out->str, error);
}
