// What a game shows in the report. It supplies data or a picture; the report does the drawing and escaping.
#pragma once

#include <glib.h>

typedef enum {
    FIGURE_TABLE,   // cells of text
    FIGURE_MATRIX,  // shares from 0 to 1, shaded by their distance from one half; NaN is blank
    FIGURE_BARS,    // a row is a place on the x axis, a column a series
    FIGURE_LINES,   // likewise
    FIGURE_PICTURE, // SVG
} FigureKind;

typedef struct {
    FigureKind kind;
    char *title;        // figures that follow one another under one title stand side by side
    char *caption;      // "Before", "After", or a sentence on how to read it; may be NULL
    GPtrArray *columns; // headings; the first heads the rows' labels, and names the x axis of a chart
    GPtrArray *texts;   // row by row: a table's cells, or else just the rows' labels
    GArray *numbers;    // doubles, row by row, one for each column but the first
    // One <svg> element with a viewBox and no script or link. Escape text with g_markup_printf_escaped.
    // `currentColor` follows the light or dark theme.
    GString *svg;
} Figure;

// A list of Figure.
GPtrArray *figures_new(void);
Figure *figures_add(GPtrArray *figures, FigureKind kind, const char *title, const char *caption);

void figure_add_column(Figure *figure, const char *heading);
// A cell of a table, or the label that starts a row of numbers.
void figure_add_text(Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);
void figure_add_number(Figure *figure, double number);
