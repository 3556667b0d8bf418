#include "master/report/terminal.h"

#include "master/report/progress.h"
#include "master/report/table.h"

#include <math.h>
#include <string.h>

enum { MOST_PATCH_LINES = 60, MOST_OTHERS = 12, MOST_METRICS = 80 };

static double number_of(const Json *object, const char *key) {
    const Json *json = json_get(object, key);
    return json && json->type == JSON_NUMBER ? json->number : NAN;
}

static const char *string_of(const Json *json) {
    return json && json->string ? json->string : "";
}

Estimate estimate_of_json(const Json *json) {
    return (Estimate){number_of(json, "value"), number_of(json, "low"), number_of(json, "high")};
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

static void add_estimate(TextTable *table, const Json *json) {
    g_ptr_array_add(table->cells, estimate_text(estimate_of_json(json)));
}

// A table with a column for each of one or two measurements.
typedef struct {
    TextTable *table;
    const Json *measurements[2];
    int count;
} Comparison;

static void add_row(const Comparison *comparison, const char *group, const char *name) {
    table_add(comparison->table, "%s", name);
    for (int i = 0; i < comparison->count; i++) {
        const Json *measurement = comparison->measurements[i];
        add_estimate(comparison->table, json_get(group ? json_get(measurement, group) : measurement, name));
    }
}

static void add_gap(const Comparison *comparison) {
    for (int i = 0; i <= comparison->count; i++)
        table_add(comparison->table, "%s", "");
}

static void add_scores(const Comparison *comparison) {
    const Json *first = comparison->measurements[0];
    const Json *key_metrics = json_get(first, "key_metrics");
    int shown = 0;
    JSON_EACH (name, key_metrics)
        if (shown++ < MOST_METRICS)
            add_row(comparison, "metrics", string_of(name));
    static const char *const groups[] = {"constraints", "terms"};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        const Json *group = json_get(first, groups[i]);
        if (group && group->count)
            add_gap(comparison);
        JSON_EACH (term, group)
            add_row(comparison, groups[i], term->key ? term->key : "");
    }
    add_row(comparison, NULL, "fitness");
}

static void append_patch(const Json *measurement, GString *out) {
    const Json *patch = json_get(measurement, "patch");
    int shown = 0;
    JSON_EACH (line, patch) {
        if (shown++ == MOST_PATCH_LINES) {
            g_string_append_printf(out, "  ... and %d more; --json has them all\n",
                                   patch->count - MOST_PATCH_LINES);
            break;
        }
        table_append_text(g_string_append(out, "  "), string_of(line));
        g_string_append_c(out, '\n');
    }
    if (shown)
        g_string_append_c(out, '\n');
}

static void append_scenarios(const Json *measurement, GString *out) {
    static const char *const counts[] = {"games", "wins", "losses", "draws"};
    const Json *scenarios = json_get(measurement, "scenarios");
    bool sides = false;
    JSON_EACH (scenario, scenarios)
        sides |= json_get(scenario, "wins") != NULL;
    g_autoptr(TextTable) table = table_new(sides ? "lrrrr" : "lr");
    int columns = sides ? 4 : 1;
    table_add(table, "scenario");
    for (int i = 0; i < columns; i++)
        table_add(table, "%s", counts[i]);
    JSON_EACH (scenario, scenarios) {
        table_add(table, "%s", string_of(json_get(scenario, "name")));
        for (int i = 0; i < columns; i++)
            table_add(table, json_get(scenario, counts[i]) ? "%.0f" : "-", number_of(scenario, counts[i]));
    }
    table_append(table, "", out);
}

void terminal_append_measurement(const Json *measurement, GString *out) {
    append_patch(measurement, out);
    append_scenarios(measurement, out);
    g_autoptr(TextTable) table = table_new("ll");
    table_add(table, "%s", "");
    table_add(table, "value (95%% interval)");
    add_scores(&(Comparison){table, {measurement}, 1});
    table_append(table, "", g_string_append_c(out, '\n'));
}

static void append_heading(const Json *run, GString *out) {
    g_string_append_printf(out, "Run %.0f, ", number_of(run, "run"));
    table_append_text(out, string_of(json_get(run, "name")));
    table_append_text(g_string_append(out, ": "), string_of(json_get(run, "status")));
    if (json_get(run, "method"))
        g_string_append_printf(out, " after %.0f generations and %.0f games", number_of(run, "generations"),
                               number_of(run, "games"));
    double seconds = number_of(json_get(run, "timing"), "seconds");
    if (seconds > 0)
        append_duration(g_string_append(out, ", in "), seconds);
    g_string_append(out, ".\n");
}

static void append_verdict(const Json *run, GString *out) {
    const char *verdict = string_of(json_get(run, "verdict"));
    g_autofree char *gain = estimate_text(estimate_of_json(json_get(run, "improvement")));
    if (strcmp(verdict, "no change") == 0)
        g_string_append(
            out, json_get(run, "method") ? "No change: nothing beat the original on fresh games.\n\n" : "\n");
    else if (strcmp(verdict, "improved") == 0)
        g_string_append_printf(out, "This patch raises the fitness by %s on fresh games:\n\n", gain);
    else if (strcmp(verdict, "changed") == 0)
        g_string_append_printf(out, "This patch changes the fitness by %s on fresh games:\n\n", gain);
    else
        g_string_append_printf(out, "The constraints are NOT met. The nearest changes the fitness by %s:\n\n",
                               gain);
}

static void append_others(const Json *others, GString *out) {
    g_autoptr(TextTable) table = table_new("lrll");
    g_ptr_array_add(table->cells, g_strdup("also measured"));
    table_add(table, "individual");
    table_add(table, "change in fitness");
    table_add(table, "patch");
    int shown = 0;
    for (const Json *other = others->first; other && shown < MOST_OTHERS; other = other->next, shown++) {
        const Json *patch = json_get(other, "patch");
        int changes = patch ? patch->count : 0;
        table_add(table, "%s %s", string_of(json_get(other, "role")), string_of(json_get(other, "label")));
        table_add(table, "%.0f", number_of(other, "individual"));
        add_estimate(table, json_get(other, "improvement"));
        table_add(table, changes > 1 ? "%s, and %d more" : "%s", changes ? string_of(patch->first) : "none",
                  changes - 1);
    }
    table_append(table, "", g_string_append_c(out, '\n'));
    if (others->count > shown)
        g_string_append_printf(out, "... and %d more; --json has them all\n", others->count - shown);
}

void terminal_append_run(const Json *run, GString *out) {
    append_heading(run, out);
    const Json *best = json_get(run, "best");
    if (!best || best->type != JSON_OBJECT)
        return;
    append_verdict(run, out);
    append_patch(best, out);
    const Json *patch = json_get(best, "patch");
    bool changed = patch && patch->count;
    g_autoptr(TextTable) table = table_new(changed ? "lll" : "ll");
    table_add(table, "value (95%% interval)");
    table_add(table, "original");
    if (changed)
        table_add(table, "patched");
    add_scores(&(Comparison){table, {json_get(run, "original"), best}, changed ? 2 : 1});
    table_append(table, "", out);
    const Json *others = json_get(run, "others");
    if (others && others->count)
        append_others(others, out);
}
