// One game as the farm counts them. For a learner that is a whole training from empty tables, with tests on
// the way; for any other oni it is one test.
#pragma once

#include "worker/games/kankeri/chase.h"
#include "worker/games/kankeri/settings.h"

// The scenarios.
enum {
    KANKERI_SCENARIO_LEARNER,
    KANKERI_SCENARIO_TETHERED,
    KANKERI_SCENARIO_RANDOM,
    KANKERI_SCENARIO_CAMPERS,
    KANKERI_SCENARIOS = KANKERI_SCENARIO_CAMPERS + KANKERI_CAMPERS,
};

enum {
    // Of the last test:
    KANKERI_WINS = TALLY_STANDARD,
    KANKERI_TIME_OUTS,
    KANKERI_STEPS,
    KANKERI_STEPS_AWAY,
    KANKERI_PLAYED, // in training and in all tests
    // For learners only:
    KANKERI_WINS_SQUARED,
    KANKERI_FULL,
    KANKERI_FIRST_CHECKPOINT,
};

// At each checkpoint, after the entries of each module.
enum { KANKERI_TRUST_ROWS = KANKERI_TRUST, KANKERI_CHECKPOINT_WINS, KANKERI_CHECKPOINT_COUNTERS };

static inline int kankeri_checkpoint_counter(int checkpoint, int counter) {
    return KANKERI_FIRST_CHECKPOINT + checkpoint * KANKERI_CHECKPOINT_COUNTERS + counter;
}

typedef struct {
    const KankeriGame *game;
    KankeriWorld world;
    double *built_for; // the values that `world` was built from, those of the learner apart; NULL at first
    KankeriLearning learning;
    KankeriLearner learner;
    KankeriOni oni;
    KankeriChase chase; // after a trial, the last game of its last test
} KankeriTrial;

void kankeri_declare_scenarios(const KankeriGame *game, Spec *spec);

// Returns NULL, or why the individual cannot be played.
const char *kankeri_trial_prepare(KankeriTrial *trial, const double *values, int scenario);

void kankeri_trial_run(KankeriTrial *trial, uint64_t key, int64_t index, int64_t *tally);
