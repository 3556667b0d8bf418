// The true values of the synthetic game.
#pragma once

#include "common/space.h"

typedef enum {
    LANDSCAPE_BOWL,    // each parameter has a best value of its own
    LANDSCAPE_PEAK,    // a bowl whose best is the original
    LANDSCAPE_SPARSE,  // one parameter in five matters
    LANDSCAPE_RIDGE,   // neighbouring parameters must move together
    LANDSCAPE_RUGGED,  // a bowl with local optima
    LANDSCAPE_BALANCE, // each scenario's score is one side's advantage, which some parameters shift
    LANDSCAPE_ZDT1,    // the rest have several scores, all to be made small
    LANDSCAPE_ZDT2,
    LANDSCAPE_ZDT3,
    LANDSCAPE_DTLZ2,
} LandscapeKind;

enum { MOST_SCORES = 3 };

typedef struct {
    LandscapeKind kind;
    int parameters, scenarios;
    int instance; // chooses the best values and the effects
} Landscape;

int landscape_scores(const Landscape *landscape);
bool landscape_depends(const Landscape *landscape, int scenario, int parameter);
// Each x is from -3 to 3, and 0 in the original; with several scores it is from 0 to 1.
void landscape_evaluate(const Landscape *landscape, int scenario, const double *x, double *scores);
