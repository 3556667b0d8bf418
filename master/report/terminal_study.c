// An `explain` or a `sweep` in a terminal.
#include "master/report/terminal.h"

#include <math.h>

static void append_explanation(const Json *study, GString *out) {
    g_autoptr(TextTable) table = table_new("lll");
    table_add_row(table, "change", "adds to the fitness (95% interval)", "mostly through", NULL);
    g_autofree char *note = NULL;
    g_autoptr(GPtrArray) lines = study_lines(study, &note);
    for (guint i = 0; i < lines->len; i++) {
        const Json *point = lines->pdata[i];
        table_add_row(table, summary_text(point, "label"), NULL);
        table_add_estimate(table, json_get(point, "contribution"));
        g_ptr_array_add(table->cells, study_effects(point));
    }
    table_append(table, "", out);
    if (note)
        g_string_append_printf(out, "%s\n", note);
}

static void append_line_of_points(const Json *study, const Json *axis, GString *out) {
    const Json *metrics = json_get(json_get(study, "base"), "metrics");
    g_autofree char *alignments = g_strnfill(4 + (size_t)summary_count(metrics), 'l');
    g_autoptr(TextTable) table = table_new(alignments);
    table_add_row(table, summary_text(axis, "parameter"), "fitness", "change", NULL);
    JSON_EACH (metric, metrics)
        table_add_row(table, metric->key, NULL);
    table_add_row(table, "", NULL);
    const Json *value = summary_first(axis, "values");
    for (const Json *point = summary_first(study, "points"); point && value;
         point = point->next, value = value->next) {
        g_ptr_array_add(table->cells, summary_value_text(value));
        table_add_estimate(table, json_get(point, "fitness"));
        table_add_estimate(table, json_get(point, "change"));
        JSON_EACH (metric, json_get(point, "metrics"))
            table_add(table, isnan(summary_number(metric, "value")) ? "-" : "%.4g",
                      summary_number(metric, "value"));
        table_add_row(table, summary_fault(point), NULL);
    }
    table_append(table, "", out);
}

// `metric` is NULL for the fitness.
static void append_grid(const Json *study, const Json *down, const char *metric, GString *out) {
    const Json *columns = json_get(down->next, "values");
    g_autofree char *alignments = g_strnfill(1 + (size_t)summary_count(columns), 'r');
    g_autoptr(TextTable) table = table_new(alignments);
    table_add(table, "%s \\ %s", summary_text(down, "parameter"), summary_text(down->next, "parameter"));
    JSON_EACH (column, columns)
        g_ptr_array_add(table->cells, summary_value_text(column));
    const Json *point = summary_first(study, "points");
    JSON_EACH (row, json_get(down, "values")) {
        g_ptr_array_add(table->cells, summary_value_text(row));
        for (int i = 0; i < summary_count(columns) && point; i++, point = point->next) {
            double value = summary_number(
                metric ? json_get(json_get(point, "metrics"), metric) : json_get(point, "fitness"), "value");
            table_add(table, isnan(value) ? "-" : "%.4g", value);
        }
    }
    table_append_text(out, metric ? metric : "fitness");
    table_append(table, "  ", g_string_append_c(out, '\n'));
}

void terminal_append_study(const Json *study, GString *out) {
    const Json *axis = summary_first(study, "axes");
    const Json *base = json_get(study, "base");
    g_autofree char *fitness = estimate_text(estimate_of_json(json_get(base, "fitness")));
    g_string_append_printf(
        out, "Individual %.0f of run %.0f has fitness %s.\n%s, on the same %.0f games in each scenario:\n\n",
        summary_number(study, "individual"), summary_number(study, "run"), fitness,
        axis ? "With other values" : "With each change undone in turn",
        summary_number(study, "games_per_scenario"));
    if (!axis) {
        append_explanation(study, out);
    } else if (!axis->next) {
        append_line_of_points(study, axis, out);
    } else {
        append_grid(study, axis, NULL, out);
        JSON_EACH (metric, json_get(base, "metrics"))
            append_grid(study, axis, metric->key, g_string_append_c(out, '\n'));
    }
}
