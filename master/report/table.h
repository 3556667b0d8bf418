// Columns of text, aligned for a terminal.
#pragma once

#include <glib.h>

typedef struct {
    const char *alignments; // 'l' or 'r' for each column
    GPtrArray *cells;
} TextTable;

TextTable *table_new(const char *alignments);
void table_free(TextTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextTable, table_free)
// Adds the next cell, row by row.
void table_add(TextTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Adds cells of plain text.
void table_add_row(TextTable *table, ...) G_GNUC_NULL_TERMINATED;
void table_append(const TextTable *table, const char *indent, GString *out);
// Appends a user's text with control characters made harmless, and returns its width in columns.
int table_append_text(GString *out, const char *text);
