#include "worker/worker.h"

#include "common/recipe.h"

#include <string.h>
#include <time.h>

// All that belongs to the present experiment.
typedef struct {
    uint64_t seed;
    Recipe *recipe;
    Json *config;
    Game game;
    void *table;
    double *values;
    int64_t *tally;
    GError *failure; // of opening it, told in answer to the first work
} Assignment;

struct Worker {
    const GameType *const *games;
    int number;
    Assignment assignment;
};

static void assignment_clear(Assignment *assignment) {
    if (assignment->table)
        assignment->game.type->stop(assignment->table);
    game_clear(&assignment->game);
    json_free(assignment->config);
    recipe_free(assignment->recipe);
    g_free(assignment->values);
    g_free(assignment->tally);
    g_clear_error(&assignment->failure);
    *assignment = (Assignment){};
}

Worker *worker_new(const GameType *const *games, int number) {
    return g_memdup2(&(Worker){.games = games, .number = number}, sizeof(Worker));
}

void worker_free(Worker *worker) {
    assignment_clear(&worker->assignment);
    g_free(worker);
}

static void take_recipe(Worker *worker, Reader *reader) {
    Assignment *assignment = &worker->assignment;
    GError **error = &assignment->failure;
    assignment_clear(assignment);
    BYTES_GET(reader, assignment->seed);
    assignment->recipe = recipe_decode(reader);
    assignment->config = recipe_parse(assignment->recipe, error);
    Game *game = &assignment->game;
    if (!assignment->config ||
        !recipe_open_game(assignment->recipe, assignment->config, worker->games, game, error))
        return;
    assignment->values = g_new0(double, game->spec.space.count + 1);
    assignment->tally = g_new0(int64_t, game->spec.counter_count);
    assignment->table = game->type->start(game->state, worker->number, error);
}

static int64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

// The job's values and tally are the assignment's own, which the next job overwrites.
static bool read_job(Assignment *assignment, Purpose purpose, Reader *reader, GameJob *job, GError **error) {
    const Spec *spec = &assignment->game.spec;
    BatchOrder order = {};
    BYTES_GET(reader, order);
    if (order.new_values)
        bytes_get(reader, assignment->values, sizeof(double) * spec->space.count);
    bool sound = !reader->broken && order.scenario >= 0 && order.scenario < spec->scenario_count &&
                 order.first >= 0 && order.count > 0 && order.count <= INT64_MAX - order.first;
    if (!sound || !space_holds(&spec->space, assignment->values))
        return fail_run(error, "a worker was asked to play games or values that the game does not have");
    const Scenario *scenario = &spec->scenarios[order.scenario];
    GameRange games = {rng_scenario_key(assignment->seed, purpose, scenario->name), order.first, order.count};
    *job = (GameJob){assignment->values, order.scenario, games, assignment->tally};
    memset(job->tally, 0, sizeof(int64_t) * scenario->counter_count);
    return true;
}

static size_t tally_size(const Assignment *assignment, const GameJob *job) {
    return sizeof(int64_t) * assignment->game.spec.scenarios[job->scenario].counter_count;
}

static void report_job(const Assignment *assignment, const GameJob *job, int64_t nanoseconds,
                       const char *infeasible, GByteArray *reply) {
    job->tally[TALLY_GAMES] = job->games.count;
    BatchReport report = {nanoseconds, !infeasible};
    BYTES_PUT(reply, report);
    if (infeasible)
        bytes_put_text(reply, infeasible, strlen(infeasible));
    else
        bytes_put(reply, job->tally, tally_size(assignment, job));
}

static bool play_batch(Assignment *assignment, Purpose purpose, Reader *reader, GByteArray *reply,
                       GError **error) {
    GameJob job = {};
    if (!read_job(assignment, purpose, reader, &job, error))
        return false;
    const GameType *type = assignment->game.type;
    int64_t start = nanoseconds_now();
    const char *infeasible = type->prepare(assignment->table, job.values, job.scenario);
    if (!infeasible && !type->play(assignment->table, job.games, job.tally, error))
        return false;
    report_job(assignment, &job, nanoseconds_now() - start, infeasible, reply);
    return true;
}

// Plays all of a message's batches at once, and shares the time among them by their games.
static bool play_batches(Assignment *assignment, Purpose purpose, Reader *reader, GByteArray *reply,
                         GError **error) {
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(GameJob));
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    double games = 0;
    while (reader->left) {
        GameJob job = {};
        if (!read_job(assignment, purpose, reader, &job, error))
            return false;
        job.values = g_memdup2(job.values, sizeof(double) * (assignment->game.spec.space.count + 1));
        job.tally = g_memdup2(job.tally, tally_size(assignment, &job));
        g_ptr_array_add(copies, (void *)job.values);
        g_ptr_array_add(copies, job.tally);
        g_array_append_val(jobs, job);
        games += (double)job.games.count;
    }
    const GameJob *first = (const GameJob *)jobs->data;
    int64_t start = nanoseconds_now();
    if (!assignment->game.type->play_many(assignment->table, first, (int)jobs->len, error))
        return false;
    double each_game = (double)(nanoseconds_now() - start) / games;
    for (const GameJob *job = first; job < first + jobs->len; job++)
        report_job(assignment, job, (int64_t)(each_game * (double)job->games.count), NULL, reply);
    return true;
}

static void take_work(Assignment *assignment, Reader *reader, GByteArray *reply) {
    int64_t ticket = bytes_get_int(reader, 0, INT64_MAX);
    Purpose purpose = (Purpose)bytes_get_int(reader, 0, PURPOSE_COUNT - 1);
    if (!assignment->table && !assignment->failure)
        fail_run(&assignment->failure, "a worker was given work before its experiment");
    bytes_put_int(reply, MESSAGE_RESULT);
    bytes_put_int(reply, ticket);
    while (reader->left && !assignment->failure)
        (assignment->game.type->play_many ? play_batches : play_batch)(assignment, purpose, reader, reply,
                                                                       &assignment->failure);
    const GError *failure = assignment->failure;
    if (!failure)
        return;
    bytes_put_int(g_byte_array_set_size(reply, 0), MESSAGE_FAILURE);
    bytes_put_int(reply, ticket);
    bytes_put_int(reply, failure->domain == PLAYFARM_ERROR ? failure->code : ERROR_FAILED);
    bytes_put_text(reply, failure->message, strlen(failure->message));
}

static void answer(void *data, const GByteArray *message, GByteArray *reply) {
    Worker *worker = data;
    Reader reader = {message->data, message->len};
    g_byte_array_set_size(reply, 0);
    if (bytes_get_int(&reader, MESSAGE_RECIPE, MESSAGE_WORK) == MESSAGE_RECIPE)
        take_recipe(worker, &reader);
    else
        take_work(&worker->assignment, &reader, reply);
}

Responder worker_responder(Worker *worker) {
    return (Responder){worker, answer};
}

void worker_serve(Worker *worker, Link *link) {
    g_autoptr(GByteArray) reply = g_byte_array_new();
    g_autofree char *identity = link_identity();
    bytes_put_int(reply, MESSAGE_HELLO);
    bytes_put_text(reply, identity, strlen(identity));
    link_send(link, 0, reply);
    for (gint64 idle_since = g_get_monotonic_time(); !link_dismissed(link);) {
        int master = 0;
        g_autoptr(GByteArray) message = link_receive(link, &master);
        if (!message) {
            link_back_off(idle_since);
            continue;
        }
        answer(worker, message, reply);
        link_send(link, master, reply);
        idle_since = g_get_monotonic_time();
    }
}
