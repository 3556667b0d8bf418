// Where the trials of a history lie: their coordinates, and distances that add up over parameters.
#pragma once

#include "master/search/history.h"

// An axis is a free parameter, by its place in Space.free.
typedef struct {
    const History *history;
    int stride;          // whole_lanes(history->count)
    double *coordinates; // a row for each axis
    double *centre;      // a coordinate for each axis
    double *centre_gaps; // a row for each axis: how far each trial is from the centre
} Atlas;

void atlas_init(Atlas *atlas, const History *history);
void atlas_clear(Atlas *atlas);
// Reads the history as it is now, with one of its trials as the centre.
void atlas_survey(Atlas *atlas, int centre);

double atlas_coordinate(const Atlas *atlas, int axis, double value);
// How far a coordinate is from the centre's.
double atlas_from_centre(const Atlas *atlas, int axis, double coordinate);
// How much further each trial is from one coordinate than from another.
void atlas_shift(const Atlas *atlas, int axis, double from, double to, double *shifts);
// Over some axes: each trial's distance from the centre, and a row of its distances from all trials.
void atlas_distances(const Atlas *atlas, const int *axes, int count, double *from_centre, double *distances);
// A random function of a coordinate, chosen by the key, whose changes have a variance of about their
// distance.
double atlas_random_effect(const Atlas *atlas, int axis, double coordinate, uint64_t key);
