#include "master/report/chart.h"

#include "master/report/html.h"

#include <math.h>

enum {
    WIDTH = 360,
    HEIGHT = 220,
    LEFT = 46,
    RIGHT = 14,
    TOP = 20,
    BOTTOM = 36,
    LETTER_WIDTH = 7,
    COLOURS = 6
};

typedef struct {
    double x;
    Estimate y;
    char *tip;
} Point;

typedef struct {
    const char *name;
    Mark mark;
    GArray *points;
} Series;

void extent_include(Extent *extent, double value) {
    if (fabs(value) < 1e300)
        *extent = (Extent){fmin(extent->low, value), fmax(extent->high, value)};
}

void extent_include_estimate(Extent *extent, Estimate estimate) {
    extent_include(extent, estimate.low);
    extent_include(extent, estimate.value);
    extent_include(extent, estimate.high);
}

static void point_clear(void *point) {
    g_free(((Point *)point)->tip);
}

static void series_clear(void *series) {
    g_array_unref(((Series *)series)->points);
}

Chart *chart_new(const char *x_name, const char *y_name) {
    Chart chart = {x_name,
                   y_name,
                   g_ptr_array_new_with_free_func(g_free),
                   g_array_new(FALSE, FALSE, sizeof(Series)),
                   EMPTY_EXTENT,
                   EMPTY_EXTENT,
                   true};
    g_array_set_clear_func(chart.series, series_clear);
    return g_memdup2(&chart, sizeof chart);
}

void chart_free(Chart *chart) {
    g_ptr_array_unref(chart->labels);
    g_array_unref(chart->series);
    g_free(chart);
}

void chart_add_series(Chart *chart, const char *name, Mark mark) {
    Series series = {name, mark, g_array_new(FALSE, FALSE, sizeof(Point))};
    g_array_set_clear_func(series.points, point_clear);
    g_array_append_val(chart->series, series);
    if (mark == MARK_BARS)
        extent_include(&chart->y, 0);
}

void chart_add_point(Chart *chart, double x, Estimate y, const char *tip) {
    const Series *series = &g_array_index(chart->series, Series, chart->series->len - 1);
    if (!(fabs(x) < 1e300 && fabs(y.value) < 1e300))
        return;
    Point point = {x, y, g_strdup(tip)};
    g_array_append_val(series->points, point);
    extent_include_estimate(&chart->y, y);
    if (series->mark == MARK_LEVEL)
        return;
    extent_include(&chart->x, x);
    chart->whole_x &= x == floor(x);
}

// From values to places in the drawing.
typedef struct {
    Extent values;
    double step; // between ticks
    double start, end;
} Scale;

static Scale scale_of(Extent values, double margin, double least_step, double start, double end) {
    if (values.low > values.high)
        values = (Extent){0, 1};
    double size = fmax(fabs(values.low), fabs(values.high));
    if (values.high - values.low <= fmax(size * 1e-9, 1e-200)) {
        double room = fmax(size > 1e-100 ? size / 10 : 1, least_step);
        values = (Extent){values.low - room, values.high + room};
    }
    double span = values.high - values.low;
    double power = pow(10, floor(log10(span / 3)));
    double step = power * (span / power > 15 ? 5 : span / power > 6 ? 2 : 1);
    // Bars stand on the axis.
    Extent widened = {values.low - (values.low == 0 ? 0 : margin * span), values.high + margin * span};
    return (Scale){widened, fmax(step, least_step), start, end};
}

static double place(const Scale *scale, double value) {
    double share = (value - scale->values.low) / (scale->values.high - scale->values.low);
    return scale->start + CLAMP(share, 0, 1) * (scale->end - scale->start);
}

static void append_tick_text(GString *out, const Scale *scale, double value) {
    double unit = scale->step >= 1e6 ? 1e6 : scale->step >= 1e3 ? 1e3 : 1;
    html_append(out, "%.7g%s</text>", value / unit + 0.0,
                value == 0 || unit == 1 ? ""
                : unit == 1e3           ? "k"
                                        : "M");
}

static void append_ticks(GString *out, const Scale *scale, bool vertical) {
    double first = ceil(scale->values.low / scale->step);
    for (int i = 0; (first + i) * scale->step <= scale->values.high; i++) {
        double value = (first + i) * scale->step;
        double at = place(scale, value);
        if (vertical)
            html_append(out, "<path class='%s' d='M%d %.1fH%d'/><text x='%d' y='%.1f' text-anchor='end'>",
                        value == 0 ? "axis" : "grid", LEFT, at, WIDTH - RIGHT, LEFT - 5, at + 4);
        else
            html_append(out, "<text x='%.1f' y='%d'>", at, HEIGHT - BOTTOM + 15);
        append_tick_text(out, scale, value);
    }
}

// As many as fit.
static void append_labels(GString *out, const Scale *scale, const GPtrArray *labels) {
    enum { LONGEST = 14 };
    long longest = 1;
    for (guint i = 0; i < labels->len; i++)
        longest = MAX(longest, g_utf8_strlen(labels->pdata[i], -1));
    guint stride =
        1 + (guint)(MIN(longest, LONGEST) + 1) * LETTER_WIDTH * labels->len / (WIDTH - LEFT - RIGHT);
    for (guint i = 0; i < labels->len; i += stride) {
        g_autofree char *label = g_utf8_make_valid(labels->pdata[i], -1);
        bool cut = g_utf8_strlen(label, -1) > LONGEST;
        if (cut)
            *g_utf8_offset_to_pointer(label, LONGEST - 1) = '\0';
        html_append(out, "<text x='%.1f' y='%d'>%s%s</text>", place(scale, i), HEIGHT - BOTTOM + 15, label,
                    cut ? "…" : "");
    }
}

typedef struct {
    GString *out;
    Scale x, y;
    int bars, bars_drawn; // series of them
} Canvas;

static void draw_line(const Canvas *canvas, const GArray *points) {
    g_string_append(canvas->out, "<polyline points='");
    for (const Point *point = (Point *)points->data; point < (Point *)points->data + points->len; point++)
        g_string_append_printf(canvas->out, "%.1f,%.1f ", place(&canvas->x, point->x),
                               place(&canvas->y, point->y.value));
    g_string_append(canvas->out, "'/>");
}

static void draw_point(const Canvas *canvas, Mark mark, const Point *point) {
    double x = place(&canvas->x, point->x);
    double y = place(&canvas->y, point->y.value);
    const char *tip = point->tip ? point->tip : "";
    if (mark == MARK_LEVEL) {
        html_append(canvas->out, "<path class='level' d='M%d %.1fH%d'/>", LEFT, y, WIDTH - RIGHT);
    } else if (mark == MARK_BARS) {
        double width = 0.8 * (place(&canvas->x, 0.5) - place(&canvas->x, -0.5)) / canvas->bars;
        double ground = place(&canvas->y, 0);
        html_append(canvas->out,
                    "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f'><title>%s</title></rect>",
                    x + width * (canvas->bars_drawn - canvas->bars / 2.0), fmin(y, ground), width,
                    fabs(y - ground), tip);
    } else {
        if (point->y.high > point->y.low)
            html_append(canvas->out, "<path class='whisker' d='M%.1f %.1fV%.1f'/>", x,
                        place(&canvas->y, point->y.low), place(&canvas->y, point->y.high));
        html_append(canvas->out, "<circle cx='%.1f' cy='%.1f' r='3.2'><title>%s</title></circle>", x, y, tip);
    }
}

static void draw_series(Canvas *canvas, const Series *series, guint index) {
    html_append(canvas->out, "<g class='%s%u'>", series->mark == MARK_LEVEL ? "muted c" : "c",
                index % COLOURS);
    if (series->mark == MARK_LINE || series->mark == MARK_JOINED)
        draw_line(canvas, series->points);
    for (guint i = 0; i < series->points->len && (series->mark != MARK_LINE || series->points->len == 1); i++)
        draw_point(canvas, series->mark, &g_array_index(series->points, Point, i));
    canvas->bars_drawn += series->mark == MARK_BARS;
    g_string_append(canvas->out, "</g>");
}

void chart_append(GString *out, const Chart *chart) {
    Canvas canvas = {out, scale_of(chart->x, 0.03, chart->whole_x, LEFT + 4, WIDTH - RIGHT),
                     scale_of(chart->y, 0.05, 0, HEIGHT - BOTTOM, TOP)};
    if (chart->labels->len)
        canvas.x.values = (Extent){-0.5, chart->labels->len - 0.5};
    g_string_append(out, "<p class='legend'>");
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = &g_array_index(chart->series, Series, i);
        canvas.bars += series->mark == MARK_BARS;
        if (chart->series->len > 1 && series->points->len)
            html_append(out, "<span><i class='%s%u'></i>%s</span> ",
                        series->mark == MARK_LEVEL ? "muted level c" : "c", i % COLOURS, series->name);
    }
    const char *x_name = chart->x_name ? chart->x_name : "";
    const char *y_name = chart->y_name ? chart->y_name : "";
    html_append(out,
                "</p><svg class='chart' viewBox='0 0 %d %d' role='img' aria-label='%s by %s'><g "
                "text-anchor='middle'>",
                WIDTH, HEIGHT, *y_name ? y_name : "A chart", x_name);
    append_ticks(out, &canvas.y, true);
    if (chart->labels->len)
        append_labels(out, &canvas.x, chart->labels);
    else
        append_ticks(out, &canvas.x, false);
    html_append(out, "<text x='%d' y='%d'>%s</text></g><text x='2' y='11'>%s</text>",
                (LEFT + WIDTH - RIGHT) / 2, HEIGHT - 4, x_name, y_name);
    for (guint i = 0; i < chart->series->len; i++)
        draw_series(&canvas, &g_array_index(chart->series, Series, i), i);
    g_string_append(out, "</svg>");
}

// Percentages let it stretch with its cell.
void chart_append_strip(GString *out, Estimate estimate, Extent extent, int colour) {
    if (!isfinite(estimate.value))
        return;
    Scale scale = scale_of(extent, 0, 0, 1, 99);
    double zero = place(&scale, 0);
    double end = place(&scale, estimate.value);
    html_append(
        out,
        "<svg class='strip c%d' aria-hidden='true'><rect x='%.1f%%' y='3' width='%.1f%%' height='12'/>"
        "<line class='axis' x1='%.1f%%' x2='%.1f%%' y2='18'/>",
        colour % COLOURS, fmin(zero, end), fabs(end - zero), zero, zero);
    if (estimate.high > estimate.low)
        html_append(out, "<line class='span' x1='%.1f%%' x2='%.1f%%' y1='9' y2='9'/>",
                    place(&scale, estimate.low), place(&scale, estimate.high));
    g_string_append(out, "</svg>");
}
