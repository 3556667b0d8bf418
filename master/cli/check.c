// playfarm check
#include "master/cli/commands.h"

#include "common/text.h"
#include "master/farm/launch.h"
#include "master/report/progress.h"
#include "master/report/summary.h"
#include "master/report/table.h"
#include "master/run/measure.h"
#include "master/store/vectors.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// The baseline grows until it has enough to give advice, or has taken long enough.
constexpr double baseline_seconds = 1;
enum { BASELINE_GAMES = 1024 };

typedef struct {
    GPtrArray *findings;
    const Measurement *measurement;
    double searched_seconds, all_seconds; // for one game in each scenario
    bool repeatable;
} Baseline;

static void baseline_clear(Baseline *baseline) {
    g_ptr_array_unref(baseline->findings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Baseline, baseline_clear)

// Plays the original in the searched or the held-out scenarios, and returns the seconds, or -1.
static double play_part(Session *session, const Experiment *experiment, GPtrArray *findings, bool held_out,
                        GError **error) {
    const Spec *spec = &experiment->game.spec;
    g_autofree bool *skipped = g_new(bool, spec->scenario_count);
    for (int i = 0; i < spec->scenario_count; i++)
        skipped[i] = spec->scenarios[i].held_out != held_out;
    double before = farm_busy_seconds(session->farm);
    if (!measure(session->farm, session->stop, experiment, findings, (Sampling){PURPOSE_MEASURE, 0, skipped},
                 error))
        return -1;
    return farm_busy_seconds(session->farm) - before;
}

static bool play_baseline(Session *session, const Experiment *experiment, int64_t games, int copies,
                          Baseline *baseline, GError **error) {
    const Spec *spec = &experiment->game.spec;
    g_ptr_array_set_size(baseline->findings, 0);
    for (int i = 0; i < copies; i++)
        findings_add(baseline->findings, ROLE_ORIGINAL, NULL, 0,
                     measurement_new(spec, spec->space.original, games));
    const Measurement *measurement = findings_get(baseline->findings, ROLE_ORIGINAL)->measurement;
    baseline->measurement = measurement;
    double searched = play_part(session, experiment, baseline->findings, false, error);
    double held_out = searched < 0 ? -1 : play_part(session, experiment, baseline->findings, true, error);
    baseline->searched_seconds = searched / (double)(games * copies);
    baseline->all_seconds = (searched + held_out) / (double)(games * copies);
    return held_out >= 0 && (!measurement->infeasible ||
                             fail_input(error, "the original cannot be played: %s", measurement->infeasible));
}

static bool all_have_blocks(const GPtrArray *findings, const int64_t *blocks, size_t size) {
    for (guint i = 0; i < findings->len; i++)
        if (memcmp(((const Finding *)findings->pdata[i])->measurement->blocks, blocks, size) != 0)
            return false;
    return true;
}

// The last round is played again from a fresh start, and then once more without one. That shows whether a
// game is a function of its seed, and not also of the process or of the games before it.
static bool find_baseline(Session *session, const Experiment *experiment, Baseline *baseline,
                          GError **error) {
    size_t tally_size = sizeof(int64_t) * experiment->game.spec.counter_count;
    int64_t games = 1;
    g_autofree int64_t *earlier = NULL;
    for (;;) {
        if (!play_baseline(session, experiment, games, earlier ? 2 : 1, baseline, error))
            return false;
        size_t blocks_size = tally_size * baseline->measurement->block_count;
        if (earlier) {
            baseline->repeatable = all_have_blocks(baseline->findings, earlier, blocks_size);
            return true;
        }
        int64_t affordable = (int64_t)MIN(baseline_seconds / (baseline->all_seconds + 1e-9), BASELINE_GAMES);
        if (affordable > 2 * games)
            games = MIN(affordable, 32 * games);
        else
            earlier = g_memdup2(baseline->measurement->blocks, blocks_size);
    }
}

static void append_parameters(const Space *space, GString *out) {
    g_autoptr(TextTable) table = table_new("lrl");
    for (int i = 0; i < space->count; i++) {
        const Parameter *parameter = &space->parameters[i];
        if (parameter->locked)
            continue;
        GString *original = g_string_new(NULL);
        parameter_append_value(parameter, parameter->original, original);
        table_add(table, "%s", parameter->name);
        g_ptr_array_add(table->cells, g_string_free(original, FALSE));
        if (parameter->leader != i)
            table_add(table, "tied to %s", space->parameters[parameter->leader].name);
        else if (parameter->kind == PARAMETER_CHOICE)
            g_ptr_array_add(table->cells, g_strjoinv(", ", (char **)parameter->choices));
        else
            table_add(table, "%g to %g", parameter->low, parameter->high);
    }
    g_string_append_printf(out, "Parameters (%d free of %d), with their originals and ranges:\n",
                           space->free_count, space->count);
    table_append(table, "  ", out);
}

static void append_metrics(const Experiment *experiment, const Baseline *baseline, GString *out) {
    const Spec *spec = &experiment->game.spec;
    const Objective *objective = &experiment->objective;
    g_autoptr(TextTable) metrics = table_new("lr");
    for (int i = 0; i < spec->metric_count; i++) {
        double value = baseline->measurement->metrics[i].value;
        table_add(metrics, "%s", spec->metrics[i].name);
        table_add(metrics, isnan(value) ? "-" : "%.3g", value);
    }
    g_string_append_printf(out, "\nMetrics, for the original in %" PRId64 " games a scenario:\n",
                           baseline->measurement->games);
    table_append(metrics, "  ", out);
    g_autoptr(TextTable) terms = table_new("lrl");
    for (int i = 0; i < objective->term_count + objective->constraint_count; i++) {
        const Term *term = &objective->terms[i];
        table_add(terms, "%s", term->name);
        table_add(terms, "%.4g", baseline->measurement->terms[i].value);
        table_add(terms, "%sover %d %s",
                  i >= objective->term_count ? "a constraint "
                  : term->weight == 0        ? "only recorded, "
                                             : "",
                  term->member_count, term->on_parameters ? "parameters" : "metrics");
    }
    table_append(terms, "  ", g_string_append(out, "\nTerms:\n"));
}

static double likely_seconds(const Experiment *experiment, const Baseline *baseline) {
    double rounds = (double)experiment->optimiser->planned_games(experiment->search) /
                    problem_scenarios(&experiment->problem);
    return rounds * baseline->searched_seconds +
           2 * (double)experiment->config.measure.games * baseline->all_seconds;
}

static void append_text(const Experiment *experiment, const Baseline *baseline, const char *advice,
                        GString *out) {
    append_parameters(&experiment->game.spec.space, out);
    append_metrics(experiment, baseline, out);
    g_string_append_printf(
        out, "%s%s\n%s\n", *advice ? "\n" : "", advice,
        baseline->repeatable
            ? "The same seed gave the same answer."
            : "The same seed gave a different answer: intervals hold, but runs cannot be repeated exactly.");
    g_string_append_printf(out, "The search (%s) plays about %" PRId64 " games. A run will take about ",
                           experiment->optimiser->name,
                           experiment->optimiser->planned_games(experiment->search));
    append_duration(out, likely_seconds(experiment, baseline) / launch_default_workers());
    g_string_append_printf(out, " on this machine's %d cores.\n", launch_default_workers());
}

static void append_json(const Experiment *experiment, const Baseline *baseline, const char *advice,
                        GString *out) {
    const Space *space = &experiment->game.spec.space;
    g_string_append_c(summary_key(g_string_append_c(out, '{'), "ranges"), '{');
    for (int i = 0; i < space->count; i++)
        if (!space->parameters[i].locked)
            vector_append_values(summary_key(out, space->parameters[i].name),
                                 (const double[]){space->parameters[i].low, space->parameters[i].high}, 2);
    summary_append_measurement(g_string_append_c(out, '}'), &experiment->objective, baseline->measurement);
    text_append_json(summary_key(out, "advice"), advice);
    g_string_append(summary_key(out, "repeatable"), baseline->repeatable ? "true" : "false");
    text_append_number(summary_key(out, "planned_games"),
                       (double)experiment->optimiser->planned_games(experiment->search));
    g_string_append_c(summary_key(out, "timing"), '{');
    text_append_number(summary_key(out, "likely_cpu_seconds"), likely_seconds(experiment, baseline));
    g_string_append(out, "}}\n");
}

bool command_check(Host *host, const char *const *arguments, GError **error) {
    Session *session = session_of(host);
    g_auto(Overrides) overrides = {};
    gboolean json = FALSE;
    const GOptionEntry entries[] = {OVERRIDE_OPTIONS(&overrides), JSON_OPTION(&json), {}};
    g_auto(GStrv) configs = command_parse(arguments,
                                          "check CONFIG\nValidate a config, play a few games, and list its "
                                          "parameters, metrics and likely cost.",
                                          entries, 1, 1, error);
    g_autoptr(Experiment) experiment =
        configs ? session_open_config(session, configs[0], &overrides, error) : NULL;
    g_auto(Baseline) baseline = {.findings = findings_new()};
    if (!experiment || !find_baseline(session, experiment, &baseline, error))
        return false;
    const Game *game = &experiment->game;
    g_autoptr(GString) advice = g_string_new(NULL);
    g_autoptr(GError) unsearchable = NULL;
    if (game->type->advise)
        game->type->advise(game->state, &game->spec,
                           &(Measured){game->spec.space.original, baseline.measurement->tally}, advice);
    if (!experiment_check_searchable(experiment, &unsearchable))
        g_string_append_printf(advice, "It can be simulated but not run: %s.\n", unsearchable->message);
    g_autoptr(GString) out = g_string_new(NULL);
    (json ? append_json : append_text)(experiment, &baseline, advice->str, out);
    return session_print(session, out->str, error);
}
