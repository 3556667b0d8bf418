#include "master/store/sql.h"

#include <math.h>

static void note(Store *store, int code) {
    if (store->failure || code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return;
    store->failure = code;
    store->failure_text = g_strdup(sqlite3_errmsg(store->db));
}

static int bind_one(Statement *statement, int place, char type, va_list *values) {
    if (type == 'i' || type == 'n') {
        int64_t number = va_arg(*values, int64_t);
        return type == 'n' && !number ? sqlite3_bind_null(statement, place)
                                      : sqlite3_bind_int64(statement, place, number);
    }
    if (type == 'd') {
        double number = va_arg(*values, double);
        return sqlite3_bind_double(statement, place, isfinite(number) ? number : NAN);
    }
    const char *bytes = va_arg(*values, const char *);
    return type == 't' ? sqlite3_bind_text(statement, place, bytes, -1, SQLITE_STATIC)
                       : sqlite3_bind_blob64(statement, place, bytes, va_arg(*values, size_t), SQLITE_STATIC);
}

static void bind(Store *store, Statement *statement, const char *types, va_list *values) {
    for (int i = 0; types[i] && !store->failure; i++)
        note(store, bind_one(statement, i + 1, types[i], values));
}

#define BIND_ARGUMENTS(store, statement, types)                                                              \
    va_list values;                                                                                          \
    va_start(values, types);                                                                                 \
    bind(store, statement, types, &values);                                                                  \
    va_end(values)

static Statement *prepare(Store *store, const char *sql) {
    Statement *statement = NULL;
    if (!store->failure)
        note(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL));
    return statement;
}

Statement *sql_query(Store *store, const char *sql, const char *types, ...) {
    Statement *statement = prepare(store, sql);
    BIND_ARGUMENTS(store, statement, types);
    return statement;
}

bool sql_next(Store *store, Statement *statement) {
    if (store->failure)
        return false;
    int code = sqlite3_step(statement);
    note(store, code);
    return code == SQLITE_ROW;
}

void sql_again(Store *store, Statement *statement, const char *types, ...) {
    BIND_ARGUMENTS(store, statement, types);
    sql_next(store, statement);
    sqlite3_reset(statement);
}

void sql_run(Store *store, const char *sql, const char *types, ...) {
    g_autoptr(Statement) statement = prepare(store, sql);
    BIND_ARGUMENTS(store, statement, types);
    sql_next(store, statement);
}

void sql_script(Store *store, const char *sql) {
    if (!store->failure)
        note(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
}

int64_t sql_int(Store *store, const char *sql, const char *types, ...) {
    g_autoptr(Statement) statement = prepare(store, sql);
    BIND_ARGUMENTS(store, statement, types);
    return sql_next(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
}

const char *sql_text(Statement *statement, int column) {
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? text : "";
}

double sql_real(Statement *statement, int column) {
    return sqlite3_column_type(statement, column) == SQLITE_NULL ? NAN
                                                                 : sqlite3_column_double(statement, column);
}

bool store_fail_damaged(const Store *store, GError **error) {
    return fail_input(error, "%s is damaged", store->path);
}

bool store_check(Store *store, GError **error) {
    int code = store->failure;
    g_autofree char *text = g_steal_pointer(&store->failure_text);
    store->failure = 0;
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)
        return fail_input(error, "%s is damaged: %s", store->path, text);
    if (code == SQLITE_READONLY || code == SQLITE_CANTOPEN)
        return fail_input(error, "%s: %s", store->path, text);
    return !code || fail_run(error, "%s: %s", store->path, text);
}

bool store_try_write(Store *store, Writes writes, void *context, bool *done, GError **error) {
    // While this waits for readers to finish, new ones are shut out; so it does not wait long.
    sqlite3_busy_timeout(store->db, 250);
    sql_script(store, "BEGIN IMMEDIATE");
    if (!store->failure)
        writes(store, context);
    sql_script(store, "COMMIT");
    *done = !store->failure;
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    sqlite3_busy_timeout(store->db, READ_PATIENCE_MILLISECONDS);
    bool blocked = store->failure == SQLITE_BUSY;
    return store_check(store, blocked ? NULL : error) || blocked;
}

bool store_write(Store *store, Writes writes, void *context, GError **error) {
    const int quiet_tries = 6;
    for (int tries = 1;; tries++) {
        bool done = false;
        if (!store_try_write(store, writes, context, &done, error))
            return false;
        if (done)
            return true;
        if (tries == quiet_tries)
            g_printerr("waiting for another program to finish with %s\n", store->path);
        if (tries >= quiet_tries && store->stop && !stop_check(store->stop, error))
            return false;
        g_usleep(G_USEC_PER_SEC / 4);
    }
}
