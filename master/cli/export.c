// playfarm export
#include "master/cli/commands.h"

#include "common/text.h"
#include "master/cli/stored.h"
#include "master/report/rows.h"

#include <inttypes.h>
#include <string.h>

static int better_first(const void *a, const void *b) {
    const Finding *first = *(Finding *const *)a;
    const Finding *second = *(Finding *const *)b;
    double lead = first->measurement->fitness.value - second->measurement->fitness.value;
    return (lead < 0) - (lead > 0);
}

static bool is_alternative(const Finding *finding) {
    return strcmp(finding->role, ROLE_ORIGINAL) != 0 && strcmp(finding->role, ROLE_BEST) != 0 &&
           !finding->measurement->infeasible && finding->measurement->violation == 0;
}

// The run's alternatives follow its best; an individual that was asked for by name goes alone.
static bool add_game_files(const StoredRun *stored, const Experiment *experiment, const double *values,
                           bool alone, GPtrArray *outputs, GError **error) {
    const Game *game = &experiment->game;
    g_autoptr(GPtrArray) findings = stored_findings(stored, experiment, error);
    if (!findings)
        return false;
    g_ptr_array_sort(findings, better_first);
    g_autofree int64_t *unplayed = g_new0(int64_t, game->spec.counter_count);
    g_autofree Measured *individuals = g_new(Measured, findings->len + 1);
    individuals[0] = (Measured){values, unplayed};
    int count = 1;
    for (guint i = 0; i < findings->len; i++) {
        const Measurement *measured = ((const Finding *)findings->pdata[i])->measurement;
        if (memcmp(measured->values, values, sizeof(double) * game->spec.space.count) == 0)
            individuals[0].tally = measured->tally;
        else if (!alone && is_alternative(findings->pdata[i]))
            individuals[count++] = (Measured){measured->values, measured->tally};
    }
    return game->type->export(game->state, &game->spec, individuals, count, outputs, error);
}

static void add_parameters(const Individual *individual, GPtrArray *outputs) {
    GString *out = g_string_append_c(outputs_add(outputs, "parameters.json"), '{');
    for (guint i = 0; i < individual->settings->len; i++) {
        const Setting *setting = &g_array_index(individual->settings, Setting, i);
        text_append_json(g_string_append(out, i ? ",\n  " : "\n  "), setting->parameter);
        g_string_append(out, ": ");
        if (setting->is_choice)
            text_append_json(out, setting->value);
        else
            g_string_append(out, setting->value);
    }
    g_string_append(out, "\n}\n");
}

static bool add_individual(const StoredRun *stored, const char *who, GPtrArray *outputs, GError **error) {
    g_autoptr(Individual) individual = stored_individual(stored, who, error);
    if (!individual)
        return false;
    if (!stored->record->summary && !who)
        g_printerr("run %" PRId64
                   " has not finished: this is its best so far, not yet measured on fresh games\n",
                   stored->record->id);
    g_autoptr(GError) closed = NULL;
    g_autoptr(Experiment) experiment = stored_describe(stored, &closed);
    g_autofree double *values =
        experiment ? individual_values(individual, &experiment->game.spec.space, &closed) : NULL;
    if (closed)
        g_printerr("this playfarm cannot write the game's own files, so it writes parameters.json: %s\n",
                   closed->message);
    if (values && experiment->game.type->export &&
        !add_game_files(stored, experiment, values, who && !text_same(who, ROLE_BEST), outputs, error))
        return false;
    if (!outputs->len)
        add_parameters(individual, outputs);
    return true;
}

static bool add_tables(const StoredRun *stored, GPtrArray *outputs, GError **error) {
    if (!store_focus(stored->store, stored->record->id, error))
        return false;
    for (const char *const *table = store_tables; *table; table++) {
        g_autofree char *name = g_strdup_printf("tables/%s.csv", *table);
        g_auto(RowsText) text = {ROWS_CSV, outputs_add(outputs, name)};
        if (!store_select_table(stored->store, *table, rows_text_sink(&text), error))
            return false;
        if (!g_str_is_ascii(text.out->str)) // without the mark, Excel reads UTF-8 as the local code page
            g_string_prepend(text.out, "\xef\xbb\xbf");
        if (text.count < 2)
            g_ptr_array_remove_index(outputs, outputs->len - 1);
    }
    return true;
}

static bool list_files(Session *session, const GPtrArray *outputs, const char *folder, GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < outputs->len; i++) {
        g_autofree char *path = g_build_filename(folder, ((const Output *)outputs->pdata[i])->name, NULL);
        table_append_text(out, path);
        g_string_append_c(out, '\n');
    }
    return session_print(session, out->str, error);
}

bool command_export(Host *host, const char *const *arguments, GError **error) {
    g_autofree char *run = NULL;
    g_autofree char *who = NULL;
    g_autofree char *folder = NULL;
    g_autofree char *only = NULL;
    gboolean force = FALSE;
    const GOptionEntry entries[] = {
        OUTPUT_OPTIONS(&folder, &force, "The folder to write to", "DIR"),
        RUN_OPTION(&run),
        INDIVIDUAL_OPTION(&who),
        TEXT_OPTION("only", &only, "Write only the \"game\" or only the \"tables\"", "PART"),
        {},
    };
    g_auto(GStrv) files = command_parse(
        arguments,
        "export DB -o DIR\nWrite the tuned game in the format that it came in, and the run's tables as CSV.",
        entries, 1, 1, error);
    if (!files)
        return false;
    bool game = !only || text_same(only, "game");
    bool tables = !only || text_same(only, "tables");
    if (!folder || !*folder)
        return fail_input(error, "export needs a folder to write to: -o DIR");
    if (!game && !tables)
        return fail_input(error, "--only %s: expected game or tables", only);
    g_auto(StoredRun) stored = {};
    g_autoptr(GPtrArray) outputs = outputs_new();
    return stored_open(&stored, session_of(host), files[0], STORE_READ, run, error) &&
           (!game || add_individual(&stored, who, outputs, error)) &&
           (!tables || add_tables(&stored, outputs, error)) && outputs_write(outputs, folder, force, error) &&
           list_files(stored.session, outputs, folder, error);
}
