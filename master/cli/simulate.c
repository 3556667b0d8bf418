// playfarm simulate
#include "master/cli/commands.h"

#include "common/text.h"
#include "master/report/summary.h"
#include "master/report/terminal.h"
#include "master/run/measure.h"

typedef struct {
    Overrides overrides;
    GStrv parameters, scenarios;
    char *games, *first_game;
    gboolean search_games, json;
} Options;

static void options_clear(Options *options) {
    overrides_clear(&options->overrides);
    g_strfreev(options->parameters);
    g_strfreev(options->scenarios);
    g_free(options->games);
    g_free(options->first_game);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool choose_scenarios(const Spec *spec, char **names, bool *skipped, GError **error) {
    for (int i = 0; i < spec->scenario_count; i++)
        skipped[i] = names != NULL;
    for (; names && *names; names++) {
        int index = spec_find_scenario(spec, *names, error);
        if (index < 0)
            return false;
        skipped[index] = false;
    }
    return true;
}

static bool print_measurement(Session *session, const Objective *objective, const Measurement *measurement,
                              double seconds, double busy_seconds, bool json, GError **error) {
    g_autoptr(GString) out = g_string_new("{");
    summary_append_measurement(out, objective, measurement);
    g_string_append_c(summary_key(out, "timing"), '{');
    text_append_number(summary_key(out, "seconds"), seconds);
    text_append_number(summary_key(out, "busy_seconds"), busy_seconds);
    text_append_number(summary_key(out, "workers"), farm_workers(session->farm));
    return session_print_object(session, g_string_append(out, "}}")->str, json, terminal_append_measurement,
                                error);
}

static bool simulate(Session *session, const Experiment *experiment, const Options *options, GError **error) {
    const Spec *spec = &experiment->game.spec;
    int64_t games = experiment->config.measure.games;
    g_autofree bool *skipped = g_new(bool, spec->scenario_count);
    Sampling sampling = {options->search_games ? PURPOSE_SEARCH : PURPOSE_MEASURE, 0, skipped};
    if (!option_number("--games", options->games, 1, (int64_t)1e12, &games, error) ||
        !option_number("--first-game", options->first_game, 0, (int64_t)1e18, &sampling.first_game, error) ||
        !choose_scenarios(spec, options->scenarios, skipped, error))
        return false;
    g_autoptr(GPtrArray) findings = findings_new();
    Measurement *measurement = measurement_new(spec, spec->space.original, games);
    findings_add(findings, ROLE_BEST, NULL, NO_INDIVIDUAL, measurement);
    for (char **parameter = options->parameters; parameter && *parameter; parameter++) {
        if (!experiment_assign(experiment, *parameter, measurement->values, error)) {
            g_prefix_error(error, "--param: ");
            return false;
        }
    }
    g_autoptr(GTimer) timer = g_timer_new();
    double busy_before = farm_busy_seconds(session->farm);
    if (!measure(session->farm, session->stop, experiment, findings, sampling, error))
        return false;
    if (measurement->infeasible)
        return fail_input(error, "this individual cannot be played: %s", measurement->infeasible);
    return print_measurement(session, &experiment->objective, measurement, g_timer_elapsed(timer, NULL),
                             farm_busy_seconds(session->farm) - busy_before, options->json, error);
}

bool command_simulate(Host *host, const char *const *arguments, GError **error) {
    Session *session = session_of(host);
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        TEXT_OPTION("games", &options.games, "Games in each scenario (default: the config's measure.games)",
                    "N"),
        LIST_OPTION("param", &options.parameters, "Change a parameter; may be repeated", "NAME=VALUE"),
        OVERRIDE_OPTIONS(&options.overrides),
        LIST_OPTION("scenario", &options.scenarios, "Play only this scenario; may be repeated", "NAME"),
        TEXT_OPTION("first-game", &options.first_game, "The number of the first game (default: 0)", "N"),
        FLAG_OPTION("search-games", &options.search_games,
                    "Play the search's seeds, not those of measurements"),
        JSON_OPTION(&options.json),
        {0},
    };
    g_auto(GStrv) configs = command_parse(
        arguments, "simulate CONFIG [-j N]\nMeasure one individual: the original, with any --param.", entries,
        1, 1, error);
    g_autoptr(Experiment) experiment =
        configs ? session_open_config(session, configs[0], &options.overrides, error) : NULL;
    return experiment && simulate(session, experiment, &options, error);
}
