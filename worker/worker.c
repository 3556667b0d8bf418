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
    *assignment = (Assignment){0};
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

static bool read_order(Assignment *assignment, Reader *reader, BatchOrder *order, GError **error) {
    const Spec *spec = &assignment->game.spec;
    BYTES_GET(reader, *order);
    if (order->new_values)
        bytes_get(reader, assignment->values, sizeof(double) * spec->space.count);
    bool sound = !reader->broken && order->scenario >= 0 && order->scenario < spec->scenario_count &&
                 order->first >= 0 && order->count > 0 && order->count <= INT64_MAX - order->first;
    return (sound && space_holds(&spec->space, assignment->values)) ||
           fail_run(error, "a worker was asked to play games or values that the game does not have");
}

static bool play_batch(Assignment *assignment, Purpose purpose, Reader *reader, GByteArray *reply,
                       GError **error) {
    BatchOrder order = {0};
    if (!read_order(assignment, reader, &order, error))
        return false;
    const GameType *type = assignment->game.type;
    const Scenario *scenario = &assignment->game.spec.scenarios[order.scenario];
    size_t tally_size = sizeof(int64_t) * scenario->counter_count;
    GameRange games = {rng_scenario_key(assignment->seed, purpose, scenario->name), order.first, order.count};
    memset(assignment->tally, 0, tally_size);
    int64_t start = nanoseconds_now();
    const char *infeasible = type->prepare(assignment->table, assignment->values, order.scenario);
    if (!infeasible && !type->play(assignment->table, games, assignment->tally, error))
        return false;
    assignment->tally[TALLY_GAMES] = order.count;
    BatchReport report = {nanoseconds_now() - start, !infeasible};
    BYTES_PUT(reply, report);
    if (infeasible)
        bytes_put_text(reply, infeasible, strlen(infeasible));
    else
        bytes_put(reply, assignment->tally, tally_size);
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
        play_batch(assignment, purpose, reader, reply, &assignment->failure);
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
