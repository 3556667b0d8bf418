#include "worker/games/synthetic/synthetic.h"

#include "common/maths.h"
#include "worker/games/synthetic/landscape.h"

#include <inttypes.h>
#include <signal.h>
#include <xxhash.h>

constexpr double resolution = 1e-6;

// These go on from the kinds of parameter.
enum { KIND_MIXED = PARAMETER_CHOICE + 1, KIND_DECK };

static const char *const kind_names[] = {"integer", "real", "choice", "mixed", "deck", NULL};
static const char *const landscape_names[] = {"bowl", "peak", "sparse", "ridge", "rugged", "balance",
                                              "zdt1", "zdt2", "zdt3",   "dtlz2", NULL};
static const char *const choice_names[] = {"a", "b", "c", "d", "e", "f", "g", NULL};
static const double choice_values[] = {0, 2, -1, -3, 1, 3, -2}; // in no order that would help a search

typedef struct {
    Landscape landscape;
    int kind;
    double noise, shared_noise, infeasible_above, seconds, cost_spread;
    bool truth;
    int64_t crash_at_game;
} Synthetic;

typedef struct {
    const Synthetic *game;
    double true_scores[MOST_SCORES], seconds;
    uint64_t own_stream;
    double x[];
} Table;

static const Field settings_fields[] = {
    {"landscape", FIELD_CHOICE, offsetof(Synthetic, landscape.kind),
     "How the parameters decide the true score.", .choices = landscape_names},
    {"instance", FIELD_INT, offsetof(Synthetic, landscape.instance),
     "Chooses the landscape's best values and effects.", .high = 1e9},
    {"parameters", FIELD_INT, offsetof(Synthetic, landscape.parameters), "How many parameters there are.",
     .low = 1, .high = 100000},
    {"scenarios", FIELD_INT, offsetof(Synthetic, landscape.scenarios), "How many scenarios there are.",
     .low = 1, .high = 10000},
    {FIELD(Synthetic, kind, FIELD_CHOICE,
           "The kind of the parameters; those of a \"deck\" are integers that add up to 0."),
     .choices = kind_names},
    {FIELD(Synthetic, noise, FIELD_REAL, "The standard deviation of one game's score."), .high = 1e6},
    {FIELD(Synthetic, shared_noise, FIELD_REAL,
           "The part of a game's variance that is the same for all individuals."),
     .high = 1},
    {FIELD(Synthetic, truth, FIELD_BOOL, "Adds the scores without noise as metrics.")},
    {FIELD(Synthetic, infeasible_above, FIELD_REAL,
           "Individuals whose parameters' mean is above it cannot be played."),
     .high = 3},
    {FIELD(Synthetic, seconds, FIELD_REAL, "How long the cheapest game sleeps."), .high = 3600},
    {FIELD(Synthetic, cost_spread, FIELD_REAL, "How many times longer the dearest individual's games take."),
     .low = 1, .high = 1000},
    {FIELD(Synthetic, crash_at_game, FIELD_INT64,
           "The number of a game that kills the worker that plays it."),
     .high = INFINITY},
    {},
};

// ---- A deck: a structured genome, in which one count rises only as another falls ----

static void deck_shift(const Space *space, int from, int to, double *values) {
    const Parameter *giver = &space->parameters[from];
    const Parameter *taker = &space->parameters[to];
    if (parameter_snap(giver, values[from] - 1) == values[from] - 1 &&
        parameter_snap(taker, values[to] + 1) == values[to] + 1) {
        values[from]--;
        values[to]++;
    }
}

static void deck_mutate(const Space *space, Rng *rng, double *values) {
    if (!space->free_count)
        return;
    int from = space->free[rng_below(rng, space->free_count)];
    deck_shift(space, from, space->free[rng_below(rng, space->free_count)], values);
}

static void deck_sample(const Space *space, Rng *rng, double *out) {
    for (int i = 0; i < 4 * space->free_count; i++)
        deck_mutate(space, rng, out);
}

// Makes about half of the shifts that lead from one deck to the other.
static void deck_cross(const Space *space, Rng *rng, const double *a, const double *b, double *out) {
    int to = 0;
    for (int from = 0; from < space->count; from++) {
        while (to < space->count && out[to] >= b[to])
            to++;
        if (to < space->count && a[from] > b[from] && rng_next(rng) & 1)
            deck_shift(space, from, to, out);
    }
}

static const Genome deck_genome = {deck_sample, deck_mutate, deck_cross};

// ---- Describing ----

static bool has_several_scores(const Synthetic *game) {
    return landscape_scores(&game->landscape) > 1;
}

static ParameterKind kind_of(const Synthetic *game, int parameter) {
    if (has_several_scores(game))
        return PARAMETER_REAL;
    return game->kind == KIND_DECK
               ? PARAMETER_INTEGER
               : (ParameterKind)(game->kind == KIND_MIXED ? parameter % 3 : (int)game->kind);
}

static void add_parameters(const Synthetic *game, Spec *spec) {
    bool several = has_several_scores(game);
    for (int i = 0; i < game->landscape.parameters; i++) {
        Parameter parameter = {.kind = kind_of(game, i), .low = several ? 0 : -3, .high = several ? 1 : 3};
        parameter.choices = parameter.kind == PARAMETER_CHOICE ? choice_names : NULL;
        spec_add_parameter(spec, parameter, "x%d", i);
        spec->space.parameters[i].original = several ? 0.75 : 0;
    }
    spec->space.arbitrary_original = several;
    spec->space.genome = game->kind == KIND_DECK && !several ? &deck_genome : NULL;
}

static void add_scores(const Synthetic *game, const char *prefix, Spec *spec) {
    for (int i = 0; i < landscape_scores(&game->landscape); i++) {
        g_autofree char *name =
            i ? g_strdup_printf("%sscore%d", prefix, i + 1) : g_strconcat(prefix, "score", NULL);
        spec_add_mean(spec, spec_add_counter(spec, "%s", name), TALLY_GAMES, resolution, "%s", name);
    }
}

static void *synthetic_open(const Json *settings, [[maybe_unused]] Inputs *inputs, Spec *spec,
                            GError **error) {
    Synthetic game = {.landscape = {.parameters = 10, .scenarios = 1},
                      .noise = 1,
                      .shared_noise = 1,
                      .infeasible_above = INFINITY,
                      .cost_spread = 1,
                      .crash_at_game = -1};
    if (!fields_read(settings, settings_fields, &game, error))
        return NULL;
    if (game.landscape.parameters < landscape_scores(&game.landscape)) {
        json_fail(settings, error, "this landscape needs at least %d parameters",
                  landscape_scores(&game.landscape));
        return NULL;
    }
    add_parameters(&game, spec);
    for (int s = 0; s < game.landscape.scenarios; s++) {
        spec_add_scenario(spec, true, "s%d", s);
        add_scores(&game, "", spec);
        if (game.truth)
            add_scores(&game, "true_", spec);
        for (int i = 0; i < game.landscape.parameters && game.landscape.kind == LANDSCAPE_BALANCE; i++)
            if (landscape_depends(&game.landscape, s, i))
                spec_depend_on(spec, i);
    }
    return g_memdup2(&game, sizeof game);
}

// ---- Playing ----

static void *synthetic_start(const void *data, [[maybe_unused]] int worker, [[maybe_unused]] GError **error) {
    const Synthetic *game = data;
    Table *table = g_malloc0(sizeof(Table) + sizeof(double) * game->landscape.parameters);
    table->game = game;
    return table;
}

static const char *synthetic_prepare(void *data, const double *values, int scenario) {
    Table *table = data;
    const Synthetic *game = table->game;
    int count = game->landscape.parameters;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        double x = kind_of(game, i) == PARAMETER_CHOICE ? choice_values[(int)values[i]] : values[i];
        sum += x;
        table->x[i] = landscape_depends(&game->landscape, scenario, i) ? x : 0;
    }
    if (sum / count > game->infeasible_above)
        return "the parameters' mean is above infeasible_above";
    if (game->kind == KIND_DECK && !has_several_scores(game) && sum != 0)
        return "the deck's parameters do not add up to 0";
    landscape_evaluate(&game->landscape, scenario, table->x, table->true_scores);
    if (game->shared_noise < 1)
        table->own_stream = XXH3_64bits(table->x, sizeof(double) * count);
    table->seconds = game->seconds;
    if (game->seconds > 0) {
        Rng cost = rng_for_game(0, (int64_t)(-table->true_scores[0] * count / resolution), 0);
        table->seconds *= 1 + (game->cost_spread - 1) * rng_unit(&cost);
    }
    return NULL;
}

static double noisy_score(const Table *table, GameRange games, int64_t number, int which) {
    const Synthetic *game = table->game;
    double score = table->true_scores[which];
    if (game->noise > 0 && game->shared_noise > 0) {
        Rng rng = rng_for_game(games.key, number, which);
        score += game->noise * sqrt(game->shared_noise) * rng_normal(&rng);
    }
    if (game->noise > 0 && game->shared_noise < 1) {
        Rng rng = rng_for_game(games.key, number, table->own_stream + which);
        score += game->noise * sqrt(1 - game->shared_noise) * rng_normal(&rng);
    }
    return score;
}

static bool synthetic_play(void *data, GameRange games, int64_t *tally, [[maybe_unused]] GError **error) {
    const Table *table = data;
    int scores = landscape_scores(&table->game->landscape);
    for (int64_t i = games.first; i < games.first + games.count; i++) {
        if (i == table->game->crash_at_game)
            (void)raise(SIGKILL);
        for (int which = 0; which < scores; which++) {
            double score = noisy_score(table, games, i, which);
            tally[TALLY_STANDARD + which] += llrint(score / resolution);
            if (table->game->truth)
                tally[TALLY_STANDARD + scores + which] += llrint(table->true_scores[which] / resolution);
            tally[score > 0 ? TALLY_WINS : score < 0 ? TALLY_LOSSES : TALLY_DRAWS] += which == 0;
        }
    }
    if (table->seconds > 0)
        g_usleep((gulong)(table->seconds * (double)games.count * G_USEC_PER_SEC));
    return true;
}

static bool synthetic_narrate(void *data, GameRange games, [[maybe_unused]] const char *format, GString *out,
                              [[maybe_unused]] GError **error) {
    const Table *table = data;
    for (int which = 0; which < landscape_scores(&table->game->landscape); which++) {
        double score = noisy_score(table, games, games.first, which);
        g_string_append_printf(out, "True score %.6f, luck %+.6f, score %.6f.\n", table->true_scores[which],
                               score - table->true_scores[which], score);
    }
    double score = noisy_score(table, games, games.first, 0);
    g_string_append_printf(out, "Game %" PRId64 " is a %s.\n", games.first,
                           score > 0   ? "win"
                           : score < 0 ? "loss"
                                       : "draw");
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
    .narrate = synthetic_narrate,
};
