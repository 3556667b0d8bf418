#include "worker/games/tbs/genome.h"

#include "worker/games/tbs/armies.h"

#include <math.h>
#include <string.h>

enum { GENE_HP, GENE_TYPE, GENE_X, GENE_Y, UNIT_GENES };
enum { USUAL_SHIFT = 3, ATTEMPTS = 50 };

// A cell's gene counts from plain: walls are neither made nor removed.
static const char *const *const ground_names = &tbs_terrain_names[TBS_PLAIN];

static Parameter coordinate(int original, int most, bool locked) {
    return (Parameter){.kind = PARAMETER_INTEGER,
                       .original = original,
                       .low = MAX(1, original - USUAL_SHIFT),
                       .high = MIN(most, original + USUAL_SHIFT),
                       .least = 1,
                       .most = most,
                       .locked = locked};
}

static void declare_unit(const TbsSetup *setup, int id, Spec *spec) {
    const TbsMap *map = &setup->file->map;
    const TbsUnit *unit = &map->units[id];
    const char *const names[UNIT_GENES] = {"hp", "type", "x", "y"};
    Parameter genes[UNIT_GENES] = {
        {.kind = PARAMETER_INTEGER,
         .original = unit->hp,
         .low = 1,
         .high = TBS_MAX_HP,
         .locked = !setup->tune[TBS_TUNE_HP]},
        {.kind = PARAMETER_CHOICE,
         .original = unit->type,
         .choices = tbs_type_names,
         .locked = !setup->tune[TBS_TUNE_TYPE]},
        coordinate(unit->x, map->width, !setup->tune[TBS_TUNE_POSITION]),
        coordinate(unit->y, map->height, !setup->tune[TBS_TUNE_POSITION]),
    };
    g_autofree char *group = g_strdup_printf("%s%d", tbs_side_names[unit->side], id);
    for (int gene = 0; gene < UNIT_GENES; gene++) {
        genes[gene].group = group;
        spec_add_parameter(spec, genes[gene], "%s.%s", group, names[gene]);
    }
}

const char *tbs_map_of(const TbsSetup *setup, const double *values, TbsMap *map) {
    const TbsMap *original = &setup->file->map;
    *map = *original;
    const double *cell = values + UNIT_GENES * map->unit_count;
    for (int y = 1; y <= map->height && setup->tune[TBS_TUNE_TERRAIN]; y++)
        for (int x = 1; x <= map->width; x++)
            if (map->terrain[y][x] != TBS_WALL)
                map->terrain[y][x] = (uint8_t)(TBS_PLAIN + *cell++);
    const char *fault = NULL;
    for (int id = 0; id < map->unit_count; id++) {
        const double *genes = values + UNIT_GENES * id;
        const TbsUnit *was = &original->units[id];
        TbsUnit *unit = &map->units[id];
        *unit =
            (TbsUnit){genes[GENE_X], genes[GENE_Y], genes[GENE_TYPE], was->side, genes[GENE_HP], was->spent};
        // A designer may put a unit where it could not go, but the search may not.
        bool as_designed = unit->x == was->x && unit->y == was->y && unit->type == was->type &&
                           map->terrain[was->y][was->x] == original->terrain[was->y][was->x];
        if (!as_designed && !tbs_can_enter(map, unit->type, unit->x, unit->y))
            fault = "a unit stands on terrain that it cannot enter";
        if (tbs_unit_at(map->units, id, unit->x, unit->y) >= 0)
            fault = "two units stand on one cell";
    }
    return fault;
}

static const TbsMap *original_map(const Space *space) {
    return &((const TbsSetup *)space->game)->file->map;
}

static bool allows(const Space *space, const double *values) {
    TbsMap map;
    return !tbs_map_of(space->game, values, &map);
}

// Takes over a changed copy of the values, if it can be played.
static bool accept(const Space *space, double *changed, double *values) {
    size_t size = space->count * sizeof *values;
    space_follow(space, changed);
    if (memcmp(changed, values, size) == 0 || !allows(space, changed))
        return false;
    memcpy(values, changed, size);
    return true;
}

// Mostly a step of one or two.
static void nudge(const Parameter *parameter, Rng *rng, double *value) {
    if (parameter->kind == PARAMETER_CHOICE || rng_below(rng, 4) == 0) {
        *value = parameter_draw(parameter, rng);
        return;
    }
    int steps = 1 + rng_below(rng, 2);
    *value =
        parameter_snap(parameter, *value + (rng_below(rng, 2) ? steps : -steps) * fmax(parameter->step, 1));
}

// Units get at least half of the changes, however many cells there are.
static int draw_gene(const Space *space, Rng *rng) {
    int unit_genes = 0;
    while (unit_genes < space->free_count &&
           space->free[unit_genes] < UNIT_GENES * original_map(space)->unit_count)
        unit_genes++;
    return space->free[rng_below(rng, unit_genes > 0 && rng_below(rng, 2) ? unit_genes : space->free_count)];
}

static void mutate(const Space *space, Rng *rng, double *values) {
    g_autofree double *changed = g_new(double, space->count);
    for (int attempt = 0; attempt < ATTEMPTS && space->free_count > 0; attempt++) {
        memcpy(changed, values, space->count * sizeof *values);
        int gene = draw_gene(space, rng);
        nudge(&space->parameters[gene], rng, &changed[gene]);
        // Half of the moves are off the straight line.
        int other = gene ^ GENE_X ^ GENE_Y;
        bool moves = gene < UNIT_GENES * original_map(space)->unit_count && gene % UNIT_GENES >= GENE_X;
        if (moves && !space->parameters[other].locked && rng_below(rng, 2))
            nudge(&space->parameters[other], rng, &changed[other]);
        if (accept(space, changed, values))
            return;
    }
}

// A map drawn from the whole space would be nothing like the designer's, so this is up to one change a unit.
static void sample(const Space *space, Rng *rng, double *out) {
    memcpy(out, space->original, space->count * sizeof *out);
    for (int changes = 1 + rng_below(rng, original_map(space)->unit_count); changes > 0; changes--)
        mutate(space, rng, out);
}

// Each unit and each cell comes whole from one parent: from the second only where that can be played.
static void cross(const Space *space, Rng *rng, const double *a, const double *b, double *out) {
    g_autofree double *changed = g_new(double, space->count);
    memcpy(out, a, space->count * sizeof *out);
    for (int first = 0, length = 0; first < space->count; first += length) {
        length = first < UNIT_GENES * original_map(space)->unit_count ? UNIT_GENES : 1;
        if (memcmp(a + first, b + first, length * sizeof *a) == 0 || rng_below(rng, 2))
            continue;
        memcpy(changed, out, space->count * sizeof *out);
        memcpy(changed + first, b + first, length * sizeof *b);
        accept(space, changed, out);
    }
}

static void describe_unit(const TbsUnit *was, const TbsUnit *now, const char *name, GString *out) {
    const char *type = tbs_type_names[was->type];
    if (was->type != now->type)
        g_string_append_printf(out, "%s (%s): type %s -> %s\n", name, type, type, tbs_type_names[now->type]);
    if (was->hp != now->hp)
        g_string_append_printf(out, "%s (%s): HP %d -> %d\n", name, type, was->hp, now->hp);
    if (was->x != now->x || was->y != now->y)
        g_string_append_printf(out, "%s (%s): cell (%d,%d) -> (%d,%d)\n", name, type, was->x, was->y, now->x,
                               now->y);
}

static void describe_change(const Space *space, const double *from, const double *to, GString *out) {
    TbsMap before;
    TbsMap after;
    tbs_map_of(space->game, from, &before);
    tbs_map_of(space->game, to, &after);
    for (int id = 0; id < before.unit_count; id++)
        describe_unit(&before.units[id], &after.units[id], space->parameters[UNIT_GENES * id].group, out);
    for (int y = 1; y <= before.height; y++)
        for (int x = 1; x <= before.width; x++)
            if (before.terrain[y][x] != after.terrain[y][x])
                g_string_append_printf(out, "terrain at (%d,%d): %s -> %s\n", x, y,
                                       tbs_terrain_names[before.terrain[y][x]],
                                       tbs_terrain_names[after.terrain[y][x]]);
}

static const Genome genome = {
    .sample = sample, .mutate = mutate, .cross = cross, .describe_change = describe_change, .allows = allows};

// Unlike armies can be even for the players that the search has met, and far from it for any other.
static void tie_twins_types(const TbsMap *map, Space *space) {
    int twins[TBS_MAX_UNITS];
    if (tbs_find_twins(map, twins))
        for (int id = 0; id < map->unit_count; id++)
            space->parameters[UNIT_GENES * id + GENE_TYPE].leader =
                UNIT_GENES * MIN(id, twins[id]) + GENE_TYPE;
}

void tbs_declare_parameters(const TbsSetup *setup, Spec *spec) {
    const TbsMap *map = &setup->file->map;
    for (int id = 0; id < map->unit_count; id++)
        declare_unit(setup, id, spec);
    if (setup->twins)
        tie_twins_types(map, &spec->space);
    for (int y = 1; y <= map->height && setup->tune[TBS_TUNE_TERRAIN]; y++)
        for (int x = 1; x <= map->width; x++) {
            Parameter cell = {.kind = PARAMETER_CHOICE,
                              .original = map->terrain[y][x] - TBS_PLAIN,
                              .choices = ground_names};
            if (map->terrain[y][x] != TBS_WALL)
                spec_add_parameter(spec, cell, "cell%d_%d.terrain", x, y);
        }
    spec->space.genome = &genome;
}
