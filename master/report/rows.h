// Rows of the database as text. They are gathered in memory, so that a slow reader of the text never keeps
// the database locked.
#pragma once

#include "master/report/table.h"
#include "master/store/rows.h"

typedef enum {
    ROWS_TABLE,
    ROWS_CSV,       // text that a spreadsheet would run as a formula follows an apostrophe
    ROWS_PLAIN_CSV, // for programs: every text as it is
    ROWS_JSON,      // an array of objects
} RowsFormat;

typedef struct {
    RowsFormat format;
    GString *out;
    int64_t count; // of rows, the headings included
    size_t size;
    GPtrArray *keys;  // of JSON, quoted
    char *alignments; // of the table
    TextTable *table;
} RowsText;

RowSink rows_text_sink(RowsText *text);
// Completes `out`.
void rows_text_finish(RowsText *text);
void rows_text_clear(RowsText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowsText, rows_text_clear)
