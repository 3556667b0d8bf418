#include "master/search/search.h"

extern const Optimiser ga_optimiser;

const Optimiser *const optimisers[] = {
    &ga_optimiser,
    NULL,
};
