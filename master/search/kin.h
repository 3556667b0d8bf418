// Parameters that affect the same scenarios tend to act alike: whatever strengthens a deck helps it against
// every opponent. So the slopes of such kin are mostly one pattern at different sizes, which all their
// scenarios measure together. What is left of a slope is kept only as far as it stands out from the noise.
#pragma once

#include "master/search/slopes.h"

// Where a parameter stands in a scenario's list.
typedef struct {
    int scenario, position;
} Use;

// Sharpens freshly fitted slopes, and their doubts. `uses` has an array of Use for each parameter.
void kin_pool(const Space *space, GArray *const *uses, Slopes *slopes);
