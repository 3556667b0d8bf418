// playfarm show
#include "master/cli/commands.h"

#include "master/cli/stored.h"
#include "master/report/terminal.h"

static bool list_runs(const StoredRun *newest, const GArray *runs, bool json, GError **error) {
    g_autoptr(TextTable) table = terminal_list_of_runs();
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < runs->len; i++) {
        g_autoptr(RunRecord) record = store_read_run(newest->store, g_array_index(runs, int64_t, i), error);
        g_autofree char *object =
            record ? stored_summary(&(StoredRun){newest->session, newest->store, record}, error) : NULL;
        g_autoptr(Json) run = object ? summary_parse(object, error) : NULL;
        if (!run)
            return false;
        if (json)
            g_string_append_printf(out, "%s\n", object);
        else
            terminal_list_run(table, run);
    }
    if (!json)
        table_append(table, "", out);
    return session_print(newest->session, out->str, error);
}

bool command_show(Host *host, const char *const *arguments, GError **error) {
    Session *session = session_of(host);
    g_autofree char *run = NULL;
    gboolean json = FALSE;
    gboolean list = FALSE;
    const GOptionEntry entries[] = {
        RUN_OPTION(&run), FLAG_OPTION("list", &list, "List all the runs"), JSON_OPTION(&json), {}};
    g_auto(GStrv) files =
        command_parse(arguments, "show DB\nPrint a run's patch and its evidence.", entries, 1, 1, error);
    g_auto(StoredRun) stored = {};
    if (!files || !stored_open(&stored, session, files[0], STORE_READ, run, error))
        return false;
    g_autoptr(GArray) runs = store_list_runs(stored.store, ALL_RUNS, error);
    if (!runs || list)
        return runs && list_runs(&stored, runs, json, error);
    g_autofree char *object = stored_summary(&stored, error);
    g_autofree char *hint = g_strdup_printf(
        "\nThe database has %u runs: --list lists them, and --run shows another.\n", runs->len);
    return object && session_print_object(session, object, json, terminal_append_run, error) &&
           (json || run || runs->len == 1 || session_print(session, hint, error));
}
