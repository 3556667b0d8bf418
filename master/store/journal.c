#include "master/store/journal.h"

#include "master/store/sql.h"
#include "master/store/vectors.h"

#include <math.h>

// Texts are offsets into the journal's one buffer.
typedef struct {
    int64_t id, generation, individual, parents[2], games, feasible;
    double fitness, violation;
    size_t parameters, terms, metrics, tallies;
} TrialRow;

typedef struct {
    int64_t number, first_trial, trials, individuals, games, games_so_far, best_trial;
    double best_fitness, mean_fitness;
    size_t mean_terms;
    GenerationCost cost;
} GenerationRow;

struct Journal {
    Store *store;
    int64_t run;
    GArray *trials, *generations;
    GString *texts;
};

Journal *journal_new(Store *store, int64_t run) {
    Journal journal = {store, run, g_array_new(FALSE, FALSE, sizeof(TrialRow)),
                       g_array_new(FALSE, FALSE, sizeof(GenerationRow)), g_string_new(NULL)};
    return g_memdup2(&journal, sizeof journal);
}

void journal_free(Journal *journal) {
    g_array_unref(journal->trials);
    g_array_unref(journal->generations);
    g_string_free(journal->texts, TRUE);
    g_free(journal);
}

size_t journal_size(const Journal *journal) {
    return journal->texts->len + sizeof(TrialRow) * journal->trials->len +
           sizeof(GenerationRow) * journal->generations->len;
}

static int64_t add_trial(Journal *journal, const Generation *generation, const Trial *trial, int64_t id) {
    const Spec *spec = generation->problem->spec;
    GString *texts = journal->texts;
    TrialRow row = {id, generation->number, trial->individual, {trial->parents[0], trial->parents[1]},
                    0,  trial->feasible,    trial->fitness,    trial->violation};
    for (int i = 0; i < spec->scenario_count; i++)
        row.games += trial->tally[spec->scenarios[i].first_counter + TALLY_GAMES];
    row.parameters = vector_next_text(texts);
    vector_append_values(texts, trial->values, spec->space.count);
    row.terms = vector_next_text(texts);
    vector_append_rounded(texts, trial->terms, generation->problem->objective->term_count);
    row.metrics = vector_next_text(texts);
    vector_append_metrics(texts, spec, trial->tally, trial->metrics);
    row.tallies = vector_next_text(texts);
    vector_append_tallies(texts, spec, trial->tally);
    g_array_append_val(journal->trials, row);
    return row.games;
}

// Over the trials that have a fitness.
static void add_statistics(Journal *journal, const Generation *generation, GenerationRow *row) {
    int term_count = generation->problem->objective->term_count;
    g_autofree double *means = g_new0(double, term_count + 1);
    const Trial *best = NULL;
    double counted = 0;
    for (int i = 0; i < generation->count; i++) {
        const Trial *trial = generation->trials[i];
        if (!isfinite(trial->fitness))
            continue;
        counted++;
        row->mean_fitness += trial->fitness;
        for (int t = 0; t < term_count; t++)
            means[t] += trial->terms[t];
        if (!best || trial_beats(trial, best)) {
            best = trial;
            row->best_trial = row->first_trial + i;
        }
    }
    for (int t = 0; t < term_count; t++)
        means[t] = best ? means[t] / counted : NAN;
    row->mean_fitness = best ? row->mean_fitness / counted : NAN;
    row->best_fitness = best ? best->fitness : NAN;
    row->mean_terms = vector_next_text(journal->texts);
    vector_append_rounded(journal->texts, means, term_count);
}

double journal_add(Journal *journal, const Generation *generation, GenerationCost cost, RunState *state) {
    GenerationRow row = {.number = generation->number,
                         .first_trial = (journal->run << TRIAL_ID_BITS) + state->trials + 1,
                         .trials = generation->count,
                         .individuals = generation->last_individual,
                         .cost = cost};
    for (int i = 0; i < generation->count; i++)
        row.games += add_trial(journal, generation, generation->trials[i], row.first_trial + i);
    add_statistics(journal, generation, &row);
    state->generations = row.number;
    state->trials += row.trials;
    state->individuals = row.individuals;
    row.games_so_far = state->games += row.games;
    state->partial_games = 0;
    g_array_append_val(journal->generations, row);
    return row.best_fitness;
}

static void add_up_individuals(Store *store, const GArray *trials) {
    sql_run(store,
            "INSERT INTO raw_individuals SELECT run, individual, trial, 1, games, games * (fitness NOT NULL),"
            " coalesce(games * fitness, 0) FROM raw_trials WHERE trial BETWEEN ? AND ? ORDER BY trial"
            " ON CONFLICT DO UPDATE SET trials = trials + 1, games = games + excluded.games,"
            " scored_games = scored_games + excluded.scored_games,"
            " fitness_sum = fitness_sum + excluded.fitness_sum",
            "ii", g_array_index(trials, TrialRow, 0).id, g_array_index(trials, TrialRow, trials->len - 1).id);
}

static void write_rows(Store *store, const Journal *journal) {
    const char *texts = journal->texts->str;
    g_autoptr(Statement) trial =
        sql_query(store, "INSERT INTO raw_trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "");
    for (guint i = 0; i < journal->trials->len; i++) {
        const TrialRow *row = &g_array_index(journal->trials, TrialRow, i);
        sql_again(store, trial, "iiiinniiddtttt", row->id, journal->run, row->generation, row->individual,
                  row->parents[0], row->parents[1], row->games, row->feasible, row->fitness, row->violation,
                  texts + row->parameters, texts + row->terms, texts + row->metrics, texts + row->tallies);
    }
    if (journal->trials->len)
        add_up_individuals(store, journal->trials);
    g_autoptr(Statement) generation =
        sql_query(store, "INSERT INTO raw_generations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "");
    for (guint i = 0; i < journal->generations->len; i++) {
        const GenerationRow *row = &g_array_index(journal->generations, GenerationRow, i);
        sql_again(store, generation, "iiiiiiinddtddi", journal->run, row->number, row->first_trial,
                  row->trials, row->individuals, row->games, row->games_so_far, row->best_trial,
                  row->best_fitness, row->mean_fitness, texts + row->mean_terms, row->cost.seconds,
                  row->cost.busy_seconds, (int64_t)row->cost.workers);
    }
}

typedef struct {
    const Journal *journal;
    const Checkpoint *checkpoint;
    const char *status;
} Commit;

static void write_commit(Store *store, void *context) {
    const Commit *commit = context;
    const Checkpoint *checkpoint = commit->checkpoint;
    const RunState *state = &checkpoint->state;
    write_rows(store, commit->journal);
    sql_run(store, "REPLACE INTO raw_checkpoints VALUES (?, ?, ?)", "ibb", commit->journal->run,
            checkpoint->search->data, (size_t)checkpoint->search->len, checkpoint->work->data,
            (size_t)checkpoint->work->len);
    sql_run(store,
            "UPDATE raw_runs SET status = ?, generations = ?, games = ?, partial_games = ?, trials = ?,"
            " individuals = ?, seconds = ?, worker_seconds = ?, busy_seconds = ? WHERE run = ?",
            "tiiiiidddi", commit->status, state->generations, state->games, state->partial_games,
            state->trials, state->individuals, state->seconds, state->worker_seconds, state->busy_seconds,
            commit->journal->run);
}

bool journal_commit(Journal *journal, const Checkpoint *checkpoint, const char *status, bool wait, bool *done,
                    GError **error) {
    Commit commit = {journal, checkpoint, status};
    *done = wait;
    if (wait ? !store_write(journal->store, write_commit, &commit, error)
             : !store_try_write(journal->store, write_commit, &commit, done, error))
        return false;
    if (*done) {
        g_array_set_size(journal->trials, 0);
        g_array_set_size(journal->generations, 0);
        g_string_truncate(journal->texts, 0);
    }
    return true;
}

static GByteArray *read_blob(Statement *row, bool found, int column) {
    GByteArray *bytes = g_byte_array_new();
    const void *blob = found ? sqlite3_column_blob(row, column) : NULL;
    return blob ? g_byte_array_append(bytes, blob, sqlite3_column_bytes(row, column)) : bytes;
}

bool store_read_checkpoint(Store *store, int64_t run, Checkpoint *checkpoint, GError **error) {
    g_autoptr(Statement) row =
        sql_query(store, "SELECT search, work FROM raw_checkpoints WHERE run = ?", "i", run);
    bool found = sql_next(store, row);
    *checkpoint = (Checkpoint){.search = read_blob(row, found, 0), .work = read_blob(row, found, 1)};
    g_autoptr(RunRecord) record = store_check(store, error) ? store_read_run(store, run, error) : NULL;
    if (!record)
        return false;
    checkpoint->state = record->state;
    return !record->state.generations || found || store_fail_damaged(store, error);
}

void checkpoint_clear(Checkpoint *checkpoint) {
    g_clear_pointer(&checkpoint->search, g_byte_array_unref);
    g_clear_pointer(&checkpoint->work, g_byte_array_unref);
}
