// GNOME Mahjongg's .map files. Their x and y are in whole tiles, and may end in .5.
#include "common/text.h"
#include "worker/games/shanghai/layout_formats.h"

#include <math.h>
#include <string.h>

// Each shape is a block; this names the attributes that give its left, right, top and bottom, and its level.
enum { LEFT, RIGHT, TOP, BOTTOM, LEVEL, EDGES };
static const char *const shape_names[] = {"tile", "row", "column", "block", "layer", NULL};
static const char *const shape_edges[][EDGES] = {
    {"x", "x", "y", "y", "z"},
    {"left", "right", "y", "y", "z"},
    {"x", "x", "top", "bottom", "z"},
    {"left", "right", "top", "bottom", "z"},
    {"", "", "", "", "z"},
};

typedef struct {
    Reading *reading;
    int level; // of the enclosing layer
} MapReader;

static bool read_edges(int shape, const char **names, const char **values, int *edges, GError **error) {
    for (int i = 0; names[i]; i++) {
        bool known = false;
        for (int edge = 0; edge < EDGES; edge++) {
            if (!text_same(names[i], shape_edges[shape][edge]))
                continue;
            char *end = NULL;
            double number = g_ascii_strtod(values[i], &end) * (edge == LEVEL ? 1 : 2);
            if (end == values[i] || end[strspn(end, " ")] || !(fabs(number) <= FARTHEST_COORDINATE) ||
                number != floor(number))
                return fail_input(error, "%s=\"%s\" is not a whole number%s", names[i], values[i],
                                  edge == LEVEL ? "" : " or one that ends in .5");
            edges[edge] = (int)number;
            known = true;
        }
        if (!known)
            return fail_input(error, "<%s> has no attribute \"%s\"", shape_names[shape], names[i]);
    }
    return true;
}

static bool read_shape(MapReader *reader, const char *element, const char **names, const char **values,
                       GError **error) {
    int shape = text_find(element, shape_names);
    if (shape < 0) {
        g_autofree char *suggestion = text_suggest(element, shape_names);
        return fail_input(error, "<%s> cannot stand in a map; %s", element, suggestion);
    }
    int edges[EDGES] = {[LEVEL] = reader->level};
    if (!read_edges(shape, names, values, edges, error))
        return false;
    if (text_same(element, "layer")) {
        reader->level = edges[LEVEL];
        return true;
    }
    if (edges[LEFT] > edges[RIGHT] || edges[TOP] > edges[BOTTOM])
        return fail_input(error, "this <%s> ends before it starts", element);
    for (int y = edges[TOP]; y <= edges[BOTTOM]; y += 2)
        for (int x = edges[LEFT]; x <= edges[RIGHT]; x += 2)
            if (!reading_add(reader->reading, (Position){x, y, edges[LEVEL]}, error))
                return false;
    return true;
}

static void start_element(GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, void *data, GError **error) {
    MapReader *reader = data;
    if (text_same(element, "map")) {
        int name = text_find("name", names);
        reading_begin_board(reader->reading, name < 0 ? "" : values[name]);
    } else if (reader->reading->keeping && !read_shape(reader, element, names, values, error)) {
        int line = 0;
        g_markup_parse_context_get_position(context, &line, NULL);
        g_prefix_error(error, "line %d: ", line);
    }
}

static void end_element([[maybe_unused]] GMarkupParseContext *context, const char *element, void *data,
                        [[maybe_unused]] GError **error) {
    MapReader *reader = data;
    if (text_same(element, "layer"))
        reader->level = 0;
    if (text_same(element, "map"))
        reader->reading->keeping = false;
}

bool read_gnome_map(Reading *reading, const char *path, const char *text, GError **error) {
    static const GMarkupParser parser = {.start_element = start_element, .end_element = end_element};
    MapReader reader = {reading, 0};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &reader, NULL);
    if (g_markup_parse_context_parse(context, text, -1, error) &&
        g_markup_parse_context_end_parse(context, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return blame_input(error);
}
