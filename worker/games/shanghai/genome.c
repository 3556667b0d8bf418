#include "worker/games/shanghai/genome.h"

#include "worker/games/shanghai/deal.h"

// An operator that finds no solvable child in this many tries leaves the parent as it is.
enum { ATTEMPTS = 50, MOST_CHANGES_LISTED = 12 };
// On a large layout some deals take seconds to decide, and another child is far cheaper than such a proof.
// This is in dead ends times tiles, since each dead end plays the whole layout again.
enum { QUICK_PROOF = 16000 };

void shanghai_declare_tiles(const Setup *setup, Spec *spec) {
    const Puzzle *puzzle = &setup->puzzle;
    for (int tile = 0; tile < puzzle->layout->tiles; tile++)
        spec_add_parameter(spec,
                           (Parameter){.kind = PARAMETER_CHOICE,
                                       .original = puzzle->deal[tile],
                                       .choices = setup->kind_names},
                           "tile%d", tile + 1);
    spec->space.genome = &deal_genome;
    spec->space.arbitrary_original = !setup->deal_was_given;
}

void genome_to_deal(const Layout *layout, const double *values, Kind *deal) {
    for (int tile = 0; tile < layout->tiles; tile++)
        deal[tile] = (Kind)values[tile];
}

static const Layout *layout_of(const Space *space) {
    return ((const Setup *)space->game)->puzzle.layout;
}

static Solver *solver_for(const Space *space) {
    const Setup *setup = space->game;
    int quick = QUICK_PROOF / space->count + setup->given_conflicts;
    return solver_new(layout_of(space), MIN(setup->max_conflicts, quick));
}

static bool is_within_ranges(const Space *space, const Kind *deal) {
    for (int tile = 0; tile < space->count; tile++) {
        const Parameter *parameter = &space->parameters[tile];
        if (parameter->locked ? deal[tile] != parameter->original
                              : deal[tile] < parameter->low || deal[tile] > parameter->high)
            return false;
    }
    return true;
}

// Writes a deal to `out` if the config allows it and the solver, if there is one, proves it solvable.
static bool settle(const Space *space, Solver *solver, const Kind *deal, double *out) {
    if (!is_within_ranges(space, deal) || (solver && solver_solve(solver, deal, NULL, 0) != SOLVABLE))
        return false;
    for (int tile = 0; tile < space->count; tile++)
        out[tile] = deal[tile];
    return true;
}

static void swap_tiles(const Space *space, Solver *solver, Rng *rng, double *values) {
    for (int attempt = 0; attempt < ATTEMPTS && space->free_count > 1; attempt++) {
        Kind deal[MAX_TILES];
        genome_to_deal(layout_of(space), values, deal);
        int a = space->free[rng_below(rng, space->free_count)];
        int b = space->free[rng_below(rng, space->free_count)];
        deal[a] = (Kind)values[b];
        deal[b] = (Kind)values[a];
        if (values[a] != values[b] && settle(space, solver, deal, values))
            return;
    }
}

static void swap_two_tiles(const Space *space, Rng *rng, double *values) {
    g_autofree Solver *solver = solver_for(space);
    swap_tiles(space, solver, rng, values);
}

static void sample_deal(const Space *space, Rng *rng, double *out) {
    const Setup *setup = space->game;
    g_autofree Solver *solver = solver_for(space);
    Kind deal[MAX_TILES];
    memcpy(out, space->original, (size_t)space->count * sizeof *out);
    bool kept = true;
    for (int attempt = 0; attempt < ATTEMPTS && kept; attempt++) {
        if (!deal_solvable(layout_of(space), solver, setup->shuffles, rng, deal, NULL))
            return;
        if (settle(space, solver, deal, out))
            return;
        kept = is_within_ranges(space, deal);
    }
    // A fresh deal does not keep the tiles that the config locks, but a long walk from the original does.
    for (int step = 0; !kept && step < 2 * space->free_count; step++)
        swap_two_tiles(space, rng, out);
}

// Copies the places of whole kinds: a random half from `a`, then those from `b` that still fit.
static void mix_kinds(const Layout *layout, const double *a, const double *b, Rng *rng, Kind *child) {
    bool from_a[MAX_KINDS];
    bool displaced[MAX_KINDS] = {false};
    for (int kind = 0; kind < layout->kinds; kind++)
        from_a[kind] = rng_next(rng) & 1;
    for (int tile = 0; tile < layout->tiles; tile++)
        displaced[(int)b[tile]] |= from_a[(int)a[tile]] && !from_a[(int)b[tile]];
    Kind rest[MAX_TILES];
    int count = 0;
    for (int tile = 0; tile < layout->tiles; tile++)
        if (displaced[(int)b[tile]])
            rest[count++] = (Kind)b[tile];
    shuffle_kinds(rest, count, rng);
    for (int tile = 0; tile < layout->tiles; tile++) {
        bool b_fits = !from_a[(int)b[tile]] && !displaced[(int)b[tile]];
        child[tile] = from_a[(int)a[tile]] ? (Kind)a[tile] : b_fits ? (Kind)b[tile] : rest[--count];
    }
}

static bool has_whole_kinds(const Space *space, const double *values) {
    Kind deal[MAX_TILES];
    genome_to_deal(layout_of(space), values, deal);
    return deal_miscounted_kind(layout_of(space), deal) < 0;
}

static void cross_deals(const Space *space, Rng *rng, const double *a, const double *b, double *out) {
    memcpy(out, a, (size_t)space->count * sizeof *out);
    if (!has_whole_kinds(space, a) || !has_whole_kinds(space, b))
        return;
    g_autofree Solver *solver = solver_for(space);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Kind child[MAX_TILES];
        mix_kinds(layout_of(space), a, b, rng, child);
        if (settle(space, solver, child, out))
            return;
    }
}

static void mutate_deal(const Space *space, Rng *rng, double *values) {
    if (has_whole_kinds(space, values))
        swap_two_tiles(space, rng, values);
}

static void sketch_deal(const Space *space, Rng *rng, double *values) {
    if (has_whole_kinds(space, values))
        swap_tiles(space, NULL, rng, values);
}

static bool is_solvable(const Space *space, const double *values) {
    g_autofree Solver *solver = solver_for(space);
    Kind deal[MAX_TILES];
    genome_to_deal(layout_of(space), values, deal);
    return has_whole_kinds(space, values) && solver_solve(solver, deal, NULL, 0) == SOLVABLE;
}

static double swaps_between(const Space *space, const double *a, const double *b) {
    int differing = 0;
    for (int tile = 0; tile < space->count; tile++)
        differing += a[tile] != b[tile];
    return differing / 2.0;
}

static void describe_change(const Space *space, const double *from, const double *to, GString *out) {
    const char *const *names = ((const Setup *)space->game)->kind_names;
    double differing = 2 * swaps_between(space, from, to);
    if (differing > MOST_CHANGES_LISTED) {
        g_string_append_printf(out, "a new deal, in which %.0f of the %d tiles differ\n", differing,
                               space->count);
        return;
    }
    for (int tile = 0; tile < space->count; tile++)
        if (from[tile] != to[tile])
            g_string_append_printf(out, "%s: %s -> %s\n", space->parameters[tile].name,
                                   names[(int)from[tile]], names[(int)to[tile]]);
}

const Genome deal_genome = {
    .sample = sample_deal,
    .mutate = mutate_deal,
    .cross = cross_deals,
    .distance = swaps_between,
    .describe_change = describe_change,
    .allows = has_whole_kinds,
    .sketch = sketch_deal,
    .proves = is_solvable,
};
