#include "master/search/search.h"

extern const Optimiser ga_optimiser, hill_climb_optimiser;

const Optimiser *const optimisers[] = {
    &ga_optimiser,
    &hill_climb_optimiser,
    NULL,
};
