#include "master/report/study.h"

#include "common/text.h"
#include "master/report/summary.h"
#include "master/report/terminal.h"

#include <math.h>
#include <string.h>

enum { MOST_EFFECTS = 3, MOST_INFEASIBLE = 3 };

static void append_axes(GString *out, const Study *study) {
    g_string_append_c(summary_key(out, "axes"), '[');
    for (const Axis *axis = study->axes; axis < study->axes + study->axis_count; axis++) {
        const Parameter *parameter = &study->objective->spec->space.parameters[axis->parameter];
        const Measurement *base = ((const Finding *)study->findings->pdata[0])->measurement;
        text_append_json(summary_key(g_string_append_c(summary_item(out), '{'), "parameter"),
                         parameter->name);
        summary_append_value(summary_key(out, "base"), parameter, base->values[axis->parameter]);
        g_string_append_c(summary_key(out, "values"), '[');
        for (guint i = 0; i < axis->values->len; i++)
            summary_append_value(summary_item(out), parameter, g_array_index(axis->values, double, i));
        g_string_append(out, "]}");
    }
    g_string_append_c(out, ']');
}

// A change contributes what is lost by undoing it.
static void append_contribution(GString *out, const Objective *objective, const Measurement *base,
                                const Finding *undone) {
    summary_append_estimate(out, "contribution",
                            (Estimate){-undone->gain.value, -undone->gain.high, -undone->gain.low});
    g_string_append_c(summary_key(out, "by_term"), '{');
    for (int i = 0; i < objective->term_count && !undone->measurement->infeasible; i++)
        if (objective->terms[i].weight != 0)
            text_append_number(summary_key(out, objective->terms[i].name),
                               base->terms[i].value - undone->measurement->terms[i].value);
    g_string_append_c(out, '}');
}

static void append_point(GString *out, const Study *study, const Finding *finding) {
    const Finding *base = study->findings->pdata[0];
    g_string_append_c(out, '{');
    if (finding == base)
        summary_append_patch(out, &study->objective->spec->space, base->measurement->values);
    else
        text_append_json(summary_key(out, "label"), finding->label);
    summary_append_scores(out, study->objective, finding->measurement);
    g_string_append_c(summary_key(out, "metrics"), '{');
    for (guint i = 0; i < study->metrics->len; i++) {
        int metric = g_array_index(study->metrics, int, i);
        summary_append_estimate(out, study->objective->spec->metrics[metric].name,
                                finding->measurement->metrics[metric]);
    }
    g_string_append_c(out, '}');
    if (study->axis_count)
        summary_append_estimate(out, "change", finding->gain);
    else if (finding != base)
        append_contribution(out, study->objective, base->measurement, finding);
    g_string_append_c(out, '}');
}

char *study_summary(const Study *study) {
    const Finding *base = study->findings->pdata[0];
    GString *out = g_string_new("{");
    text_append_json(summary_key(out, "study"), study->axis_count ? "sweep" : "explain");
    text_append_number(summary_key(out, "run"), (double)study->run);
    text_append_number(summary_key(out, "individual"), (double)base->individual);
    text_append_number(summary_key(out, "games_per_scenario"), (double)base->measurement->games);
    if (study->axis_count)
        append_axes(out, study);
    append_point(summary_key(out, "base"), study, base);
    g_string_append_c(summary_key(out, "points"), '[');
    for (guint i = 1; i < study->findings->len; i++)
        append_point(summary_item(out), study, study->findings->pdata[i]);
    return g_string_free(g_string_append(out, "]}"), FALSE);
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
