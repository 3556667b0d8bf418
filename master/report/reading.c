#include "master/report/reading.h"

#include "common/text.h"
#include "master/experiment/finding.h"
#include "master/report/progress.h"

#include <math.h>
#include <string.h>

enum { MOST_EFFECTS = 3, MOST_INFEASIBLE = 3 };

Json *summary_parse(const char *text, GError **error) {
    return json_parse(text, strlen(text), "the database is damaged; its summary", error);
}

double summary_number(const Json *object, const char *key) {
    const Json *json = json_get(object, key);
    return json && json->type == JSON_NUMBER ? json->number : NAN;
}

const char *summary_text(const Json *object, const char *key) {
    const Json *json = json_get(object, key);
    return json && json->string ? json->string : "";
}

const Json *summary_first(const Json *object, const char *key) {
    const Json *list = json_get(object, key);
    return list ? list->first : NULL;
}

int summary_count(const Json *list) {
    return list ? list->count : 0;
}

char *summary_value_text(const Json *value) {
    GString *text = g_string_new(value ? value->string : NULL);
    if (value && value->type == JSON_NUMBER)
        text_append_number(text, value->number);
    return g_string_free(text, FALSE);
}

Estimate estimate_of_json(const Json *json) {
    return (Estimate){summary_number(json, "value"), summary_number(json, "low"),
                      summary_number(json, "high")};
}

char *estimate_text(Estimate estimate) {
    if (isnan(estimate.value))
        return g_strdup("-");
    double width = estimate.high - estimate.low;
    if (width == 0)
        return g_strdup_printf("%.6g", estimate.value);
    if (!isfinite(width))
        return g_strdup_printf("%.4g (too few games)", estimate.value);
    int decimals = (int)fmin(fmax(1 - floor(log10(width)), 0), 9);
    return g_strdup_printf("%.*f (%.*f to %.*f)", decimals, estimate.value, decimals, estimate.low, decimals,
                           estimate.high);
}

bool summary_breaks_constraints(const Json *measured) {
    const Json *met = json_get(measured, "constraints_met");
    return met && met->number == 0;
}

const char *summary_fault(const Json *measured) {
    const char *infeasible = summary_text(measured, "infeasible");
    return *infeasible || !summary_breaks_constraints(measured) ? infeasible : "constraints not met";
}

char *summary_patch_line(const Json *measured, int most_changes) {
    int count = summary_count(json_get(measured, "patch"));
    GString *line = g_string_new(count ? NULL : "none");
    const Json *change = summary_first(measured, "patch");
    for (int i = 0; change && i < most_changes; i++, change = change->next)
        g_string_append_printf(line, "%s%s", i ? "; " : "", change->string ? change->string : "");
    if (change)
        g_string_append_printf(line, ", and %d more", count - most_changes);
    return g_string_free(line, FALSE);
}

static int fitter_first(const void *a, const void *b) {
    const Json *const pair[] = {*(const Json *const *)a, *(const Json *const *)b};
    int faults = (*summary_fault(pair[0]) != 0) - (*summary_fault(pair[1]) != 0);
    double first = fmax(summary_number(json_get(pair[0], "fitness"), "value"), -INFINITY);
    double second = fmax(summary_number(json_get(pair[1], "fitness"), "value"), -INFINITY);
    return faults ? faults : (first < second) - (first > second);
}

GPtrArray *summary_ranked(const Json *list, const char *role) {
    GPtrArray *ranked = g_ptr_array_new();
    JSON_EACH (item, list)
        if (!role || strcmp(summary_text(item, "role"), role) == 0)
            g_ptr_array_add(ranked, (Json *)item);
    g_ptr_array_sort(ranked, fitter_first);
    return ranked;
}

char *summary_status(const Json *run) {
    GString *out = g_string_new(summary_text(run, "status"));
    if (json_get(run, "method"))
        g_string_append_printf(out, " after %.0f generations and %.0f games",
                               summary_number(run, "generations"), summary_number(run, "games"));
    else
        g_string_append_printf(out, " a simulation of %.0f games", summary_number(run, "games"));
    double seconds = summary_number(json_get(run, "timing"), "seconds");
    if (seconds > 0)
        append_duration(g_string_append(out, ", in "), seconds);
    return g_string_free(out, FALSE);
}

static char *no_change_text(const Json *run) {
    g_autoptr(GPtrArray) choices = summary_ranked(json_get(run, "others"), ROLE_CANDIDATE);
    if (!choices->len)
        return g_strdup("No change: nothing beat the original.");
    g_autofree char *gain = estimate_text(estimate_of_json(json_get(choices->pdata[0], "improvement")));
    return g_strdup_printf("No change: the search's choice did not clearly beat the original on fresh games. "
                           "It changes the fitness by %s%s.",
                           gain,
                           *summary_fault(choices->pdata[0]) ? ", and breaks a constraint or a rule" : "");
}

char *summary_verdict(const Json *run) {
    const char *verdict = summary_text(run, "verdict");
    const Json *so_far = json_get(run, "so_far");
    g_autofree char *gain = estimate_text(estimate_of_json(json_get(run, "improvement")));
    if (so_far)
        return g_strdup_printf("The search's choice so far is individual %.0f%s, which scored %.5g in %.0f "
                               "of the search's own games. "
                               "Luck flatters that score; `simulate` on the database measures it fairly%c",
                               summary_number(so_far, "individual"),
                               summary_first(so_far, "patch") ? "" : ", the original",
                               summary_number(so_far, "fitness"), summary_number(so_far, "games"),
                               summary_first(so_far, "patch") ? ':' : '.');
    if (!*verdict)
        return g_strdup("No generation has been saved yet.");
    if (strcmp(verdict, "no change") == 0)
        return json_get(run, "method") ? no_change_text(run) : g_strdup("");
    if (strcmp(verdict, "improved") == 0)
        return g_strdup_printf("This patch raises the fitness by %s on fresh games:", gain);
    if (strcmp(verdict, "changed") == 0)
        return g_strdup_printf("This patch changes the fitness by %s on fresh games:", gain);
    if (!summary_first(json_get(run, "best"), "patch"))
        return g_strdup("The constraints are NOT met by the original, and nothing nearer is known.");
    return g_strdup_printf("The constraints are NOT met. The nearest changes the fitness by %s:", gain);
}

GPtrArray *study_lines(const Json *study, char **note) {
    GPtrArray *lines = g_ptr_array_new();
    int infeasible = 0;
    JSON_EACH (point, json_get(study, "points"))
        if (!json_get(point, "infeasible") || ++infeasible <= MOST_INFEASIBLE)
            g_ptr_array_add(lines, (Json *)point);
    *note = infeasible > MOST_INFEASIBLE
                ? g_strdup_printf("%d more changes cannot be undone alone.", infeasible - MOST_INFEASIBLE)
                : NULL;
    return lines;
}

static int larger_first(const void *a, const void *b) {
    double lead = fabs((*(const Json *const *)a)->number) - fabs((*(const Json *const *)b)->number);
    return (lead < 0) - (lead > 0);
}

char *study_effects(const Json *point) {
    if (json_get(point, "infeasible"))
        return g_strconcat("it cannot be undone alone: ", summary_text(point, "infeasible"), NULL);
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    JSON_EACH (term, json_get(point, "by_term"))
        if (term->key && term->number != 0)
            g_ptr_array_add(terms, (Json *)term);
    g_ptr_array_sort(terms, larger_first);
    GString *text = g_string_new(summary_breaks_constraints(point) ? "the constraints fail without it" : "");
    for (guint i = 0; i < MIN(terms->len, MOST_EFFECTS); i++) {
        const Json *term = terms->pdata[i];
        g_string_append_printf(text, fabs(term->number) < 1000 ? "%s%s %+.3g" : "%s%s %+.0f",
                               text->len ? ", " : "", term->key, term->number);
    }
    return g_string_free(text, FALSE);
}
