// Charts as SVG, coloured by the report's style sheet. Each is about as wide as a phone, so its text stays
// readable there; wider screens put several side by side.
#pragma once

#include "master/objective/uncertain.h"

typedef enum {
    MARK_LINE,
    MARK_DOTS,   // with their intervals
    MARK_JOINED, // both
    MARK_BARS,
    MARK_LEVEL, // a dashed line across the chart, at its one point's height
} Mark;

typedef struct {
    double low, high;
} Extent;

#define EMPTY_EXTENT ((Extent){INFINITY, -INFINITY})
// Leaves out what is not finite.
void extent_include(Extent *extent, double value);
void extent_include_estimate(Extent *extent, Estimate estimate);

typedef struct {
    const char *x_name, *y_name; // either may be NULL
    GPtrArray *labels;           // if there are any, x counts them from 0
    GArray *series;
    Extent x, y; // they grow with the points, and may be widened to match another chart
    bool whole_x;
} Chart;

// The names, here and below, must outlive the chart.
Chart *chart_new(const char *x_name, const char *y_name);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)
void chart_add_series(Chart *chart, const char *name, Mark mark);
// To the newest series. `tip`, which is copied and may be NULL, is shown under the pointer.
void chart_add_point(Chart *chart, double x, Estimate y, const char *tip);
// The legend and the drawing.
void chart_append(GString *out, const Chart *chart);

static inline Estimate exactly(double value) {
    return (Estimate){value, value, value};
}

// A bar from 0 with its interval, for a table's cell. The extent must include 0.
void chart_append_strip(GString *out, Estimate estimate, Extent extent, int colour);
