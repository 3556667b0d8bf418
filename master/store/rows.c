#include "master/store/rows.h"

#include "common/text.h"
#include "master/store/sql.h"

#include <string.h>

const char *const store_tables[] = {
    "runs",           "patch",       "measurements",     "measured_parameters", "measured_metrics",
    "measured_terms", "generations", "generation_terms", "individuals",         "wide",
    "wide_games",     NULL};

const char store_list_of_views[] =
    "SELECT v.name AS view, (SELECT group_concat(iif(cid < 20, name, '...'), ', ') FROM "
    "pragma_table_info(v.name)"
    " WHERE cid <= 20) AS columns FROM sqlite_master v"
    " WHERE type = 'view' AND v.name NOT GLOB 'raw_*' AND v.name NOT GLOB 'wide*_[0-9]*'";

// SQLite calls these statements read-only too.
static int authorise([[maybe_unused]] void *context, int action, const char *name,
                     [[maybe_unused]] const char *detail, [[maybe_unused]] const char *database,
                     [[maybe_unused]] const char *view) {
    static const char *const pragmas[] = {"table_info",      "table_xinfo", "table_list",   "application_id",
                                          "integrity_check", "quick_check", "user_version", NULL};
    bool denied = action == SQLITE_ATTACH || action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT ||
                  (action == SQLITE_PRAGMA && text_find(name, pragmas) < 0);
    return denied ? SQLITE_DENY : SQLITE_OK;
}

static bool fail_query(Store *store, GError **error) {
    int code = sqlite3_errcode(store->db);
    const char *message = sqlite3_errmsg(store->db);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return store_fail_damaged(store, error);
    if (code == SQLITE_AUTH || code == SQLITE_OK)
        return fail_input(error, "query only reads; expected a SELECT");
    if (code != SQLITE_ERROR)
        return fail_run(error, "%s: %s", store->path, message);
    const char *hint = g_str_has_prefix(message, "no such table") ? "; `query DB` lists the views"
                       : g_str_has_prefix(message, "no such column")
                           ? "; \"double quotes\" go round a name with "
                             "dots, and 'single quotes' round text"
                           : "";
    return fail_input(error, "in the query: %s%s", message, hint);
}

static Statement *prepare_query(Store *store, const char *sql, GError **error) {
    g_autoptr(Statement) statement = NULL;
    g_autoptr(Statement) second = NULL;
    if (sqlite3_prepare_v2(store->db, sql, -1, &statement, &sql) != SQLITE_OK || !statement ||
        !sqlite3_stmt_readonly(statement))
        fail_query(store, error);
    else if (sqlite3_prepare_v2(store->db, sql, -1, &second, NULL) != SQLITE_OK || second)
        fail_input(error, "query takes one statement, and found more after the first \";\"");
    else
        return g_steal_pointer(&statement);
    return NULL;
}

static Value read_value(Statement *row, int column, GString *scratch) {
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_TEXT || type == SQLITE_NULL)
        return (Value){(const char *)sqlite3_column_text(row, column)};
    if (type == SQLITE_BLOB) {
        const uint8_t *bytes = sqlite3_column_blob(row, column);
        g_string_truncate(scratch, 0);
        for (int i = 0; i < sqlite3_column_bytes(row, column); i++)
            g_string_append_printf(scratch, "%02X", bytes[i]);
        return (Value){scratch->str};
    }
    char *text = g_string_set_size(scratch, NUMBER_TEXT_SIZE)->str;
    *(type == SQLITE_INTEGER ? text_put_int(text, sqlite3_column_int64(row, column))
                             : text_put_number(text, sqlite3_column_double(row, column))) = '\0';
    return (Value){*text == 'n' ? NULL : text, true}; // an infinity is written "null"
}

static bool send_rows(Store *store, Statement *statement, RowSink sink, GError **error) {
    int count = sqlite3_column_count(statement);
    g_autofree Value *values = g_new0(Value, count + 1);
    g_autofree GString **scratch = g_new0(GString *, count + 1);
    for (int i = 0; i < count; i++) {
        values[i].text = sqlite3_column_name(statement, i);
        scratch[i] = g_string_new(NULL);
    }
    bool taken = sink.take(sink.context, values, count, error);
    int code = SQLITE_DONE;
    while (taken && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int i = 0; i < count; i++)
            values[i] = read_value(statement, i, scratch[i]);
        taken = sink.take(sink.context, values, count, error);
    }
    for (int i = 0; i < count; i++)
        g_string_free(scratch[i], TRUE);
    return taken && (code == SQLITE_DONE || fail_query(store, error));
}

bool store_select(Store *store, const char *sql, RowSink sink, GError **error) {
    // Else a misspelt "column" would quietly be that text.
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_set_authorizer(store->db, authorise, NULL);
    g_autoptr(Statement) statement = prepare_query(store, sql, error);
    bool sent = statement && send_rows(store, statement, sink, error);
    sqlite3_set_authorizer(store->db, NULL, NULL);
    return sent;
}

// Temporary views hide those of the same name, and live in memory.
bool store_focus(Store *store, int64_t run, GError **error) {
    g_autoptr(GString) script = g_string_new("PRAGMA query_only = OFF;");
    g_autoptr(Statement) views =
        sql_query(store,
                  "SELECT printf('CREATE TEMP VIEW \"%w\" AS SELECT * FROM main.\"%w\" WHERE run = %d;', "
                  "name, coalesce("
                  " CASE name WHEN 'wide' THEN (SELECT wide_view FROM runs WHERE run = ?1)"
                  " WHEN 'wide_games' THEN (SELECT name FROM sqlite_master WHERE name = 'wide_games_' || ?1) "
                  "END, name), ?1)"
                  " FROM sqlite_master WHERE type = 'view' AND name NOT GLOB 'wide*_[0-9]*'",
                  "i", run);
    while (sql_next(store, views))
        g_string_append(script, sql_text(views, 0));
    sql_script(store, g_string_append(script, "PRAGMA query_only = ON")->str);
    return store_check(store, error);
}

bool store_select_table(Store *store, const char *name, RowSink sink, GError **error) {
    bool exists = sql_int(store, "SELECT count(*) FROM sqlite_master WHERE name = ?", "t", name);
    g_autofree char *sql = g_strconcat("SELECT * FROM ", name, NULL);
    return store_check(store, error) && (!exists || store_select(store, sql, sink, error));
}
