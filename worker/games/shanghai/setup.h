// The game, opened: what the config's settings come to.
#pragma once

#include "common/game.h"
#include "worker/games/shanghai/player.h"
#include "worker/games/shanghai/puzzle.h"

typedef enum { DEALS_ONE, DEALS_RANDOM } Deals;

// A solver with a memory, named as in "strong-poor".
typedef struct {
    char *name;
    Style style;
    const MemoryModel *memory;
} Player;

typedef enum {
    JOB_PLAY,    // a game is one player's try at a deal
    JOB_EXACT,   // a game is the exact solver's verdict on a uniform deal
    JOB_CLASSES, // a game is a deal, classified by many tries of several players
} JobKind;

// A scenario.
typedef struct {
    JobKind kind;
    Player player;
} Job;

enum { MAX_STRONG_PLAYERS = 8 };

typedef struct {
    Player weak, strong[MAX_STRONG_PLAYERS];
    int strong_count;
    int plays;
    double high, low;
} Grading;

typedef struct {
    Puzzle puzzle; // the layout, with the original deal
    bool deal_was_given;
    int given_conflicts; // the dead ends in its proof, if so
    Deals deals;
    int shuffles, max_conflicts, fillings, survey_moves;
    double noise;
    Grading grading;
    GArray *jobs;            // of Job
    GPtrArray *memory_names; // those that the config defines
    MemoryModel *memories;
    const char *kind_names[MAX_KINDS + 1];
    KindName kind_texts[MAX_KINDS];
} Setup;

extern const Field shanghai_setup_fields[];

Setup *shanghai_setup_open(const Json *json, Inputs *inputs, GError **error);
void shanghai_setup_free(Setup *setup);

static inline const Job *setup_job(const Setup *setup, int scenario) {
    return &g_array_index(setup->jobs, Job, scenario);
}

// Omachi's classes. With the default grading, those that reward skill are the paper's good deals.
typedef enum {
    CLASS_TOO_EASY,
    CLASS_TOO_HARD,
    CLASS_UNFAIR,
    CLASS_REWARDS_SKILL,
    CLASS_MIDDLE,
    CLASS_COUNT
} DealClass;
extern const char *const deal_class_names[];

// From the clear rates of the weak player and of each strong one.
DealClass grading_classify(const Grading *grading, double weak, const double *strong);
