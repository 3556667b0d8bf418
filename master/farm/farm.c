#include "master/farm/farm.h"

#include "master/farm/cutter.h"

// A silent worker's batches go to others, but it is given more as soon as it is heard again. Only when all
// have been silent for a long time does the work fail.
constexpr double suspect_after = 3; // seconds
constexpr double give_up_after = 12;
enum { MOST_ERRANDS = 2, WATCH_MICROSECONDS = 20000 };

// A message of batches that a worker has not answered yet.
typedef struct {
    int64_t ticket; // 0: none
    GArray *batches;
} Errand;

typedef struct {
    Errand errands[MOST_ERRANDS];
    int errand_count;
    bool greeted, briefed, silent;
} Hand;

struct Farm {
    Link *link; // NULL: one hand, in this process
    char *identity;
    Responder own_worker;
    int hand_count;
    Hand *hands;
    GByteArray *message, *reply, *briefing;
    int64_t last_ticket;
    int errand_count;
    bool abandoned; // some worker may still be playing for nobody
    double busy_seconds;
    uint64_t seed;
    Cutter *cutter;
    int64_t *tally; // scratch
};

Farm *farm_new(Link *link, Responder own_worker) {
    Farm *farm = g_new0(Farm, 1);
    farm->link = link && link_peers(link) ? link : NULL;
    farm->identity = farm->link ? link_identity() : NULL;
    farm->own_worker = own_worker;
    farm->hand_count = farm->link ? link_peers(link) : 1;
    farm->hands = g_new0(Hand, farm->hand_count);
    for (int i = 0; i < farm->hand_count; i++) {
        farm->hands[i].greeted = !farm->link;
        for (int j = 0; j < MOST_ERRANDS; j++)
            farm->hands[i].errands[j].batches = g_array_new(FALSE, FALSE, sizeof(Batch));
    }
    farm->message = g_byte_array_new();
    farm->reply = g_byte_array_new();
    farm->briefing = g_byte_array_new();
    return farm;
}

void farm_free(Farm *farm) {
    for (int i = 0; i < farm->hand_count; i++)
        for (int j = 0; j < MOST_ERRANDS; j++)
            g_array_unref(farm->hands[i].errands[j].batches);
    g_free(farm->hands);
    g_free(farm->identity);
    g_byte_array_unref(farm->message);
    g_byte_array_unref(farm->reply);
    g_byte_array_unref(farm->briefing);
    cutter_free(farm->cutter);
    g_free(farm->tally);
    g_free(farm);
}

int farm_workers(const Farm *farm) {
    return farm->hand_count;
}

double farm_busy_seconds(const Farm *farm) {
    return farm->busy_seconds;
}

static double silence_of(const Farm *farm, int hand) {
    return farm->link ? link_silence(farm->link, hand) : 0;
}

bool farm_is_well(Farm *farm) {
    bool well = !farm->abandoned;
    for (int i = 0; i < farm->hand_count; i++)
        well &= silence_of(farm, i) < 1;
    return well;
}

static bool take_hello(Farm *farm, int hand, Reader *reader, GError **error) {
    const char *identity = bytes_get_text(reader, NULL);
    farm->hands[hand].greeted = g_strcmp0(identity, farm->identity) == 0;
    return farm->hands[hand].greeted ||
           fail_run(error, "rank %d is a different build or MPI installation.\n  rank 0: %s\n  rank %d: %s",
                    hand + 1, farm->identity, hand + 1, identity);
}

static void forget(Farm *farm, Hand *hand, Errand *errand) {
    errand->ticket = 0;
    g_array_set_size(errand->batches, 0);
    hand->errand_count--;
    farm->errand_count--;
}

static bool take_batch(Farm *farm, Work *work, const Batch *batch, Reader *reader, GError **error) {
    Request *request = work_request(work, batch->request);
    const Scenario *scenario = &work->spec->scenarios[request->scenario];
    BatchReport report = {};
    BYTES_GET(reader, report);
    if (!report.feasible) {
        g_free(request->infeasible);
        request->infeasible = g_strdup(bytes_get_text(reader, NULL));
    } else {
        bytes_get(reader, farm->tally, sizeof(int64_t) * scenario->counter_count);
        if (!tally_add(request->tally, farm->tally, scenario->counter_count))
            return fail_run(error, "a counter of %s overflowed; play fewer games at once", scenario->name);
        cutter_learn(farm->cutter, request->scenario, batch->count, (double)report.nanoseconds * 1e-9);
        work->games_played += batch->count;
    }
    farm->busy_seconds += (double)report.nanoseconds * 1e-9;
    return !reader->broken || fail_run(error, "a worker's answer is damaged");
}

static bool take_answer(Farm *farm, Work *work, int index, const GByteArray *message, GError **error) {
    Hand *hand = &farm->hands[index];
    Reader reader = {message->data, message->len};
    MessageKind kind = (MessageKind)bytes_get_int(&reader, MESSAGE_HELLO, MESSAGE_FAILURE);
    if (kind == MESSAGE_HELLO)
        return take_hello(farm, index, &reader, error);
    int64_t ticket = bytes_get_int(&reader, 1, INT64_MAX);
    Errand *errand = hand->errands;
    while (errand < hand->errands + MOST_ERRANDS && errand->ticket != ticket)
        errand++;
    if (!work || errand == hand->errands + MOST_ERRANDS)
        return true;
    if (kind == MESSAGE_FAILURE) {
        int code = (int)bytes_get_int(&reader, ERROR_FAILED, ERROR_STOPPED);
        g_set_error_literal(error, PLAYFARM_ERROR, code, bytes_get_text(&reader, NULL));
        return false;
    }
    for (guint i = 0; i < errand->batches->len; i++) {
        if (!take_batch(farm, work, &g_array_index(errand->batches, Batch, i), &reader, error)) {
            work->spoiled = true;
            return false;
        }
    }
    forget(farm, hand, errand);
    return true;
}

// Returns how many answers came, or -1.
static int collect(Farm *farm, Work *work, GError **error) {
    if (!farm->link)
        return farm->errand_count && !take_answer(farm, work, 0, farm->reply, error) ? -1 : 1;
    for (int count = 0;; count++) {
        int hand = 0;
        g_autoptr(GByteArray) message = link_receive(farm->link, &hand);
        if (!message)
            return count;
        if (!take_answer(farm, work, hand, message, error))
            return -1;
    }
}

bool farm_greet(Farm *farm, GError **error) {
    gint64 start = g_get_monotonic_time();
    for (int i = 0; i < farm->hand_count; i++) {
        while (!farm->hands[i].greeted && silence_of(farm, i) < suspect_after) {
            link_back_off(start);
            if (collect(farm, NULL, error) < 0)
                return false;
        }
    }
    return true;
}

void farm_use(Farm *farm, const Recipe *recipe, const Spec *spec, uint64_t seed) {
    bytes_put_int(g_byte_array_set_size(farm->briefing, 0), MESSAGE_RECIPE);
    BYTES_PUT(farm->briefing, seed);
    recipe_encode(recipe, farm->briefing);
    for (int i = 0; i < farm->hand_count; i++)
        farm->hands[i].briefed = false;
    farm->seed = seed;
    cutter_free(farm->cutter);
    farm->cutter = cutter_new(spec->scenario_count);
    farm->tally = g_renew(int64_t, farm->tally, spec->counter_count);
}

static void deliver(Farm *farm, int hand, const GByteArray *message) {
    if (farm->link)
        link_send(farm->link, hand, message);
    else
        farm->own_worker.answer(farm->own_worker.worker, message, farm->reply);
}

static void encode_errand(const Work *work, const Errand *errand, GByteArray *out) {
    const int64_t header[] = {MESSAGE_WORK, errand->ticket, work->purpose};
    BYTES_PUT(g_byte_array_set_size(out, 0), header);
    const double *values = NULL;
    for (guint i = 0; i < errand->batches->len; i++) {
        const Batch *batch = &g_array_index(errand->batches, Batch, i);
        const Request *request = work_request(work, batch->request);
        BatchOrder order = {batch->first, batch->count, request->scenario, request->values != values};
        BYTES_PUT(out, order);
        values = request->values;
        if (order.new_values)
            bytes_put(out, values, sizeof(double) * work->spec->space.count);
    }
}

static void give_errand(Farm *farm, Work *work, int index) {
    Hand *hand = &farm->hands[index];
    Errand *errand = &hand->errands[hand->errands[0].ticket ? 1 : 0];
    if (!hand->briefed)
        deliver(farm, index, farm->briefing);
    hand->briefed = true;
    hand->errand_count++;
    farm->errand_count++;
    errand->ticket = ++farm->last_ticket;
    cutter_cut(farm->cutter, work, farm->hand_count, errand->batches);
    encode_errand(work, errand, farm->message);
    deliver(farm, index, farm->message);
}

// Idle workers come first. A second errand spares a worker the wait for the master.
static void dispatch(Farm *farm, Work *work) {
    for (int held = 0; held < (farm->link ? MOST_ERRANDS : 1); held++) {
        for (int i = 0; i < farm->hand_count && work->next < work->waiting->len; i++) {
            const Hand *hand = &farm->hands[i];
            if (held && !cutter_has_plenty(farm->cutter, farm->hand_count))
                return;
            if (hand->errand_count == held && hand->greeted && !hand->silent)
                give_errand(farm, work, i);
        }
    }
}

// Returns a worker's batches to the work, marking those that it may have been playing if `blame` is set.
static void recall(Farm *farm, Work *work, int index, bool blame) {
    Hand *hand = &farm->hands[index];
    for (int slot = 0; slot < MOST_ERRANDS; slot++) {
        Errand *errand = &hand->errands[slot];
        int64_t other = hand->errands[1 - slot].ticket;
        for (guint i = errand->batches->len; i-- > 0;) {
            Batch batch = g_array_index(errand->batches, Batch, i);
            if (blame && (!other || errand->ticket < other) && batch.victim_count < MOST_VICTIMS)
                batch.victims[batch.victim_count++] = index;
            cutter_put_back(farm->cutter, work, batch);
        }
    }
    for (int slot = 0; slot < MOST_ERRANDS; slot++) {
        farm->abandoned |= hand->errands[slot].ticket != 0;
        if (hand->errands[slot].ticket)
            forget(farm, hand, &hand->errands[slot]);
    }
}

// The waiting batch that has silenced the most workers. One that has been heard again clears a batch of
// blame.
static const Batch *worst_batch(const Farm *farm, Work *work) {
    const Batch *worst = NULL;
    for (guint i = work->next; i < work->waiting->len; i++) {
        Batch *batch = &g_array_index(work->waiting, Batch, i);
        for (int v = batch->victim_count - 1; v >= 0; v--)
            if (!farm->hands[batch->victims[v]].silent)
                batch->victims[v] = batch->victims[--batch->victim_count];
        if (batch->victim_count > (worst ? worst->victim_count : 0))
            worst = batch;
    }
    return worst;
}

static bool check_workers(Farm *farm, Work *work, GError **error) {
    bool any_left = false;
    bool any_silent = false;
    for (int i = 0; i < farm->hand_count; i++) {
        double silence = silence_of(farm, i);
        any_left |= silence < give_up_after;
        any_silent |= farm->hands[i].silent = silence >= suspect_after;
        if (farm->hands[i].silent)
            recall(farm, work, i, true);
    }
    const Batch *worst = any_silent ? worst_batch(farm, work) : NULL;
    if (any_left && (!worst || worst->victim_count < MOST_VICTIMS))
        return true;
    g_autofree char *suspect = worst ? work_describe(work, worst, farm->seed) : NULL;
    return fail_run(error, "%s%s%s",
                    any_left ? "one batch kills each worker that plays it" : "no worker is left",
                    worst ? ". The games that were being played:\n" : "", worst ? suspect : "");
}

static bool play(Farm *farm, Work *work, Watch watch, GError **error) {
    gint64 watched = g_get_monotonic_time();
    gint64 waiting_since = watched;
    while (work->next < work->waiting->len || farm->errand_count) {
        dispatch(farm, work);
        int answers = collect(farm, work, error);
        if (answers < 0)
            return false;
        gint64 now = g_get_monotonic_time();
        if (now - watched > WATCH_MICROSECONDS) {
            watched = now;
            if (!check_workers(farm, work, error) || !watch.tick(watch.context, error))
                return false;
        }
        if (answers)
            waiting_since = now;
        else
            link_back_off(waiting_since);
    }
    return true;
}

bool farm_play(Farm *farm, Work *work, Watch watch, GError **error) {
    cutter_start(farm->cutter, work);
    if (play(farm, work, watch, error))
        return true;
    for (int i = 0; i < farm->hand_count; i++)
        recall(farm, work, i, false);
    return false;
}

void farm_save(const Farm *farm, const Work *work, GByteArray *out) {
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(Batch));
    for (int i = 0; i < farm->hand_count; i++)
        for (const Errand *errand = farm->hands[i].errands; errand < farm->hands[i].errands + MOST_ERRANDS;
             errand++)
            g_array_append_vals(held, errand->batches->data, errand->batches->len);
    if (!work->spoiled)
        work_save(work, held, out);
}
