#include "master/experiment/candidates.h"

#include "common/csv.h"
#include "common/text.h"
#include "master/experiment/tuning.h"

#include <string.h>

// What a column holds, if not a parameter.
enum { COLUMN_NAME = -1, COLUMN_IGNORED = -2, COLUMN_UNHEADED = -3 };

// Without the apostrophe that keeps a spreadsheet from running it.
static const char *text_of(const Cell *cell) {
    return cell->trimmed + (cell->trimmed[0] == '\'' && csv_is_formula(cell->trimmed + 1));
}

static bool is_header(const Csv *csv, const Row *row, const void *space) {
    for (int i = 0; i < (int)row->count; i++)
        if (space_find(space, text_of(csv_cell(csv, row, i))) >= 0)
            return true;
    return false;
}

// The other columns of the view `wide`, so that a query's answer can serve as candidates.
static bool is_result(const Objective *objective, const char *heading) {
    static const char *const fixed[] = {"run",   "generation", "trial",   "individual",
                                        "games", "fitness",    "comment", NULL};
    bool found = text_find(heading, fixed) >= 0;
    for (int i = 0; i < objective->spec->metric_count && !found; i++)
        found = text_same(heading, objective->spec->metrics[i].name);
    for (int i = 0; i < objective->term_count && !found; i++)
        found = text_same(heading, objective->terms[i].name);
    return found;
}

static bool read_heading(const Objective *objective, const char *heading, int *columns, int index,
                         GError **error) {
    const Space *space = &objective->spec->space;
    int *column = &columns[index];
    *column = space_find(space, heading);
    if (*column < 0 && (!*heading || is_result(objective, heading))) {
        *column = *heading ? COLUMN_IGNORED : COLUMN_UNHEADED;
        return true;
    }
    if (*column < 0 && !text_same(heading, "name") && tuning_find(space, heading, error) < 0) {
        g_autoptr(GError) unknown = g_steal_pointer(error);
        return fail_input(error, "%s (a column of notes is headed \"comment\")", unknown->message);
    }
    for (int i = 0; i < index; i++)
        if (columns[i] == *column)
            return fail_input(error, "two columns are headed \"%s\"", heading);
    return true;
}

// Where commas do not part the cells, one may be a decimal point.
static bool read_value(const Csv *csv, const Parameter *parameter, const char *cell, double *value,
                       GError **error) {
    if (parameter->kind == PARAMETER_CHOICE)
        return parameter_parse(parameter, cell, value, error);
    g_autoptr(GString) number = g_string_new(cell);
    g_string_replace(number, "\u2212", "-", 0); // the minus sign of typesetting, and of Nordic spreadsheets
    char *text = number->str;
    if (csv->separator == ',' || !strchr(text, ','))
        return parameter_parse(parameter, text, value, error);
    if (g_regex_match_simple("^[-+]?[1-9][0-9]{0,2},[0-9]{3}$", text, 0, 0))
        return fail_input(
            error, "%s: the comma in \"%s\" could mark decimals or thousands; write a point, or no mark",
            parameter->name, text);
    return parameter_parse(parameter, g_strdelimit(text, ",", '.'), value, error);
}

static bool read_row(const Csv *csv, const Row *row, const int *columns, const Space *space, Finding *finding,
                     GError **error) {
    int width = (int)csv_row(csv, csv->header)->count;
    for (int i = 0; i < (int)row->count; i++) {
        const char *text = text_of(csv_cell(csv, row, i));
        int column = !*text ? COLUMN_IGNORED : i < width ? columns[i] : COLUMN_UNHEADED;
        if (column == COLUMN_UNHEADED)
            return fail_input(error, "\"%s\" is in a column that has no heading", text);
        if (column == COLUMN_NAME)
            finding->label = g_strdup(text);
        if (column >= 0 &&
            !read_value(csv, &space->parameters[column], text, &finding->measurement->values[column], error))
            return false;
    }
    if (!finding->label)
        finding->label = g_strdup_printf("line %d", row->line);
    return true;
}

static bool is_blank(const Csv *csv, const Row *row) {
    for (int i = 0; i < (int)row->count; i++)
        if (*csv_cell(csv, row, i)->trimmed)
            return false;
    return true;
}

static bool locate_error(const Csv *csv, const Row *row, GError **error) {
    g_prefix_error(error, "%s:%d: ", csv->file->path, row->line);
    return false;
}

bool candidates_read(const char *path, const Objective *objective, const double *base, int64_t games,
                     GPtrArray *findings, GError **error) {
    const Spec *spec = objective->spec;
    Input file = {.path = (char *)path};
    g_autofree char *bytes = input_read_file(path, &file.size, error);
    g_autofree char *wanted = g_strdup_printf("of parameters, such as %s",
                                              spec->space.count ? spec->space.parameters[0].name : "none");
    file.bytes = bytes;
    g_autoptr(Csv) csv = bytes ? csv_read(&file, is_header, &spec->space, wanted, error) : NULL;
    if (!csv)
        return false;
    const Row *header = csv_row(csv, csv->header);
    g_autofree int *columns = g_new0(int, header->count);
    for (int i = 0; i < (int)header->count; i++)
        if (!read_heading(objective, text_of(csv_cell(csv, header, i)), columns, i, error))
            return locate_error(csv, header, error);
    int64_t individual = ORIGINAL_INDIVIDUAL;
    for (guint i = csv->header + 1; i < csv->rows->len; i++) {
        const Row *row = csv_row(csv, i);
        if (is_blank(csv, row))
            continue;
        Finding *finding =
            findings_add(findings, ROLE_CANDIDATE, NULL, ++individual, measurement_new(spec, base, games));
        if (!findings_check_count(spec, findings->len, error) ||
            !read_row(csv, row, columns, &spec->space, finding, error))
            return locate_error(csv, row, error);
    }
    return individual > ORIGINAL_INDIVIDUAL || fail_input(error, "%s has no row under its headings", path);
}
