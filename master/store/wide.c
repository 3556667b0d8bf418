// The views whose columns depend on the run.
#include "master/store/sql.h"

#include <inttypes.h>
#include <string.h>

// SQLite's usual limit is 2,000 columns. The rest leaves a join some room.
enum { MOST_COLUMNS = 1950 };

// SQLite's own formats, where %w and %Q quote a name and a text.
static void append_sql(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    g_string_append(out, sql);
    sqlite3_free(sql);
}

static void append_parameter(GString *out, const Parameter *parameter, int position) {
    bool choice = parameter->kind == PARAMETER_CHOICE;
    append_sql(out, ",\n%sjson_extract(parameters, '$[%d]')", choice ? "CASE " : "", position);
    for (int i = 0; choice && parameter->choices[i]; i++)
        append_sql(out, " WHEN %d THEN %Q", i, parameter->choices[i]);
    append_sql(out, "%s AS \"%w\"", choice ? " END" : "", parameter->name);
}

// Marks what the view has room for: first what the search changes and what its terms read, then the rest.
static void choose_columns(const Objective *objective, int room, bool *parameters, bool *metrics) {
    const Spec *spec = objective->spec;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < spec->space.count && room; i++)
            if (!parameters[i] && (pass || !spec->space.parameters[i].locked))
                room -= parameters[i] = true;
        for (int t = 0; t < objective->term_count + objective->constraint_count; t++) {
            const Term *term = &objective->terms[t];
            for (int i = 0; i < term->member_count && !term->on_parameters && room; i++)
                if (!metrics[term->members[i]])
                    room -= metrics[term->members[i]] = true;
        }
    }
    for (int i = 0; i < spec->metric_count && room; i++)
        if (!metrics[i])
            room -= metrics[i] = true;
}

static void append_columns(GString *out, const Objective *objective) {
    const Spec *spec = objective->spec;
    g_autofree bool *parameters = g_new0(bool, spec->space.count + 1);
    g_autofree bool *metrics = g_new0(bool, spec->metric_count + 1);
    int terms = MIN(objective->term_count, MOST_COLUMNS);
    choose_columns(objective, MOST_COLUMNS - terms, parameters, metrics);
    for (int i = 0; i < spec->space.count; i++)
        if (parameters[i])
            append_parameter(out, &spec->space.parameters[i], i);
    for (int i = 0; i < spec->metric_count; i++) {
        const Metric *metric = &spec->metrics[i];
        if (metrics[i])
            append_sql(out, ",\njson_extract(metrics, '$[%d][%d]') AS \"%w\"", metric->scenario,
                       i - spec->scenarios[metric->scenario].first_metric, metric->name);
    }
    for (int i = 0; i < terms; i++)
        append_sql(out, ",\njson_extract(terms, '$[%d]') AS \"%w\"", i, objective->terms[i].name);
}

// Makes `name` stand for one run's rows of `name`_NUMBER.
static void append_alias(GString *out, const char *name, int64_t number, int64_t run) {
    append_sql(out, "DROP VIEW IF EXISTS %s; CREATE VIEW %s AS SELECT * FROM %s_%lld WHERE run = %lld;", name,
               name, name, (long long)number, (long long)run);
}

void wide_add_run(Store *store, int64_t run, const Objective *objective) {
    g_autoptr(GString) columns = g_string_new("run, generation, trial, individual, games, fitness");
    append_columns(columns, objective);
    g_autofree char *fingerprint = g_compute_checksum_for_string(G_CHECKSUM_SHA256, columns->str, -1);
    int64_t known = sql_int(store, "SELECT layout FROM raw_layouts WHERE fingerprint = ?", "t", fingerprint);
    int64_t layout = known ? known : run;
    sql_run(store, "INSERT INTO raw_layouts VALUES (?, ?, ?)", "iit", run, layout, fingerprint);
    g_autoptr(GString) sql = g_string_new(NULL);
    if (!known)
        g_string_printf(sql,
                        "CREATE VIEW wide_%" PRId64 " AS SELECT %s\nFROM raw_log"
                        " WHERE +run IN (SELECT run FROM raw_layouts WHERE layout = %" PRId64 ");",
                        run, columns->str, run);
    append_alias(sql, "wide", layout, run);
    sql_script(store, sql->str);
}

static void string_free(void *string) {
    g_string_free(string, TRUE);
}

// Scenarios that have a metric of the same name share its column.
void wide_add_games(Store *store, int64_t run, const Spec *spec) {
    g_autoptr(GHashTable) cases = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, string_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int i = 0; i < spec->metric_count; i++) {
        const Scenario *scenario = &spec->scenarios[spec->metrics[i].scenario];
        char *name = (char *)spec->metrics[i].name + strlen(scenario->name) + 1;
        if (!g_hash_table_contains(cases, name)) {
            g_hash_table_insert(cases, name, g_string_new(NULL));
            g_ptr_array_add(names, name);
        }
        append_sql(g_hash_table_lookup(cases, name), " WHEN %d THEN '$[%d]'", spec->metrics[i].scenario,
                   i - scenario->first_metric);
    }
    g_autoptr(GString) sql = g_string_new(NULL);
    append_sql(sql,
               "CREATE VIEW wide_games_%lld AS SELECT g.run, individual, s.name AS scenario, game, outcome",
               (long long)run);
    for (guint i = 0; i < MIN(names->len, MOST_COLUMNS); i++)
        append_sql(sql, ",\njson_extract(metrics, CASE g.scenario%s END) AS \"%w\"",
                   ((GString *)g_hash_table_lookup(cases, names->pdata[i]))->str, names->pdata[i]);
    append_sql(sql,
               "\nFROM raw_games g CROSS JOIN raw_scenarios s ON s.run = g.run AND s.position = g.scenario"
               " WHERE g.run = %lld;",
               (long long)run);
    append_alias(sql, "wide_games", run, run);
    sql_script(store, sql->str);
}
