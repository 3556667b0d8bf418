// The choice of format, and the three formats that are plain lines.
#include "worker/games/shanghai/layout_file.h"

#include "common/text.h"
#include "worker/games/shanghai/layout_formats.h"

#include <string.h>

void reading_begin_board(Reading *reading, const char *name) {
    g_ptr_array_add(reading->boards, g_strdup(name));
    reading->keeping = !reading->found && (!reading->wanted || text_same(name, reading->wanted));
    reading->found |= reading->keeping;
}

bool reading_add(Reading *reading, Position position, GError **error) {
    if (reading->count == MAX_TILES)
        return fail_input(error, "the layout passes the limit of %d tiles", MAX_TILES);
    reading->positions[reading->count++] = position;
    return true;
}

static bool add_at_line(Reading *reading, const Lines *lines, Position position, GError **error) {
    if (reading_add(reading, position, error))
        return true;
    g_prefix_error(error, "%s:%d: ", lines->path, lines->number);
    return false;
}

// KMahjongg and Kyodai both draw a box of cells, level by level and row by row, with a 1 where a tile starts.
typedef struct {
    Position size;
    const char *alphabet;
    int filled;
} Grid;

static bool read_cells(Reading *reading, const Lines *lines, Grid *grid, GError **error) {
    Position size = grid->size;
    for (const char *cell = lines->line->str; *cell; cell++) {
        if (g_ascii_isspace(*cell))
            continue;
        if (!strchr(grid->alphabet, *cell))
            return lines_fail(lines, error, "character %d is not one of \"%s\"",
                              (int)(cell - lines->line->str) + 1, grid->alphabet);
        int i = grid->filled++;
        if (i == size.x * size.y * size.z)
            return lines_fail(lines, error, "there are more than %d x %d x %d cells", size.x, size.y, size.z);
        if (*cell == '1' &&
            !add_at_line(reading, lines, (Position){i % size.x, i / size.x % size.y, i / size.x / size.y},
                         error))
            return false;
    }
    return true;
}

static bool check_filled(const Lines *lines, const Grid *grid, GError **error) {
    Position size = grid->size;
    return grid->filled == size.x * size.y * size.z ||
           lines_fail(lines, error, "the file ends after %d of %d x %d x %d cells", grid->filled, size.x,
                      size.y, size.z);
}

static bool has_prefix(const char *text, const char *prefix) {
    return g_ascii_strncasecmp(text, prefix, strlen(prefix)) == 0;
}

static bool read_dimension(const Lines *lines, Grid *grid, GError **error) {
    char letter = g_ascii_tolower(lines->line->str[0]);
    gint64 size = 0;
    if (grid->filled || !g_ascii_string_to_signed(g_strchug(lines->line->str + 1), 10, 1, 1000, &size, NULL))
        return lines_fail(lines, error, "expected %c and a size from 1 to 1000, above the first row of cells",
                          letter);
    *(letter == 'w' ? &grid->size.x : letter == 'h' ? &grid->size.y : &grid->size.z) = (int)size;
    return true;
}

static bool read_kmahjongg(Reading *reading, Lines *lines, GError **error) {
    if (!g_str_has_suffix(lines->line->str, "1.0") && !g_str_has_suffix(lines->line->str, "1.1"))
        return lines_fail(lines, error, "only versions 1.0 and 1.1 of KMahjongg's format are known");
    Grid grid = {{32, 16, 5}, ".1234"};
    while (lines_next(lines)) {
        char first = lines->line->str[0];
        if (first != '#' && !(strchr("whdWHD", first) ? read_dimension(lines, &grid, error)
                                                      : read_cells(reading, lines, &grid, error)))
            return false;
    }
    return check_filled(lines, &grid, error);
}

static bool read_kyodai(Reading *reading, Lines *lines, GError **error) {
    if (!g_str_has_suffix(lines->line->str, "3.0") && !g_str_has_suffix(lines->line->str, "6.0"))
        return lines_fail(lines, error, "only versions 3.0 and 6.0 of Kyodai's format are known");
    Grid grid = {{34, 20, 5}, "01"};
    for (bool first = true; lines_next(lines); first = false) {
        const GString *line = lines->line;
        bool is_title = first && (line->len < (gsize)grid.size.x ||
                                  line->str[strspn(line->str, "01 \t")]); // it may be blank
        if (!is_title && !read_cells(reading, lines, &grid, error))
            return false;
    }
    return check_filled(lines, &grid, error);
}

static bool read_xmahjongg_tile(const char *text, Position *position) {
    int *const coordinates[] = {&position->y, &position->x, &position->z};
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        gint64 number = g_ascii_strtoll(text, &end, 10);
        if (end == text || number < -FARTHEST_COORDINATE || number > FARTHEST_COORDINATE)
            return false;
        *coordinates[i] = (int)number;
        text = end + strspn(end, " \t");
    }
    return *text == '\0' || *text == '#';
}

static bool read_xmahjongg(Reading *reading, Lines *lines, GError **error) {
    do {
        Position position;
        if (lines->line->str[0] == '#')
            continue;
        if (!read_xmahjongg_tile(lines->line->str, &position))
            return lines_fail(
                lines, error, "expected a tile as \"row column level\", in whole numbers%s",
                reading->count ? "" : ", or the start of a KMahjongg, Kyodai, GNOME Mahjongg or Mah file");
        if (!add_at_line(reading, lines, position, error))
            return false;
    } while (lines_next(lines));
    return true;
}

static bool read_any(Reading *reading, Lines *lines, GError **error) {
    const char *text = lines->next;
    if (!lines_next(lines))
        return fail_input(error, "%s is empty", lines->path);
    const char *first = lines->line->str;
    if (first[0] == '<')
        return read_gnome_map(reading, lines->path, text, error);
    if (first[0] == '{')
        return read_mah(reading, lines->path, text, error);
    if (reading->wanted)
        return fail_input(error, "%s holds one layout, so there is no board to choose", lines->path);
    reading_begin_board(reading, "");
    if (has_prefix(first, "kmahjongg-layout-") || has_prefix(first, "mahjongg-layout-"))
        return read_kmahjongg(reading, lines, error);
    return has_prefix(first, "kyodai") ? read_kyodai(reading, lines, error)
                                       : read_xmahjongg(reading, lines, error);
}

static bool check_choice(const Reading *reading, const char *path, GError **error) {
    guint count = reading->boards->len;
    if (count == 0)
        return fail_input(error, "%s holds no layout", path);
    if (reading->wanted ? reading->found : count == 1)
        return true;
    g_ptr_array_add(reading->boards, NULL);
    g_autofree char *suggestion =
        text_suggest(reading->wanted ? reading->wanted : "", (const char *const *)reading->boards->pdata);
    if (reading->wanted)
        return fail_input(error, "%s has no board named \"%s\"; %s", path, reading->wanted, suggestion);
    return fail_input(error, "%s holds %u layouts, so name one as the board; %s", path, count, suggestion);
}

Layout *layout_read(const char *path, const char *text, size_t size, const char *board, GError **error) {
    g_auto(Lines) lines = {};
    g_autoptr(GPtrArray) boards = g_ptr_array_new_with_free_func(g_free);
    Reading reading = {.wanted = board, .boards = boards};
    if (!lines_open(&lines, path, text, size, error) || !read_any(&reading, &lines, error) ||
        !check_choice(&reading, path, error))
        return NULL;
    Layout *layout = layout_new(reading.positions, reading.count, error);
    if (!layout)
        g_prefix_error(error, "%s: ", path);
    return layout;
}

void layout_write(const Layout *layout, GString *out) {
    Position size = layout->extent;
    g_string_append_printf(out, "kmahjongg-layout-v1.1\nw%d\nh%d\nd%d\n", size.x, size.y, size.z);
    g_autofree char *row = g_strnfill((gsize)size.x, '.');
    for (int z = 0, tile = 0; z < size.z; z++) {
        g_string_append_printf(out, "# Level %d\n", z);
        gsize start = out->len;
        for (int y = 0; y < size.y; y++)
            g_string_append_c(g_string_append(out, row), '\n');
        for (; tile < layout->tiles && layout->position[tile].z == z; tile++) {
            char *corner =
                out->str + start + layout->position[tile].y * (size.x + 1) + layout->position[tile].x;
            corner[0] = '1';
            corner[1] = '2';
            corner[size.x + 1] = '4';
            corner[size.x + 2] = '3';
        }
    }
}
