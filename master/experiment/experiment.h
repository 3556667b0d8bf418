// A config, checked and opened: the game, what may change, what is good, and how to search.
#pragma once

#include "common/recipe.h"
#include "master/search/search.h"

// The config's top level.
typedef struct {
    const char *name, *schema;
    const Json *seed;
    int64_t budget;
    const Json *game, *parameters, *scenarios, *start, *terms, *constraints, *search;
    struct {
        int64_t games; // in each scenario
    } measure;
} Config;

extern const Field config_fields[];

typedef struct {
    Recipe *recipe;
    Json *json;
    Config config;
    char *name;
    Game game;
    Objective objective;
    double *start;
    Problem problem; // with the seed and the budget
    const Optimiser *optimiser;
    void *search; // in its first state
} Experiment;

// Takes the recipe, and finds every fault that it can before any game is played.
Experiment *experiment_open(Recipe *recipe, const GameType *const *games, GError **error);
void experiment_free(Experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)

// Whether there is something to change and something to seek.
bool experiment_check_searchable(const Experiment *experiment, GError **error);
// Applies "NAME=VALUE" to an individual.
bool experiment_assign(const Experiment *experiment, const char *assignment, double *values, GError **error);
