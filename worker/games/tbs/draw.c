#include "worker/games/tbs/draw.h"

#include <string.h>

enum { CELL = 32, MARGIN = 18 };

static const struct {
    char symbol;
    const char *colour;
    const char *mark; // a path within a cell, so that terrain does not go by colour alone
} looks[TBS_TERRAINS] = {
    [TBS_WALL] = {'#', "#4a4a4a", NULL},
    [TBS_PLAIN] = {'.', "#cfe3a5", NULL},
    [TBS_SEA] = {'~', "#8fc1e3", "m6 17q5-5 10 0t10 0"},
    [TBS_FOREST] = {'*', "#7fb069", "m16 27v-6h-6l6-14l6 14h-6"},
    [TBS_MOUNTAIN] = {'^', "#bfa27a", "m4 25l9-16l6 10l3-4l6 10"},
    [TBS_ROAD] = {'=', "#ebe4d3", "m8 16h6m4 0h6"},
    [TBS_FORT] = {'@', "#b3b3c2", "m7 25v-16h4v4h3v-4h4v4h3v-4h4v16z"},
};

static const char *const side_colours[TBS_SIDES] = {"#c62828", "#1450b4"};
static const char *const outline = "fill=\"none\" stroke=\"#ffb300\" stroke-width=\"3\"";

void tbs_draw_text(const TbsMap *map, const TbsUnit *units, GString *out) {
    g_string_append(out, "  ");
    for (int x = 1; x <= map->width; x++)
        g_string_append_printf(out, " %3d", x);
    for (int y = 1; y <= map->height; y++) {
        g_string_append_printf(out, "\n%2d", y);
        for (int x = 1; x <= map->width; x++) {
            char cell[8] = {looks[map->terrain[y][x]].symbol};
            int id = tbs_unit_at(units, map->unit_count, x, y);
            if (id >= 0) {
                char letter = tbs_types[units[id].type].letter;
                g_snprintf(cell, sizeof cell, "%c%d",
                           units[id].side == TBS_RED ? letter : g_ascii_tolower(letter), units[id].hp);
            }
            g_string_append_printf(out, " %3s", cell);
        }
    }
    g_string_append_c(out, '\n');
}

void tbs_draw_key(GString *out) {
    for (int terrain = 0; terrain < TBS_TERRAINS; terrain++)
        g_string_append_printf(out, "%c %s%s", looks[terrain].symbol, tbs_terrain_names[terrain],
                               terrain + 1 < TBS_TERRAINS ? ", " : "\n");
    for (int type = 0; type < TBS_TYPES; type++)
        g_string_append_printf(out, "%c %s%s", tbs_types[type].letter, tbs_type_names[type],
                               type + 1 < TBS_TYPES ? ", " : "");
    g_string_append(out, ", each with its HP; red in capitals\n");
}

// Where a column or a row starts.
static int edge(int place) {
    return MARGIN + CELL * (place - 1);
}

// All the cells of one terrain are one path, and their marks another.
static void draw_terrain(const TbsMap *map, int terrain, GString *out) {
    g_autoptr(GString) squares = g_string_new(NULL);
    g_autoptr(GString) marks = g_string_new(NULL);
    for (int y = 1; y <= map->height; y++)
        for (int x = 1; x <= map->width; x++) {
            if (map->terrain[y][x] != terrain)
                continue;
            g_string_append_printf(squares, "M%d %dh%dv%dh-%dz", edge(x), edge(y), CELL, CELL, CELL);
            if (looks[terrain].mark)
                g_string_append_printf(marks, "M%d %d%s", edge(x), edge(y), looks[terrain].mark);
        }
    if (squares->len > 0)
        g_string_append_printf(
            out,
            "<path d=\"%s\" fill=\"%s\" stroke=\"#000\" stroke-opacity=\".12\"><title>%s</title></path>\n",
            squares->str, looks[terrain].colour, tbs_terrain_names[terrain]);
    if (marks->len > 0)
        g_string_append_printf(
            out,
            "<path d=\"%s\" fill=\"none\" stroke=\"#000\" stroke-opacity=\".35\" stroke-width=\"1.5\"/>\n",
            marks->str);
}

static void draw_unit(const TbsUnit *unit, int id, GString *out) {
    int x = edge(unit->x) + CELL / 2;
    int y = edge(unit->y) + CELL / 2;
    g_string_append_printf(out, "<g><title>%s%d: %s, %d HP</title>", tbs_side_names[unit->side], id,
                           tbs_type_names[unit->type], unit->hp);
    // Red is round and blue is square.
    g_string_append_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"26\" height=\"26\" rx=\"%d\" fill=\"%s\"/>",
                           x - 13, y - 13, unit->side == TBS_RED ? 13 : 3, side_colours[unit->side]);
    g_string_append_printf(out,
                           "<text x=\"%d\" y=\"%d\" fill=\"#fff\" font-weight=\"bold\">%c%d</text></g>\n", x,
                           y + 4, tbs_types[unit->type].letter, unit->hp);
}

static void outline_cell(int x, int y, GString *out) {
    g_string_append_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" %s/>\n", edge(x), edge(y),
                           CELL, CELL, outline);
}

static void outline_changes(const TbsMap *map, const TbsMap *original, GString *out) {
    for (int y = 1; y <= map->height; y++)
        for (int x = 1; x <= map->width; x++)
            if (map->terrain[y][x] != original->terrain[y][x])
                outline_cell(x, y, out);
    for (int id = 0; id < map->unit_count; id++)
        if (memcmp(&map->units[id], &original->units[id], sizeof(TbsUnit)) != 0)
            outline_cell(map->units[id].x, map->units[id].y, out);
}

void tbs_draw_svg(const TbsMap *map, const TbsMap *original, GString *out) {
    g_string_append_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" "
        "font-size=\"11\" text-anchor=\"middle\">\n",
        edge(map->width + 1) + 2, edge(map->height + 1) + 2);
    const char *const label = "<text x=\"%d\" y=\"%d\" fill=\"currentColor\">%d</text>\n";
    for (int x = 1; x <= map->width; x++)
        g_string_append_printf(out, label, edge(x) + CELL / 2, MARGIN - 5, x);
    for (int y = 1; y <= map->height; y++)
        g_string_append_printf(out, label, MARGIN / 2, edge(y) + CELL / 2 + 4, y);
    for (int terrain = 0; terrain < TBS_TERRAINS; terrain++)
        draw_terrain(map, terrain, out);
    for (int id = 0; id < map->unit_count; id++)
        draw_unit(&map->units[id], id, out);
    if (original)
        outline_changes(map, original, out);
    g_string_append(out, "</svg>\n");
}
