// playfarm query
#include "master/cli/commands.h"

#include "master/report/rows.h"

static bool choose_format(const char *name, bool csv, bool json, RowsFormat *format, GError **error) {
    static const char *const names[] = {"table", "csv", "plain-csv", "json", NULL};
    if ((name != NULL) + csv + json > 1)
        return fail_input(error, "give only one of --format, --csv and --json");
    *format = csv ? ROWS_CSV : json ? ROWS_JSON : ROWS_TABLE;
    return option_choice("--format", name, names, (int *)format, error);
}

bool command_query(Host *host, const char *const *arguments, GError **error) {
    g_autofree char *run = NULL;
    g_autofree char *format = NULL;
    gboolean csv = FALSE;
    gboolean json = FALSE;
    const GOptionEntry entries[] = {
        TEXT_OPTION("run", &run, "Limit the views to one run (default: they hold all runs)", "ID"),
        TEXT_OPTION("format", &format, "table, csv, plain-csv (no guard against formulas) or json", "NAME"),
        FLAG_OPTION("csv", &csv, "Print the results as CSV"),
        JSON_OPTION(&json),
        {},
    };
    g_auto(GStrv) words = command_parse(
        arguments, "query DB [SQL]\nAnswer one SELECT over the views or, without SQL, list them.", entries, 1,
        2, error);
    g_autoptr(GString) out = g_string_new(NULL);
    g_auto(RowsText) text = {.out = out};
    if (!words || !choose_format(format, csv, json, &text.format, error))
        return false;
    g_autoptr(Store) store = store_open(words[0], STORE_READ, NULL, error);
    g_autoptr(RunRecord) record = store && run ? option_run(store, run, error) : NULL;
    if (!store || (run && !(record && store_focus(store, record->id, error))) ||
        !store_select(store, words[1] ? words[1] : store_list_of_views, rows_text_sink(&text), error))
        return false;
    rows_text_finish(&text);
    return session_print(session_of(host), out->str, error);
}
