// playfarm simulate
#include "master/cli/commands.h"

#include "common/text.h"
#include "master/cli/choice.h"
#include "master/experiment/candidates.h"
#include "master/report/summary.h"
#include "master/report/terminal.h"
#include "master/run/simulation.h"

#include <inttypes.h>
#include <string.h>

constexpr double most_kept_numbers = 5e8; // they wait in memory, a few bytes each

typedef struct {
    Choice choice;
    GStrv scenarios;
    char *games, *first_game, *database, *candidates;
    gboolean search_games, keep_games, json;
} Options;

static void options_clear(Options *options) {
    choice_clear(&options->choice);
    g_strfreev(options->scenarios);
    g_free(options->games);
    g_free(options->first_game);
    g_free(options->database);
    g_free(options->candidates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

// A stored run and a list of candidates need the original to compare with.
static bool add_findings(const Chosen *chosen, const Options *options, int64_t games, GPtrArray *findings,
                         GError **error) {
    const Spec *spec = &chosen->experiment->game.spec;
    bool changed = memcmp(chosen->values, spec->space.original, sizeof(double) * spec->space.count) != 0;
    if (options->database || options->candidates || !changed)
        findings_add(findings, ROLE_ORIGINAL, NULL, ORIGINAL_INDIVIDUAL,
                     measurement_new(spec, spec->space.original, games));
    if (options->candidates)
        return candidates_read(options->candidates, &chosen->experiment->objective, chosen->values, games,
                               findings, error);
    if (changed)
        findings_add(findings, ROLE_BEST, chosen->origin, ORIGINAL_INDIVIDUAL + 1,
                     measurement_new(spec, chosen->values, games));
    return true;
}

static bool check_keeping(const Options *options, const Spec *spec, double games, GError **error) {
    enum { NUMBERS_A_ROW = 32 }; // what a row costs besides its metrics
    double each = spec->metric_count + (double)NUMBERS_A_ROW * spec->scenario_count;
    if (options->keep_games && !options->database)
        return fail_input(error, "--keep-games needs --db");
    return !options->keep_games || games * each <= most_kept_numbers ||
           fail_input(
               error,
               "--keep-games: at most %.0f games in each scenario, of all individuals together, can be kept",
               most_kept_numbers / each);
}

static void append_candidates(GString *out, const Objective *objective, const GPtrArray *findings) {
    g_string_append_c(summary_key(out, "candidates"), '[');
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (strcmp(finding->role, ROLE_CANDIDATE) != 0)
            continue;
        text_append_json(summary_key(g_string_append_c(summary_item(out), '{'), "label"), finding->label);
        text_append_number(summary_key(out, "individual"), (double)finding->individual);
        summary_append_measurement(out, objective, finding->measurement);
        summary_append_estimate(out, "improvement", finding->gain);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

static bool print_simulation(Session *session, const Simulation *simulation, const Measurement *measurement,
                             int64_t run, const Options *options, GError **error) {
    const Objective *objective = &simulation->experiment->objective;
    g_autoptr(GString) out = g_string_new("{");
    if (run)
        text_append_number(summary_key(out, "run"), (double)run);
    summary_append_measurement(out, objective, measurement);
    if (options->candidates)
        append_candidates(out, objective, simulation->findings);
    g_string_append_c(summary_key(out, "timing"), '{');
    text_append_number(summary_key(out, "seconds"), simulation->cost.seconds);
    text_append_number(summary_key(out, "busy_seconds"), simulation->cost.busy_seconds);
    text_append_number(summary_key(out, "workers"), simulation->cost.workers);
    return session_print_object(
        session, g_string_append(out, "}}")->str, options->json,
        options->candidates ? terminal_append_candidates : terminal_append_measurement, error);
}

static bool simulate(Session *session, const Chosen *chosen, const Options *options, GError **error) {
    const Spec *spec = &chosen->experiment->game.spec;
    int64_t games = chosen->experiment->config.measure.games;
    g_autofree bool *skipped = choose_scenarios(spec, options->scenarios, error);
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GameLog) log = options->keep_games ? game_log_new(spec) : NULL;
    Simulation simulation = {chosen->experiment,
                             findings,
                             {options->search_games ? PURPOSE_SEARCH : PURPOSE_MEASURE, 0, skipped},
                             log};
    if (!skipped || !option_number("--games", options->games, 1, (int64_t)1e12, &games, error) ||
        !option_number("--first-game", options->first_game, 0, (int64_t)1e18, &simulation.sampling.first_game,
                       error) ||
        !add_findings(chosen, options, games, findings, error) ||
        !check_keeping(options, spec, (double)games * findings->len, error))
        return false;
    g_autoptr(Store) store =
        options->database ? store_open(options->database, STORE_CREATE, session->stop, error) : NULL;
    if ((options->database && !store) || !simulation_play(&simulation, session->farm, session->stop, error))
        return false;
    const Finding *shown = findings->pdata[options->candidates ? 0 : findings->len - 1];
    if (shown->measurement->infeasible && !options->candidates)
        return fail_input(error, "this individual cannot be played: %s", shown->measurement->infeasible);
    int64_t run = 0;
    if (store && !simulation_store(&simulation, store, &run, error))
        return false;
    if (store)
        g_printerr("saved as run %" PRId64 " of %s\n", run, options->database);
    return print_simulation(session, &simulation, shown->measurement, run, options, error);
}

bool command_simulate(Host *host, const char *const *arguments, GError **error) {
    Session *session = session_of(host);
    g_auto(Options) options = {};
    const GOptionEntry entries[] = {
        TEXT_OPTION("games", &options.games, "Games in each scenario (default: the config's measure.games)",
                    "N"),
        CHOICE_OPTIONS(&options.choice),
        TEXT_OPTION("candidates", &options.candidates,
                    "Measure each row of a CSV file with a column for each parameter", "FILE"),
        TEXT_OPTION("db", &options.database, "Add the simulation to this database, as a run", "FILE"),
        FLAG_OPTION("keep-games", &options.keep_games, "With --db, store a row for each game"),
        LIST_OPTION("scenario", &options.scenarios, "Play only this scenario; may be repeated", "NAME"),
        TEXT_OPTION("first-game", &options.first_game, "The number of the first game (default: 0)", "N"),
        FLAG_OPTION("search-games", &options.search_games,
                    "Play the search's seeds, not those of measurements"),
        JSON_OPTION(&options.json),
        {},
    };
    g_auto(GStrv) files = command_parse(arguments,
                                        "simulate CONFIG|DB [-j N]\nMeasure one individual: a config's "
                                        "original or a run's best, with any --param.",
                                        entries, 1, 1, error);
    g_auto(Chosen) chosen = {};
    return files && choose(session, files[0], &options.choice, &chosen, error) &&
           simulate(session, &chosen, &options, error);
}
