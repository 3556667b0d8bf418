// A file is a series of `KEY[value]` items in pieces that end with `;`. Text may be in any encoding, and the
// second byte of a Shift-JIS character can look like a bracket, though never like a semicolon. So the bytes
// are cut at semicolons first, and the free text of AUTHOR and MAPCOM is never looked into.
#include "worker/games/tbs/map_file.h"

#include "common/text.h"

#include <string.h>

enum { KEY_WIDTH, KEY_HEIGHT, KEY_LIMIT, KEY_THRESHOLD, KEY_UNIT, KEY_ROW, KEY_AUTHOR, KEY_COMMENT, KEYS };
enum { NUMBER_KEYS = KEY_UNIT, MOST_ROWS = TBS_MAX_SIZE + 2, LONGEST_VALUE = 40 };

static const char *const keys[KEYS + 1] = {"SIZEX", "SIZEY",  "TURNLIMIT", "HPTHRESHOLD", "UNIT",
                                           "MAP",   "AUTHOR", "MAPCOM",    NULL};

// The values of the items, which may come in any order.
typedef struct {
    const Input *input;
    TbsSpan numbers[NUMBER_KEYS], units[TBS_MAX_UNITS], rows[MOST_ROWS];
    int unit_count, row_count;
} Items;

static int line_of(const Input *input, size_t place) {
    int line = 1;
    for (size_t i = 0; i < place; i++)
        line += input->bytes[i] == '\n' || (input->bytes[i] == '\r' && input->bytes[i + 1] != '\n');
    return line;
}

static bool locate(const Input *input, TbsSpan span, GError **error) {
    g_prefix_error(error, "%s:%d: ", input->path, line_of(input, span.start));
    return false;
}

#define fail_at(input, span, error, ...) (fail_input(error, __VA_ARGS__) || locate(input, span, error))

static size_t find_byte(const Input *input, size_t from, size_t end, char byte) {
    const char *found = memchr(input->bytes + from, byte, end - from);
    return found ? (size_t)(found - input->bytes) : end;
}

static TbsSpan trim(const Input *input, TbsSpan span) {
    while (span.start < span.end && g_ascii_isspace(input->bytes[span.start]))
        span.start++;
    while (span.start < span.end && g_ascii_isspace(input->bytes[span.end - 1]))
        span.end--;
    return span;
}

static TbsSpan last_word(const Input *input, TbsSpan span) {
    span = trim(input, span);
    size_t start = span.end;
    while (start > span.start && g_ascii_isalpha(input->bytes[start - 1]))
        start--;
    return (TbsSpan){start, span.end};
}

// The start of a value as valid text, without line breaks, which mean nothing anywhere in a file.
static char *text_of(const Input *input, TbsSpan span) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = span.start; i < span.end && text->len < LONGEST_VALUE; i++)
        if (input->bytes[i] != '\n' && input->bytes[i] != '\r')
            g_string_append_c(text, input->bytes[i]);
    return g_utf8_make_valid(text->str, -1);
}

// Other keys are skipped, as in TUBSTAP, but a unit or a row must not be lost to a slip of the finger.
static bool check_other_key(const Input *input, const char *name, size_t open, GError **error) {
    const char *value = input->bytes + open + 1;
    if (value[strspn(value, "0123456789 ")] != ',')
        return true;
    g_autofree char *suggestion = text_suggest(name, (const char *[]){keys[KEY_UNIT], keys[KEY_ROW], NULL});
    return !g_str_has_suffix(suggestion, "?") ||
           fail_at(input, ((TbsSpan){open, open}), error, "unknown key \"%s\"; %s", name, suggestion);
}

// Whether `#` or `//` stands in `span`, on its last line.
static bool ends_in_comment(const Input *input, TbsSpan span) {
    for (size_t i = span.end; i > span.start && !strchr("\r\n", input->bytes[i - 1]); i--)
        if (input->bytes[i - 1] == '#' || g_str_has_prefix(input->bytes + i - 1, "//"))
            return true;
    return false;
}

static bool keep_item(Items *items, int key, TbsSpan value, GError **error) {
    if (key < NUMBER_KEYS)
        items->numbers[key] = value;
    else if (key == KEY_UNIT && items->unit_count == TBS_MAX_UNITS)
        return fail_at(items->input, value, error, "too many units; the limit is %d a side", TBS_MAX_ARMY);
    else if (key == KEY_UNIT)
        items->units[items->unit_count++] = value;
    else if (items->row_count == MOST_ROWS)
        return fail_at(items->input, value, error, "too many MAP rows; the limit is %d with the walls",
                       MOST_ROWS);
    else
        items->rows[items->row_count++] = value;
    return true;
}

static bool read_piece(Items *items, TbsSpan piece, GError **error) {
    const Input *input = items->input;
    bool seen[KEYS] = {};
    for (size_t open = 0; (open = find_byte(input, piece.start, piece.end, '[')) < piece.end;) {
        TbsSpan lead = {piece.start, open};
        g_autofree char *name = text_of(input, last_word(input, lead));
        int key = text_find(name, keys);
        if (key < 0 && !check_other_key(input, name, open, error))
            return false;
        TbsSpan value = {open + 1, key < 0 ? open + 1 : find_byte(input, open, piece.end, ']')};
        piece.start = value.end;
        if (key < 0 || key >= KEY_AUTHOR)
            continue;
        if (ends_in_comment(input, lead))
            return fail_at(
                input, value, error,
                "a map has no comments, so TUBSTAP would read this %s; delete it or the comment mark",
                keys[key]);
        if (value.end == piece.end)
            return fail_at(input, value, error, "%s[ has no closing ]", keys[key]);
        // TUBSTAP would silently drop the second, and so play another map than its author meant.
        if (seen[key])
            return fail_at(input, value, error, "a ; is missing between this %s and the one before",
                           keys[key]);
        seen[key] = true;
        if (!keep_item(items, key, value, error))
            return false;
    }
    return true;
}

static bool read_items(Items *items, GError **error) {
    const Input *input = items->input;
    if (memchr(input->bytes, 0, input->size))
        return fail_input(error,
                          "%s: holds zero bytes, so it is UTF-16 or not text; save it as UTF-8 or Shift-JIS",
                          input->path);
    for (size_t start = 0, end = 0; start < input->size; start = end + 1) {
        end = find_byte(input, start, input->size, ';');
        if (!read_piece(items, (TbsSpan){start, end}, error))
            return false;
    }
    for (int key = 0; key < NUMBER_KEYS; key++)
        if (items->numbers[key].start == 0)
            return fail_input(error, "%s: %s[...] is missing; is this a .tbsmap file?", input->path,
                              keys[key]);
    return true;
}

static bool read_number(const Input *input, TbsSpan span, const char *what, int low, int high, int *out,
                        GError **error) {
    g_autofree char *text = text_of(input, trim(input, span));
    gint64 number = 0;
    if (strlen(text) >= LONGEST_VALUE || !g_ascii_string_to_signed(text, 10, low, high, &number, NULL))
        return fail_at(input, span, error, "%s is \"%s\"; expected a whole number from %d to %d", what, text,
                       low, high);
    *out = (int)number;
    return true;
}

// Cuts a value at its commas, and says how many fields it has, even if there is no room for them all.
static int split(const Input *input, TbsSpan value, TbsSpan *fields, int room) {
    int count = 0;
    for (size_t start = value.start, end = 0; start <= value.end; start = end + 1, count++) {
        end = find_byte(input, start, value.end, ',');
        if (count < room)
            fields[count] = trim(input, (TbsSpan){start, end});
    }
    return count;
}

static bool read_limits(const Items *items, TbsMap *map, GError **error) {
    const int low[NUMBER_KEYS] = {3, 3, 1, 0};
    const int high[NUMBER_KEYS] = {TBS_MAX_SIZE + 2, TBS_MAX_SIZE + 2, TBS_MAX_TURNS, TBS_MAX_THRESHOLD};
    int *const out[NUMBER_KEYS] = {&map->width, &map->height, &map->turn_limit, &map->threshold};
    for (int key = 0; key < NUMBER_KEYS; key++)
        if (!read_number(items->input, items->numbers[key], keys[key], low[key], high[key], out[key], error))
            return false;
    map->width -= 2;
    map->height -= 2;
    return true;
}

static bool read_row(TbsMapFile *file, TbsSpan row, int y, GError **error) {
    TbsMap *map = &file->map;
    if (y >= map->height + 2)
        return fail_at(file->input, row, error, "this is MAP row %d, but SIZEY is %d", y + 1,
                       map->height + 2);
    int count = split(file->input, row, file->cells[y], map->width + 2);
    if (count > map->width + 2)
        return fail_at(file->input, row, error, "this MAP row has %d cells, but SIZEX is %d", count,
                       map->width + 2);
    for (int x = 0; x < count; x++) {
        char what[48];
        g_snprintf(what, sizeof what, "the terrain at (%d,%d)", x, y);
        int terrain = 0;
        if (!read_number(file->input, file->cells[y][x], what, 0, TBS_TERRAINS - 1, &terrain, error))
            return false;
        if (terrain != TBS_WALL && (x == 0 || y == 0 || x > map->width || y > map->height))
            return fail_at(file->input, row, error,
                           "%s is %s, but the outermost ring must be wall (0); SIZEX and SIZEY include it",
                           what, tbs_terrain_names[terrain]);
        map->terrain[y][x] = (uint8_t)terrain;
    }
    return true;
}

static bool read_type(const Input *input, TbsSpan span, int *type, GError **error) {
    g_autofree char *name = text_of(input, span);
    *type = text_find(name, tbs_type_names);
    g_autofree char *suggestion = *type < 0 ? text_suggest(name, tbs_type_names) : NULL;
    return !suggestion || fail_at(input, span, error, "unknown unit type \"%s\"; %s", name, suggestion);
}

static bool read_unit(TbsMapFile *file, TbsSpan item, GError **error) {
    TbsMap *map = &file->map;
    const Input *input = file->input;
    TbsSpan *fields = file->units[map->unit_count];
    int count = split(input, item, fields, TBS_UNIT_FIELDS);
    if (count != TBS_UNIT_FIELDS)
        return fail_at(input, item, error, "this UNIT has %d values; expected x,y,type,side,hp,spent", count);
    const char *const names[] = {"the unit's x",    "the unit's y",  NULL,
                                 "the unit's side", "the unit's HP", "the unit's spent flag"};
    const int low[] = {1, 1, 0, TBS_RED, 1, INT32_MIN};
    const int high[] = {map->width, map->height, 0, TBS_BLUE, TBS_MAX_HP, INT32_MAX};
    int values[TBS_UNIT_FIELDS];
    for (int i = 0; i < TBS_UNIT_FIELDS; i++)
        if (i == TBS_UNIT_TYPE ? !read_type(input, fields[i], &values[i], error)
                               : !read_number(input, fields[i], names[i], low[i], high[i], &values[i], error))
            return false;
    TbsUnit unit = {values[TBS_UNIT_X],    values[TBS_UNIT_Y],  values[TBS_UNIT_TYPE],
                    values[TBS_UNIT_SIDE], values[TBS_UNIT_HP], values[TBS_UNIT_SPENT] != 0};
    int other = tbs_unit_at(map->units, map->unit_count, unit.x, unit.y);
    if (other >= 0)
        return fail_at(input, item, error, "this unit overlaps the one on line %d: both stand at (%d,%d)",
                       line_of(input, file->units[other][0].start), unit.x, unit.y);
    if (tbs_army_size(map, unit.side) == TBS_MAX_ARMY)
        return fail_at(input, item, error, "too many %s units; the limit is %d", tbs_side_names[unit.side],
                       TBS_MAX_ARMY);
    map->units[map->unit_count++] = unit;
    return true;
}

static bool read_map(TbsMapFile *file, GError **error) {
    Items items = {.input = file->input};
    if (!read_items(&items, error) || !read_limits(&items, &file->map, error))
        return false;
    if (items.row_count == 0)
        return fail_input(error, "%s: there is no MAP[...] row", file->input->path);
    for (int y = 0; y < items.row_count; y++)
        if (!read_row(file, items.rows[y], y, error))
            return false;
    for (int id = 0; id < items.unit_count; id++)
        if (!read_unit(file, items.units[id], error))
            return false;
    for (int side = 0; side < TBS_SIDES; side++)
        if (tbs_army_size(&file->map, side) == 0)
            return fail_input(error, "%s: there is no %s UNIT (side %d)", file->input->path,
                              tbs_side_names[side], side);
    return true;
}

TbsMapFile *tbs_map_read(const Input *input, GError **error) {
    g_autofree TbsMapFile *file = g_new0(TbsMapFile, 1);
    file->input = input;
    return read_map(file, error) ? g_steal_pointer(&file) : NULL;
}

static void splice_number(GArray *splices, TbsSpan span, int was, int now) {
    if (was != now)
        splices_add(splices, span.start, span.end, "%d", now);
}

void tbs_map_splice(const TbsMapFile *file, const TbsMap *changed, GString *out) {
    const TbsMap *map = &file->map;
    g_autoptr(GArray) splices = splices_new();
    for (int id = 0; id < map->unit_count; id++) {
        const TbsSpan *fields = file->units[id];
        const TbsUnit *was = &map->units[id];
        const TbsUnit *now = &changed->units[id];
        splice_number(splices, fields[TBS_UNIT_X], was->x, now->x);
        splice_number(splices, fields[TBS_UNIT_Y], was->y, now->y);
        splice_number(splices, fields[TBS_UNIT_HP], was->hp, now->hp);
        if (was->type != now->type)
            splices_add(splices, fields[TBS_UNIT_TYPE].start, fields[TBS_UNIT_TYPE].end, "%s",
                        tbs_type_names[now->type]);
    }
    for (int y = 1; y <= map->height; y++)
        for (int x = 1; x <= map->width; x++)
            splice_number(splices, file->cells[y][x], map->terrain[y][x], changed->terrain[y][x]);
    splices_apply(splices, file->input, out);
}

void tbs_map_write(const TbsMap *map, const char *comment, GString *out) {
    g_string_append_printf(out, "SIZEX[%d];SIZEY[%d];\nTURNLIMIT[%d];HPTHRESHOLD[%d];\n", map->width + 2,
                           map->height + 2, map->turn_limit, map->threshold);
    g_string_append_printf(out, "UNITNUMRED[%d];UNITNUMBLUE[%d];\nAUTHOR[playfarm];\nMAPCOM[%s];\n",
                           tbs_army_size(map, TBS_RED), tbs_army_size(map, TBS_BLUE), comment);
    for (const TbsUnit *unit = map->units; unit < map->units + map->unit_count; unit++)
        g_string_append_printf(out, "UNIT[%d,%d,%s,%d,%d,%d];\n", unit->x, unit->y,
                               tbs_type_names[unit->type], unit->side, unit->hp, unit->spent);
    for (int y = 0; y < map->height + 2; y++) {
        for (int x = 0; x < map->width + 2; x++)
            g_string_append_printf(out, "%s%d", x == 0 ? "MAP[" : ",", map->terrain[y][x]);
        g_string_append(out, "];\n");
    }
}
