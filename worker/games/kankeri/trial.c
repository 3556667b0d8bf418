#include "worker/games/kankeri/trial.h"

#include "worker/games/kankeri/genome.h"

#include <math.h>
#include <string.h>

// A run of games has two streams. A test's go by the games trained, so that other tests do not change it.
typedef struct {
    Rng oni, players;
} Luck;

enum { TRAINING = -1 };

static double win_rate_at(const KankeriGame *game, const int64_t *tally, int checkpoint) {
    return (double)tally[kankeri_checkpoint_counter(checkpoint, KANKERI_CHECKPOINT_WINS)] /
           ((double)tally[TALLY_GAMES] * game->tests);
}

static double gain(const void *data, const int64_t *tally, int last) {
    return win_rate_at(data, tally, last) - win_rate_at(data, tally, 0);
}

static double area(const void *data, const int64_t *tally, int last) {
    double sum = 0;
    for (int checkpoint = 1; checkpoint <= last; checkpoint++)
        sum += win_rate_at(data, tally, checkpoint);
    return sum / last;
}

// The standard deviation of the final win rate over trainings.
static double spread(const void *data, const int64_t *tally, [[maybe_unused]] int last) {
    const KankeriGame *game = data;
    double trainings = (double)tally[TALLY_GAMES];
    double wins = (double)tally[KANKERI_WINS];
    double squares = (double)tally[KANKERI_WINS_SQUARED] - wins * wins / trainings;
    return sqrt(fmax(squares, 0) / fmax(trainings - 1, 1)) / game->tests;
}

static double entries([[maybe_unused]] const void *game, const int64_t *tally, int last) {
    double sum = 0;
    for (int module = 0; module < KANKERI_MODULES; module++)
        sum += (double)tally[kankeri_checkpoint_counter(last, module)];
    return sum / (double)tally[TALLY_GAMES];
}

static void declare_test(const KankeriGame *game, Spec *spec) {
    double per_test = 1.0 / game->tests;
    spec_add_mean(spec, spec_add_counter(spec, "test_wins"), TALLY_GAMES, per_test, "win_rate");
    spec_add_mean(spec, spec_add_counter(spec, "time_outs"), TALLY_GAMES, per_test, "time_outs");
    spec_add_mean(spec, spec_add_counter(spec, "steps"), TALLY_GAMES, per_test, "length");
    spec_add_mean(spec, spec_add_counter(spec, "steps_away"), KANKERI_STEPS, 1, "away");
    spec_add_counter(spec, "played");
}

static void declare_learning(const KankeriGame *game, Spec *spec, bool with_curve) {
    static const char *const names[] = {"entries_a", "entries_b", "entries_c", "trust_rows", "win_rate"};
    int last = game->checkpoint_count - 1;
    spec_add_counter(spec, "test_wins_squared");
    spec_add_derived(spec, spread, last, "spread");
    spec_add_derived(spec, gain, last, "gain");
    spec_add_derived(spec, area, last, "area");
    spec_add_derived(spec, entries, last, "entries");
    spec_add_share(spec, spec_add_counter(spec, "full"), TALLY_GAMES, "full");
    for (int checkpoint = 0; checkpoint <= last; checkpoint++)
        for (int i = 0; i < KANKERI_CHECKPOINT_COUNTERS; i++) {
            int counter = spec_add_counter(spec, "%s_at_%d", names[i], game->checkpoints[checkpoint]);
            double scale = i == KANKERI_CHECKPOINT_WINS ? 1.0 / game->tests : 1;
            if (with_curve)
                spec_add_mean(spec, counter, TALLY_GAMES, scale, "%s_at_%d", names[i],
                              game->checkpoints[checkpoint]);
        }
}

void kankeri_declare_scenarios(const KankeriGame *game, Spec *spec) {
    static const char *const names[] = {"learner", "tethered", "random"};
    for (int scenario = 0; scenario < KANKERI_SCENARIOS; scenario++) {
        if (scenario < KANKERI_SCENARIO_CAMPERS)
            spec_add_scenario(spec, false, "%s", names[scenario]);
        else
            spec_add_scenario(spec, false, "camper-%s",
                              kankeri_campers[scenario - KANKERI_SCENARIO_CAMPERS].name);
        declare_test(game, spec);
        if (scenario < KANKERI_SCENARIO_RANDOM)
            declare_learning(game, spec, scenario == KANKERI_SCENARIO_LEARNER);
        else
            for (int parameter = game->first_rule; parameter < spec->space.count; parameter++)
                spec_depend_on(spec, parameter);
    }
}

static KankeriOni oni_of(const KankeriTrial *trial, int scenario) {
    if (scenario >= KANKERI_SCENARIO_CAMPERS)
        return (KankeriOni){KANKERI_ONI_CAMPER, &kankeri_campers[scenario - KANKERI_SCENARIO_CAMPERS]};
    if (scenario == KANKERI_SCENARIO_RANDOM)
        return (KankeriOni){KANKERI_ONI_RANDOM};
    return (KankeriOni){KANKERI_ONI_LEARNER, .learner = &trial->learner,
                        .tethered = scenario == KANKERI_SCENARIO_TETHERED};
}

// An individual's scenarios mostly come in a row, and on a large map its tables cost more than a camper's
// test.
static const char *build_world(KankeriTrial *trial, const double *values) {
    const double *level_values = &values[trial->game->first_rule];
    size_t size = sizeof(double) * (size_t)(trial->game->parameter_count - trial->game->first_rule);
    if (trial->built_for && memcmp(trial->built_for, level_values, size) == 0)
        return NULL;
    KankeriLevel level;
    kankeri_level_of(trial->game, values, &level);
    const char *fault = kankeri_map_fault(&level.map);
    if (fault)
        return fault;
    kankeri_world_build(&trial->world, &level);
    g_free(trial->built_for);
    trial->built_for = g_memdup2(level_values, size);
    return NULL;
}

const char *kankeri_trial_prepare(KankeriTrial *trial, const double *values, int scenario) {
    const char *fault = build_world(trial, values);
    if (fault)
        return fault;
    tunable_apply(kankeri_learner_fields, values, &trial->learning);
    trial->oni = oni_of(trial, scenario);
    return NULL;
}

static Luck luck_for(uint64_t key, int64_t index, int trained) {
    uint64_t stream = 2 * (uint64_t)(trained - TRAINING);
    return (Luck){rng_for_game(key, index, stream), rng_for_game(key, index, stream + 1)};
}

static void train(KankeriTrial *trial, Luck *luck, int games) {
    KankeriChase *chase = &trial->chase;
    trial->oni.training = true;
    for (int i = 0; i < games; i++) {
        kankeri_chase(&trial->world, &trial->oni, &luck->oni, &luck->players, chase);
        kankeri_learner_learn(&trial->learner, chase->record, chase->steps, chase->end == KANKERI_ALL_CAUGHT);
    }
    trial->oni.training = false;
}

// Sets the counters of a test, which are those before KANKERI_PLAYED.
static void test(KankeriTrial *trial, Luck luck, int64_t counts[KANKERI_PLAYED]) {
    KankeriChase *chase = &trial->chase;
    memset(counts, 0, sizeof(int64_t) * KANKERI_PLAYED);
    for (int i = 0; i < trial->game->tests; i++) {
        kankeri_chase(&trial->world, &trial->oni, &luck.oni, &luck.players, chase);
        counts[KANKERI_WINS] += chase->end == KANKERI_ALL_CAUGHT;
        counts[KANKERI_TIME_OUTS] += chase->end == KANKERI_TIME_OUT;
        counts[KANKERI_STEPS] += chase->steps;
        counts[KANKERI_STEPS_AWAY] += chase->steps_away;
    }
}

static void run_training(KankeriTrial *trial, uint64_t key, int64_t index, int64_t *last_test,
                         int64_t *tally) {
    const KankeriGame *game = trial->game;
    const KankeriLearner *learner = &trial->learner;
    kankeri_learner_reset(&trial->learner, &trial->learning);
    Luck luck = luck_for(key, index, TRAINING);
    int trained = 0;
    for (int checkpoint = 0; checkpoint < game->checkpoint_count; checkpoint++) {
        train(trial, &luck, game->checkpoints[checkpoint] - trained);
        trained = game->checkpoints[checkpoint];
        test(trial, luck_for(key, index, trained), last_test);
        int64_t *counts = &tally[kankeri_checkpoint_counter(checkpoint, 0)];
        for (int module = 0; module < KANKERI_MODULES; module++)
            counts[module] += learner->entries[module];
        counts[KANKERI_TRUST_ROWS] += learner->trust_rows;
        counts[KANKERI_CHECKPOINT_WINS] += last_test[KANKERI_WINS];
    }
    tally[KANKERI_PLAYED] += trained + (int64_t)game->checkpoint_count * game->tests;
    tally[KANKERI_WINS_SQUARED] += last_test[KANKERI_WINS] * last_test[KANKERI_WINS];
    tally[KANKERI_FULL] += kankeri_learner_is_full(learner);
}

void kankeri_trial_run(KankeriTrial *trial, uint64_t key, int64_t index, int64_t *tally) {
    int64_t last_test[KANKERI_PLAYED] = {};
    if (trial->oni.kind == KANKERI_ONI_LEARNER) {
        run_training(trial, key, index, last_test, tally);
    } else {
        test(trial, luck_for(key, index, 0), last_test);
        tally[KANKERI_PLAYED] += trial->game->tests;
    }
    for (int counter = KANKERI_WINS; counter < KANKERI_PLAYED; counter++)
        tally[counter] += last_test[counter];
}
