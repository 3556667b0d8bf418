#include "worker/games/kankeri/genome.h"
#include "worker/games/kankeri/present.h"

#include <math.h>

enum { CELL = 24 }; // in the picture's own units

// One individual's results.
typedef struct {
    const KankeriGame *game;
    const Spec *spec;
    const Measured *measured;
    const char *caption;
} Results;

// A counter's mean over a scenario's trials; NaN if there were none.
static double mean(const Results *results, int scenario, int counter) {
    const int64_t *tally = &results->measured->tally[results->spec->scenarios[scenario].first_counter];
    return tally[TALLY_GAMES] ? (double)tally[counter] / (double)tally[TALLY_GAMES] : NAN;
}

static double per_game(const Results *results, int scenario, int counter) {
    return mean(results, scenario, counter) / results->game->tests;
}

static void draw_ground(GString *svg, const KankeriWorld *world, KankeriPoint at) {
    KankeriGround ground = kankeri_ground(&world->level.map, at);
    int heading = world->oni_heading % KANKERI_HEADINGS;
    bool seen = kankeri_sighting(world, kankeri_pose(world->oni_start, heading), kankeri_cell(at));
    const char *paint = ground == KANKERI_WALL       ? "opacity='.55'"
                        : ground == KANKERI_OBSTACLE ? "fill='#3f8f4f' rx='7'"
                        : seen                       ? "fill='#e5a800' opacity='.35'"
                                                     : "opacity='.07'";
    g_string_append_printf(svg, "<rect x='%d' y='%d' width='%d' height='%d' %s/>", at.x * CELL, at.y * CELL,
                           CELL - 1, CELL - 1, paint);
}

static void draw_token(GString *svg, KankeriPoint at, const char *colour, const char *label) {
    int x = at.x * CELL + CELL / 2;
    int y = at.y * CELL + CELL / 2;
    g_string_append_printf(svg, "<circle cx='%d' cy='%d' r='10' fill='%s'/>", x, y, colour);
    g_string_append_printf(svg, "<text x='%d' y='%d' fill='#fff'>%s</text>", x, y + 4, label);
}

static void add_map(GPtrArray *figures, const Results *results) {
    KankeriLevel level;
    kankeri_level_of(results->game, results->measured->values, &level);
    const KankeriMap *map = &level.map;
    if (kankeri_map_fault(map))
        return;
    g_autofree KankeriWorld *world = g_new0(KankeriWorld, 1);
    kankeri_world_build(world, &level);
    GString *svg = figures_add(figures, FIGURE_PICTURE,
                               "The level: can (C), oni (O) and its view, players (P)", results->caption)
                       ->svg;
    g_string_append_printf(svg,
                           "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-size='11' "
                           "font-weight='bold' text-anchor='middle' fill='currentColor'>",
                           map->width * CELL, map->height * CELL);
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            draw_ground(svg, world, (KankeriPoint){x, y});
    draw_token(svg, kankeri_point_of(kankeri_pose(world->oni_start, 0)), "#7c3aed", "O");
    draw_token(svg, map->can, "#c2410c", world->oni_start == world->can ? "CO" : "C");
    for (int i = 0; i < map->player_count; i++)
        draw_token(svg, map->players[i], "#2563eb", "P");
    g_string_append(svg, "</svg>");
}

static Figure *add_with_columns(GPtrArray *figures, FigureKind kind, const char *title,
                                const Results *results, const char *const *columns) {
    Figure *figure = figures_add(figures, kind, title, results->caption);
    for (; *columns; columns++)
        figure_add_column(figure, *columns);
    return figure;
}

// A line between just two tests would show a course that nobody measured.
static FigureKind curve_kind(const Results *results) {
    return results->game->checkpoint_count > 2 ? FIGURE_LINES : FIGURE_BARS;
}

// Not a bare number, so that the 1-2-5 series is spaced evenly and the early rise can be seen.
static void add_checkpoint(Figure *figure, const Results *results, int checkpoint) {
    figure_add_text(figure, "n=%d", results->game->checkpoints[checkpoint]);
}

static void add_curve(GPtrArray *figures, const Results *results) {
    Figure *figure = add_with_columns(
        figures, curve_kind(results), "The oni's win rate", results,
        (const char *const[]){"Games trained", "Learner", "Tethered learner", "Best camper", "Random", NULL});
    double best_camper = NAN;
    for (int camper = KANKERI_SCENARIO_CAMPERS; camper < KANKERI_SCENARIOS; camper++)
        best_camper = fmax(best_camper, per_game(results, camper, KANKERI_WINS));
    for (int i = 0; i < results->game->checkpoint_count; i++) {
        int wins = kankeri_checkpoint_counter(i, KANKERI_CHECKPOINT_WINS);
        add_checkpoint(figure, results, i);
        figure_add_number(figure, per_game(results, KANKERI_SCENARIO_LEARNER, wins));
        figure_add_number(figure, per_game(results, KANKERI_SCENARIO_TETHERED, wins));
        figure_add_number(figure, best_camper);
        figure_add_number(figure, per_game(results, KANKERI_SCENARIO_RANDOM, KANKERI_WINS));
    }
}

static void add_knowledge(GPtrArray *figures, const Results *results) {
    Figure *figure = add_with_columns(figures, curve_kind(results), "The learner's knowledge", results,
                                      (const char *const[]){"Games trained", "Entries of A", "Entries of B",
                                                            "Entries of C", "Trust rows", NULL});
    for (int i = 0; i < results->game->checkpoint_count; i++) {
        add_checkpoint(figure, results, i);
        for (int table = 0; table <= KANKERI_TRUST_ROWS; table++)
            figure_add_number(figure,
                              mean(results, KANKERI_SCENARIO_LEARNER, kankeri_checkpoint_counter(i, table)));
    }
}

static void add_onis(GPtrArray *figures, const Results *results) {
    Figure *figure = add_with_columns(figures, FIGURE_TABLE, "Every oni", results,
                                      (const char *const[]){"Oni", "Wins", "Time-outs", "Steps", NULL});
    for (int scenario = 0; scenario < KANKERI_SCENARIOS; scenario++) {
        if (isnan(mean(results, scenario, KANKERI_WINS)))
            continue;
        figure_add_text(figure, "%s", results->spec->scenarios[scenario].name);
        figure_add_text(figure, "%.1f%%", 100 * per_game(results, scenario, KANKERI_WINS));
        figure_add_text(figure, "%.1f%%", 100 * per_game(results, scenario, KANKERI_TIME_OUTS));
        figure_add_text(figure, "%.1f", per_game(results, scenario, KANKERI_STEPS));
    }
}

void kankeri_figures(const void *game, const Spec *spec, const Measured *before, const Measured *after,
                     GPtrArray *figures) {
    static void (*const adders[])(GPtrArray *, const Results *) = {add_map, add_curve, add_knowledge,
                                                                   add_onis};
    for (size_t i = 0; i < G_N_ELEMENTS(adders); i++) {
        adders[i](figures, &(Results){game, spec, before, after ? "Before" : NULL});
        if (after)
            adders[i](figures, &(Results){game, spec, after, "After"});
    }
}
