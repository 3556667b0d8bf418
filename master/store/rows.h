// Rows for the user: the answer to a query, and a run's tables.
#pragma once

#include "master/store/store.h"

typedef struct {
    const char *text; // NULL for a null; a number is written exactly, and a blob in hexadecimal
    bool is_number;
} Value;

// Takes the headings, and then each row. The database is locked against writers meanwhile, so it must not
// wait for anything, such as a pipe.
typedef struct {
    bool (*take)(void *context, const Value *values, int count, GError **error);
    void *context;
} RowSink;

// Runs one statement of the user's, and refuses any that would write or open a file.
bool store_select(Store *store, const char *sql, RowSink sink, GError **error);
// From now on, the views hold only this run's rows, and `wide` and `wide_games` are its own.
bool store_focus(Store *store, int64_t run, GError **error);

// A query that lists the views and their columns.
extern const char store_list_of_views[];
// The views that are worth a file of their own, NULL-terminated.
extern const char *const store_tables[];
// One of those, of the run in focus. If it has no rows, the sink may get nothing.
bool store_select_table(Store *store, const char *name, RowSink sink, GError **error);
