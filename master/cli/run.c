// playfarm run
#include "master/cli/commands.h"

#include <inttypes.h>

enum { MOST_RUNS = 10000 };

typedef struct {
    Overrides overrides;
    char *database, *budget, *repeat, *time_limit;
    gboolean reuse, json;
} Options;

static void options_clear(Options *options) {
    overrides_clear(&options->overrides);
    g_free(options->database);
    g_free(options->budget);
    g_free(options->repeat);
    g_free(options->time_limit);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

// The first repeat has the config's seed, and the others those that follow.
static bool add_experiments(Session *session, const char *path, const Options *options,
                            GPtrArray *experiments, GError **error) {
    int64_t budget = 0;
    int64_t repeats = 1;
    uint64_t seed = 0;
    if (!option_number("--budget", options->budget, 1, (int64_t)1e15, &budget, error) ||
        !option_number("--repeat", options->repeat, 1, MOST_RUNS, &repeats, error))
        return false;
    for (int64_t i = 0; i < repeats; i++) {
        Recipe *recipe = recipe_read(path, error);
        if (!recipe)
            return false;
        overrides_apply(&options->overrides, recipe);
        if (budget)
            recipe_override(recipe, "budget=%" PRId64, budget);
        if (i)
            recipe_override(recipe, "seed=\"%" PRIu64 "\"", seed + (uint64_t)i);
        Experiment *experiment = experiment_open(recipe, session->games, error);
        if (!experiment)
            return false;
        g_ptr_array_add(experiments, experiment);
        if (!experiment_check_searchable(experiment, error))
            return false;
        seed = i ? seed : experiment->problem.seed;
    }
    return true;
}

bool command_run(Host *host, const char *const *arguments, GError **error) {
    Session *session = session_of(host);
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        TEXT_OPTION("db", &options.database, "The database to add the runs to (default: playfarm.db)",
                    "FILE"),
        TEXT_OPTION("budget", &options.budget, "The most games that the search may play", "GAMES"),
        OVERRIDE_OPTIONS(&options.overrides),
        TEXT_OPTION("repeat", &options.repeat, "Make N runs of each config, with consecutive seeds", "N"),
        FLAG_OPTION("continue", &options.reuse, "Go on with the same run if the database has it already"),
        TEXT_OPTION("time-limit", &options.time_limit, "Stop and save after this long, such as 45m", "TIME"),
        JSON_OPTION(&options.json),
        {0},
    };
    g_auto(GStrv) configs = command_parse(
        arguments,
        "run CONFIG... [-j N]\nSearch for a better game, and add a run to the database for each config.",
        entries, 1, MOST_RUNS, error);
    if (!configs || (options.time_limit && !stop_set_time_limit(session->stop, options.time_limit, error)))
        return false;
    g_autoptr(GPtrArray) experiments = g_ptr_array_new_with_free_func((GDestroyNotify)experiment_free);
    for (char **config = configs; *config; config++)
        if (!add_experiments(session, *config, &options, experiments, error))
            return false;
    guint count = experiments->len;
    g_autofree int64_t *runs = g_new0(int64_t, count + 1);
    g_autoptr(Store) store =
        store_open(options.database ? options.database : "playfarm.db", STORE_CREATE, session->stop, error);
    if (!store || !store_add_runs(store, experiments, false, options.reuse, runs, error))
        return false;
    // From here on a run has only what the database holds, exactly as when it is resumed.
    g_ptr_array_set_size(experiments, 0);
    for (guint i = 0; i < count; i++)
        if (!session_finish_run(session, store, runs[i], options.json, error))
            return false;
    return true;
}
