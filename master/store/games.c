#include "master/store/games.h"

#include "master/store/sql.h"
#include "master/store/vectors.h"

typedef struct {
    int64_t individual, scenario, game;
    const char *outcome;
    size_t metrics; // where in the log's texts
} GameRow;

struct GameLog {
    const Spec *spec;
    GArray *rows;
    GString *texts;
    double *metrics; // scratch
};

GameLog *game_log_new(const Spec *spec) {
    GameLog log = {spec, g_array_new(FALSE, FALSE, sizeof(GameRow)), g_string_new(NULL),
                   g_new(double, spec->metric_count + 1)};
    return g_memdup2(&log, sizeof log);
}

void game_log_free(GameLog *log) {
    g_array_unref(log->rows);
    g_string_free(log->texts, TRUE);
    g_free(log->metrics);
    g_free(log);
}

void game_log_add(GameLog *log, int64_t individual, int scenario, int64_t game, const int64_t *tally) {
    static const char *const outcomes[] = {
        [TALLY_WINS] = "win", [TALLY_LOSSES] = "loss", [TALLY_DRAWS] = "draw"};
    const Scenario *played = &log->spec->scenarios[scenario];
    GameRow row = {individual, scenario, game, NULL, vector_next_text(log->texts)};
    for (int counter = TALLY_WINS; counter <= TALLY_DRAWS; counter++)
        row.outcome = tally[played->first_counter + counter] ? outcomes[counter] : row.outcome;
    for (int i = 0; i < played->metric_count; i++)
        log->metrics[i] = spec_metric(log->spec, played->first_metric + i, tally);
    vector_append_rounded(log->texts, log->metrics, played->metric_count);
    g_array_append_val(log->rows, row);
}

typedef struct {
    int64_t run;
    const GameLog *log;
} Addition;

static void add_games(Store *store, void *context) {
    const Addition *addition = context;
    const GameLog *log = addition->log;
    g_autoptr(Statement) insert = sql_query(store, "INSERT INTO raw_games VALUES (?, ?, ?, ?, ?, ?)", "");
    for (guint i = 0; i < log->rows->len; i++) {
        const GameRow *row = &g_array_index(log->rows, GameRow, i);
        sql_again(store, insert, "iiiitt", addition->run, row->individual, row->scenario, row->game,
                  row->outcome, log->texts->str + row->metrics);
    }
    wide_add_games(store, addition->run, log->spec);
}

bool store_add_games(Store *store, int64_t run, const GameLog *log, GError **error) {
    return store_write(store, add_games, &(Addition){run, log}, error);
}
