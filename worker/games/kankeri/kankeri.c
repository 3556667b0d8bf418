#include "worker/games/kankeri/kankeri.h"

#include "worker/games/kankeri/genome.h"
#include "worker/games/kankeri/map.h"
#include "worker/games/kankeri/present.h"

static void *kankeri_open(const Json *settings, Inputs *inputs, Spec *spec, GError **error) {
    KankeriGame game;
    if (!kankeri_read_settings(&game, settings, inputs, error))
        return NULL;
    kankeri_declare_parameters(&game, spec);
    kankeri_declare_scenarios(&game, spec);
    return g_memdup2(&game, sizeof game);
}

static bool kankeri_export(const void *data, [[maybe_unused]] const Spec *spec, const Measured *individuals,
                           [[maybe_unused]] int count, GPtrArray *outputs, GError **error) {
    const KankeriGame *game = data;
    const double *values = individuals[0].values;
    KankeriLevel level;
    kankeri_level_of(game, values, &level);
    const char *fault = kankeri_map_fault(&level.map);
    if (fault)
        return fail_input(error, "the level cannot be exported: %s", fault);
    kankeri_map_rewrite(game->map_file, &game->level.map, &level.map,
                        outputs_add(outputs, game->map_file->name));
    tunable_write(kankeri_rule_fields, &values[game->first_rule], outputs_add(outputs, "rules.json"));
    tunable_write(kankeri_learner_fields, values, outputs_add(outputs, "learner.json"));
    return true;
}

static void kankeri_advise(const void *data, const Spec *spec, const Measured *baseline, GString *out) {
    static const double exploit = 0.9;
    const KankeriGame *game = data;
    for (int i = KANKERI_SCENARIO_CAMPERS; i < KANKERI_SCENARIOS; i++) {
        const int64_t *tally = &baseline->tally[spec->scenarios[i].first_counter];
        double games = (double)tally[TALLY_GAMES] * game->tests;
        if ((double)tally[KANKERI_WINS] > exploit * games)
            g_string_append_printf(out, "Camping works on this level: %s wins %.0f%% of its games.\n",
                                   spec->scenarios[i].name, 100 * (double)tally[KANKERI_WINS] / games);
    }
}

static void *kankeri_start(const void *game, [[maybe_unused]] int worker, [[maybe_unused]] GError **error) {
    KankeriTrial *trial = g_new0(KankeriTrial, 1);
    trial->game = game;
    kankeri_learner_init(&trial->learner);
    return trial;
}

static void kankeri_stop(void *table) {
    KankeriTrial *trial = table;
    kankeri_learner_clear(&trial->learner);
    g_free(trial->built_for);
    g_free(trial);
}

static const char *kankeri_prepare(void *table, const double *values, int scenario) {
    return kankeri_trial_prepare(table, values, scenario);
}

static bool kankeri_play(void *table, GameRange games, int64_t *tally, [[maybe_unused]] GError **error) {
    for (int64_t index = games.first; index < games.first + games.count; index++)
        kankeri_trial_run(table, games.key, index, tally);
    return true;
}

static bool kankeri_narrate(void *table, GameRange games, [[maybe_unused]] const char *format, GString *out,
                            [[maybe_unused]] GError **error) {
    kankeri_narrate_trial(table, games.key, games.first, out);
    return true;
}

const GameType kankeri_game = {
    .name = "kankeri",
    .summary = "kick the can with a learning oni: tune the learner, or evolve the level",
    .rules_version = 1,
    .settings = kankeri_game_fields,
    .open = kankeri_open,
    .close = g_free,
    .export = kankeri_export,
    .figures = kankeri_figures,
    .advise = kankeri_advise,
    .start = kankeri_start,
    .stop = kankeri_stop,
    .prepare = kankeri_prepare,
    .play = kankeri_play,
    .narrate = kankeri_narrate,
};
