// Drawing what a game supplies.
#include "master/report/chart.h"
#include "master/report/html.h"

#include <math.h>
#include <string.h>

static int series_count(const Figure *figure) {
    return (int)figure->columns->len - 1;
}

// NaN past the end, should a game leave a row short.
static double number_at(const Figure *figure, int row, int series) {
    guint index = (guint)(row * series_count(figure) + series);
    return index < figure->numbers->len ? g_array_index(figure->numbers, double, index) : NAN;
}

static bool is_number(const char *text, double *number) {
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end > text && !*end;
}

// Whether some cell of a table's column starts with a word.
static bool holds_text(const Figure *figure, guint column) {
    bool text = column == 0;
    for (guint i = column; i < figure->texts->len && figure->kind == FIGURE_TABLE; i += figure->columns->len)
        text |= !strchr("0123456789+-.!", *(const char *)figure->texts->pdata[i]);
    return text;
}

static void append_table(GString *out, const Figure *figure) {
    guint width = MAX(figure->columns->len, 1);
    g_autofree bool *texts = g_new0(bool, width);
    html_open_table(out, NULL);
    for (guint i = 0; i < figure->columns->len; i++)
        html_append(out, (texts[i] = holds_text(figure, i)) ? "<th class='text'>%s" : "<th>%s",
                    (char *)figure->columns->pdata[i]);
    for (guint i = 0; i < MIN(figure->texts->len, MOST_TABLE_ROWS * width); i++)
        html_append(g_string_append(out, i % width ? "" : "\n<tr>"),
                    texts[i % width] ? "<td class='text'>%s" : "<td>%s", (char *)figure->texts->pdata[i]);
    html_close_table(out, (int)(figure->texts->len / width), MOST_TABLE_ROWS);
}

static void append_matrix(GString *out, const Figure *figure) {
    g_string_append(out, "<div class='scroll'><table class='heat'><tr>");
    for (guint i = 0; i < figure->columns->len; i++)
        html_append(out, "<th>%s", (char *)figure->columns->pdata[i]);
    for (int row = 0; row < (int)MIN(figure->texts->len, MOST_TABLE_ROWS); row++) {
        html_append(out, "\n<tr><th>%s", (char *)figure->texts->pdata[row]);
        for (int column = 0; column < series_count(figure); column++) {
            double share = number_at(figure, row, column);
            g_autofree char *text = g_strdup_printf("%.1f%%", 100 * share);
            html_append_shaded(out, (share - 0.5) / 0.4, text, "");
        }
    }
    html_close_table(out, (int)figure->texts->len, MOST_TABLE_ROWS);
}

// Bars lie down when their labels are words, which would not fit under them.
static void append_lying_bars(GString *out, const Figure *figure, Extent extent) {
    int count = series_count(figure);
    html_open_table(out, NULL);
    html_append(out, "<th class='text'>%s<th colspan='3'>", (char *)figure->columns->pdata[0]);
    for (int row = 0; row < (int)MIN(figure->texts->len, MOST_TABLE_ROWS); row++) {
        html_append(out, "\n<tr><td class='text' rowspan='%d'>%s", count, (char *)figure->texts->pdata[row]);
        for (int i = 0; i < count; i++) {
            double value = number_at(figure, row, i);
            html_append(g_string_append(out, i ? "<tr class='more'>" : ""),
                        "<td class='text'><small>%s</small>", (char *)figure->columns->pdata[i + 1]);
            html_append(out, isnan(value) ? "<td>-<td class='bar'>" : "<td>%.4g<td class='bar'>", value);
            chart_append_strip(out, exactly(value), extent, i);
        }
    }
    html_close_table(out, (int)figure->texts->len, MOST_TABLE_ROWS);
}

static void append_chart(GString *out, const Figure *figure, Extent extent) {
    bool numbered = true;
    bool worded = false;
    double x = 0;
    for (guint row = 0; row < figure->texts->len; row++) {
        numbered &= is_number(figure->texts->pdata[row], &x);
        worded |= !g_ascii_isdigit(*(const char *)figure->texts->pdata[row]);
    }
    if (figure->kind == FIGURE_BARS && worded) {
        extent_include(&extent, 0);
        append_lying_bars(out, figure, extent);
        return;
    }
    g_autoptr(Chart) chart =
        chart_new(figure->columns->pdata[0], series_count(figure) == 1 ? figure->columns->pdata[1] : NULL);
    chart->y = extent;
    for (guint row = 0; row < figure->texts->len && !(numbered && figure->kind == FIGURE_LINES); row++)
        g_ptr_array_add(chart->labels, g_strdup(figure->texts->pdata[row]));
    for (int i = 0; i < series_count(figure); i++) {
        chart_add_series(chart, figure->columns->pdata[i + 1],
                         figure->kind == FIGURE_BARS ? MARK_BARS : MARK_LINE);
        for (int row = 0; row < (int)figure->texts->len; row++) {
            const char *label = figure->texts->pdata[row];
            g_autofree char *tip = g_strdup_printf("%s: %.4g", label, number_at(figure, row, i));
            chart_add_point(chart, !chart->labels->len && is_number(label, &x) ? x : row,
                            exactly(number_at(figure, row, i)), tip);
        }
    }
    chart_append(out, chart);
}

static bool is_wide(const Figure *figure) {
    return figure->kind != FIGURE_LINES && figure->kind != FIGURE_BARS && figure->columns->len > 6;
}

static void append_figure(GString *out, const Figure *figure, Extent extent) {
    g_string_append(out, is_wide(figure) ? "<figure class='wide'>" : "<figure>");
    if (figure->caption)
        html_append(out, "<figcaption>%s</figcaption>", figure->caption);
    if (figure->kind == FIGURE_PICTURE)
        g_string_append_printf(out, "<div class='picture'>%s</div>", figure->svg->str);
    else if (figure->kind == FIGURE_TABLE || series_count(figure) < 1)
        append_table(out, figure);
    else if (figure->kind == FIGURE_MATRIX)
        append_matrix(out, figure);
    else
        append_chart(out, figure, extent);
    g_string_append(out, "</figure>\n");
}

// Charts that stand side by side share their scale.
void html_append_figures(GString *out, const GPtrArray *figures) {
    Figure **all = (Figure **)figures->pdata;
    g_string_append(out, "<div class='pair figures'>");
    for (guint first = 0, end = 0; first < figures->len; first = end) {
        Extent extent = EMPTY_EXTENT;
        for (; end < figures->len && strcmp(all[end]->title, all[first]->title) == 0; end++)
            for (guint i = 0; i < all[end]->numbers->len; i++)
                extent_include(&extent, g_array_index(all[end]->numbers, double, i));
        html_append(out, "<div class='%s'><h3>%s</h3><div class='pair'>",
                    end - first > 1 || is_wide(all[first]) ? "wide" : "single", all[first]->title);
        for (guint i = first; i < end; i++)
            append_figure(out, all[i], extent);
        g_string_append(out, "</div></div>");
    }
    g_string_append(out, "</div>");
}
