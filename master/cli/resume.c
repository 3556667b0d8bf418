// playfarm resume
#include "master/cli/commands.h"

#include <inttypes.h>

static bool change_budget(Session *session, Store *store, int64_t run, int64_t budget, GError **error) {
    g_autoptr(RunRecord) record = store_read_run(store, run, error);
    if (!record)
        return false;
    if (budget < record->state.games)
        return fail_input(error,
                          "--budget %" PRId64 ": run %" PRId64 " has played %" PRId64
                          " games already; give the "
                          "new total",
                          budget, run, record->state.games);
    g_autofree char *setting = g_strdup_printf("budget=%" PRId64, budget);
    Overrides overrides = {.settings = (char *[]){setting, NULL}};
    g_autoptr(Experiment) experiment = session_open_run(session, store, record, &overrides, error);
    return experiment && session_check_resumable(record, experiment, error) &&
           store_reopen_run(store, run, experiment, error);
}

bool command_resume(Host *host, const char *const *arguments, GError **error) {
    Session *session = session_of(host);
    g_autofree char *run = NULL;
    g_autofree char *budget_text = NULL;
    g_autofree char *time_limit = NULL;
    gboolean json = FALSE;
    const GOptionEntry entries[] = {
        TEXT_OPTION("run", &run, "Which run (default: those of the newest `run` command)", "ID"),
        TEXT_OPTION("budget", &budget_text, "A new total of games, which can extend a finished run", "GAMES"),
        TEXT_OPTION("time-limit", &time_limit, "Stop and save after this long, such as 45m", "TIME"),
        JSON_OPTION(&json),
        {},
    };
    g_auto(GStrv) files =
        command_parse(arguments, "resume DB [-j N]\nGo on with an unfinished run, from the database alone.",
                      entries, 1, 1, error);
    int64_t budget = 0;
    if (!files || !option_number("--budget", budget_text, 1, (int64_t)1e15, &budget, error) ||
        (time_limit && !stop_set_time_limit(session->stop, time_limit, error)))
        return false;
    g_autoptr(Store) store = store_open(files[0], STORE_WRITE, session->stop, error);
    g_autoptr(RunRecord) record = store ? option_run(store, run, error) : NULL;
    g_autoptr(GArray) runs = record ? store_list_runs(store, NEWEST_SEARCHES, error) : NULL;
    if (!runs)
        return false;
    if (run || !runs->len)
        g_array_append_val(g_array_set_size(runs, 0), record->id);
    const int64_t *ids = (const int64_t *)runs->data;
    for (guint i = 0; i < runs->len; i++)
        if (!store_claim(store, ids[i], error))
            return false;
    for (guint i = 0; i < runs->len && budget; i++)
        if (!change_budget(session, store, ids[i], budget, error))
            return false;
    for (guint i = 0; i < runs->len; i++)
        if (!session_finish_run(session, store, ids[i], json, error))
            return false;
    return true;
}
