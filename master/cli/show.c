// playfarm show
#include "master/cli/commands.h"

bool command_show(Host *host, const char *const *arguments, GError **error) {
    g_autofree char *run = NULL;
    gboolean json = FALSE;
    const GOptionEntry entries[] = {RUN_OPTION(&run), JSON_OPTION(&json), {0}};
    g_auto(GStrv) files =
        command_parse(arguments, "show DB\nPrint a run's patch and its evidence.", entries, 1, 1, error);
    g_autoptr(Store) store = files ? store_open(files[0], STORE_READ, NULL, error) : NULL;
    g_autoptr(RunRecord) record = store ? option_run(store, run, error) : NULL;
    return record && session_print_run(session_of(host), store, record->id, json, error);
}
