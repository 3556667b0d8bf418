#include "master/search/search.h"

extern const Optimiser guided_optimiser, ga_optimiser, hill_climb_optimiser, nsga2_optimiser,
    map_elites_optimiser, surface_optimiser;

const Optimiser *const optimisers[] = {
    &guided_optimiser,  &ga_optimiser, &hill_climb_optimiser, &nsga2_optimiser, &map_elites_optimiser,
    &surface_optimiser, NULL,
};
