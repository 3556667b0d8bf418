// The report's sections on the other individuals that were measured.
#include "master/report/page.h"

#include "common/text.h"
#include "master/report/chart.h"

#include <math.h>
#include <string.h>

enum { CHANGES_IN_A_CELL = 8, MOST_TRADE_OFFS = 3, MOST_DOTS = 1000, MOST_BINS = 40 };

static const char *label_of(const Json *other) {
    const char *label = summary_text(other, "label");
    return !*label && strcmp(summary_text(other, "role"), ROLE_CANDIDATE) == 0 ? "the search's choice"
                                                                               : label;
}

static void append_list(GString *out, const GPtrArray *others) {
    Extent extent = {0, 0};
    for (guint i = 0; i < others->len; i++)
        extent_include_estimate(&extent, estimate_of_json(json_get(others->pdata[i], "improvement")));
    html_open_table(out, "<Individual", "Fitness", "Change", "", "<Patch", NULL);
    for (guint i = 0; i < MIN(others->len, MOST_TABLE_ROWS); i++) {
        const Json *other = others->pdata[i];
        Estimate gain = estimate_of_json(json_get(other, "improvement"));
        g_autofree char *patch = summary_patch_line(other, CHANGES_IN_A_CELL);
        html_append(out, "\n<tr><td class='text who'>%.0f <small>%s</small> <em>%s</em>",
                    summary_number(other, "individual"), label_of(other), summary_fault(other));
        html_append_estimate(out, json_get(other, "fitness"));
        html_append_estimate(out, json_get(other, "improvement"));
        chart_append_strip(g_string_append(out, "<td class='bar'>"), gain, extent, gain.value < 0);
        html_append(out, "<td class='text long'>%s", patch);
    }
    html_close_table(out, (int)others->len, MOST_TABLE_ROWS);
}

static void add_dot(Chart *chart, const Json *measured, const char *term) {
    g_autofree char *patch = summary_patch_line(measured, CHANGES_IN_A_CELL);
    double x = summary_number(json_get(json_get(measured, "terms"), term), "value");
    chart_add_point(chart, x, exactly(summary_number(json_get(measured, "fitness"), "value") - x), patch);
}

static void append_trade_off(GString *out, const Json *run, const GPtrArray *front, const char *term,
                             const char *rest) {
    g_autoptr(Chart) chart = chart_new(term, rest);
    chart_add_series(chart, "front", MARK_DOTS);
    for (guint i = 0; i < MIN(front->len, MOST_DOTS); i++)
        add_dot(chart, front->pdata[i], term);
    chart_add_series(chart, ROLE_ORIGINAL, MARK_DOTS);
    add_dot(chart, json_get(run, ROLE_ORIGINAL), term);
    chart_add_series(chart, ROLE_BEST, MARK_DOTS);
    if (summary_first(json_get(run, ROLE_BEST), "patch"))
        add_dot(chart, json_get(run, ROLE_BEST), term);
    chart_append(g_string_append(out, "<figure>"), chart);
    g_string_append(out, "</figure>\n");
}

// Each term that varies along the front, against the sum of the others. Of two, that is one chart.
// Those without noise, such as the size of the patch, are the usual price, and come first.
static void append_trade_offs(GString *out, const Report *report, const GPtrArray *front) {
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    int weighted = 0;
    int exact_count = 0;
    for (guint t = 0; t < report->course->curves->len; t++) {
        const Curve *curve = &g_array_index(report->course->curves, Curve, t);
        Extent extent = EMPTY_EXTENT;
        bool exact = true;
        for (guint i = 0; i < front->len && curve->weighted; i++) {
            Estimate term = estimate_of_json(json_get(json_get(front->pdata[i], "terms"), curve->name));
            extent_include(&extent, term.value);
            exact &= term.low == term.high;
        }
        weighted += curve->weighted;
        if (extent.low < extent.high)
            g_ptr_array_insert(terms, exact ? exact_count++ : -1, curve->name);
    }
    bool two = weighted == 2 && terms->len == 2;
    g_string_append(out, "<div class='charts'>");
    for (guint i = 0; i < MIN(terms->len, two ? 1 : MOST_TRADE_OFFS); i++)
        append_trade_off(out, report->run, front, terms->pdata[i],
                         two ? terms->pdata[1] : "the other terms together");
    g_string_append(out, "</div>");
}

// A bin's label ends with "under 5", "5 to 10", "10 or more" or "3".
static int lower_bin_first(const void *a, const void *b) {
    g_autoptr(GRegex) start = g_regex_new(" (under )?(\\S+)( to \\S+| or more)?$", 0, 0, NULL);
    double starts[2] = {};
    for (int i = 0; i < 2; i++) {
        g_auto(GStrv) parts = g_regex_split(start, *(const char *const *)(i ? b : a), 0);
        starts[i] = g_strv_length(parts) < 3 || *parts[1] ? -INFINITY : g_ascii_strtod(parts[2], NULL);
    }
    return (starts[0] > starts[1]) - (starts[0] < starts[1]);
}

// The bins of the first two features that the labels name. False if there are more features, or too many
// bins.
static bool find_bins(const GPtrArray *archive, GPtrArray *const bins[2]) {
    for (guint i = 0; i < archive->len; i++) {
        g_auto(GStrv) parts = g_strsplit(summary_text(archive->pdata[i], "label"), ", ", -1);
        guint count = g_strv_length(parts);
        if (count < 1 || count > 2)
            return false;
        for (guint axis = 0; axis < 2; axis++) {
            const char *bin = axis < count ? parts[axis] : "";
            if (!g_ptr_array_find_with_equal_func(bins[axis], bin, g_str_equal, NULL))
                g_ptr_array_add(bins[axis], g_strdup(bin));
            if (bins[axis]->len > MOST_BINS)
                return false;
        }
    }
    g_ptr_array_sort(bins[0], lower_bin_first);
    g_ptr_array_sort(bins[1], lower_bin_first);
    return true;
}

static void append_cells(GString *out, const GPtrArray *archive) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
    if (!find_bins(archive, (GPtrArray *const[]){rows, columns}))
        return;
    g_autoptr(GHashTable) cells = g_hash_table_new(g_str_hash, g_str_equal);
    Extent gains = {0, 0};
    for (guint i = 0; i < archive->len; i++) {
        g_hash_table_insert(cells, (char *)summary_text(archive->pdata[i], "label"), archive->pdata[i]);
        extent_include(&gains, fabs(summary_number(json_get(archive->pdata[i], "improvement"), "value")));
    }
    g_string_append(
        out,
        "<figure><figcaption>The fitness in each cell: blue is above the original's, and orange below it."
        "</figcaption><div class='scroll'><table class='heat'><tr><th>");
    for (guint i = 0; i < columns->len; i++)
        html_append(out, "<th>%s", (char *)columns->pdata[i]);
    for (guint row = 0; row < rows->len; row++) {
        html_append(out, "\n<tr><th>%s", (char *)rows->pdata[row]);
        for (guint i = 0; i < columns->len; i++) {
            const char *column = columns->pdata[i];
            g_autofree char *label = g_strjoin(", ", rows->pdata[row], *column ? column : NULL, NULL);
            const Json *elite = g_hash_table_lookup(cells, label);
            g_autofree char *text =
                g_strdup_printf("%.4g", summary_number(json_get(elite, "fitness"), "value"));
            g_autofree char *patch = summary_patch_line(elite, CHANGES_IN_A_CELL);
            html_append_shaded(
                out, summary_number(json_get(elite, "improvement"), "value") / fmax(gains.high, 1e-12), text,
                elite ? patch : "");
        }
    }
    g_string_append(out, "</table></div></figure>");
}

void page_add_others(Page *page) {
    const Json *run = page->report->run;
    g_autoptr(GPtrArray) front = summary_ranked(json_get(run, "others"), "front");
    g_autoptr(GPtrArray) archive = summary_ranked(json_get(run, "others"), "archive");
    g_autoptr(GPtrArray) rest = summary_ranked(json_get(run, "others"), NULL);
    for (guint i = rest->len; i-- > 0;)
        if (text_find(summary_text(rest->pdata[i], "role"),
                      (const char *const[]){"front", "archive", NULL}) >= 0)
            g_ptr_array_remove_index(rest, i);
    if (front->len) {
        append_trade_offs(page_section(page, "front", "The front",
                                       "The best trade-offs that the search found, measured again on fresh "
                                       "games. Up and to the right is better."),
                          page->report, front);
        append_list(page->body, front);
    }
    if (archive->len) {
        append_cells(page_section(page, "archive", "The archive",
                                  "The best individual of each kind, measured again on fresh games."),
                     archive);
        append_list(page->body, archive);
    }
    if (rest->len && json_get(run, "method"))
        append_list(page_section(page, "alternatives", "Alternatives",
                                 "Other patches that came close, measured on the same fresh games. The "
                                 "search chose before they were played, so one may lead by luck."),
                    rest);
    else if (rest->len)
        append_list(page_section(page, "candidates", "Candidates",
                                 "All played the same games as the original. " LUCKY_TOP_NOTE),
                    rest);
}
