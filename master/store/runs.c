// Adding runs, with all that they are made from, and reading them back.
#include "master/store/sql.h"

#include "build_config.h"
#include "master/store/vectors.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static char *names_json(const void *names, int count) {
    GString *json = g_string_new(NULL);
    vector_append_names(json, names, count);
    return g_string_free(json, FALSE);
}

static char *overrides_json(const Recipe *recipe) {
    return names_json(recipe->overrides->pdata, (int)recipe->overrides->len);
}

// Paths are left out: a requeued job may see the same files under another name.
static char *fingerprint_of(const Recipe *recipe) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *overrides = overrides_json(recipe);
    g_checksum_update(checksum, (const guchar *)recipe->text, (gssize)recipe->size + 1);
    g_checksum_update(checksum, (const guchar *)overrides, -1);
    for (guint i = 0; i < recipe->inputs->files->len; i++) {
        const Input *file = recipe->inputs->files->pdata[i];
        g_checksum_update(checksum, (const guchar *)file->name, -1);
        g_checksum_update(checksum, (const guchar *)file->bytes, (gssize)file->size + 1);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

static void add_recipe(Store *store, int64_t run, const Recipe *recipe) {
    g_autofree char *path = g_canonicalize_filename(recipe->path, NULL);
    sql_run(store, "INSERT INTO raw_configs VALUES (?, ?, ?)", "itt", run, path, recipe->text);
    g_autoptr(Statement) insert = sql_query(store, "INSERT INTO raw_inputs VALUES (?, ?, ?, ?, ?, ?)", "");
    for (int64_t i = 0; i < recipe->inputs->files->len; i++) {
        const Input *file = recipe->inputs->files->pdata[i];
        sql_again(store, insert, "iitttb", run, i, file->request, file->name, file->path, file->bytes,
                  file->size);
    }
}

static void add_parameters(Store *store, int64_t run, const Space *space) {
    static const char *const kinds[] = {"integer", "real", "choice"};
    g_autoptr(Statement) insert =
        sql_query(store, "INSERT INTO raw_parameters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", "");
    for (int64_t i = 0; i < space->count; i++) {
        const Parameter *parameter = &space->parameters[i];
        g_autofree char *choices = parameter->kind == PARAMETER_CHOICE
                                       ? names_json(parameter->choices, (int)parameter->most + 1)
                                       : NULL;
        sql_again(store, insert, "iittdddit", run, i, parameter->name, kinds[parameter->kind],
                  parameter->original, parameter->low, parameter->high, (int64_t)parameter->locked, choices);
    }
}

static void add_scenarios(Store *store, int64_t run, const Spec *spec) {
    g_autoptr(Statement) insert = sql_query(store, "INSERT INTO raw_scenarios VALUES (?, ?, ?, ?, ?, ?)", "");
    g_autoptr(Statement) insert_metric = sql_query(store, "INSERT INTO raw_metrics VALUES (?, ?, ?, ?)", "");
    for (int64_t i = 0; i < spec->scenario_count; i++) {
        const Scenario *scenario = &spec->scenarios[i];
        g_autofree char *counters =
            names_json(spec->counters + scenario->first_counter, scenario->counter_count);
        sql_again(store, insert, "iitiit", run, i, scenario->name, (int64_t)scenario->two_sided,
                  (int64_t)scenario->held_out, counters);
        for (int64_t j = 0; j < scenario->metric_count; j++)
            sql_again(store, insert_metric, "iiit", run, i, j,
                      spec->metrics[scenario->first_metric + j].name);
    }
}

static void add_terms(Store *store, int64_t run, const Objective *objective) {
    for (int64_t i = 0; i < objective->term_count + objective->constraint_count; i++)
        sql_run(store, "INSERT INTO raw_terms VALUES (?, ?, ?, ?)", "iitd", run, i, objective->terms[i].name,
                i < objective->term_count ? objective->terms[i].weight : NAN);
}

typedef struct {
    const GPtrArray *experiments;
    bool simulation, reuse;
    int64_t *runs;
} Addition;

static void add_run(Store *store, int64_t run, int64_t launch, const Experiment *experiment,
                    bool simulation) {
    g_autofree char *seed = g_strdup_printf("%" PRIu64, experiment->problem.seed);
    g_autofree char *fingerprint = fingerprint_of(experiment->recipe);
    g_autofree char *overrides = overrides_json(experiment->recipe);
    sql_run(
        store,
        "INSERT INTO raw_runs (run, launch, name, game, method, seed, budget, status, program, rules_version,"
        " search_version, fingerprint, overrides) VALUES (?, ?, ?, ?, ?, ?, ?, 'waiting', ?, ?, ?, ?, ?)",
        "iittttntiitt", run, launch, experiment->name, experiment->game.type->name,
        simulation ? NULL : experiment->optimiser->name, seed, simulation ? 0 : experiment->problem.budget,
        PLAYFARM_VERSION, (int64_t)experiment->game.type->rules_version,
        (int64_t)experiment->optimiser->version, fingerprint, overrides);
    add_recipe(store, run, experiment->recipe);
    add_parameters(store, run, &experiment->game.spec.space);
    add_scenarios(store, run, &experiment->game.spec);
    add_terms(store, run, &experiment->objective);
    wide_add_run(store, run, &experiment->objective);
}

static int64_t find_same_run(Store *store, const Experiment *experiment) {
    g_autofree char *fingerprint = fingerprint_of(experiment->recipe);
    return sql_int(store, "SELECT max(run) FROM raw_runs WHERE fingerprint = ? AND method NOT NULL", "t",
                   fingerprint);
}

static void add_runs(Store *store, void *context) {
    Addition *addition = context;
    int64_t launch = sql_int(store, "SELECT max(run) FROM raw_runs", "") + 1;
    int64_t next = launch;
    for (guint i = 0; i < addition->experiments->len; i++) {
        const Experiment *experiment = addition->experiments->pdata[i];
        addition->runs[i] = addition->reuse ? find_same_run(store, experiment) : 0;
        if (!addition->runs[i])
            add_run(store, addition->runs[i] = next++, launch, experiment, addition->simulation);
    }
}

bool store_add_runs(Store *store, const GPtrArray *experiments, bool simulation, bool reuse, int64_t *runs,
                    GError **error) {
    if (!store_write(store, add_runs, &(Addition){experiments, simulation, reuse, runs}, error))
        return false;
    for (guint i = 0; i < experiments->len; i++)
        if (!store_claim(store, runs[i], error))
            return false;
    return true;
}

typedef struct {
    int64_t run;
    const Experiment *experiment;
} Reopening;

static void reopen_run(Store *store, void *context) {
    const Reopening *reopening = context;
    g_autofree char *overrides = overrides_json(reopening->experiment->recipe);
    sql_run(store, "UPDATE raw_runs SET status = 'waiting', budget = ?, overrides = ? WHERE run = ?", "nti",
            reopening->experiment->problem.budget, overrides, reopening->run);
    sql_run(store, "DELETE FROM raw_summaries WHERE run = ?", "i", reopening->run);
    sql_run(store, "DELETE FROM raw_measurements WHERE run = ? AND study IS NULL", "i", reopening->run);
}

bool store_reopen_run(Store *store, int64_t run, const Experiment *experiment, GError **error) {
    return store_write(store, reopen_run, &(Reopening){run, experiment}, error);
}

void run_record_free(RunRecord *record) {
    if (!record)
        return;
    g_free(record->name);
    g_free(record->game);
    g_free(record->seed);
    g_free(record->method);
    g_free(record->status);
    g_free(record->summary);
    g_free(record);
}

static char *take_text(Statement *row, int *column) {
    return g_strdup(sql_text(row, (*column)++));
}

static RunRecord *read_record(Statement *row) {
    RunRecord *record = g_new0(RunRecord, 1);
    RunState *state = &record->state;
    int column = 0;
    int64_t *const counts[] = {&record->id,           &record->launch, &state->generations, &state->games,
                               &state->partial_games, &state->trials,  &state->individuals};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        *counts[i] = sqlite3_column_int64(row, column++);
    state->seconds = sql_real(row, column++);
    state->worker_seconds = sql_real(row, column++);
    state->busy_seconds = sql_real(row, column++);
    record->rules_version = sqlite3_column_int(row, column++);
    record->search_version = sqlite3_column_int(row, column++);
    record->name = take_text(row, &column);
    record->game = take_text(row, &column);
    record->seed = take_text(row, &column);
    record->status = take_text(row, &column);
    record->method = g_strdup((const char *)sqlite3_column_text(row, column++));
    record->summary = g_strdup((const char *)sqlite3_column_text(row, column));
    return record;
}

RunRecord *store_read_run(Store *store, int64_t run, GError **error) {
    g_autoptr(Statement) row = sql_query(
        store,
        "SELECT run, launch, generations, games, partial_games, trials, individuals, seconds, worker_seconds,"
        " busy_seconds, rules_version, search_version, name, game, seed, status, method, summary"
        " FROM raw_runs LEFT JOIN raw_summaries USING (run)"
        " WHERE run = coalesce(?, (SELECT max(run) FROM raw_runs))",
        "n", run);
    if (!sql_next(store, row)) {
        int64_t newest = sql_int(store, "SELECT max(run) FROM raw_runs", "");
        if (store_check(store, error) && newest)
            fail_input(error, "%s has no run %" PRId64 "; its newest is %" PRId64, store->path, run, newest);
        else if (error && !*error)
            fail_input(error, "%s is empty: no run has been saved in it", store->path);
        return NULL;
    }
    RunRecord *record = read_record(row);
    if (strcmp(record->status, "running") == 0 && !store_is_claimed_elsewhere(store, record->id)) {
        g_free(record->status);
        record->status = g_strdup("interrupted");
    }
    return record;
}

GArray *store_list_runs(Store *store, WhichRuns which, GError **error) {
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(Statement) rows =
        sql_query(store,
                  "SELECT run FROM raw_runs WHERE NOT ?1"
                  " OR launch = (SELECT max(launch) FROM raw_runs WHERE method NOT NULL) ORDER BY run",
                  "i", (int64_t)(which == NEWEST_SEARCHES));
    while (sql_next(store, rows))
        g_array_append_vals(runs, &(int64_t){sqlite3_column_int64(rows, 0)}, 1);
    return store_check(store, error) ? g_steal_pointer(&runs) : NULL;
}

Recipe *store_read_recipe(Store *store, int64_t run, GError **error) {
    g_autoptr(Statement) config =
        sql_query(store, "SELECT path, config FROM raw_configs WHERE run = ?", "i", run);
    if (!sql_next(store, config)) {
        if (store_check(store, error))
            store_fail_damaged(store, error);
        return NULL;
    }
    g_autoptr(Recipe) recipe =
        recipe_new(sql_text(config, 0), sql_text(config, 1), strlen(sql_text(config, 1)), false);
    g_autoptr(Statement) overrides = sql_query(
        store, "SELECT value FROM raw_runs, json_each(overrides) WHERE run = ? ORDER BY key", "i", run);
    while (sql_next(store, overrides))
        recipe_override(recipe, "%s", sql_text(overrides, 0));
    g_autoptr(Statement) inputs = sql_query(
        store, "SELECT request, name, path, bytes FROM raw_inputs WHERE run = ? ORDER BY position", "i", run);
    while (sql_next(store, inputs)) {
        Input file = {(char *)sql_text(inputs, 0), (char *)sql_text(inputs, 1), (char *)sql_text(inputs, 2),
                      (char *)sqlite3_column_blob(inputs, 3)};
        file.size = (size_t)sqlite3_column_bytes(inputs, 3);
        inputs_add(recipe->inputs, &file);
    }
    return store_check(store, error) ? g_steal_pointer(&recipe) : NULL;
}
