// CSV as spreadsheets save it, with the bytes of every cell, so that an export can change single cells.
#pragma once

#include "common/inputs.h"

typedef struct {
    const char *text, *trimmed;
    size_t start, end; // in the file, quotes included
    bool quoted;
} Cell;

typedef struct {
    int line;
    guint first, count; // its cells
    size_t end;         // in the file, before the line break
} Row;

typedef struct {
    const Input *file;
    char separator;
    GArray *rows;
    GArray *cells;
    GStringChunk *strings;
    int header; // the index of the row of headings
} Csv;

typedef bool (*IsHeader)(const Csv *csv, const Row *row, const void *context);

// Finds the separator and the row of headings: the first that `is_header` accepts, under any title rows.
// `wanted` says in a message what that row should hold.
Csv *csv_read(const Input *file, IsHeader is_header, const void *context, const char *wanted, GError **error);
void csv_free(Csv *csv);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Csv, csv_free)

static inline const Row *csv_row(const Csv *csv, guint index) {
    return &g_array_index(csv->rows, Row, index);
}

// An empty cell if the row is too short, or the column is -1.
const Cell *csv_cell(const Csv *csv, const Row *row, int column);
// Reads 3, 3.0 and 3,0 alike.
bool csv_whole_number(const Cell *cell, int *number, GError **error);
// Whether a spreadsheet would take the text for a formula.
bool csv_is_formula(const char *text);
