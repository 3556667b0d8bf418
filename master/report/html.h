// The pieces of the report's page.
#pragma once

#include "common/figure.h"
#include "master/report/reading.h"

enum { MOST_TABLE_ROWS = 300 };

// Every argument is escaped, so a user's text stays text.
void html_append(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Opens a table with these headings; '<' before one aligns it to the left. On a phone, each cell of text then
// takes a line of its own; without headings, the caller adds them and the table keeps its shape.
void html_open_table(GString *out, ...) G_GNUC_NULL_TERMINATED;
// Says how many rows were left out, if `rows` is more than `most`.
void html_close_table(GString *out, int rows, int most);
// A cell with the value and, more faintly, its interval.
void html_append_estimate(GString *out, const Json *estimate);
// A cell shaded by how far `lean` is from 0, in one colour up to 1 and in another down to -1.
void html_append_shaded(GString *out, double lean, const char *text, const char *tip);

// A game's figures, those under one title side by side.
void html_append_figures(GString *out, const GPtrArray *figures);
