#include "worker/games/shanghai/drawing.h"

#include "worker/games/shanghai/puzzle.h"

// Rows of characters.
typedef struct {
    int width, height;
    char *cells;
} Canvas;

static Canvas canvas_new(int width, int height) {
    return (Canvas){width, height, g_strnfill((gsize)width * (gsize)height, ' ')};
}

static void canvas_put(const Canvas *canvas, int x, int y, const char *text) {
    char *start = canvas->cells + y * canvas->width + x;
    for (int i = 0; text[i] && x + i < canvas->width; i++)
        start[i] = text[i];
}

// Appends the rows that are not blank, and frees the canvas.
static void canvas_finish(Canvas *canvas, GString *out) {
    for (int y = 0; y < canvas->height; y++) {
        g_autofree char *row = g_strchomp(g_strndup(canvas->cells + y * canvas->width, (gsize)canvas->width));
        if (*row)
            g_string_append_printf(out, "%s\n", row);
    }
    g_free(canvas->cells);
}

// Tiles are sorted by level, so each level is a range of them.
static int end_of_level(const Layout *layout, int first) {
    int end = first;
    while (end < layout->tiles && layout->position[end].z == layout->position[first].z)
        end++;
    return end;
}

void draw_deal_text(const Layout *layout, const Kind *deal, GString *out) {
    for (int tile = 0; tile < layout->tiles;) {
        int end = end_of_level(layout, tile);
        g_string_append_printf(out, "Level %d, tiles %d to %d\n", layout->position[tile].z, tile + 1, end);
        Canvas canvas = canvas_new(2 * layout->extent.x + 2, layout->extent.y);
        for (; tile < end; tile++)
            canvas_put(&canvas, 2 + 2 * layout->position[tile].x, layout->position[tile].y,
                       kind_name(deal[tile], layout->kinds).text);
        canvas_finish(&canvas, out);
    }
}

enum { CELL_COLUMNS = 3 };

// The kind and the level above; below, the number of a tile that is free.
static void paint_tile(const Canvas *canvas, const Match *match, int tile) {
    const Layout *layout = match->board.layout;
    Position at = layout->position[tile];
    char text[2 * CELL_COLUMNS + 1];
    g_snprintf(text, sizeof text, "|%-3s%-2d", kind_name(match->board.deal[tile], layout->kinds).text, at.z);
    canvas_put(canvas, CELL_COLUMNS * at.x, at.y, text);
    g_snprintf(text, sizeof text, match_is_free(match, (Tile)tile) ? "|#%d___" : "|_____", tile + 1);
    canvas_put(canvas, CELL_COLUMNS * at.x, at.y + 1, text);
}

void draw_match_text(const Match *match, GString *out) {
    const Layout *layout = match->board.layout;
    Canvas canvas = canvas_new(CELL_COLUMNS * layout->extent.x, layout->extent.y);
    g_autoptr(GString) partly_covered = g_string_new(NULL);
    for (int tile = 0; tile < layout->tiles; tile++) {
        if (!match->present[tile] || match_face(match, (Tile)tile) == HIDDEN_FACE)
            continue;
        paint_tile(&canvas, match, tile);
        Position at = layout->position[tile];
        if (match->present[layout->lids[tile][0]]) // its name will be painted over
            g_string_append_printf(partly_covered, " %s (%d across, %d down, level %d)",
                                   kind_name(match->board.deal[tile], layout->kinds).text, at.x / 2 + 1,
                                   at.y / 2 + 1, at.z);
    }
    canvas_finish(&canvas, out);
    if (partly_covered->len)
        g_string_append_printf(out, "Partly covered:%s\n", partly_covered->str);
}

enum { CELL_WIDTH = 17, CELL_HEIGHT = 21, MARGIN = 12, HEADING = 22, PANELS_WIDTH = 1000 };

static void append_svg_tile(const Layout *layout, const Kind *deal, int tile, GString *out) {
    static const char *const colours[CATEGORIES] = {"#fbd9d3", "#d3e5fb", "#d5f0d0", "#fbeebd"};
    int x = CELL_WIDTH * layout->position[tile].x;
    int y = HEADING + CELL_HEIGHT * layout->position[tile].y;
    g_string_append_printf(
        out,
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"4\" fill=\"%s\" stroke=\"#555\"/>"
        "<text x=\"%d\" y=\"%d\" font-size=\"14\" font-weight=\"bold\">%s</text>"
        "<text x=\"%d\" y=\"%d\" font-size=\"9\">%d</text>\n",
        x + 1, y + 1, 2 * CELL_WIDTH - 2, 2 * CELL_HEIGHT - 2,
        colours[kind_category(deal[tile], layout->kinds)], x + CELL_WIDTH, y + CELL_HEIGHT,
        kind_name(deal[tile], layout->kinds).text, x + CELL_WIDTH, y + 2 * CELL_HEIGHT - 7, tile + 1);
}

void draw_deal_svg(const Layout *layout, const Kind *deal, GString *out) {
    int width = CELL_WIDTH * layout->extent.x + 2 * MARGIN;
    int height = CELL_HEIGHT * layout->extent.y + HEADING + MARGIN;
    int across = MAX(1, PANELS_WIDTH / width);
    g_autoptr(GString) body = g_string_new(NULL);
    int panels = 0;
    for (int tile = 0; tile < layout->tiles; panels++) {
        g_string_append_printf(body,
                               "<g transform=\"translate(%d %d)\"><text x=\"%d\" y=\"15\" font-size=\"13\" "
                               "fill=\"currentColor\">Level %d</text>\n"
                               "<rect y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#888\" opacity=\"0.15\"/>\n",
                               panels % across * width + MARGIN, panels / across * height, width / 2 - MARGIN,
                               layout->position[tile].z, HEADING, CELL_WIDTH * layout->extent.x,
                               CELL_HEIGHT * layout->extent.y);
        for (int end = end_of_level(layout, tile); tile < end; tile++)
            append_svg_tile(layout, deal, tile, body);
        g_string_append(body, "</g>\n");
    }
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" "
                           "font-family=\"sans-serif\" text-anchor=\"middle\" fill=\"#222\">\n%s</svg>\n",
                           MIN(panels, across) * width, (panels + across - 1) / across * height, body->str);
}
