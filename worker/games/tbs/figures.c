#include "worker/games/tbs/figures.h"

#include "worker/games/tbs/draw.h"
#include "worker/games/tbs/genome.h"
#include "worker/games/tbs/tally.h"

#include <math.h>

// The individuals to show: the original and, if there is one, the tuned map.
typedef struct {
    const TbsSetup *setup;
    const Spec *spec;
    const Measured *shown[2];
    const char *labels[2];
    int count;
} View;

// A counter of one match, for each game.
static double per_game(const Spec *spec, const Measured *individual, int match, int counter) {
    const int64_t *tally = individual->tally + spec->scenarios[match].first_counter;
    return tally[TALLY_GAMES] ? (double)tally[counter] / (double)tally[TALLY_GAMES] : NAN;
}

static void add_maps(const View *view, GPtrArray *figures) {
    TbsMap maps[2];
    for (int i = 0; i < view->count; i++) {
        tbs_map_of(view->setup, view->shown[i]->values, &maps[i]);
        g_autofree char *caption =
            g_strconcat(view->labels[i], i > 0 ? ", with the changes outlined" : "", NULL);
        tbs_draw_svg(&maps[i], i > 0 ? &maps[0] : NULL,
                     figures_add(figures, FIGURE_PICTURE, "The map", view->count > 1 ? caption : NULL)->svg);
    }
}

static void add_results(const View *view, int which, GPtrArray *figures) {
    const char *const headings[] = {"Match", "Red wins", "Blue wins", "Draws", "Decisive first strikes"};
    const int counters[] = {TBS_COUNT_RED_WINS, TBS_COUNT_BLUE_WINS, TALLY_DRAWS, TBS_COUNT_DECISIVE_STRIKES};
    Figure *figure =
        figures_add(figures, FIGURE_TABLE, "Results by army", view->count > 1 ? view->labels[which] : NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        figure_add_column(figure, headings[i]);
    for (int match = 0; match < view->setup->match_count; match++) {
        if (isnan(per_game(view->spec, view->shown[which], match, TALLY_GAMES)))
            continue;
        figure_add_text(figure, "%s", view->setup->matches[match].name);
        for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
            figure_add_text(figure, "%.0f%%",
                            100 * per_game(view->spec, view->shown[which], match, counters[i]));
    }
}

static void add_lengths(const View *view, int match, GPtrArray *figures) {
    const TbsMap *map = &view->setup->file->map;
    g_autofree char *caption =
        g_strdup_printf("Share of the games of \"%s\"", view->setup->matches[match].name);
    Figure *figure = figures_add(figures, FIGURE_BARS, "Game lengths", caption);
    figure_add_column(figure, "Ended by turn");
    for (int i = 0; i < view->count; i++)
        figure_add_column(figure, view->labels[i]);
    TbsLengthBins bins = tbs_length_bins(map);
    for (int bin = 0; bin < bins.count; bin++) {
        figure_add_text(figure, "%d", MIN((bin + 1) * bins.width, map->turn_limit));
        for (int i = 0; i < view->count; i++)
            figure_add_number(figure, per_game(view->spec, view->shown[i], match, TBS_COUNT_LENGTHS + bin));
    }
}

void tbs_figures(const void *game, const Spec *spec, const Measured *before, const Measured *after,
                 GPtrArray *figures) {
    View view = {game, spec, {before, after}, {after ? "Before" : "Games", "After"}, after ? 2 : 1};
    add_maps(&view, figures);
    for (int i = 0; i < view.count; i++)
        add_results(&view, i, figures);
    for (int match = 0; match < view.setup->match_count; match++)
        if (!isnan(per_game(spec, before, match, TALLY_GAMES)))
            add_lengths(&view, match, figures);
}

static void advise_on_units(const TbsMap *map, GString *out) {
    for (int id = 0; id < map->unit_count; id++) {
        const TbsUnit *unit = &map->units[id];
        if (!tbs_can_strike(map, unit))
            g_string_append_printf(
                out,
                "%s%d (%s) can come within range of no enemy that it could hurt, where they now stand.\n",
                tbs_side_names[unit->side], id, tbs_type_names[unit->type]);
    }
}

void tbs_advise(const void *game, const Spec *spec, const Measured *baseline, GString *out) {
    const TbsSetup *setup = game;
    TbsMap map;
    tbs_map_of(setup, baseline->values, &map);
    advise_on_units(&map, out);
    for (int i = 0; i < setup->match_count; i++) {
        const TbsMatch *match = &setup->matches[i];
        if (!match->disturbances.position && !match->disturbances.hp)
            g_string_append_printf(out,
                                   "%s: every game has the same start, so many may be the same game; set "
                                   "\"disturb\" before tuning.\n",
                                   match->name);
        if (per_game(spec, baseline, i, TALLY_DRAWS) > 0.5)
            g_string_append_printf(
                out, "%s: most games are drawn, so equal wins would say little about fairness.\n",
                match->name);
        if (per_game(spec, baseline, i, TBS_COUNT_DECISIVE_STRIKES) > 0.5)
            g_string_append_printf(out, "%s: the first strike decides most games.\n", match->name);
    }
}
