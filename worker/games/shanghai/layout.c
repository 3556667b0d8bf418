#include "worker/games/shanghai/layout.h"

#include "common/error.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>

// A pair's weight and its noise have 12 bits in the strong solver's play-outs.
enum { HEAVIEST = 1950 };

const char *const covering_names[] = {"any", "next", NULL};

static bool overlap(Position a, Position b) {
    return abs(a.x - b.x) < 2 && abs(a.y - b.y) < 2;
}

// Whether `b` touches `a` on the side that `dx` (2 or -2) points to.
static bool beside(Position a, Position b, int dx) {
    return a.z == b.z && b.x - a.x == dx && abs(a.y - b.y) < 2;
}

static int compare_positions(const void *left, const void *right) {
    const Position *a = left;
    const Position *b = right;
    if (a->z != b->z)
        return a->z - b->z;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

static bool place_at_origin(Layout *layout, const Position *positions, GError **error) {
    Position low = positions[0];
    for (int i = 0; i < layout->tiles; i++)
        low = (Position){MIN(low.x, positions[i].x), MIN(low.y, positions[i].y), MIN(low.z, positions[i].z)};
    for (int i = 0; i < layout->tiles; i++) {
        Position given = positions[i];
        if ((int64_t)given.x - low.x > MAX_COORDINATE || (int64_t)given.y - low.y > MAX_COORDINATE ||
            (int64_t)given.z - low.z > MAX_COORDINATE)
            return fail_input(
                error, "the tile at x=%d y=%d level %d is more than %d half tiles or levels from another",
                given.x, given.y, given.z, MAX_COORDINATE);
        Position p = {given.x - low.x, given.y - low.y, given.z - low.z};
        for (int j = 0; j < i; j++)
            if (layout->position[j].z == p.z && overlap(layout->position[j], p))
                return fail_input(error,
                                  "the tiles at x=%d y=%d and x=%d y=%d (in half tiles) overlap on level %d",
                                  positions[j].x, positions[j].y, given.x, given.y, given.z);
        layout->position[i] = p;
        layout->extent = (Position){MAX(layout->extent.x, p.x + 2), MAX(layout->extent.y, p.y + 2),
                                    MAX(layout->extent.z, p.z + 1)};
    }
    layout->origin = low;
    qsort(layout->position, (size_t)layout->tiles, sizeof(Position), compare_positions);
    return true;
}

static void add_link(Layout *layout, int from, int to, int amount) {
    for (int i = 0; i < layout->link_count[from]; i++)
        if (layout->links[from][i].tile == to)
            return;
    layout->links[from][layout->link_count[from]++] = (Link){(Tile)to, (uint16_t)amount};
    layout->blocks[to] += (uint16_t)amount;
}

static Tile find_lid(const Layout *layout, int tile, int cell) {
    Position p = layout->position[tile];
    int x = p.x + cell % 2;
    int y = p.y + cell / 2;
    for (int other = tile + 1; other < layout->tiles; other++) {
        Position q = layout->position[other];
        if (layout->rules.covering == COVERING_NEXT_LEVEL && q.z > p.z + 1)
            break;
        if (q.z > p.z && q.x <= x && x <= q.x + 1 && q.y <= y && y <= q.y + 1)
            return (Tile)other;
    }
    return NO_TILE;
}

// Only the nearest tile over each cell is linked: any higher one has to go before it anyway.
static void link_tile(Layout *layout, int tile) {
    for (int cell = 0; cell < 4; cell++) {
        Tile lid = layout->lids[tile][cell] = find_lid(layout, tile, cell);
        if (lid == NO_TILE)
            continue;
        add_link(layout, lid, tile, BLOCK_ABOVE);
        layout->beneath[lid][tile / 64] |= UINT64_C(1) << tile % 64;
        for (int word = 0; word < MAX_TILES / 64; word++)
            layout->beneath[lid][word] |= layout->beneath[tile][word];
    }
    for (int other = 0; other < layout->tiles; other++) {
        if (beside(layout->position[tile], layout->position[other], -2))
            add_link(layout, other, tile, BLOCK_LEFT);
        if (beside(layout->position[tile], layout->position[other], 2))
            add_link(layout, other, tile, BLOCK_RIGHT);
    }
}

// Counts the tiles reached by following the links of one side.
static int count_reachable(const Layout *layout, int tile, int side) {
    bool reached[MAX_TILES] = {false};
    Tile queue[MAX_TILES] = {(Tile)tile};
    int count = 1;
    for (int next = 0; next < count; next++)
        for (int i = 0; i < layout->link_count[queue[next]]; i++) {
            Link link = layout->links[queue[next]][i];
            if (link.amount == side && !reached[link.tile]) {
                reached[link.tile] = true;
                queue[count++] = link.tile;
            }
        }
    return count - 1;
}

static int weigh(const Layout *layout, int tile) {
    int covered = 0;
    for (int lower = 0; lower < tile; lower++)
        covered += overlap(layout->position[tile], layout->position[lower]);
    int left = count_reachable(layout, tile, BLOCK_LEFT);
    int right = count_reachable(layout, tile, BLOCK_RIGHT);
    return MIN(layout->rules.cover_weight * covered + MAX(left, right), HEAVIEST);
}

static void pad_links(Layout *layout, int tile) {
    for (int i = layout->link_count[tile]; i < MAX_LINKS; i++)
        layout->links[tile][i] = (Link){(Tile)tile, 0};
}

void layout_set_rules(Layout *layout, LayoutRules rules) {
    layout->rules = rules;
    memset(layout->blocks, 0, sizeof layout->blocks);
    memset(layout->link_count, 0, sizeof layout->link_count);
    memset(layout->beneath, 0, (size_t)layout->tiles * sizeof *layout->beneath);
    for (int tile = 0; tile < layout->tiles; tile++)
        link_tile(layout, tile);
    for (int tile = 0; tile < layout->tiles; tile++) {
        layout->weight[tile] = weigh(layout, tile);
        pad_links(layout, tile);
    }
}

Layout *layout_new(const Position *positions, int count, GError **error) {
    if (count < 2 || count > MAX_TILES || count % 2) {
        fail_input(error, "the layout has %d tiles; it needs an even number from 2 to %d", count, MAX_TILES);
        return NULL;
    }
    g_autofree Layout *layout = g_new0(Layout, 1);
    layout->tiles = count;
    layout->kinds = (count + 2) / 4;
    if (!place_at_origin(layout, positions, error))
        return NULL;
    layout_set_rules(layout, (LayoutRules){.cover_weight = DEFAULT_COVER_WEIGHT});
    return g_steal_pointer(&layout);
}

// Rows of tiles: the first tile, tiles in a row, rows.
typedef struct {
    Position corner;
    int across, down;
} Block;

static const Block study80[] = {{{0, 0, 0}, 8, 6}, {{2, 2, 1}, 6, 4}, {{4, 4, 2}, 4, 2}, {{}}};
static const Block turtle[] = {{{2, 0, 0}, 12, 1},  {{6, 2, 0}, 8, 1},
                               {{4, 4, 0}, 10, 1},  {{2, 6, 0}, 12, 2},
                               {{4, 10, 0}, 10, 1}, {{6, 12, 0}, 8, 1},
                               {{2, 14, 0}, 12, 1}, {{0, 7, 0}, 1, 1},
                               {{26, 7, 0}, 2, 1},  {{8, 2, 1}, 6, 6},
                               {{10, 4, 2}, 4, 4},  {{12, 6, 3}, 2, 2},
                               {{13, 7, 4}, 1, 1},  {{}}};

Layout *layout_built_in(const char *name) {
    const Block *block = text_same(name, "study80") ? study80 : text_same(name, "turtle") ? turtle : NULL;
    if (!block)
        return NULL;
    Position positions[MAX_TILES];
    int count = 0;
    for (; block->across; block++)
        for (int i = 0; i < block->across * block->down; i++)
            positions[count++] = (Position){block->corner.x + 2 * (i % block->across),
                                            block->corner.y + 2 * (i / block->across), block->corner.z};
    return layout_new(positions, count, NULL);
}

Tile layout_find(const Layout *layout, Position position) {
    position = (Position){position.x - layout->origin.x, position.y - layout->origin.y,
                          position.z - layout->origin.z};
    const Position *found =
        bsearch(&position, layout->position, (size_t)layout->tiles, sizeof position, compare_positions);
    return found ? (Tile)(found - layout->position) : NO_TILE;
}
