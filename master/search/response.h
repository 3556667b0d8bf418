// What the surface search believes: the metrics of its centre, and what each step away from there does to
// them.
#pragma once

#include "master/search/kin.h"

// What is known of one of the centre's metrics.
typedef struct {
    double value, variance;     // the value is NaN until it has been measured
    double noise, noise_weight; // their ratio is the variance of one game
} Level;

typedef struct {
    const Problem *problem;
    GArray *judged; // indices of metrics
    GArray **uses;  // for each parameter
    int most_features;
    size_t state_size; // of the slopes
    // The state:
    double *centre;
    Level *levels;  // for each of the spec's metrics
    Slopes *slopes; // for each scenario
} Response;

// Until response_allocate is called, only the sizes are there.
void response_init(Response *response, const Problem *problem);
void response_allocate(Response *response);
void response_clear(Response *response);
// Learns from trials: first so many of the centre, with equal numbers of games, and then pairs of probes.
void response_learn(Response *response, const Generation *generation, int centre_trials);
// Moves the centre to the individual of which most is expected. False if that is the centre itself. With a
// `caution` below 1 it makes light of its doubts, which is right while later moves can mend a mistake.
bool response_move(Response *response, double caution, Rng *rng);
// Finds the individual that would be best if the slopes were a random draw from what they may be.
void response_imagine(Response *response, Rng *rng, double *values);
void response_save(const Response *response, GByteArray *out);
void response_load(Response *response, Reader *reader);
