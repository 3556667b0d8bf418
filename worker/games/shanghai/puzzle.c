#include "worker/games/shanghai/puzzle.h"

#include "worker/games/shanghai/deal.h"
#include "worker/games/shanghai/memory.h"

#include <string.h>

static const char category_letters[] = "COBH";

static int first_of_category(int category, int kinds) {
    return (category * kinds + CATEGORIES - 1) / CATEGORIES;
}

KindName kind_name(int kind, int kinds) {
    int category = kind_category(kind, kinds);
    KindName name;
    g_snprintf(name.text, sizeof name.text, "%c%d", category_letters[category],
               kind - first_of_category(category, kinds) + 1);
    return name;
}

int kind_find(const char *name, int kinds) {
    const char *letter = name[0] ? strchr(category_letters, g_ascii_toupper(name[0])) : NULL;
    gint64 number = 0;
    if (!letter || !g_ascii_string_to_signed(name + 1, 10, 1, MAX_KINDS, &number, NULL))
        return -1;
    int category = (int)(letter - category_letters);
    int kind = first_of_category(category, kinds) + (int)number - 1;
    return kind < first_of_category(category + 1, kinds) ? kind : -1;
}

bool kind_from_json(const Json *json, int kinds, Kind *kind, GError **error) {
    if (!json_expect(json, JSON_STRING, error))
        return false;
    int found = kind_find(json->string, kinds);
    if (found < 0)
        return json_fail(json, error, "\"%s\" is not one of this layout's %d kinds, C1 to %s", json->string,
                         kinds, kind_name(kinds - 1, kinds).text);
    *kind = (Kind)found;
    return true;
}

void puzzle_clear(Puzzle *puzzle) {
    g_clear_pointer(&puzzle->layout, g_free);
}

static bool read_tile(const Json *json, int kinds, Position *position, Kind *kind, GError **error) {
    if (json->type != JSON_ARRAY || json->count != 4)
        return json_fail(json, error, "expected [x, y, level, kind]");
    const Json *y = json->first->next;
    return json_int(json->first, 0, MAX_COORDINATE, &position->x, error) &&
           json_int(y, 0, MAX_COORDINATE, &position->y, error) &&
           json_int(y->next, 0, MAX_COORDINATE, &position->z, error) &&
           kind_from_json(y->next->next, kinds, kind, error);
}

static bool read_covering(Layout *layout, const Json *json, GError **error) {
    int covering = 0;
    if (!json)
        return true;
    if (!json_choice(json, covering_names, &covering, error))
        return false;
    layout_set_rules(layout, (LayoutRules){(Covering)covering, .cover_weight = DEFAULT_COVER_WEIGHT});
    return true;
}

bool puzzle_from_json(Puzzle *puzzle, const Json *object, Tile *numbered, GError **error) {
    const Json *tiles = json_get(object, "tiles");
    if (!tiles || tiles->type != JSON_ARRAY || tiles->count > MAX_TILES || tiles->count % 2)
        return json_fail(tiles ? tiles : object, error,
                         "expected \"tiles\", a list of an even number of tiles, %d at most", MAX_TILES);
    Position positions[MAX_TILES];
    Kind kinds[MAX_TILES];
    int count = 0;
    JSON_EACH (tile, tiles) {
        if (!read_tile(tile, (tiles->count + 2) / 4, &positions[count], &kinds[count], error))
            return false;
        count++;
    }
    Layout *layout = puzzle->layout = layout_new(positions, count, error);
    if (!layout)
        return json_locate_error(tiles, error);
    if (!read_covering(layout, json_get(object, "covering"), error))
        return false;
    for (int i = 0; i < count; i++) {
        Tile tile = layout_find(layout, positions[i]);
        puzzle->deal[tile] = kinds[i];
        if (numbered)
            numbered[i] = tile;
    }
    int wrong = deal_miscounted_kind(layout, puzzle->deal);
    return wrong < 0 || json_fail(tiles, error, "there must be %d tiles of kind %s",
                                  layout_kind_size(layout, wrong), kind_name(wrong, layout->kinds).text);
}

bool puzzle_read(Puzzle *puzzle, const char *path, const char *text, size_t size, GError **error) {
    g_autoptr(Json) root = json_parse(text, size, path, error);
    return root && puzzle_from_json(puzzle, root, NULL, error);
}

void puzzle_append_json(const Layout *layout, const Kind *deal, GString *out) {
    if (layout->rules.covering != COVERING_ANY_LEVEL)
        g_string_append_printf(out, "\"covering\": \"%s\", ", covering_names[layout->rules.covering]);
    g_string_append(out, "\"tiles\": [");
    for (int tile = 0; tile < layout->tiles; tile++) {
        Position at = layout->position[tile];
        g_string_append_printf(out, "%s[%d,%d,%d,\"%s\"]", tile ? "," : "", at.x, at.y, at.z,
                               kind_name(deal[tile], layout->kinds).text);
    }
    g_string_append_c(out, ']');
}

void puzzle_write(const Layout *layout, const Kind *deal, const Move *solution, const char *members,
                  GString *out) {
    g_string_append_printf(out, "{%s\n ", members);
    puzzle_append_json(layout, deal, out);
    for (int i = 0; solution && i < layout->tiles / 2; i++)
        g_string_append_printf(out, "%s[%d,%d]", i ? "," : ",\n \"solution\": [", solution[i].first + 1,
                               solution[i].second + 1);
    g_string_append(out, solution ? "]\n}\n" : "\n}\n");
}
