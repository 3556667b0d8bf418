#include "master/store/individuals.h"

#include "common/text.h"
#include "master/store/sql.h"
#include "master/store/vectors.h"

#include <inttypes.h>
#include <math.h>

static void setting_clear(void *data) {
    Setting *setting = data;
    g_free(setting->parameter);
    g_free(setting->original);
    g_free(setting->value);
}

void individual_free(Individual *individual) {
    if (individual)
        g_array_unref(individual->settings);
    g_free(individual);
}

static char *value_text(Store *store, const char *choices, double value) {
    GString *text = g_string_new(NULL);
    g_autoptr(Statement) choice =
        *choices ? sql_query(store, "SELECT value FROM json_each(?) WHERE key = ?", "td", choices, value)
                 : NULL;
    if (choice && sql_next(store, choice))
        g_string_append(text, sql_text(choice, 0));
    else
        text_append_number(text, value);
    return g_string_free(text, FALSE);
}

// The vector of an individual, as its text: SQLite's JSON does not read every double back exactly.
static char *read_vector(Store *store, int64_t run, int64_t number) {
    g_autoptr(Statement) row =
        sql_query(store,
                  "SELECT parameters FROM raw_individuals i JOIN raw_trials ON trial = first_trial"
                  " WHERE i.run = ?1 AND i.individual = ?2"
                  " UNION ALL SELECT parameters FROM raw_measurements WHERE run = ?1 AND individual = ?2",
                  "ii", run, number);
    return sql_next(store, row) ? g_strdup(sql_text(row, 0)) : NULL;
}

static bool read_settings(Store *store, int64_t run, const char *vector, GArray *settings) {
    int count = (int)sql_int(store, "SELECT count(*) FROM raw_parameters WHERE run = ?", "i", run);
    g_autofree double *values = g_new0(double, count + 1);
    if (vector && !vector_read_values(&(const char *){vector}, values, count))
        return false;
    g_autoptr(Statement) rows =
        sql_query(store, "SELECT name, original, choices FROM raw_parameters WHERE run = ? ORDER BY position",
                  "i", run);
    for (int i = 0; i < count && sql_next(store, rows); i++) {
        double original = sql_real(rows, 1);
        double value = vector ? values[i] : original;
        Setting setting = {g_strdup(sql_text(rows, 0)), value_text(store, sql_text(rows, 2), original),
                           value_text(store, sql_text(rows, 2), value), value != original,
                           *sql_text(rows, 2) != 0};
        g_array_append_val(settings, setting);
    }
    return true;
}

Individual *store_read_individual(Store *store, int64_t run, int64_t number, GError **error) {
    g_autoptr(Individual) individual = g_new(Individual, 1);
    *individual = (Individual){number, g_array_new(FALSE, FALSE, sizeof(Setting)), 0, NAN};
    g_array_set_clear_func(individual->settings, setting_clear);
    g_autofree char *vector = read_vector(store, run, number);
    bool sound = read_settings(store, run, vector, individual->settings);
    g_autoptr(Statement) row = sql_query(
        store, "SELECT games, fitness FROM individuals WHERE run = ? AND individual = ?", "ii", run, number);
    if (sql_next(store, row)) {
        individual->games = sqlite3_column_int64(row, 0);
        individual->fitness = sql_real(row, 1);
    }
    bool found =
        store_check(store, error) && (sound || store_fail_damaged(store, error)) &&
        (vector || number == ORIGINAL_INDIVIDUAL ||
         fail_input(error, "run %" PRId64 " of %s has no individual %" PRId64, run, store->path, number));
    return found ? g_steal_pointer(&individual) : NULL;
}

bool store_find_best(Store *store, int64_t run, int64_t *number, GError **error) {
    *number = sql_int(store,
                      "SELECT coalesce((SELECT individual FROM best WHERE run = ?1),"
                      " (SELECT best_individual FROM generations WHERE run = ?1 AND best_fitness NOT NULL"
                      " ORDER BY generation DESC), ?2)",
                      "ii", run, (int64_t)ORIGINAL_INDIVIDUAL);
    return store_check(store, error);
}
