#include "master/search/history.h"

#include <math.h>
#include <string.h>

enum {
    MOST_NUMBERS = 2000000, // in the values and metrics kept

    TELLING_GAMES = 50, // so many alike show that a share is 0 or 1
};

static void list_judged_metrics(History *history, const Objective *objective, const bool *also) {
    int count = history->spec->metric_count;
    history->metrics = g_new(int, count + 1);
    history->shares = g_new0(double, count + 1);
    history->stand_ins = g_new(double, count + 1);
    for (int i = 0; i < count; i++) {
        history->shares[i] = also && also[i] ? 0.1 : 0;
        history->stand_ins[i] = NAN;
    }
    for (int i = 0; i < objective->term_count + objective->constraint_count; i++) {
        const Term *term = &objective->terms[i];
        for (int m = 0; m < term->member_count && !term->on_parameters && term->weight != 0; m++) {
            history->shares[term->members[m]] += 1.0 / term->member_count;
            history->stand_ins[term->members[m]] = term->missing;
        }
    }
    for (int i = 0; i < count; i++) {
        if (history->shares[i] == 0)
            continue;
        history->shares[history->metric_count] = history->shares[i];
        history->stand_ins[history->metric_count] = history->stand_ins[i];
        history->metrics[history->metric_count++] = i;
    }
}

void history_init(History *history, const Problem *problem, const bool *also, int wanted, int least) {
    *history = (History){.spec = problem->spec};
    list_judged_metrics(history, problem->objective, also);
    int parameters = problem->spec->space.count;
    history->capacity = MAX(least, MIN(wanted, MOST_NUMBERS / (parameters + history->metric_count + 1)));
    history->records = g_new0(Record, history->capacity);
    history->values = g_new0(double, (size_t)history->capacity *parameters + 1);
    history->observed = g_new0(double, (size_t)history->capacity * history->metric_count + 1);
    history->varies = g_new0(bool, history->metric_count + 1);
}

void history_clear(History *history) {
    g_free(history->metrics);
    g_free(history->shares);
    g_free(history->stand_ins);
    g_free(history->records);
    g_free(history->values);
    g_free(history->observed);
    g_free(history->varies);
}

int history_find(const History *history, int64_t individual) {
    int row = history->count - 1;
    while (row >= 0 && history->records[row].individual != individual)
        row--;
    return row;
}

int history_find_hash(const History *history, uint64_t hash) {
    int row = history->count - 1;
    while (row >= 0 && history->records[row].hash != hash)
        row--;
    return row;
}

static void write_row(History *history, int row, Record record, const double *values,
                      const double *observed) {
    int parameters = history->spec->space.count;
    history->records[row] = record;
    memmove(history->values + (size_t)row * parameters, values, sizeof(double) * parameters);
    memmove(history->observed + (size_t)row * history->metric_count, observed,
            sizeof(double) * history->metric_count);
}

// Each spared individual keeps its newest trial, and as many more as leave half the rows to others.
static bool *mark_spared(const History *history, const int64_t *spared, int count, int room) {
    bool *marks = g_new0(bool, history->count + 1);
    int marked = count;
    for (int i = 0; i < count; i++) {
        int newest = history_find(history, spared[i]);
        for (int row = newest; row >= 0; row--)
            if (history->records[row].individual == spared[i])
                marks[row] = row == newest || marked++ < room / 2;
    }
    return marks;
}

static void make_room(History *history, int needed, const int64_t *spared, int spared_count) {
    int excess = history->count + needed - history->capacity;
    if (excess <= 0)
        return;
    g_autofree bool *marks = mark_spared(history, spared, spared_count, history->capacity - needed);
    int kept = 0;
    for (int row = 0; row < history->count; row++)
        if (marks[row] || excess-- <= 0)
            write_row(history, kept++, history->records[row], history_values(history, row),
                      history_observed(history, row));
    history->count = kept;
}

static bool differ(double a, double b) {
    return a != b && !(isnan(a) && isnan(b)) && !(fabs(a - b) <= 1e-12 * fabs(a));
}

static void note_repeat(History *history, int earlier, const double *observed) {
    history->repeats++;
    for (int i = 0; i < history->metric_count; i++)
        history->varies[i] |= differ(observed[i], history_observed(history, earlier)[i]);
}

void history_add(History *history, const Generation *generation, const int64_t *spared, int spared_count) {
    make_room(history, generation->count, spared, spared_count);
    g_autofree double *observed = g_new(double, history->metric_count + 1);
    for (int t = 0; t < generation->count && history->count < history->capacity; t++) {
        const Trial *trial = generation->trials[t];
        Record record = {trial->individual, individual_hash(&history->spec->space, trial->values),
                         .fitness = trial->fitness, .violation = trial->violation};
        if (trial->feasible)
            record.span = trial_span(trial, history->spec);
        for (int i = 0; i < history->metric_count; i++) {
            double value = trial->metrics[history->metrics[i]];
            observed[i] = !trial->feasible ? NAN : isfinite(value) ? value : history->stand_ins[i];
        }
        int earlier = history_find(history, trial->individual);
        if (earlier >= 0 && trial->feasible)
            note_repeat(history, earlier, observed);
        write_row(history, history->count++, record, trial->values, observed);
    }
}

double history_fitness_noise(const History *history) {
    double sum = 0;
    int count = 0;
    for (const Record *record = history->records; record < history->records + history->count; record++) {
        const Record *newest = &history->records[history_find(history, record->individual)];
        double difference = record->fitness - newest->fitness;
        if (record == newest || !isfinite(difference))
            continue;
        sum += difference * difference / (1 / (double)record->span.count + 1 / (double)newest->span.count);
        count++;
    }
    return sum / MAX(count, 1);
}

bool history_is_noiseless(const History *history) {
    return history->repeats >= TELLING_REPEATS && !memchr(history->varies, true, history->metric_count);
}

void history_certainties(const History *history, int row, double *certain) {
    memcpy(certain, history_observed(history, row), sizeof(double) * history->metric_count);
    int64_t games = 0;
    for (int other = 0; other < history->count; other++) {
        if (history->records[other].individual != history->records[row].individual)
            continue;
        games += history->records[other].span.count;
        for (int i = 0; i < history->metric_count; i++)
            certain[i] = differ(certain[i], history_observed(history, other)[i]) ? NAN : certain[i];
    }
    for (int i = 0; i < history->metric_count; i++) {
        bool noiseless = history->repeats >= TELLING_REPEATS && !history->varies[i];
        bool unanimous = history->spec->metrics[history->metrics[i]].share && games >= TELLING_GAMES &&
                         (certain[i] == 0 || certain[i] == 1);
        certain[i] = noiseless || unanimous ? certain[i] : NAN;
    }
}

void history_save(const History *history, GByteArray *out) {
    bytes_put_int(out, history->count);
    bytes_put_int(out, history->repeats);
    bytes_put(out, history->records, sizeof(Record) * history->count);
    bytes_put(out, history->values, sizeof(double) * history->count * history->spec->space.count);
    bytes_put(out, history->observed, sizeof(double) * history->count * history->metric_count);
    for (int i = 0; i < history->metric_count; i++)
        bytes_put_int(out, history->varies[i]);
}

void history_load(History *history, Reader *reader) {
    history->count = (int)bytes_get_int(reader, 0, history->capacity);
    history->repeats = bytes_get_int(reader, 0, G_MAXINT64);
    bytes_get(reader, history->records, sizeof(Record) * history->count);
    bytes_get(reader, history->values, sizeof(double) * history->count * history->spec->space.count);
    bytes_get(reader, history->observed, sizeof(double) * history->count * history->metric_count);
    for (int i = 0; i < history->metric_count; i++)
        history->varies[i] = bytes_get_int(reader, 0, 1);
}
