// Statements, for the files of the store alone.
//
// The first failure sticks to the store and makes later statements do nothing, so a function runs all of its
// statements and asks store_check once. Values are bound by a string of types: i int64_t, n int64_t where 0
// is NULL, d double where NaN and infinity are NULL, t text or NULL, b a pointer and a size_t.
#pragma once

#include "master/store/store.h"

#include <sqlite3.h>

enum { READ_PATIENCE_MILLISECONDS = 60000 };

struct Store {
    sqlite3 *db;
    char *path;
    int descriptor; // for the locks that mark runs as being written
    const Stop *stop;
    int failure; // an SQLite code, or 0
    char *failure_text;
};

typedef sqlite3_stmt Statement;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Statement, sqlite3_finalize)

// Prepares and binds. Bound text must outlive the statement's use.
Statement *sql_query(Store *store, const char *sql, const char *types, ...);
bool sql_next(Store *store, Statement *statement);
// Binds a prepared statement anew and runs it to its end.
void sql_again(Store *store, Statement *statement, const char *types, ...);
void sql_run(Store *store, const char *sql, const char *types, ...);
void sql_script(Store *store, const char *sql);
// The first column of the first row; 0 if there is none.
int64_t sql_int(Store *store, const char *sql, const char *types, ...);

// NULL reads as "" and as NaN.
const char *sql_text(Statement *statement, int column);
double sql_real(Statement *statement, int column);

// Reports and clears the failure, if there is one.
bool store_check(Store *store, GError **error);
// Sets the error for a database whose contents make no sense.
bool store_fail_damaged(const Store *store, GError **error);

bool store_is_claimed_elsewhere(const Store *store, int64_t run);

// Part of adding a run: the view with a column for each of its parameters, terms and metrics.
void wide_add_run(Store *store, int64_t run, const Objective *objective);
// Likewise for its single games.
void wide_add_games(Store *store, int64_t run, const Spec *spec);

typedef void (*Writes)(Store *store, void *context);
// One transaction. If a reader or another writer is in the way, nothing is written and `*done` is false.
bool store_try_write(Store *store, Writes writes, void *context, bool *done, GError **error);
// The same, trying until it succeeds or the user asks to stop.
bool store_write(Store *store, Writes writes, void *context, GError **error);
