// A layout: where the tiles lie, and which of them block which. It says nothing about faces.
#pragma once

#include <glib.h>
#include <stdint.h>

enum {
    MAX_TILES = 1024,
    MAX_KINDS = MAX_TILES / 4,
    MAX_COORDINATE = 255, // for x, y and z, once the layout is shifted to the origin
    NO_TILE = MAX_TILES,
};

typedef uint16_t Tile; // an index into a layout
typedef uint16_t Kind; // a face; a deal is an array of these, one a tile

typedef struct {
    Tile first, second;
} Move;

// The top-left of the 2 x 2 half-tile cells that a tile fills. Level 0 is the lowest.
typedef struct {
    int x, y, z;
} Position;

// What blocks a tile is one number: at most four tiles lie directly on it and two touch each side.
enum { BLOCK_RIGHT = 1, BLOCK_LEFT = 3, BLOCK_ABOVE = 9 };

// Taking a tile subtracts `amount` from the blocks of `tile`.
typedef struct {
    Tile tile;
    uint16_t amount;
} Link;

// Links are followed in whole groups, padded with harmless ones, so that the loop has a predictable length.
enum { LINK_GROUP = 3, MAX_LINKS = 9 };

// Programs differ over a tile that hangs above a gap: whether it covers those further down.
typedef enum { COVERING_ANY_LEVEL, COVERING_NEXT_LEVEL } Covering;
extern const char *const covering_names[];

// What the paper leaves open.
typedef struct {
    Covering covering;
    bool open_faces;  // no face is hidden
    int cover_weight; // what each tile that it covers adds to a tile's weight
} LayoutRules;

enum { DEFAULT_COVER_WEIGHT = 2 };

typedef struct {
    int tiles, kinds;
    LayoutRules rules;
    Position position[MAX_TILES]; // sorted by level, row and column
    Position origin;              // what was subtracted from the positions given
    Position extent;              // cells across, cells down, levels
    uint16_t blocks[MAX_TILES];   // in the full layout
    uint16_t link_count[MAX_TILES];
    Link links[MAX_TILES][MAX_LINKS];
    Tile lids[MAX_TILES][4];                     // the nearest tile above each of the four cells, or NO_TILE
    int weight[MAX_TILES];                       // how much the tile holds up: the greedy player's measure
    uint64_t beneath[MAX_TILES][MAX_TILES / 64]; // the tiles that it lies on, however indirectly
} Layout;

// Fails on no tiles, an odd count, too many, or two that overlap on one level. Free with g_free.
Layout *layout_new(const Position *positions, int count, GError **error);

// A new layout has the default rules.
void layout_set_rules(Layout *layout, LayoutRules rules);

// "study80" or "turtle"; NULL for any other name.
Layout *layout_built_in(const char *name);

// The tile at a position as it was given to layout_new, or NO_TILE.
Tile layout_find(const Layout *layout, Position position);

// With 4k+2 tiles the last kind has only two.
static inline int layout_kind_size(const Layout *layout, int kind) {
    return MIN(4, layout->tiles - 4 * kind);
}

// Whether one of the tiles has to go before the other is uncovered, so that they can never be a pair.
static inline bool layout_stacked(const Layout *layout, Tile a, Tile b) {
    unsigned lower = MIN(a, b);
    return layout->beneath[MAX(a, b)][lower / 64] >> lower % 64 & 1;
}
