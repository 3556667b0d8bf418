// Arithmetic on measured numbers that keeps their 95% intervals.
//
// An interval is carried through a function by taking its image, which stays right where a resampled interval
// fails: at the bottom of (w - 0.5)^2, and across a threshold. Sums recover a variance from each side of each
// interval (Zou and Donner's method of variance estimates recovery), with correlations from blocks of games.
#pragma once

#include "master/objective/objective.h"

enum { MOST_BLOCKS = 40 };

typedef struct {
    double value, low, high;
} Estimate;

typedef struct {
    double value;
    double down, up;           // how far noise may have moved it
    double jump_down, jump_up; // and what does not average out: undecided thresholds, the luckiest of several
    double spare_down,
        spare_up; // how much further than its noise a distance can go before it meets its bottom
    double bias;  // how much too high noise makes it on average, at worst
    // Which blocks pushed it which way. The dot product of two is their correlation; what this one lacks of
    // length 1 is noise that it shares with nothing.
    double direction[MOST_BLOCKS];
} Uncertain;

// From a number and its values with each block left out in turn.
Uncertain uncertain_from_jackknife(double value, const double *without, int blocks);
// Replaces the interval by Wilson's for a share of `trials`, which holds up near 0 and 1.
void uncertain_use_binomial(Uncertain *share, double trials);

Uncertain uncertain_scale(Uncertain x, double factor, double offset);
Uncertain uncertain_shape(Uncertain x, const Term *term);
Uncertain uncertain_fold(const Uncertain *parts, int count, Fold fold);
Estimate uncertain_estimate(const Uncertain *x);
