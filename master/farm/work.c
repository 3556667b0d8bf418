#include "master/farm/work.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static void request_clear(void *request) {
    g_free(((Request *)request)->infeasible);
}

Work *work_new(const Spec *spec, Purpose purpose) {
    Work *work = g_new(Work, 1);
    *work = (Work){spec, purpose, g_array_new(FALSE, FALSE, sizeof(Request)),
                   g_array_new(FALSE, FALSE, sizeof(Batch))};
    g_array_set_clear_func(work->requests, request_clear);
    return work;
}

void work_free(Work *work) {
    if (!work)
        return;
    g_array_unref(work->requests);
    g_array_unref(work->waiting);
    g_free(work);
}

void work_reset(Work *work, Purpose purpose) {
    *work =
        (Work){work->spec, purpose, g_array_set_size(work->requests, 0), g_array_set_size(work->waiting, 0)};
}

void work_add(Work *work, const double *values, int scenario, int64_t first, int64_t count,
              int64_t *whole_tally) {
    if (count <= 0)
        return;
    Batch batch = {.request = (int)work->requests->len, .first = first, .count = count};
    Request request = {values, scenario, first, count,
                       whole_tally + work->spec->scenarios[scenario].first_counter};
    g_array_append_val(work->waiting, batch);
    g_array_append_val(work->requests, request);
    work->games_wanted += count;
}

char *work_describe(const Work *work, const Batch *batch, uint64_t seed) {
    const Space *space = &work->spec->space;
    const Request *request = work_request(work, batch->request);
    g_autofree char *scenario = g_shell_quote(work->spec->scenarios[request->scenario].name);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "  playfarm simulate CONFIG -j 1 --seed %" PRIu64 "%s --scenario %s", seed,
                    work->purpose == PURPOSE_SEARCH ? " --search-games" : "", scenario);
    g_string_append_printf(out, " --first-game %" PRId64 " --games %" PRId64, batch->first, batch->count);
    for (int i = 0; i < space->count; i++) {
        if (request->values[i] == space->original[i])
            continue;
        g_autoptr(GString) assignment = g_string_new(space->parameters[i].name);
        parameter_append_value(&space->parameters[i], request->values[i], g_string_append_c(assignment, '='));
        g_autofree char *quoted = g_shell_quote(assignment->str);
        g_string_append_printf(out, " --param %s", quoted);
    }
    return g_string_free(out, FALSE);
}

static uint64_t fingerprint(const Work *work) {
    uint64_t hash = work->purpose;
    for (guint i = 0; i < work->requests->len; i++) {
        const Request *request = work_request(work, (int)i);
        const int64_t games[] = {request->scenario, request->first, request->count};
        hash = XXH3_64bits_withSeed(games, sizeof games, hash);
        hash = XXH3_64bits_withSeed(request->values, sizeof(double) * work->spec->space.count, hash);
    }
    return hash;
}

static size_t tally_size(const Work *work, const Request *request) {
    return sizeof(int64_t) * work->spec->scenarios[request->scenario].counter_count;
}

static void save_batches(const GArray *batches, guint from, GByteArray *out) {
    for (guint i = from; i < batches->len; i++) {
        const Batch *batch = &g_array_index(batches, Batch, i);
        const int64_t record[] = {batch->request, batch->first, batch->count};
        BYTES_PUT(out, record);
    }
}

void work_save(const Work *work, const GArray *held, GByteArray *out) {
    bytes_put_int(out, (int64_t)fingerprint(work));
    for (guint i = 0; i < work->requests->len; i++) {
        const Request *request = work_request(work, (int)i);
        const char *infeasible = request->infeasible ? request->infeasible : "";
        bytes_put(out, request->tally, tally_size(work, request));
        bytes_put_text(out, infeasible, strlen(infeasible));
    }
    save_batches(held, 0, out);
    save_batches(work->waiting, work->next, out);
}

bool work_restore(Work *work, const GByteArray *saved, GError **error) {
    Reader reader = {saved->data, saved->len};
    if (!saved->len || (uint64_t)bytes_get_int(&reader, INT64_MIN, INT64_MAX) != fingerprint(work))
        return true;
    for (guint i = 0; i < work->requests->len; i++) {
        Request *request = work_request(work, (int)i);
        bytes_get(&reader, request->tally, tally_size(work, request));
        const char *infeasible = bytes_get_text(&reader, NULL);
        request->infeasible = *infeasible ? g_strdup(infeasible) : NULL;
        work->games_played += request->tally[TALLY_GAMES];
    }
    g_array_set_size(work->waiting, 0);
    while (reader.left && !reader.broken) {
        Batch batch = {.request = (int)bytes_get_int(&reader, 0, work->requests->len - 1)};
        const Request *request = work_request(work, batch.request);
        batch.first = bytes_get_int(&reader, request->first, request->first + request->count - 1);
        batch.count = bytes_get_int(&reader, 1, request->first + request->count - batch.first);
        g_array_append_val(work->waiting, batch);
    }
    return !reader.broken || fail_input(error, "the run's saved games are damaged");
}
