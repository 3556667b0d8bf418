// Measurements in the database.
#include "master/store/sql.h"

#include "master/store/vectors.h"

#include <string.h>

typedef struct {
    int64_t run;
    const Objective *objective;
    const GPtrArray *findings;
    const char *summary;
    const char *subject; // of a study
} Addition;

static void add_finding(Store *store, int64_t run, int64_t study, const Objective *objective,
                        const Finding *finding) {
    const Spec *spec = objective->spec;
    const Measurement *measurement = finding->measurement;
    g_autoptr(GString) texts = g_string_new(NULL);
    vector_append_values(texts, measurement->values, spec->space.count);
    size_t terms = vector_next_text(texts);
    vector_append_estimates(texts, measurement->terms, objective->term_count + objective->constraint_count);
    size_t metrics = vector_next_text(texts);
    for (int i = 0; i < spec->scenario_count; i++)
        vector_append_estimates(g_string_append_c(texts, i ? ',' : '['),
                                measurement->metrics + spec->scenarios[i].first_metric,
                                spec->scenarios[i].metric_count);
    size_t tallies = vector_next_text(g_string_append_c(texts, ']'));
    vector_append_tallies(texts, spec, measurement->tally);
    size_t blocks = vector_next_text(texts);
    g_string_append_c(texts, '[');
    for (int b = 0; b < measurement->block_count && !study; b++)
        vector_append_tallies(g_string_append(texts, b ? "," : ""), spec,
                              measurement->blocks + (size_t)b * spec->counter_count);
    const char *text = g_string_append_c(texts, ']')->str;
    sql_run(
        store,
        "INSERT INTO raw_measurements VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "ittnitdddddddtttttn", run, finding->role, finding->label, finding->individual, measurement->games,
        measurement->infeasible, measurement->fitness.value, measurement->fitness.low,
        measurement->fitness.high, finding->gain.value, finding->gain.low, finding->gain.high,
        measurement->violation, text, text + terms, text + metrics, text + tallies, text + blocks, study);
}

static void add_findings(Store *store, void *context) {
    const Addition *addition = context;
    for (guint i = 0; i < addition->findings->len; i++)
        add_finding(store, addition->run, 0, addition->objective, addition->findings->pdata[i]);
    if (!addition->summary)
        return;
    sql_run(store, "INSERT INTO raw_summaries VALUES (?, ?)", "it", addition->run, addition->summary);
    sql_run(store, "UPDATE raw_runs SET status = 'finished' WHERE run = ?", "i", addition->run);
    sql_run(store, "UPDATE raw_checkpoints SET work = NULL WHERE run = ?", "i", addition->run);
}

bool store_add_findings(Store *store, int64_t run, const Objective *objective, const GPtrArray *findings,
                        const char *summary, GError **error) {
    return store_write(store, add_findings, &(Addition){run, objective, findings, summary}, error);
}

static void add_study(Store *store, void *context) {
    const Addition *addition = context;
    sql_run(store, "INSERT INTO raw_studies VALUES (NULL, ?, ?, ?)", "itt", addition->run, addition->subject,
            addition->summary);
    int64_t study = sqlite3_last_insert_rowid(store->db);
    for (guint i = 0; i < addition->findings->len; i++)
        add_finding(store, addition->run, study, addition->objective, addition->findings->pdata[i]);
}

bool store_add_study(Store *store, int64_t run, const Objective *objective, const GPtrArray *findings,
                     const char *subject, const char *summary, GError **error) {
    return store_write(store, add_study, &(Addition){run, objective, findings, summary, subject}, error);
}

GPtrArray *store_read_studies(Store *store, int64_t run, GError **error) {
    g_autoptr(GPtrArray) studies = g_ptr_array_new_with_free_func((GDestroyNotify)json_free);
    g_autoptr(Statement) rows =
        sql_query(store,
                  "SELECT summary FROM raw_studies WHERE study IN"
                  " (SELECT max(study) FROM raw_studies WHERE run = ? GROUP BY subject) ORDER BY study",
                  "i", run);
    while (sql_next(store, rows)) {
        Json *study = json_parse(sql_text(rows, 0), strlen(sql_text(rows, 0)), "", NULL);
        if (!study) {
            store_fail_damaged(store, error);
            return NULL;
        }
        g_ptr_array_add(studies, study);
    }
    return store_check(store, error) ? g_steal_pointer(&studies) : NULL;
}

static Measurement *read_measurement(Statement *row, const Spec *spec) {
    int64_t games = sqlite3_column_int64(row, 0);
    if (games < 1)
        return NULL;
    g_autoptr(Measurement) measurement = measurement_new(spec, spec->space.original, games);
    measurement->infeasible = g_strdup((const char *)sqlite3_column_text(row, 1));
    const char *values = sql_text(row, 2);
    const char *blocks = sql_text(row, 3);
    bool sound = vector_read_values(&values, measurement->values, spec->space.count);
    for (int b = 0; b < measurement->block_count && sound; b++)
        sound = *blocks++ &&
                vector_read_tallies(&blocks, spec, measurement->blocks + (size_t)b * spec->counter_count);
    return sound && space_holds(&spec->space, measurement->values) ? g_steal_pointer(&measurement) : NULL;
}

GPtrArray *store_read_findings(Store *store, int64_t run, const Spec *spec, GError **error) {
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(Statement) rows =
        sql_query(store,
                  "SELECT games, infeasible, parameters, blocks, role, label, individual"
                  " FROM raw_measurements WHERE run = ? AND study IS NULL ORDER BY measurement",
                  "i", run);
    while (sql_next(store, rows)) {
        Measurement *measurement = read_measurement(rows, spec);
        if (!measurement) {
            store_fail_damaged(store, error);
            return NULL;
        }
        findings_add(findings, sql_text(rows, 4), (const char *)sqlite3_column_text(rows, 5),
                     sqlite3_column_int64(rows, 6), measurement);
    }
    return store_check(store, error) ? g_steal_pointer(&findings) : NULL;
}
