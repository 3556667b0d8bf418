// Small random changes to an individual, for any kind of parameter or genome.
#pragma once

#include "master/search/search.h"

// Moves one parameter a little or a lot, or makes one of the game's own small changes.
void move_step(const Space *space, Rng *rng, double *values);
// Gives one parameter that differs the other individual's value, if the game allows. False if nothing
// changed.
bool move_towards(const Space *space, Rng *rng, const double *other, double *values);
// Makes up to so many steps, leaving out those that would take it further past a constraint on parameters.
void move_wander(const Problem *problem, Rng *rng, int steps, double *values);
// A member of a first generation: near the start, or anywhere if the start is arbitrary.
void move_scatter(const Problem *problem, Rng *rng, int steps, double *out);
// A whole number from 1 to `most`, with each order of magnitude as likely as the next.
int draw_size(Rng *rng, double most);
