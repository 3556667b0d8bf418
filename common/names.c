#include "common/names.h"

#include "common/text.h"

#include <string.h>

// `first` is the name in the first of `count` structs of the given size.
static Names *names_new(const char *kind, const void *first, size_t size, int count) {
    Names *names = g_new(Names, 1);
    *names = (Names){kind, count, g_new0(const char *, count + 1), g_new0(char *, count + 1),
                     g_hash_table_new(g_str_hash, g_str_equal)};
    for (int i = 0; i < count; i++) {
        names->names[i] = *(const char *const *)((const char *)first + size * i);
        names->folded[i] = text_fold(names->names[i]);
        g_hash_table_insert(names->places, names->folded[i], &names->folded[i]);
    }
    return names;
}

G_STATIC_ASSERT(offsetof(Parameter, name) == 0);
G_STATIC_ASSERT(offsetof(Metric, name) == 0);
G_STATIC_ASSERT(offsetof(Scenario, name) == 0);

Names *names_of_parameters(const Spec *spec) {
    return names_new("parameter", spec->space.parameters, sizeof(Parameter), spec->space.count);
}

Names *names_of_metrics(const Spec *spec) {
    return names_new("metric", spec->metrics, sizeof(Metric), spec->metric_count);
}

Names *names_of_scenarios(const Spec *spec) {
    return names_new("scenario", spec->scenarios, sizeof(Scenario), spec->scenario_count);
}

void names_free(Names *names) {
    if (!names)
        return;
    g_free(names->names);
    g_strfreev(names->folded);
    g_hash_table_unref(names->places);
    g_free(names);
}

// Suggests among the names as a pattern like the user's would write them: "*.win_rate" for "*.winrate".
static char *suggest_pattern(const Names *names, const char *pattern) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < names->count; i++) {
        const char *name = names->names[i];
        const char *last_dot = strrchr(name, '.');
        if (!strchr(pattern, '*') || !last_dot)
            g_ptr_array_add(candidates, g_strdup(name));
        if (!last_dot)
            continue;
        if (g_str_has_suffix(pattern, "*"))
            g_ptr_array_add(candidates, g_strdup_printf("%.*s.*", (int)(last_dot - name), name));
        else if (strchr(pattern, '*') || !strchr(pattern, '.'))
            g_ptr_array_add(candidates, g_strconcat("*", last_dot, NULL));
    }
    g_ptr_array_add(candidates, NULL);
    return text_suggest(pattern, (const char *const *)candidates->pdata);
}

GArray *names_match(const Names *names, const char *pattern, const Json *place, GError **error) {
    g_autofree char *folded = text_fold(pattern);
    g_autoptr(GPatternSpec) compiled = g_pattern_spec_new(folded);
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(int));
    bool wild = strpbrk(folded, "*?") != NULL;
    char **same = wild ? NULL : g_hash_table_lookup(names->places, folded);
    if (same)
        g_array_append_vals(matches, &(int){(int)(same - names->folded)}, 1);
    for (int i = 0; wild && i < names->count; i++)
        if (g_pattern_spec_match_string(compiled, names->folded[i]))
            g_array_append_val(matches, i);
    if (matches->len)
        return g_steal_pointer(&matches);
    g_autofree char *suggestion = suggest_pattern(names, pattern);
    json_fail(place, error, "no %s matches \"%s\"; %s", names->kind, pattern, suggestion);
    return NULL;
}

bool names_mark(const Names *names, const Json *patterns, bool *marks, bool mark, GError **error) {
    if (!patterns)
        return true;
    if (patterns->type == JSON_ARRAY) {
        JSON_EACH (pattern, patterns)
            if (!names_mark(names, pattern, marks, mark, error))
                return false;
        return true;
    }
    if (!json_expect(patterns, JSON_STRING, error))
        return false;
    g_autoptr(GArray) matches = names_match(names, patterns->string, patterns, error);
    for (guint i = 0; matches && i < matches->len; i++)
        marks[g_array_index(matches, int, i)] = mark;
    return matches != NULL;
}
