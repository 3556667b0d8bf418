// playfarm report
#include "master/cli/commands.h"

#include "master/cli/stored.h"
#include "master/report/page.h"

#include <string.h>

enum { MOST_GENERATIONS_DRAWN = 300 };

// Nothing of an unfinished run has been measured, so its game has only pictures to show.
static bool add_pictures(const StoredRun *stored, const Game *game, GPtrArray *figures, GError **error) {
    g_autoptr(Individual) leader = stored_individual(stored, NULL, error);
    g_autofree double *values = leader ? individual_values(leader, &game->spec.space, error) : NULL;
    if (!values)
        return false;
    g_autofree int64_t *unplayed = g_new0(int64_t, game->spec.counter_count);
    game->type->figures(game->state, &game->spec, &(Measured){game->spec.space.original, unplayed},
                        leader->number == ORIGINAL_INDIVIDUAL ? NULL : &(Measured){values, unplayed},
                        figures);
    for (guint i = figures->len; i-- > 0;)
        if (((const Figure *)figures->pdata[i])->kind != FIGURE_PICTURE)
            g_ptr_array_remove_index(figures, i);
    return true;
}

static bool add_figures(const StoredRun *stored, const Experiment *experiment, GPtrArray *figures,
                        GError **error) {
    const Game *game = &experiment->game;
    if (!game->type->figures)
        return true;
    if (!stored->record->summary)
        return add_pictures(stored, game, figures, error);
    g_autoptr(GPtrArray) findings = stored_findings(stored, experiment, error);
    const Finding *original = findings ? findings_get(findings, ROLE_ORIGINAL) : NULL;
    const Finding *best = findings ? findings_get(findings, ROLE_BEST) : NULL;
    if (!original || !best) // a resume with a new budget has just taken them away
        return findings != NULL;
    Measured before = {original->measurement->values, original->measurement->tally};
    Measured after = {best->measurement->values, best->measurement->tally};
    bool changed = memcmp(before.values, after.values, sizeof(double) * game->spec.space.count) != 0;
    game->type->figures(game->state, &game->spec, &before, changed ? &after : NULL, figures);
    return true;
}

static bool append_report(GString *out, const StoredRun *stored, GError **error) {
    int64_t id = stored->record->id;
    g_autofree char *summary = stored_summary(stored, error);
    g_autoptr(Json) run = summary ? summary_parse(summary, error) : NULL;
    g_autoptr(Course) course =
        run ? store_read_course(stored->store, stored->record, MOST_GENERATIONS_DRAWN, error) : NULL;
    g_autoptr(GPtrArray) studies = course ? store_read_studies(stored->store, id, error) : NULL;
    g_autoptr(Recipe) recipe = studies ? store_read_recipe(stored->store, id, error) : NULL;
    if (!recipe)
        return false;
    g_autoptr(Json) config = recipe_parse(recipe, NULL);
    g_autoptr(GPtrArray) figures = figures_new();
    g_autoptr(Experiment) experiment = stored_describe(stored, NULL);
    bool known = stored_has_same_rules(stored, experiment);
    if (known && !add_figures(stored, experiment, figures, error))
        return false;
    page_append(out, &(Report){run, course, studies, figures,
                               known ? NULL
                                     : "The game's own figures are left out: this playfarm has other rules "
                                       "than the run had, or cannot open its game.",
                               recipe, config});
    return true;
}

// An earlier report may be replaced unasked, so that one of a run that is going can be refreshed.
static bool is_replaceable(const char *path) {
    size_t size = 0;
    g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR) && !store_is_database(path)
                                ? input_read_file(path, &size, NULL)
                                : NULL;
    return text && (!size || g_str_has_prefix(text, PAGE_START));
}

bool command_report(Host *host, const char *const *arguments, GError **error) {
    g_autofree char *run = NULL;
    g_autofree char *output = NULL;
    gboolean force = FALSE;
    const GOptionEntry entries[] = {
        OUTPUT_OPTIONS(&output, &force, "The file to write (default: report.html)", "FILE"),
        RUN_OPTION(&run),
        {}};
    g_auto(GStrv) files = command_parse(
        arguments, "report DB -o FILE\nWrite a run's report as one HTML file.", entries, 1, 1, error);
    g_auto(StoredRun) stored = {};
    g_autoptr(GString) page = g_string_new(NULL);
    const char *path = output ? output : "report.html";
    if (!files || !stored_open(&stored, session_of(host), files[0], STORE_READ, run, error) ||
        !append_report(page, &stored, error) ||
        !write_output(path, page, force || is_replaceable(path), error))
        return false;
    g_printerr("wrote %s\n", path);
    return true;
}
