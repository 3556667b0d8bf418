#include "master/report/terminal.h"

#include <math.h>
#include <string.h>

enum { MOST_PATCH_LINES = 60, MOST_OTHERS = 12, MOST_METRICS = 80 };

void table_add_estimate(TextTable *table, const Json *json) {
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
        table_add_estimate(comparison->table,
                           json_get(group ? json_get(measurement, group) : measurement, name));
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
            add_row(comparison, "metrics", name->string ? name->string : "");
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
        table_append_text(g_string_append(out, "  "), line->string ? line->string : "");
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
        table_add(table, "%s", summary_text(scenario, "name"));
        for (int i = 0; i < columns; i++)
            table_add(table, json_get(scenario, counts[i]) ? "%.0f" : "-",
                      summary_number(scenario, counts[i]));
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

static void append_others(const Json *others, GString *out) {
    g_autoptr(TextTable) table = table_new("lrll");
    g_ptr_array_add(table->cells, g_strdup("also measured"));
    table_add(table, "individual");
    table_add(table, "change in fitness");
    table_add(table, "patch");
    int shown = 0;
    for (const Json *other = others->first; other && shown < MOST_OTHERS; other = other->next, shown++) {
        table_add(table, "%s %s", summary_text(other, "role"), summary_text(other, "label"));
        table_add(table, "%.0f", summary_number(other, "individual"));
        table_add_estimate(table, json_get(other, "improvement"));
        g_ptr_array_add(table->cells, summary_patch_line(other, 1));
    }
    table_append(table, "", g_string_append_c(out, '\n'));
    if (others->count > shown)
        g_string_append_printf(out, "... and %d more; --json has them all\n", others->count - shown);
}

static void append_heading(const Json *run, GString *out) {
    g_autofree char *status = summary_status(run);
    g_autofree char *verdict = summary_verdict(run);
    g_autofree char *heading =
        g_strdup_printf("Run %.0f, %s: %s.", summary_number(run, "run"), summary_text(run, "name"), status);
    table_append_text(out, heading);
    g_string_append_printf(out, "\n%s%s\n", verdict, *verdict ? "\n" : "");
}

void terminal_append_run(const Json *run, GString *out) {
    append_heading(run, out);
    append_patch(json_get(run, "so_far"), out);
    const Json *best = json_get(run, "best");
    if (!best || best->type != JSON_OBJECT)
        return;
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

static void add_candidate(TextTable *table, const char *name, const Json *candidate) {
    table_add_row(table, name, NULL);
    table_add(table, "%.0f",
              fmax(summary_number(candidate, "individual"), 1)); // the original has no number here
    table_add_estimate(table, json_get(candidate, "fitness"));
    table_add_estimate(table, json_get(candidate, "improvement"));
    g_ptr_array_add(table->cells, summary_patch_line(candidate, 3));
    table_add_row(table, summary_fault(candidate), NULL);
}

void terminal_append_candidates(const Json *simulation, GString *out) {
    g_autoptr(GPtrArray) ranked = summary_ranked(json_get(simulation, "candidates"), NULL);
    g_autoptr(TextTable) table = table_new("lrllll");
    table_add_row(table, "candidate", "individual", "fitness (95% interval)", "change in fitness", "patch",
                  "", NULL);
    add_candidate(table, "(the original)", simulation);
    for (guint i = 0; i < ranked->len; i++)
        add_candidate(table, summary_text(ranked->pdata[i], "label"), ranked->pdata[i]);
    table_append(table, "", out);
    g_string_append(out, ranked->len > 1 ? "\n" LUCKY_TOP_NOTE "\n" : "");
}

TextTable *terminal_list_of_runs(void) {
    TextTable *table = table_new("rllllrrll");
    table_add_row(table, "run", "name", "game", "method", "status", "seed", "games", "verdict",
                  "change in fitness", NULL);
    return table;
}

void terminal_list_run(TextTable *table, const Json *run) {
    table_add(table, "%.0f", summary_number(run, "run"));
    table_add_row(table, summary_text(run, "name"), summary_text(run, "game"),
                  json_get(run, "method") ? summary_text(run, "method") : "simulation",
                  summary_text(run, "status"), summary_text(run, "seed"), NULL);
    table_add(table, "%.0f", summary_number(run, "games"));
    table_add_row(table, summary_text(run, "verdict"), NULL);
    table_add_estimate(table, json_get(run, "improvement"));
}
