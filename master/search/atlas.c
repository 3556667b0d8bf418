#include "master/search/atlas.h"

#include "master/search/linear.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A parameter of few values has a unit for each step; any other has this many units in all.
constexpr double longest_axis = 3;

void atlas_init(Atlas *atlas, const History *history) {
    size_t axes = history->spec->space.free_count;
    *atlas = (Atlas){.history = history,
                     .coordinates = linear_new(axes * whole_lanes(history->capacity)),
                     .centre = linear_new(axes),
                     .centre_gaps = linear_new(axes * whole_lanes(history->capacity))};
}

void atlas_clear(Atlas *atlas) {
    free(atlas->coordinates);
    free(atlas->centre);
    free(atlas->centre_gaps);
}

static const Parameter *parameter_of(const Atlas *atlas, int axis) {
    const Space *space = &atlas->history->spec->space;
    return &space->parameters[space->free[axis]];
}

static double axis_length(const Parameter *parameter) {
    return parameter->step > 0 ? MIN((parameter->high - parameter->low) / parameter->step, longest_axis)
                               : longest_axis;
}

double atlas_coordinate(const Atlas *atlas, int axis, double value) {
    const Parameter *parameter = parameter_of(atlas, axis);
    return parameter->kind == PARAMETER_CHOICE ? value
                                               : parameter_to_unit(parameter, value) * axis_length(parameter);
}

// Any two choices are 1 apart.
static double widest_gap(const Atlas *atlas, int axis) {
    return parameter_of(atlas, axis)->kind == PARAMETER_CHOICE ? 1 : longest_axis;
}

// The power 1.5 says that neighbouring steps tend to have like effects, but need not.
static inline double gap(double a, double b, double widest) {
    double length = fabs(a - b);
    length = length < widest ? length : widest;
    return length * sqrt(length);
}

double atlas_from_centre(const Atlas *atlas, int axis, double coordinate) {
    return gap(coordinate, atlas->centre[axis], widest_gap(atlas, axis));
}

// Adds each trial's gap from a coordinate, less a number of its own.
VECTORISED static void add_gaps(const Atlas *atlas, int axis, double coordinate, const double *restrict less,
                                int first, double *restrict sums) {
    int stride = atlas->stride;
    const double *coordinates = atlas->coordinates + (size_t)axis * stride;
    double widest = widest_gap(atlas, axis);
    for (int i = first; i < stride; i++)
        sums[i] += gap(coordinates[i], coordinate, widest) - less[i];
}

void atlas_survey(Atlas *atlas, int centre) {
    const History *history = atlas->history;
    const Space *space = &history->spec->space;
    atlas->stride = whole_lanes(history->count);
    for (int axis = 0; axis < space->free_count; axis++) {
        int index = space->free[axis];
        double central = history_values(history, centre)[index];
        atlas->centre[axis] = atlas_coordinate(atlas, axis, central);
        for (int i = 0; i < atlas->stride; i++) {
            double value = i < history->count ? history_values(history, i)[index] : central;
            size_t cell = (size_t)axis * atlas->stride + i;
            bool moved = value != central;
            atlas->coordinates[cell] = moved ? atlas_coordinate(atlas, axis, value) : atlas->centre[axis];
            atlas->centre_gaps[cell] = moved ? atlas_from_centre(atlas, axis, atlas->coordinates[cell]) : 0;
        }
    }
}

void atlas_shift(const Atlas *atlas, int axis, double from, double to, double *shifts) {
    const double *centre_gaps = atlas->centre_gaps + (size_t)axis * atlas->stride;
    memset(shifts, 0, sizeof(double) * atlas->stride);
    if (from != atlas->centre[axis]) {
        add_gaps(atlas, axis, from, centre_gaps, 0, shifts);
        for (int i = 0; i < atlas->stride; i++)
            shifts[i] = -shifts[i];
    }
    if (to != atlas->centre[axis])
        add_gaps(atlas, axis, to, centre_gaps, 0, shifts);
}

// Trials differ from the centre in few parameters as a rule, and only those cost time.
void atlas_distances(const Atlas *atlas, const int *axes, int count, double *from_centre, double *distances) {
    size_t stride = atlas->stride;
    int trials = atlas->history->count;
    memset(from_centre, 0, sizeof(double) * stride);
    for (int a = 0; a < count; a++)
        for (size_t i = 0; i < stride; i++)
            from_centre[i] += atlas->centre_gaps[axes[a] * stride + i];
    for (int i = 0; i < trials; i++) {
        double *row = memcpy(distances + i * stride, from_centre, sizeof(double) * stride);
        for (int a = 0; a < count; a++) {
            const double *centre_gaps = atlas->centre_gaps + axes[a] * stride;
            if (centre_gaps[i] > 0)
                add_gaps(atlas, axes[a], atlas->coordinates[axes[a] * stride + i], centre_gaps,
                         i / LANES * LANES, row);
        }
        for (int j = 0; j < i; j++)
            row[j] = distances[j * stride + i];
        row[i] = 0;
    }
}

double atlas_random_effect(const Atlas *atlas, int axis, double coordinate, uint64_t key) {
    const Parameter *parameter = parameter_of(atlas, axis);
    bool choice = parameter->kind == PARAMETER_CHOICE;
    Rng rng = {key + (((uint64_t)axis << 32) + (choice ? (uint64_t)coordinate : 0)) * 0x9e3779b97f4a7c15U};
    double slope = rng_unit(&rng) + rng_unit(&rng) - 1; // its variance is a sixth
    if (choice)
        return 1.73 * slope;
    double bend = rng_unit(&rng) + rng_unit(&rng) - 1;
    return 2 * slope * coordinate + 1.7 * bend * fabs(coordinate - rng_unit(&rng) * axis_length(parameter));
}
