// Mah's .mah files: each board's map is [[z, [[y, cells], ...]], ...].
#include "common/json.h"
#include "worker/games/shanghai/layout_formats.h"

#include <string.h>

// Reads the number of [number, rest] and gives the rest, or NULL.
static const Json *read_pair(const Json *json, const char *form, int *number, GError **error) {
    if (json->type != JSON_ARRAY || json->count != 2) {
        json_fail(json, error, "expected %s", form);
        return NULL;
    }
    return json_int(json->first, -FARTHEST_COORDINATE, FARTHEST_COORDINATE, number, error) ? json->first->next
                                                                                           : NULL;
}

// An x, or [x, count].
static bool read_run(Reading *reading, const Json *run, Position position, GError **error) {
    int count = 1;
    if (run->type == JSON_ARRAY) {
        const Json *length = read_pair(run, "[x, count]", &position.x, error);
        if (!length || !json_int(length, 1, MAX_TILES, &count, error))
            return false;
    } else if (!json_int(run, -FARTHEST_COORDINATE, FARTHEST_COORDINATE, &position.x, error)) {
        return false;
    }
    for (; count > 0; count--, position.x += 2)
        if (!reading_add(reading, position, error))
            return json_locate_error(run, error);
    return true;
}

static bool read_row(Reading *reading, const Json *row, Position position, GError **error) {
    const Json *cells = read_pair(row, "[y, cells]", &position.y, error);
    if (!cells)
        return false;
    if (cells->type != JSON_ARRAY)
        return read_run(reading, cells, position, error);
    JSON_EACH (run, cells)
        if (!read_run(reading, run, position, error))
            return false;
    return true;
}

static bool read_board(Reading *reading, const Json *board, GError **error) {
    const Json *name = json_get(board, "name");
    reading_begin_board(reading, name && name->string ? name->string : "");
    if (!reading->keeping)
        return true;
    const Json *map = json_get(board, "map");
    if (!map || map->type != JSON_ARRAY)
        return json_fail(board, error, "expected a board with a list named \"map\"");
    JSON_EACH (level, map) {
        Position position = {};
        const Json *rows = read_pair(level, "[z, rows]", &position.z, error);
        if (!rows || !json_expect(rows, JSON_ARRAY, error))
            return false;
        JSON_EACH (row, rows)
            if (!read_row(reading, row, position, error))
                return false;
    }
    return true;
}

bool read_mah(Reading *reading, const char *path, const char *text, GError **error) {
    g_autoptr(Json) root = json_parse(text, strlen(text), path, error);
    if (!root)
        return false;
    const Json *boards = json_get(root, "boards");
    if (!boards || boards->type != JSON_ARRAY)
        return json_fail(root, error, "expected Mah's format, with a list named \"boards\"");
    JSON_EACH (board, boards)
        if (!read_board(reading, board, error))
            return false;
    return true;
}
