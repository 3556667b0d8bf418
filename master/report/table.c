#include "master/report/table.h"

#include <string.h>

TextTable *table_new(const char *alignments) {
    return g_memdup2(&(TextTable){alignments, g_ptr_array_new_with_free_func(g_free)}, sizeof(TextTable));
}

void table_free(TextTable *table) {
    g_ptr_array_unref(table->cells);
    g_free(table);
}

void table_add(TextTable *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(table->cells, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void table_add_row(TextTable *table, ...) {
    va_list cells;
    va_start(cells, table);
    for (const char *cell = NULL; (cell = va_arg(cells, const char *));)
        g_ptr_array_add(table->cells, g_strdup(cell));
    va_end(cells);
}

int table_append_text(GString *out, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    int width = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_unichar_iscntrl(g_utf8_get_char(at)) ? ' ' : g_utf8_get_char(at);
        g_string_append_unichar(out, character);
        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

void table_append(const TextTable *table, const char *indent, GString *out) {
    size_t columns = strlen(table->alignments);
    g_autofree int *widths = g_new0(int, columns);
    g_autoptr(GString) cell = g_string_new(NULL);
    for (guint i = 0; i < table->cells->len; i++) {
        int width = table_append_text(g_string_truncate(cell, 0), table->cells->pdata[i]);
        widths[i % columns] = MAX(widths[i % columns], width);
    }
    for (guint i = 0; i < table->cells->len; i++) {
        size_t column = i % columns;
        int padding = widths[column] - table_append_text(g_string_truncate(cell, 0), table->cells->pdata[i]);
        int before = table->alignments[column] == 'r' ? padding : 0;
        g_string_append_printf(out, "%s%*s%s%*s", column ? "  " : indent, before, "", cell->str,
                               padding - before, "");
        if (column + 1 < columns)
            continue;
        while (out->len && out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
    }
}
