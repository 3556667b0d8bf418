#include "master/store/history.h"

#include "master/store/journal.h"
#include "master/store/sql.h"
#include "master/store/vectors.h"

#include <string.h>

bool store_visit_individuals(Store *store, int64_t run, const Spec *spec, PooledVisitor visit, void *context,
                             GError **error) {
    size_t tally_size = sizeof(int64_t) * spec->counter_count;
    g_autofree double *values = g_new0(double, spec->space.count + 1);
    g_autofree int64_t *pooled = g_malloc0(tally_size);
    g_autofree int64_t *tally = g_malloc(tally_size);
    g_autoptr(Statement) rows = sql_query(store,
                                          "SELECT individual, parameters, tallies FROM raw_trials"
                                          " WHERE trial BETWEEN ? AND ? AND feasible ORDER BY individual",
                                          "ii", run << TRIAL_ID_BITS, ((run + 1) << TRIAL_ID_BITS) - 1);
    for (bool more = sql_next(store, rows); more;) {
        int64_t individual = sqlite3_column_int64(rows, 0);
        const char *text = sql_text(rows, 1);
        if (!vector_read_values(&text, values, spec->space.count) || !space_holds(&spec->space, values))
            return store_fail_damaged(store, error);
        memset(pooled, 0, tally_size);
        for (; more && sqlite3_column_int64(rows, 0) == individual; more = sql_next(store, rows)) {
            text = sql_text(rows, 2);
            if (!vector_read_tallies(&text, spec, memset(tally, 0, tally_size)) ||
                !tally_add(pooled, tally, spec->counter_count))
                return store_fail_damaged(store, error);
        }
        visit(context, individual, values, pooled);
    }
    return store_check(store, error);
}

bool store_read_likeness(Store *store, int64_t run, char **settings, char **fitness, GError **error) {
    g_autoptr(Statement) row = sql_query(
        store,
        "SELECT json_array(config, method,"
        "  (SELECT json_group_array(value) FROM json_each(overrides) WHERE value NOT LIKE 'seed=%'),"
        "  (SELECT json_group_array(hex(bytes)) FROM raw_inputs WHERE run = ?1),"
        "  (SELECT games || parameters FROM raw_measurements"
        "   WHERE run = ?1 AND role = 'best' AND method IS NULL)),"
        " json_array(game, (SELECT json_group_object(name, weight) FROM raw_terms WHERE run = ?1 AND weight))"
        " FROM raw_runs JOIN raw_configs USING (run) WHERE run = ?1",
        "i", run);
    if (!sql_next(store, row))
        return store_check(store, error) && store_fail_damaged(store, error);
    *settings = g_strdup(sql_text(row, 0));
    *fitness = g_strdup(sql_text(row, 1));
    return true;
}
