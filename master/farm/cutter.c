#include "master/farm/cutter.h"

#include <math.h>

// A message is worth at least the trouble of sending it, and at most what a stop should wait for.
constexpr double shortest_message = 200e-6;
constexpr double longest_message = 0.25;
enum { MOST_BATCHES = 1024, MESSAGES_A_WORKER = 4 };

typedef struct {
    double seconds, games; // recent, decaying
    int64_t games_seen, games_waiting;
} Cost;

struct Cutter {
    int scenario_count;
    Cost *costs;
    int64_t games_waiting;
};

Cutter *cutter_new(int scenario_count) {
    return g_memdup2(&(Cutter){scenario_count, g_new0(Cost, scenario_count)}, sizeof(Cutter));
}

void cutter_free(Cutter *cutter) {
    if (cutter)
        g_free(cutter->costs);
    g_free(cutter);
}

static Cost *cost_of(Cutter *cutter, const Work *work, const Batch *batch) {
    return &cutter->costs[work_request(work, batch->request)->scenario];
}

static void count_waiting(Cutter *cutter, Cost *cost, int64_t games) {
    cost->games_waiting += games;
    cutter->games_waiting += games;
}

void cutter_start(Cutter *cutter, const Work *work) {
    for (int i = 0; i < cutter->scenario_count; i++)
        count_waiting(cutter, &cutter->costs[i], -cutter->costs[i].games_waiting);
    for (guint i = work->next; i < work->waiting->len; i++) {
        const Batch *batch = &g_array_index(work->waiting, Batch, i);
        count_waiting(cutter, cost_of(cutter, work, batch), batch->count);
    }
}

void cutter_learn(Cutter *cutter, int scenario, int64_t games, double seconds) {
    const double memory = 0.95;
    Cost *cost = &cutter->costs[scenario];
    cost->seconds = memory * cost->seconds + seconds;
    cost->games = memory * cost->games + (double)games;
    cost->games_seen += games;
}

static double seconds_a_game(const Cost *cost) {
    return cost->games_seen ? fmax(cost->seconds / cost->games, 1e-9) : longest_message;
}

static double seconds_waiting(const Cutter *cutter) {
    double seconds = 0;
    for (const Cost *cost = cutter->costs; cost < cutter->costs + cutter->scenario_count; cost++)
        seconds += cost->games_seen ? (double)cost->games_waiting * seconds_a_game(cost) : 0;
    return seconds;
}

void cutter_cut(Cutter *cutter, Work *work, int workers, GArray *batches) {
    double share = workers > 1 ? seconds_waiting(cutter) / (MESSAGES_A_WORKER * workers) : longest_message;
    double seconds = CLAMP(share, shortest_message, longest_message);
    while (work->next < work->waiting->len && batches->len < MOST_BATCHES) {
        Batch *rest = &g_array_index(work->waiting, Batch, work->next);
        Cost *cost = cost_of(cutter, work, rest);
        // A cost that rests on few games may be far too low.
        double affordable = fmin(seconds / seconds_a_game(cost), 4 * (double)cost->games_seen);
        if (batches->len && (affordable < 1 || rest->victim_count))
            return;
        Batch batch = *rest;
        if (rest->victim_count) // narrow down which game it is
            affordable = fmin(affordable, (double)rest->count / (2 * workers));
        batch.count = (int64_t)fmin((double)rest->count, fmax(affordable, 1));
        g_array_append_val(batches, batch);
        count_waiting(cutter, cost, -batch.count);
        seconds -= (double)batch.count * seconds_a_game(cost);
        rest->first += batch.count;
        rest->count -= batch.count;
        work->next += !rest->count;
        if (rest->count || batch.victim_count)
            return;
    }
}

void cutter_put_back(Cutter *cutter, Work *work, Batch batch) {
    g_array_insert_val(work->waiting, work->next, batch);
    count_waiting(cutter, cost_of(cutter, work, &batch), batch.count);
}

bool cutter_has_plenty(const Cutter *cutter, int workers) {
    return cutter->games_waiting >= 2 * (int64_t)MESSAGES_A_WORKER * workers;
}
