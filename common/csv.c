#include "common/csv.h"

#include <string.h>

enum { HEADER_SEARCH_ROWS = 100, MOST_DIGITS = 6, THOUSANDS_GROUP = 3 };

typedef struct {
    Csv *csv;
    const char *at;
    int line;
    GString *cell;
} Scanner;

static size_t offset_of(const Scanner *scanner, const char *at) {
    return (size_t)(at - scanner->csv->file->bytes);
}

static bool ends_cell(const Scanner *scanner) {
    char next = *scanner->at;
    return !next || next == scanner->csv->separator || next == '\n' || next == '\r';
}

static bool scan_quoted(Scanner *scanner, GError **error) {
    int line = scanner->line;
    for (; scanner->at[0] != '"' || scanner->at[1] == '"'; scanner->at++) {
        if (!*scanner->at)
            return fail_input(error, "%s:%d: a cell's opening quote is never closed",
                              scanner->csv->file->path, line);
        scanner->line += *scanner->at == '\n';
        scanner->at += *scanner->at == '"';
        g_string_append_c(scanner->cell, *scanner->at);
    }
    scanner->at += 1 + strspn(scanner->at + 1, " ");
    return ends_cell(scanner) || fail_input(error, "%s:%d: text follows a cell's closing quote",
                                            scanner->csv->file->path, scanner->line);
}

static const char *keep_trimmed(Csv *csv, const char *text) {
    const char *end = text + strlen(text);
    while (text < end && g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    while (text < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    g_autoptr(GString) trimmed = g_string_new_len(text, end - text);
    g_string_replace(trimmed, "\u00a0", " ", 0); // a no-break space looks like any other
    return g_string_chunk_insert(csv->strings, trimmed->str);
}

static bool scan_cell(Scanner *scanner, GError **error) {
    Csv *csv = scanner->csv;
    scanner->at += strspn(scanner->at, " ");
    bool quoted = *scanner->at == '"';
    Cell cell = {.start = offset_of(scanner, scanner->at), .text = "", .trimmed = "", .quoted = quoted};
    scanner->at += quoted;
    g_string_truncate(scanner->cell, 0);
    if (quoted && !scan_quoted(scanner, error))
        return false;
    while (!ends_cell(scanner))
        g_string_append_c(scanner->cell, *scanner->at++);
    cell.end = offset_of(scanner, scanner->at);
    if (scanner->cell->len) {
        cell.text = g_string_chunk_insert(csv->strings, scanner->cell->str);
        cell.trimmed = keep_trimmed(csv, scanner->cell->str);
    }
    g_array_append_val(csv->cells, cell);
    return true;
}

static bool scan_row(Scanner *scanner, GError **error) {
    Csv *csv = scanner->csv;
    Row row = {.line = scanner->line, .first = csv->cells->len};
    for (bool more = true; more; scanner->at += more) {
        if (!scan_cell(scanner, error))
            return false;
        more = *scanner->at == csv->separator;
    }
    row.count = csv->cells->len - row.first;
    row.end = offset_of(scanner, scanner->at);
    scanner->at += *scanner->at == '\r';
    scanner->at += *scanner->at == '\n';
    scanner->line++;
    g_array_append_val(csv->rows, row);
    return true;
}

// Reads up to the row of headings, if `separator` gives one.
static bool find_header(Scanner *scanner, char separator, IsHeader is_header, const void *context) {
    Csv *csv = scanner->csv;
    csv->separator = separator;
    g_array_set_size(csv->rows, 0);
    g_array_set_size(csv->cells, 0);
    scanner->at = csv->file->bytes + (g_str_has_prefix(csv->file->bytes, "\xef\xbb\xbf") ? 3 : 0);
    scanner->line = 1;
    for (csv->header = 0; csv->header < HEADER_SEARCH_ROWS && *scanner->at; csv->header++) {
        if (!scan_row(scanner, NULL))
            return false;
        if (is_header(csv, csv_row(csv, csv->header), context))
            return true;
    }
    return false;
}

static bool check_encoding(const Input *file, GError **error) {
    const char *bad = NULL;
    if (g_utf8_validate_len(file->bytes, file->size, &bad))
        return true;
    int line = 1;
    for (const char *at = file->bytes; at < bad; at++)
        line += *at == '\n';
    return fail_input(error, "%s:%d: the file is not UTF-8 text; save it as \"CSV UTF-8\"", file->path, line);
}

Csv *csv_read(const Input *file, IsHeader is_header, const void *context, const char *wanted,
              GError **error) {
    if (!check_encoding(file, error))
        return NULL;
    Csv *csv = g_new(Csv, 1);
    *csv = (Csv){.file = file,
                 .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
                 .cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
                 .strings = g_string_chunk_new(4096)};
    g_autoptr(GString) cell = g_string_new(NULL);
    Scanner scanner = {.csv = csv, .cell = cell};
    bool good = false;
    for (const char *separator = ",;\t|"; *separator && !good; separator++)
        good = find_header(&scanner, *separator, is_header, context);
    if (!good)
        fail_input(error, "%s: none of the first %d rows holds the headings %s, separated by , ; | or tabs",
                   file->path, HEADER_SEARCH_ROWS, wanted);
    while (good && *scanner.at)
        good = scan_row(&scanner, error);
    if (!good)
        g_clear_pointer(&csv, csv_free);
    return csv;
}

void csv_free(Csv *csv) {
    g_array_unref(csv->rows);
    g_array_unref(csv->cells);
    g_string_chunk_free(csv->strings);
    g_free(csv);
}

const Cell *csv_cell(const Csv *csv, const Row *row, int column) {
    static const Cell empty = {.text = "", .trimmed = ""};
    return column < 0 || (guint)column >= row->count ? &empty
                                                     : &g_array_index(csv->cells, Cell, row->first + column);
}

bool csv_whole_number(const Cell *cell, int *number, GError **error) {
    const char *text = cell->trimmed + (*cell->trimmed == '+');
    size_t digits = strspn(text, "0123456789");
    const char *rest = text + digits;
    size_t zeros = *rest == '.' || *rest == ',' ? strspn(++rest, "0") : 0;
    if (!digits || digits > MOST_DIGITS || rest[zeros])
        return fail_input(error, "found \"%s\"; expected a whole number, 0 or more", cell->trimmed);
    *number = (int)g_ascii_strtoll(text, NULL, 10);
    return zeros != THOUSANDS_GROUP || *number == 0 ||
           fail_input(error, "\"%s\" could be %d or %d000; write it without a separator", text, *number,
                      *number);
}

bool csv_is_formula(const char *text) {
    return *text && strchr("=+-@\t\r", *text);
}
