#include "worker/games/kankeri/genome.h"

#include <string.h>

// The starts, as pairs of parameters. The oni's is relative to the can, so that the two move together.
enum { START_CAN = 0, START_ONI = 2, START_PLAYERS = 4 };

enum { MOST_TRIES = 50 };

constexpr double most_obstacles = 0.35; // of the cells in a sampled map; more would seldom leave a way

static void declare_start(Spec *spec, const char *name, KankeriPoint at, KankeriPoint low, KankeriPoint high,
                          bool locked) {
    Parameter x = {.original = at.x, .low = low.x, .high = high.x, .locked = locked, .group = "map"};
    Parameter y = {.original = at.y, .low = low.y, .high = high.y, .locked = locked, .group = "map"};
    spec_add_parameter(spec, x, "map.%sx", name);
    spec_add_parameter(spec, y, "map.%sy", name);
}

static void declare_map(KankeriGame *game, Spec *spec, bool locked) {
    static const char *const grounds[] = {"floor", "obstacle", NULL};
    const KankeriMap *map = &game->level.map;
    KankeriPoint origin = {0, 0};
    KankeriPoint last = {map->width - 1, map->height - 1};
    game->first_start = spec->space.count;
    declare_start(spec, "can.", map->can, origin, last, locked);
    declare_start(spec, "oni.d", (KankeriPoint){map->oni.x - map->can.x, map->oni.y - map->can.y},
                  (KankeriPoint){-last.x, -last.y}, last, locked);
    for (int i = 0; i < map->player_count; i++) {
        g_autofree char *name = g_strdup_printf("player%d.", i + 1);
        declare_start(spec, name, map->players[i], origin, last, locked);
    }
    game->first_cell = spec->space.count;
    Parameter cell = {.kind = PARAMETER_CHOICE, .choices = grounds, .locked = locked, .group = "map"};
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++) {
            cell.original = map->ground[y][x] == KANKERI_OBSTACLE;
            if (map->ground[y][x] != KANKERI_WALL)
                spec_add_parameter(spec, cell, "map.x%dy%d", x, y);
        }
}

static KankeriPoint point_at(const double *values) {
    return (KankeriPoint){(int)values[0], (int)values[1]};
}

static void clear_obstacle(KankeriMap *map, KankeriPoint at) {
    if (kankeri_ground(map, at) == KANKERI_OBSTACLE)
        map->ground[at.y][at.x] = KANKERI_FLOOR;
}

static int compare_in_reading_order(const void *a, const void *b) {
    return kankeri_cell(*(const KankeriPoint *)a) - kankeri_cell(*(const KankeriPoint *)b);
}

void kankeri_level_of(const KankeriGame *game, const double *values, KankeriLevel *level) {
    *level = game->level;
    tunable_apply(kankeri_rule_fields, &values[game->first_rule], level);
    KankeriMap *map = &level->map;
    const double *cell = &values[game->first_cell];
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            if (map->ground[y][x] != KANKERI_WALL)
                map->ground[y][x] = (char)(*cell++ != 0 ? KANKERI_OBSTACLE : KANKERI_FLOOR);
    const double *starts = &values[game->first_start];
    KankeriPoint shift = point_at(&starts[START_ONI]);
    map->can = point_at(&starts[START_CAN]);
    map->oni = (KankeriPoint){map->can.x + shift.x, map->can.y + shift.y};
    clear_obstacle(map, map->can);
    clear_obstacle(map, map->oni);
    for (int i = 0; i < map->player_count; i++) {
        map->players[i] = point_at(&starts[START_PLAYERS + 2 * i]);
        clear_obstacle(map, map->players[i]);
    }
    // A map file numbers the players by their places, and an exported map must play the same games.
    qsort(map->players, map->player_count, sizeof(KankeriPoint), compare_in_reading_order);
}

static bool allows(const Space *space, const double *values) {
    KankeriLevel level;
    kankeri_level_of(space->game, values, &level);
    return !kankeri_map_fault(&level.map);
}

// How many of the free parameters are not cells; the cells come last.
static int free_settings(const Space *space) {
    const KankeriGame *game = space->game;
    int count = 0;
    while (count < space->free_count && space->free[count] < game->first_cell)
        count++;
    return count;
}

// A nearby value or, now and then, any value.
static double vary(const Parameter *parameter, double value, Rng *rng) {
    if (parameter->kind == PARAMETER_CHOICE || rng_below(rng, 3) == 0)
        return parameter_draw(parameter, rng);
    double stride = MAX(parameter->step, (parameter->high - parameter->low) / 8);
    return parameter_snap(parameter, value + stride * rng_normal(rng));
}

// The cells far outnumber the settings, so each kind gets half of the changes.
static void mutate(const Space *space, Rng *rng, double *values) {
    int settings = free_settings(space);
    int cells = space->free_count - settings;
    for (int tries = 0; tries < MOST_TRIES && space->free_count > 0; tries++) {
        bool cell = settings == 0 || (cells > 0 && rng_below(rng, 2));
        int index = space->free[cell ? settings + rng_below(rng, cells) : rng_below(rng, settings)];
        double old = values[index];
        values[index] = vary(&space->parameters[index], old, rng);
        if (values[index] != old && allows(space, values))
            return;
        values[index] = old;
    }
}

static void sample(const Space *space, Rng *rng, double *out) {
    int settings = free_settings(space);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        double obstacles = most_obstacles * rng_unit(rng);
        for (int i = 0; i < space->free_count; i++) {
            const Parameter *parameter = &space->parameters[space->free[i]];
            out[space->free[i]] = i < settings ? parameter_draw(parameter, rng)
                                               : parameter_snap(parameter, rng_unit(rng) < obstacles);
        }
        if (allows(space, out))
            return;
    }
    memcpy(out, space->original, sizeof(double) * space->count);
}

// Settings mix freely, but a map holds together: it keeps one parent's starts, and takes one band of rows
// from the other.
static void cross(const Space *space, Rng *rng, const double *a, const double *b, double *out) {
    const KankeriGame *game = space->game;
    int cells = space->count - game->first_cell;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        memcpy(out, a, sizeof(double) * space->count);
        for (int i = 0; i < game->first_start; i++)
            out[i] = rng_below(rng, 2) ? a[i] : b[i];
        int from = game->first_cell + rng_below(rng, cells);
        memcpy(&out[from], &b[from], sizeof(double) * rng_below(rng, space->count - from + 1));
        if (allows(space, out))
            return;
    }
    memcpy(out, a, sizeof(double) * space->count);
}

void kankeri_declare_parameters(KankeriGame *game, Spec *spec) {
    static const Genome genome = {.sample = sample, .mutate = mutate, .cross = cross, .allows = allows};
    bool level_locked = game->tune == KANKERI_TUNE_LEARNER;
    tunable_declare(spec, "learner", kankeri_learner_fields, &game->learning,
                    game->tune == KANKERI_TUNE_LEVEL);
    game->first_rule = tunable_declare(spec, "rules", kankeri_rule_fields, &game->level, level_locked);
    declare_map(game, spec, level_locked);
    game->parameter_count = spec->space.count;
    tunable_narrow(spec, "learner.win_reward", 0.1, 3);
    tunable_narrow(spec, "learner.loss_reward", -3, -0.1);
    tunable_narrow(spec, "learner.discount", 0.7, 1);
    tunable_narrow(spec, "learner.exploration", 0, 0.05);
    tunable_narrow(spec, "rules.approach", 1, 20);
    tunable_narrow(spec, "rules.aim", 1, 20);
    tunable_narrow(spec, "rules.lurk", 1, 20);
    tunable_narrow(spec, "map.oni.dx", -3, 3);
    tunable_narrow(spec, "map.oni.dy", -3, 3);
    tunable_narrow(spec, "rules.memory", 0, 20);
    // These make it another game, so a config has to ask for them.
    static const char *const fixed[] = {"rules.distance", "rules.blocking", "rules.memory",
                                        "rules.max_steps"};
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        tunable_lock(spec, fixed[i]);
    spec->space.genome = level_locked ? NULL : &genome;
}
