#include "worker/games/shanghai/pack.h"

#include "common/text.h"
#include "worker/games/shanghai/deal.h"
#include "worker/games/shanghai/drawing.h"
#include "worker/games/shanghai/genome.h"
#include "worker/games/shanghai/layout_file.h"
#include "worker/games/shanghai/table.h"

#include <math.h>

typedef struct {
    const Measured *individual;
    int rank; // among the run's results; 0 is the best
    double difficulty;
    const char *class_name; // NULL if the graders did not play it
} Entry;

// NaN if it has not been measured.
static double clear_rate(const Spec *spec, const Measured *individual, int scenario) {
    if (scenario < 0)
        return NAN;
    return spec_metric(spec, spec->scenarios[scenario].first_metric, individual->tally);
}

// Difficulty is the share of games that the players lose, each counting alike; NaN if none was measured.
static Entry grade(const Setup *setup, const Spec *spec, const Measured *individual, int rank) {
    double lost = 0;
    int measured = 0;
    for (int scenario = 0; scenario < spec->scenario_count; scenario++) {
        double rate = clear_rate(spec, individual, scenario);
        lost += isnan(rate) ? 0 : 1 - rate;
        measured += !isnan(rate);
    }
    const Grading *grading = &setup->grading;
    double weak = clear_rate(spec, individual, spec_find_scenario(spec, grading->weak.name, NULL));
    double strong[MAX_STRONG_PLAYERS];
    bool known = !isnan(weak);
    for (int i = 0; i < grading->strong_count; i++) {
        strong[i] = clear_rate(spec, individual, spec_find_scenario(spec, grading->strong[i].name, NULL));
        known &= !isnan(strong[i]);
    }
    return (Entry){individual, rank, lost / measured,
                   known ? deal_class_names[grading_classify(grading, weak, strong)] : NULL};
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left;
    const Entry *b = right;
    return a->difficulty != b->difficulty ? (a->difficulty > b->difficulty) - (a->difficulty < b->difficulty)
                                          : a->rank - b->rank;
}

static void append_rate(GString *out, double rate) {
    text_append_number(out, round(rate * 10000) / 10000);
}

static void append_grades(const Spec *spec, const Entry *entry, GString *out) {
    append_rate(g_string_append(out, "\"difficulty\": "), entry->difficulty);
    if (entry->class_name)
        g_string_append_printf(out, ", \"class\": \"%s\"", entry->class_name);
    g_string_append_printf(out, ", \"rank\": %d, \"clear_rates\": {", entry->rank + 1);
    for (int scenario = 0; scenario < spec->scenario_count; scenario++) {
        text_append_json(g_string_append(out, scenario ? ", " : ""), spec->scenarios[scenario].name);
        append_rate(g_string_append(out, ": "), clear_rate(spec, entry->individual, scenario));
    }
    g_string_append_c(out, '}');
}

static bool add_deal(const Setup *setup, const Spec *spec, const Entry *entry, const char *stem,
                     GPtrArray *outputs, GError **error) {
    const Layout *layout = setup->puzzle.layout;
    Kind deal[MAX_TILES];
    genome_to_deal(layout, entry->individual->values, deal);
    g_autofree Solver *solver = solver_new(layout, setup->max_conflicts);
    Verdict verdict =
        deal_miscounted_kind(layout, deal) < 0 ? solver_solve(solver, deal, NULL, 0) : UNSOLVABLE;
    if (verdict == UNSOLVABLE)
        return fail_input(error, "%s cannot be cleared", stem);
    g_autoptr(GString) grades = g_string_new("\n ");
    append_grades(spec, entry, grades);
    g_autofree char *data_name = g_strconcat(stem, ".json", NULL);
    g_autofree char *picture_name = g_strconcat(stem, ".svg", NULL);
    // An original that was built pair by pair can be beyond the solver, which must not cost the whole pack.
    puzzle_write(layout, deal, verdict == SOLVABLE ? solver_solution(solver) : NULL,
                 g_string_append_c(grades, ',')->str, outputs_add(outputs, data_name));
    draw_deal_svg(layout, deal, outputs_add(outputs, picture_name));
    return true;
}

// The best-ranked entry that has at least three tiles in four the same as this one; perhaps itself.
static guint family_head(const Space *space, const GArray *entries, guint index) {
    const Entry *entry = &g_array_index(entries, Entry, index);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *other = &g_array_index(entries, Entry, i);
        double differing = 2 * space_distance(space, entry->individual->values, other->individual->values);
        if (4 * differing <= space->count && other->rank < g_array_index(entries, Entry, index).rank)
            index = i;
    }
    return index;
}

bool pack_export(const void *game, const Spec *spec, const Measured *individuals, int count,
                 GPtrArray *outputs, GError **error) {
    const Setup *setup = game;
    layout_write(setup->puzzle.layout, outputs_add(outputs, "shape.layout"));
    if (setup->deals == DEALS_RANDOM)
        return true;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (int rank = 0; rank < count; rank++)
        g_array_append_vals(entries, (Entry[]){grade(setup, spec, &individuals[rank], rank)}, 1);
    g_array_sort(entries, compare_entries);
    GString *index = g_string_append(outputs_add(outputs, "pack.json"), "{\"deals\": [");
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        g_autofree char *stem = g_strdup_printf("deal-%03u", i + 1);
        if (!add_deal(setup, spec, entry, stem, outputs, error))
            return false;
        g_string_append_printf(index, "%s\n {\"file\": \"%s.json\", ", i ? "," : "", stem);
        append_grades(spec, entry, index);
        guint head = family_head(&spec->space, entries, i);
        if (head != i)
            g_string_append_printf(index, ", \"variant_of\": \"deal-%03u.json\"", head + 1);
        g_string_append_c(index, '}');
    }
    g_string_append(index, "\n]}\n");
    return true;
}

static void add_picture(const Setup *setup, const Spec *spec, const Measured *individual, const char *label,
                        GPtrArray *figures) {
    const char *class_name = grade(setup, spec, individual, 0).class_name;
    g_autofree char *caption =
        class_name ? g_strdelimit(g_strdup_printf("%s: %s", label, class_name), "_", ' ') : g_strdup(label);
    Kind deal[MAX_TILES];
    genome_to_deal(setup->puzzle.layout, individual->values, deal);
    draw_deal_svg(setup->puzzle.layout, deal, figures_add(figures, FIGURE_PICTURE, "The deal", caption)->svg);
}

static void add_clear_rates(const Setup *setup, const Spec *spec, const Measured *before,
                            const Measured *after, GPtrArray *figures) {
    Figure *chart = NULL;
    for (int scenario = 0; scenario < spec->scenario_count; scenario++) {
        if (setup_job(setup, scenario)->kind != JOB_PLAY)
            continue;
        if (!chart) {
            chart = figures_add(figures, FIGURE_BARS, "Clear rates",
                                "A deal rewards skill if strong solvers clear it and weak ones do not.");
            figure_add_column(chart, "Player");
            figure_add_column(chart, after ? "Before" : "Clear rate");
            if (after)
                figure_add_column(chart, "After");
        }
        figure_add_text(chart, "%s", spec->scenarios[scenario].name);
        figure_add_number(chart, clear_rate(spec, before, scenario));
        if (after)
            figure_add_number(chart, clear_rate(spec, after, scenario));
    }
}

void pack_figures(const void *game, const Spec *spec, const Measured *before, const Measured *after,
                  GPtrArray *figures) {
    const Setup *setup = game;
    if (setup->deals == DEALS_RANDOM) {
        draw_deal_svg(setup->puzzle.layout, setup->puzzle.deal,
                      figures_add(figures, FIGURE_PICTURE, "The layout", "With one of its deals.")->svg);
    } else {
        add_picture(setup, spec, before, after ? "Before" : "As measured", figures);
        if (after)
            add_picture(setup, spec, after, "After", figures);
    }
    add_clear_rates(setup, spec, before, after, figures);
}
