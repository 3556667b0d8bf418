#include "worker/games/tbs/terrain.h"

#include <glib.h>

const char *const tbs_preset_names[] = {"land-rich",    "land-rich-filled", "balanced", "sea-rich",
                                        "no-mountains", "no-roads",         "random",   NULL};

TbsRecipe tbs_preset(int preset, int width, int height) {
    static const TbsRecipe presets[TBS_PRESETS] = {
        {.land = 130, .mountains = 10, .road = 10},
        {.land = 130, .mountains = 10, .road = 10, .corners = true},
        {.land = 75, .mountains = 10, .road = 10},
        {.land = 20, .mountains = 10, .road = 10},
        {.land = 130, .road = 20},
        {.land = 130, .mountains = 20},
        {.random = true},
    };
    const int paper_area = TBS_PAPER_WIDTH * TBS_PAPER_HEIGHT;
    TbsRecipe recipe = presets[preset];
    int *const sizes[] = {&recipe.land, &recipe.mountains, &recipe.road};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        *sizes[i] = (*sizes[i] * width * height + paper_area / 2) / paper_area;
    recipe.rivers = recipe.forts = 1;
    recipe.forest = 2;
    return recipe;
}

// The eight headings, each 45 degrees from the last. A set of them is a bit for each.
enum { HEADINGS = 8, ALL_HEADINGS = 0xFF, STRAIGHT_HEADINGS = 0x55, NO_HEADING = -1 };
static const TbsPoint headings[HEADINGS] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                            {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

// Sets of terrain likewise. The wall ring stands for whatever is off the board.
enum {
    PLAIN = 1 << TBS_PLAIN,
    SEA = 1 << TBS_SEA,
    MOUNTAIN = 1 << TBS_MOUNTAIN,
    ON_BOARD = ~(1 << TBS_WALL)
};

static TbsPoint step(TbsPoint from, int heading) {
    return (TbsPoint){from.x + headings[heading].x, from.y + headings[heading].y};
}

static bool is(const TbsMap *map, TbsPoint cell, int terrains) {
    return (terrains & (1 << map->terrain[cell.y][cell.x])) != 0;
}

static void set(TbsMap *map, TbsPoint cell, TbsTerrain terrain) {
    map->terrain[cell.y][cell.x] = terrain;
}

// A heading and the two beside it.
static int gentle(int heading) {
    return (1 << heading) | (1 << (heading + 1) % HEADINGS) | (1 << (heading + HEADINGS - 1) % HEADINGS);
}

static int headings_to(const TbsMap *map, TbsPoint cell, int terrains) {
    int found = 0;
    for (int heading = 0; heading < HEADINGS; heading++)
        found |= is(map, step(cell, heading), terrains) << heading;
    return found;
}

static int count_around(const TbsMap *map, TbsPoint cell, int terrains) {
    return __builtin_popcount(headings_to(map, cell, terrains));
}

// Keeps a random one of the candidates of greatest merit.
typedef struct {
    int chosen, merit, ties;
} Lottery;

static void enter(Lottery *lottery, int candidate, int merit, Rng *rng) {
    if (merit > lottery->merit)
        *lottery = (Lottery){.merit = merit};
    if (merit == lottery->merit && rng_below(rng, ++lottery->ties) == 0)
        lottery->chosen = candidate;
}

static int random_heading(int among, Rng *rng) {
    Lottery lottery = {NO_HEADING};
    for (int heading = 0; heading < HEADINGS; heading++)
        if (among & (1 << heading))
            enter(&lottery, heading, 0, rng);
    return lottery.chosen;
}

// A random cell of some terrain, among those with most `around` around them.
static bool pick_cell(const TbsMap *map, int terrains, int around, Rng *rng, TbsPoint *cell) {
    Lottery lottery = {};
    for (int n = 0; n < map->width * map->height; n++)
        if (is(map, tbs_nth_cell(map, n), terrains))
            enter(&lottery, n, around ? count_around(map, tbs_nth_cell(map, n), around) : 0, rng);
    *cell = tbs_nth_cell(map, lottery.chosen);
    return lottery.ties > 0;
}

static void make_land(TbsMap *map, int cells, Rng *rng) {
    TbsPoint cell = tbs_nth_cell(map, rng_below(rng, map->width * map->height));
    while (cells > 0) {
        cells -= is(map, cell, SEA);
        set(map, cell, TBS_PLAIN);
        if (cells > 0)
            cell = step(cell, random_heading(headings_to(map, cell, ON_BOARD) & STRAIGHT_HEADINGS, rng));
    }
}

static void make_mountains(TbsMap *map, int cells, Rng *rng) {
    for (TbsPoint cell; cells > 0 && pick_cell(map, PLAIN, 0, rng, &cell);) {
        int heading = random_heading(headings_to(map, cell, ON_BOARD & ~SEA), rng);
        while (cells > 0 && is(map, cell, PLAIN)) {
            set(map, cell, TBS_MOUNTAIN);
            cells--;
            if (heading == NO_HEADING)
                break;
            cell = step(cell, heading);
            heading = random_heading(gentle(heading), rng);
        }
    }
}

// The nearest heading by angle. 408 / 985 is the tangent of 22.5 degrees, closely enough for any board.
static int heading_towards(TbsPoint from, TbsPoint to) {
    TbsPoint gap = {to.x - from.x, to.y - from.y};
    int x = 985 * abs(gap.x) > 408 * abs(gap.y) ? (gap.x > 0) - (gap.x < 0) : 0;
    int y = 985 * abs(gap.y) > 408 * abs(gap.x) ? (gap.y > 0) - (gap.y < 0) : 0;
    int heading = 0;
    while (heading + 1 < HEADINGS && (headings[heading].x != x || headings[heading].y != y))
        heading++;
    return heading;
}

static void make_river(TbsMap *map, Rng *rng) {
    TbsPoint cell;
    TbsPoint source;
    if (!pick_cell(map, SEA, 0, rng, &cell) || !pick_cell(map, MOUNTAIN, 0, rng, &source))
        return;
    for (int steps = 0; steps < map->width * map->height; steps++) {
        cell = step(cell, random_heading(
                              gentle(heading_towards(cell, source)) & headings_to(map, cell, ON_BOARD), rng));
        if (is(map, cell, MOUNTAIN))
            return;
        set(map, cell, TBS_SEA);
    }
}

static void make_forest(TbsMap *map, int mountains) {
    for (int n = 0; n < map->width * map->height && mountains > 0; n++)
        if (is(map, tbs_nth_cell(map, n), PLAIN) &&
            count_around(map, tbs_nth_cell(map, n), MOUNTAIN) >= mountains)
            set(map, tbs_nth_cell(map, n), TBS_FOREST);
}

// Returns whether there is a road, and its two ends.
static bool make_road(TbsMap *map, int cells, Rng *rng, TbsPoint *ends) {
    if (cells == 0 || !pick_cell(map, PLAIN, PLAIN, rng, &ends[0]))
        return false;
    ends[1] = ends[0];
    set(map, ends[1], TBS_ROAD);
    for (int allowed = ALL_HEADINGS; cells > 1; cells--) {
        Lottery lottery = {};
        allowed &= headings_to(map, ends[1], PLAIN);
        for (int heading = 0; heading < HEADINGS; heading++)
            if (allowed & (1 << heading))
                enter(&lottery, heading, count_around(map, step(ends[1], heading), PLAIN), rng);
        if (lottery.ties == 0)
            break;
        ends[1] = step(ends[1], lottery.chosen);
        set(map, ends[1], TBS_ROAD);
        allowed = gentle(lottery.chosen);
    }
    return true;
}

static void fill_corners(TbsMap *map, Rng *rng) {
    const int road = 1 << TBS_ROAD;
    const TbsMap before = *map;
    for (int n = 0; n < map->width * map->height; n++) {
        TbsPoint cell = tbs_nth_cell(map, n);
        // The two downward diagonals meet every pair once.
        for (int diagonal = 1; diagonal <= 3 && is(&before, cell, road); diagonal += 2) {
            int corners = gentle(diagonal) & STRAIGHT_HEADINGS;
            if (!is(&before, step(cell, diagonal), road) || (corners & headings_to(map, cell, road)))
                continue;
            int heading = random_heading(corners & headings_to(map, cell, PLAIN), rng);
            if (heading != NO_HEADING)
                set(map, step(cell, heading), TBS_ROAD);
        }
    }
}

static void make_forts(TbsMap *map, TbsPoint end, int count, Rng *rng) {
    for (; count > 0 && count_around(map, end, PLAIN) > 0; count--)
        set(map, step(end, random_heading(headings_to(map, end, PLAIN), rng)), TBS_FORT);
}

void tbs_make_terrain(TbsMap *map, const TbsRecipe *recipe, Rng *rng) {
    for (int n = 0; n < map->width * map->height; n++)
        set(map, tbs_nth_cell(map, n),
            recipe->random ? TBS_PLAIN + rng_below(rng, TBS_TERRAINS - TBS_PLAIN) : TBS_SEA);
    if (recipe->random)
        return;
    make_land(map, recipe->land, rng);
    make_mountains(map, recipe->mountains, rng);
    for (int river = 0; river < recipe->rivers; river++)
        make_river(map, rng);
    make_forest(map, recipe->forest);
    TbsPoint ends[2];
    if (!make_road(map, recipe->road, rng, ends))
        return;
    if (recipe->corners)
        fill_corners(map, rng);
    make_forts(map, ends[0], recipe->forts, rng);
    make_forts(map, ends[1], recipe->forts, rng);
}
