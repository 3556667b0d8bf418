// A kan-keri experiment as the config describes it.
#pragma once

#include "common/tunable.h"
#include "worker/games/kankeri/learner.h"

enum { KANKERI_MAX_TRAINING = 1000000, KANKERI_MAX_TESTS = 100000, KANKERI_MAX_CHECKPOINTS = 18 };

typedef enum { KANKERI_TUNE_BOTH, KANKERI_TUNE_LEARNER, KANKERI_TUNE_LEVEL } KankeriTune;

typedef struct {
    const Input *map_file;
    KankeriLevel level;
    KankeriLearning learning;
    KankeriTune tune;
    int tests;                                // games in each test
    int checkpoints[KANKERI_MAX_CHECKPOINTS]; // games of training before each test, from 0 to all of them
    int checkpoint_count;
    // Parameters come in this order: the learner, the rules, the starts, and the cells.
    int first_rule, first_start, first_cell, parameter_count;
} KankeriGame;

extern const Field kankeri_game_fields[];
extern const Field kankeri_rule_fields[];    // of KankeriLevel
extern const Field kankeri_learner_fields[]; // of KankeriLearning

// Fills a game, except for the indices of parameters.
bool kankeri_read_settings(KankeriGame *game, const Json *json, Inputs *inputs, GError **error);
