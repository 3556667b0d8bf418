#include "worker/games/synthetic/synthetic.h"

#include "common/maths.h"

#include <signal.h>

static const double resolution = 1e-6;

enum { COUNTER_SCORE = TALLY_STANDARD };

typedef struct {
    int parameters, scenarios;
    double noise, seconds, cost_spread;
    int64_t crash_at_game;
} Synthetic;

typedef struct {
    const Synthetic *game;
    double true_score, seconds;
} Table;

static const Field settings_fields[] = {
    {FIELD(Synthetic, parameters, FIELD_INT, "How many parameters there are."), .low = 1, .high = 100000},
    {FIELD(Synthetic, scenarios, FIELD_INT, "How many scenarios there are."), .low = 1, .high = 10000},
    {FIELD(Synthetic, noise, FIELD_REAL, "The standard deviation of one game's score."), .high = 1e6},
    {FIELD(Synthetic, seconds, FIELD_REAL, "How long the cheapest game sleeps."), .high = 3600},
    {FIELD(Synthetic, cost_spread, FIELD_REAL, "How many times longer the dearest individual's games take."),
     .low = 1, .high = 1000},
    {FIELD(Synthetic, crash_at_game, FIELD_INT64,
           "The number of a game that kills the worker that plays it."),
     .high = INFINITY},
    {0},
};

static void *synthetic_open(const Json *settings, G_GNUC_UNUSED Inputs *inputs, Spec *spec, GError **error) {
    Synthetic game = {.parameters = 10, .scenarios = 1, .noise = 1, .cost_spread = 1, .crash_at_game = -1};
    if (!fields_read(settings, settings_fields, &game, error))
        return NULL;
    for (int i = 0; i < game.parameters; i++)
        spec_add_parameter(spec, (Parameter){.kind = PARAMETER_INTEGER, .low = -3, .high = 3}, "x%d", i);
    for (int i = 0; i < game.scenarios; i++) {
        spec_add_scenario(spec, true, "s%d", i);
        spec_add_mean(spec, spec_add_counter(spec, "score"), TALLY_GAMES, resolution, "score");
    }
    return g_memdup2(&game, sizeof game);
}

static void *synthetic_start(const void *game, G_GNUC_UNUSED int worker, G_GNUC_UNUSED GError **error) {
    return g_memdup2(&(Table){.game = game}, sizeof(Table));
}

static const char *synthetic_prepare(void *data, const double *values, G_GNUC_UNUSED int scenario) {
    Table *table = data;
    const Synthetic *game = table->game;
    double distance = 0;
    for (int i = 0; i < game->parameters; i++) {
        double error = values[i] - (i % 3 - 1);
        distance += error * error;
    }
    table->true_score = -distance / game->parameters;
    table->seconds = game->seconds;
    if (game->seconds > 0) {
        Rng cost = rng_for_game(0, (int64_t)(distance / resolution), 0);
        table->seconds *= 1 + (game->cost_spread - 1) * rng_unit(&cost);
    }
    return NULL;
}

static bool synthetic_play(void *data, GameRange games, int64_t *tally, G_GNUC_UNUSED GError **error) {
    const Table *table = data;
    for (int64_t i = games.first; i < games.first + games.count; i++) {
        if (i == table->game->crash_at_game)
            (void)raise(SIGKILL);
        double score = table->true_score;
        if (table->game->noise > 0) {
            Rng rng = rng_for_game(games.key, i, 0);
            score += table->game->noise * rng_normal(&rng);
        }
        tally[COUNTER_SCORE] += llrint(score / resolution);
        tally[score > 0 ? TALLY_WINS : score < 0 ? TALLY_LOSSES : TALLY_DRAWS]++;
    }
    if (table->seconds > 0)
        g_usleep((gulong)(table->seconds * (double)games.count * G_USEC_PER_SEC));
    return true;
}

const GameType synthetic_game = {
    .name = "synthetic",
    .summary = "known true values with adjustable noise and cost, for testing the farm and the search",
    .rules_version = 1,
    .settings = settings_fields,
    .open = synthetic_open,
    .close = g_free,
    .start = synthetic_start,
    .stop = g_free,
    .prepare = synthetic_prepare,
    .play = synthetic_play,
};
