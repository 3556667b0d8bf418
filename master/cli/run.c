// playfarm run
#include "master/cli/commands.h"

#include "master/report/reading.h"
#include "master/report/summary.h"

#include <inttypes.h>

enum { MOST_RUNS = 10000 };

typedef struct {
    Overrides overrides;
    char *database, *budget, *repeat, *time_limit, *from, *from_run;
    char *start; // the override that --from comes to
    gboolean reuse, json;
} Options;

static void options_clear(Options *options) {
    overrides_clear(&options->overrides);
    g_free(options->database);
    g_free(options->budget);
    g_free(options->repeat);
    g_free(options->from);
    g_free(options->from_run);
    g_free(options->start);
    g_free(options->time_limit);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

// The earlier run's patch goes into the new run's config, so the new run does not depend on the old database.
static bool read_start(Options *options, GError **error) {
    if (!options->from)
        return !options->from_run || fail_input(error, "--from-run needs --from");
    g_autoptr(Store) store = store_open(options->from, STORE_READ, NULL, error);
    g_autoptr(RunRecord) record = store ? option_run(store, options->from_run, error) : NULL;
    if (!record)
        return false;
    if (!record->summary)
        return fail_input(error, "--from: run %" PRId64 " of %s has not finished", record->id, options->from);
    g_autoptr(Json) summary = summary_parse(record->summary, error);
    const Json *originals = json_get(json_get(summary, ROLE_ORIGINAL), "parameters");
    const Json *original = originals ? originals->first : NULL;
    GString *start = g_string_new("start={");
    JSON_EACH (best, json_get(json_get(summary, ROLE_BEST), "parameters")) {
        if (!original || original->number != best->number || g_strcmp0(original->string, best->string) != 0)
            g_string_append_len(summary_key(start, best->key ? best->key : ""), record->summary + best->start,
                                (gssize)(best->end - best->start));
        original = original ? original->next : NULL;
    }
    options->start = g_string_free(g_string_append_c(start, '}'), FALSE);
    return summary != NULL;
}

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
        if (options->start)
            recipe_override(recipe, "%s", options->start);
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
    g_auto(Options) options = {};
    const GOptionEntry entries[] = {
        TEXT_OPTION("db", &options.database, "The database to add the runs to (default: playfarm.db)",
                    "FILE"),
        TEXT_OPTION("budget", &options.budget, "The most games that the search may play", "GAMES"),
        OVERRIDE_OPTIONS(&options.overrides),
        TEXT_OPTION("repeat", &options.repeat, "Make N runs of each config, with consecutive seeds", "N"),
        TEXT_OPTION("from", &options.from, "Start from the best of a run in this database", "DB"),
        TEXT_OPTION("from-run", &options.from_run, "Which run of that database (default: the newest)", "ID"),
        FLAG_OPTION("continue", &options.reuse, "Go on with the same run if the database has it already"),
        TEXT_OPTION("time-limit", &options.time_limit, "Stop and save after this long, such as 45m", "TIME"),
        JSON_OPTION(&options.json),
        {},
    };
    g_auto(GStrv) configs = command_parse(
        arguments,
        "run CONFIG... [-j N]\nSearch for a better game, and add a run to the database for each config.",
        entries, 1, MOST_RUNS, error);
    if (!configs || !read_start(&options, error) ||
        (options.time_limit && !stop_set_time_limit(session->stop, options.time_limit, error)))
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
