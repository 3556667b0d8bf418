// The report's sections on `explain` and `sweep`.
#include "master/report/page.h"

#include "master/report/chart.h"

#include <math.h>

enum { MOST_STUDIES = 20, MOST_GRID_CELLS = 2500, MOST_GRID_METRICS = 3 };

static void append_subject(GString *out, const Json *run, const Json *study) {
    double individual = summary_number(study, "individual");
    const char *role = individual == ORIGINAL_INDIVIDUAL                                   ? " (the original)"
                       : individual == summary_number(json_get(run, "best"), "individual") ? " (the best)"
                                                                                           : "";
    html_append(out, "<p class='note'>Individual %.0f%s, on the same %.0f games in each scenario.</p>",
                individual, role, summary_number(study, "games_per_scenario"));
}

static void append_explanation(GString *out, const Json *study) {
    Extent extent = {0, 0};
    JSON_EACH (point, json_get(study, "points"))
        extent_include_estimate(&extent, estimate_of_json(json_get(point, "contribution")));
    html_open_table(out, "<Change", "Adds to the fitness", "", "<Mostly through", NULL);
    g_autofree char *note = NULL;
    g_autoptr(GPtrArray) lines = study_lines(study, &note);
    for (guint i = 0; i < MIN(lines->len, MOST_TABLE_ROWS); i++) {
        const Json *point = lines->pdata[i];
        Estimate contribution = estimate_of_json(json_get(point, "contribution"));
        g_autofree char *effects = study_effects(point);
        html_append(out, "\n<tr><td class='text'>%s", summary_text(point, "label"));
        html_append_estimate(out, json_get(point, "contribution"));
        chart_append_strip(g_string_append(out, "<td class='bar'>"), contribution, extent,
                           contribution.value < 0);
        html_append(out, "<td class='text'>%s", effects);
    }
    html_close_table(out, (int)lines->len, MOST_TABLE_ROWS);
    if (note)
        html_append(out, "<p class='note'>%s</p>", note);
}

// `metric` is NULL for the fitness.
static const Json *estimate_at(const Json *point, const char *metric) {
    return metric ? json_get(json_get(point, "metrics"), metric) : json_get(point, "fitness");
}

static char *tip_at(const Json *point, const char *metric) {
    g_autofree char *text = estimate_text(estimate_of_json(estimate_at(point, metric)));
    return g_strchomp(g_strdup_printf("%s: %s %s", summary_text(point, "label"), text, summary_fault(point)));
}

static void append_curve(GString *out, const Json *study, const Json *axis, const char *metric) {
    g_autoptr(Chart) chart = chart_new(summary_text(axis, "parameter"), NULL);
    const Json *value = summary_first(axis, "values");
    bool rising = true;
    for (const Json *next = value; next && next->next; next = next->next)
        rising &= next->number < next->next->number;
    chart_add_series(chart, "swept", rising ? MARK_JOINED : MARK_DOTS);
    for (const Json *point = summary_first(study, "points"); point && value;
         point = point->next, value = value->next) {
        g_autofree char *tip = tip_at(point, metric);
        chart_add_point(chart, value->string ? chart->labels->len : value->number,
                        estimate_of_json(estimate_at(point, metric)), tip);
        if (value->string)
            g_ptr_array_add(chart->labels, g_strdup(value->string));
    }
    g_autofree char *present = summary_value_text(json_get(axis, "base"));
    g_autofree char *level = g_strconcat("as it is, at ", present, NULL);
    chart_add_series(chart, level, MARK_LEVEL);
    chart_add_point(chart, 0, exactly(summary_number(estimate_at(json_get(study, "base"), metric), "value")),
                    NULL);
    chart_append(out, chart);
}

static void append_grid(GString *out, const Json *study, const Json *down, const char *metric) {
    double base = summary_number(estimate_at(json_get(study, "base"), metric), "value");
    Extent change = {0, 0};
    JSON_EACH (point, json_get(study, "points"))
        extent_include(&change, fabs(summary_number(estimate_at(point, metric), "value") - base));
    const Json *columns = json_get(down->next, "values");
    html_append(out, "<div class='scroll'><table class='heat'><tr><th><th colspan='%d'>%s<tr><th>%s",
                summary_count(columns), summary_text(down->next, "parameter"),
                summary_text(down, "parameter"));
    JSON_EACH (column, columns) {
        g_autofree char *heading = summary_value_text(column);
        html_append(out, "<th>%s", heading);
    }
    const Json *point = summary_first(study, "points");
    int rows = 0;
    int most_rows = MOST_GRID_CELLS / MAX(summary_count(columns), 1);
    for (const Json *row = summary_first(down, "values"); row && rows < most_rows; row = row->next, rows++) {
        g_autofree char *heading = summary_value_text(row);
        html_append(out, "\n<tr><th>%s", heading);
        for (int i = 0; i < summary_count(columns) && point; i++, point = point->next) {
            double value = summary_number(estimate_at(point, metric), "value");
            g_autofree char *text = g_strdup_printf("%.4g", value);
            g_autofree char *tip = tip_at(point, metric);
            html_append_shaded(out,
                               isnan(value)      ? NAN
                               : change.high > 0 ? (value - base) / change.high
                                                 : 0,
                               text, tip);
        }
    }
    html_close_table(out, summary_count(json_get(down, "values")), most_rows);
}

static void append_view(GString *out, const Json *study, const Json *axis, const char *metric) {
    bool wide = axis->next && summary_count(json_get(axis->next, "values")) > 7;
    html_append(out, "<figure class='%s'><figcaption><b>%s</b></figcaption>", wide ? "wide" : "",
                metric ? metric : "fitness");
    (axis->next ? append_grid : append_curve)(out, study, axis, metric);
    g_string_append(out, "</figure>\n");
}

static void append_sweep(GString *out, const Json *run, const Json *study, const Json *axis) {
    html_append(out, "<h3>%s%s%s</h3>", summary_text(axis, "parameter"), axis->next ? " and " : "",
                summary_text(axis->next, "parameter"));
    append_subject(out, run, study);
    html_append(out, "<div class='%s'>", axis->next ? "pair" : "charts");
    append_view(out, study, axis, NULL);
    int count = 0;
    JSON_EACH (metric, json_get(json_get(study, "base"), "metrics"))
        if (!axis->next || count++ < MOST_GRID_METRICS)
            append_view(out, study, axis, metric->key);
    g_string_append(out, "</div>");
}

void page_add_studies(Page *page) {
    const GPtrArray *studies = page->report->studies;
    for (int sweeps = 0; sweeps < 2; sweeps++) {
        GString *out = NULL;
        for (guint i = studies->len - MIN(studies->len, MOST_STUDIES); i < studies->len; i++) {
            const Json *axis = summary_first(studies->pdata[i], "axes");
            if ((axis != NULL) != sweeps)
                continue;
            if (!out && axis)
                out =
                    page_section(page, "sweeps", "Sweeps",
                                 "Other values of a parameter, with the rest left as they are. Thin lines "
                                 "are 95% intervals. "
                                 "In a grid, blue is above the individual's own figure and orange below it.");
            else if (!out)
                out = page_section(
                    page, "explain", "What each change contributes",
                    "The fitness that is lost when one change is undone and the "
                    "others stay. Changes act together, so the parts need not add up to the whole.");
            if (axis) {
                append_sweep(out, page->report->run, studies->pdata[i], axis);
            } else {
                append_subject(out, page->report->run, studies->pdata[i]);
                append_explanation(out, studies->pdata[i]);
            }
        }
    }
}
