// Fitting the memory models to a group of logged games. Every loss is a mean cross-entropy.
#pragma once

#include "worker/games/shanghai/log.h"

typedef struct {
    double step; // both constants are searched over 1 to GRID_POINTS steps
    double clip; // no chance counts as nearer to 0 or 1 than this
    ForestShape forest;
    uint64_t seed;
} FitSettings;

enum { GRID_POINTS = 10, FOLDS = 5 };

typedef struct {
    double proactive, retroactive, loss;
} Constants;

// Of the kinds that became half since the survey before.
typedef struct {
    int kinds, missed;
    double predicted; // how many of them the forest expects to be missed
} NewKinds;

typedef struct {
    LogTotals totals;
    Constants forgetting; // with every kind stored
    // The rest needs two games with examples; else `forest` is NULL.
    Forest *forest;
    int examples;
    double forest_loss, constant_loss; // each on games that it was not trained on
    Constants together;                // with the forest deciding what is stored
    GArray *by_survey;                 // of NewKinds
} Fit;

// The games must have equal numbers of kinds, and some half kind in a survey.
void fit_games(Fit *fit, const GPtrArray *games, const FitSettings *settings);
void fit_clear(Fit *fit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fit, fit_clear)
