// The report's sections on how the run went.
#include "master/report/page.h"

#include "master/report/chart.h"
#include "master/report/progress.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_CURVES = 60 };

static void add_line(Chart *chart, const char *name, const Course *course, const GArray *values,
                     double factor) {
    chart_add_series(chart, name, MARK_LINE);
    for (guint i = 0; i < MIN(values->len, course->generations->len); i++)
        chart_add_point(chart, g_array_index(course->generations, double, i),
                        exactly(factor * g_array_index(values, double, i)), NULL);
}

void page_add_progress(Page *page) {
    const Course *course = page->report->course;
    const Json *original = json_get(page->report->run, "original");
    g_autoptr(GString) lead =
        g_string_new("Each generation's best and mean, on the search's own games. Those are few and the "
                     "best is the luckiest, so its scores can pass what fresh games confirm.");
    if (course->step > 1)
        g_string_append_printf(lead, " One generation in %" PRId64 " is drawn.", course->step);
    GString *out =
        g_string_append(page_section(page, "search", "The search", lead->str), "<div class='charts'>");
    for (guint i = 0; i < MIN(course->curves->len, MOST_CURVES); i++) {
        const Curve *curve = &g_array_index(course->curves, Curve, i);
        g_autoptr(Chart) chart = chart_new("generation", NULL);
        add_line(chart, i ? "of the best" : "best", course, curve->best, 1);
        add_line(chart, "mean", course, curve->mean, 1);
        if (chart->x.low > chart->x.high) // it reads a scenario that the search does not play
            continue;
        chart_add_series(chart, "original", MARK_LEVEL);
        const Json *level = json_get(i ? json_get(original, "terms") : original, curve->name);
        chart_add_point(chart, 0, exactly(summary_number(level, "value")), NULL);
        html_append(out, "<figure><figcaption><b>%s</b>%s %s</figcaption>", curve->name,
                    i && !curve->weighted ? " (weight 0)" : "",
                    i ? page_comment(page, "terms", curve->name) : "");
        chart_append(out, chart);
        g_string_append(out, "</figure>\n");
    }
    g_string_append(out, "</div>");
}

void page_add_workers(Page *page) {
    const Course *course = page->report->course;
    const Json *timing = json_get(page->report->run, "timing");
    g_autoptr(GString) lead = g_string_new(NULL);
    g_string_printf(lead, "%d worker%s spent %.0f%% of the time playing, ", course->workers,
                    course->workers == 1 ? "" : "s", 100 * fmin(summary_number(timing, "busy_share"), 1));
    append_duration(lead, fmax(summary_number(timing, "busy_seconds"), 0));
    g_string_append(
        lead,
        " in all. The rest went to the optimiser, the database and waiting for a generation's last games.");
    GString *out = page_section(page, "workers", "Workers", lead->str);
    if (course->generations->len < 2)
        return;
    g_autoptr(Chart) chart = chart_new("generation", "busy, in per cent");
    chart->y = (Extent){0, 100};
    add_line(chart, "busy", course, course->busy_shares, 100);
    chart_append(g_string_append(out, "<div class='charts'><figure>"), chart);
    g_string_append(out, "</figure></div>");
}
