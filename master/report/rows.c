#include "master/report/rows.h"

#include "common/csv.h"
#include "common/text.h"

#include <string.h>

constexpr size_t largest_text = (size_t)4 << 30;
enum { CELL_OVERHEAD = 40 }; // bytes of memory, besides its text, that a table's cell takes

static void append_csv_text(GString *out, const char *text, bool guard) {
    bool quoted = !*text || strpbrk(text, ",;\"\t\r\n");
    g_string_append(out, quoted ? "\"" : "");
    g_string_append(out, guard && csv_is_formula(text) ? "'" : "");
    for (; *text; text++)
        g_string_append_len(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    g_string_append(out, quoted ? "\"" : "");
}

static void take_csv(RowsText *text, const Value *values, int count) {
    for (int i = 0; i < count; i++) {
        if (values[i].text && values[i].is_number)
            g_string_append(text->out, values[i].text);
        else if (values[i].text)
            append_csv_text(text->out, values[i].text, text->format == ROWS_CSV);
        g_string_append_c(text->out, i + 1 < count ? ',' : '\n');
    }
}

// A key that repeats would hide a column from most readers of JSON, so it gets a number, as in a view.
static void take_keys(RowsText *text, const Value *values, int count) {
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    text->keys = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < count; i++) {
        g_autoptr(GString) name = g_string_new(values[i].text);
        for (int repeat = 1; !g_hash_table_add(used, g_strdup(name->str)); repeat++)
            g_string_printf(name, "%s:%d", values[i].text, repeat);
        GString *key = g_string_new(i ? "," : "{");
        text_append_json(key, name->str);
        g_ptr_array_add(text->keys, g_string_free(g_string_append_c(key, ':'), FALSE));
    }
    g_string_append_c(text->out, '[');
}

static void take_json(RowsText *text, const Value *values, int count) {
    g_string_append(text->out, text->count > 1 ? ",\n" : "");
    for (int i = 0; i < count; i++) {
        g_string_append(text->out, text->keys->pdata[i]);
        if (!values[i].text || values[i].is_number)
            g_string_append(text->out, values[i].text ? values[i].text : "null");
        else
            text_append_json(text->out, values[i].text);
    }
    g_string_append_c(text->out, '}');
}

static void take_table(RowsText *text, const Value *values, int count) {
    if (!text->table) {
        text->alignments = g_strnfill((size_t)count, 'r');
        text->table = table_new(text->alignments);
    }
    for (int i = 0; i < count; i++) {
        const char *cell = values[i].text ? values[i].text : "";
        if (text->count && *cell && !values[i].is_number)
            text->alignments[i] = 'l';
        if (*cell && values[i].is_number && strchr(cell, '.'))
            table_add(text->table, "%.7g", g_ascii_strtod(cell, NULL));
        else
            table_add_row(text->table, cell, NULL);
        text->size += strlen(cell) + CELL_OVERHEAD;
    }
}

static bool take(void *context, const Value *values, int count, GError **error) {
    RowsText *text = context;
    if (text->format == ROWS_TABLE)
        take_table(text, values, count);
    else if (text->format == ROWS_JSON)
        (text->count ? take_json : take_keys)(text, values, count);
    else
        take_csv(text, values, count);
    text->count++;
    return text->size + text->out->len < largest_text ||
           fail_input(error, "the rows pass the limit of 4 GiB; select fewer, or use the sqlite3 shell");
}

RowSink rows_text_sink(RowsText *text) {
    return (RowSink){take, text};
}

void rows_text_finish(RowsText *text) {
    if (text->table)
        table_append(text->table, "", text->out);
    if (text->keys)
        g_string_append(text->out, "]\n");
}

void rows_text_clear(RowsText *text) {
    g_clear_pointer(&text->table, table_free);
    g_clear_pointer(&text->keys, g_ptr_array_unref);
    g_free(text->alignments);
}
