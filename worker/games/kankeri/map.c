#include "worker/games/kankeri/map.h"

#include "worker/games/kankeri/world.h"

#include <string.h>

enum { LARGEST_FILE = 1 << 16 };

static const char letters[] = "#o.CcPpO";
static const KankeriPoint nowhere = {-1, -1};

static bool place_once(KankeriPoint *point, KankeriPoint at, const char *what, GError **error) {
    if (!kankeri_same_point(*point, nowhere))
        return fail_input(error, "there is a second %s", what);
    *point = at;
    return true;
}

static bool add_cell(KankeriMap *map, KankeriPoint at, char letter, GError **error) {
    bool blocked = letter == KANKERI_WALL || letter == KANKERI_OBSTACLE;
    map->ground[at.y][at.x] = (char)(blocked ? letter : KANKERI_FLOOR);
    if (letter == 'O')
        return place_once(&map->oni, at, "start for the oni (O); an obstacle is a small o", error);
    if (g_ascii_toupper(letter) == 'C')
        return place_once(&map->can, at, "can (C)", error);
    if (g_ascii_toupper(letter) != 'P')
        return true;
    if (map->player_count == KANKERI_MAX_PLAYERS)
        return fail_input(error, "there are more than %d players (P)", KANKERI_MAX_PLAYERS);
    map->players[map->player_count++] = at;
    return true;
}

static bool add_row(KankeriMap *map, const char *row, GError **error) {
    int width = (int)strspn(row, letters);
    if (row[width])
        return fail_input(error, "cell %d is \"%.*s\"; expected one of # o . C P O", width + 1,
                          (int)(g_utf8_next_char(&row[width]) - &row[width]), &row[width]);
    if (width > KANKERI_MAX_SIDE || map->height == KANKERI_MAX_SIDE)
        return fail_input(error, "the map is larger than %d x %d", KANKERI_MAX_SIDE, KANKERI_MAX_SIDE);
    if (map->height > 0 && width != map->width)
        return fail_input(error, "this row has %d cells, but the first has %d", width, map->width);
    map->width = width;
    for (int x = 0; x < width; x++)
        if (!add_cell(map, (KankeriPoint){x, map->height}, row[x], error))
            return false;
    map->height++;
    return true;
}

bool kankeri_map_parse(const Input *file, KankeriMap *map, GError **error) {
    *map = (KankeriMap){.can = nowhere, .oni = nowhere};
    if (file->size > LARGEST_FILE)
        return fail_input(error, "%s is over the limit of 64 KiB for a map", file->path);
    g_auto(GStrv) lines = input_lines(file->bytes, file->size, file->path, error);
    if (!lines)
        return false;
    for (int i = 0; lines[i]; i++) {
        const char *row = g_strstrip(lines[i]);
        if (*row && !add_row(map, row, error)) {
            g_prefix_error(error, "%s:%d: ", file->path, i + 1);
            return false;
        }
    }
    if (kankeri_same_point(map->can, nowhere) || map->player_count == 0)
        return fail_input(error, "%s: the map needs a can (C) and at least one player (P)", file->path);
    if (kankeri_same_point(map->oni, nowhere))
        map->oni = map->can;
    const char *fault = kankeri_map_fault(map);
    return !fault || fail_input(error, "%s: %s", file->path, fault);
}

char kankeri_map_letter(const KankeriMap *map, KankeriPoint at) {
    for (int i = 0; i < map->player_count; i++)
        if (kankeri_same_point(at, map->players[i]))
            return 'P';
    if (kankeri_same_point(at, map->can))
        return 'C';
    return (char)(kankeri_same_point(at, map->oni) ? 'O' : kankeri_ground(map, at));
}

void kankeri_map_rewrite(const Input *file, const KankeriMap *original, const KankeriMap *map, GString *out) {
    int cell = 0;
    for (const char *byte = file->bytes; *byte; byte++) {
        KankeriPoint at = {cell % map->width, cell / map->width};
        bool is_cell = strchr(letters, *byte) != NULL;
        bool changed = is_cell && kankeri_map_letter(map, at) != kankeri_map_letter(original, at);
        g_string_append_c(out, changed ? kankeri_map_letter(map, at) : *byte);
        cell += is_cell;
    }
}
