#include "master/store/course.h"

#include "master/store/sql.h"

static GArray *doubles_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(double));
}

static void curve_clear(void *data) {
    Curve *curve = data;
    g_free(curve->name);
    g_array_unref(curve->best);
    g_array_unref(curve->mean);
}

void course_free(Course *course) {
    if (!course)
        return;
    g_array_unref(course->generations);
    g_array_unref(course->busy_shares);
    g_array_unref(course->curves);
    g_free(course);
}

static void add_curve(Course *course, const char *name, bool weighted) {
    Curve curve = {g_strdup(name), weighted, doubles_new(), doubles_new()};
    g_array_append_val(course->curves, curve);
}

static void append_real(GArray *numbers, Statement *row, int column) {
    g_array_append_vals(numbers, &(double){sql_real(row, column)}, 1);
}

static void read_point(Store *store, Statement *rows, int64_t generation, Course *course) {
    sqlite3_reset(rows);
    sqlite3_bind_int64(rows, 2, generation);
    for (guint i = 0; i < course->curves->len && sql_next(store, rows); i++) {
        append_real(g_array_index(course->curves, Curve, i).best, rows, 0);
        append_real(g_array_index(course->curves, Curve, i).mean, rows, 1);
        if (i)
            continue;
        g_array_append_vals(course->generations, &(double){(double)generation}, 1);
        append_real(course->busy_shares, rows, 2);
        course->workers = MAX(course->workers, sqlite3_column_int(rows, 3));
    }
}

Course *store_read_course(Store *store, const RunRecord *record, int most_points, GError **error) {
    int64_t last = record->state.generations;
    // One that only spends the last few games of the budget scores mere noise, and would set the scale.
    last -= sql_int(store,
                    "SELECT a.games * 8 < b.games FROM raw_generations a, raw_generations b"
                    " WHERE a.run = ?1 AND a.generation = ?2 AND b.run = ?1 AND b.generation = ?2 - 1",
                    "ii", record->id, last);
    g_autoptr(Course) course = g_new(Course, 1);
    *course = (Course){MAX(last - 1, 0) / most_points + 1, doubles_new(), doubles_new(),
                       g_array_new(FALSE, FALSE, sizeof(Curve))};
    g_array_set_clear_func(course->curves, curve_clear);
    add_curve(course, "fitness", false);
    g_autoptr(Statement) names = sql_query(
        store, "SELECT name, weight FROM raw_terms WHERE run = ? AND weight NOT NULL ORDER BY position", "i",
        record->id);
    while (sql_next(store, names))
        add_curve(course, sql_text(names, 0), sql_real(names, 1) != 0);
    g_autoptr(Statement) rows = sql_query(
        store,
        "SELECT best_fitness, mean_fitness, busy_share, workers FROM generations WHERE run = ?1 AND "
        "generation = ?2"
        " UNION ALL SELECT best, mean, 0, 0 FROM generation_terms WHERE run = ?1 AND generation = ?2",
        "i", record->id);
    for (int64_t generation = 1; generation < last + course->step && rows; generation += course->step)
        read_point(store, rows, MIN(generation, last), course);
    return store_check(store, error) ? g_steal_pointer(&course) : NULL;
}
