// Hands batches to workers as they become free, and gathers the tallies.
#pragma once

#include "common/link.h"
#include "common/protocol.h"
#include "common/recipe.h"
#include "master/farm/work.h"

typedef struct Farm Farm;

// The link's peers are the workers. With no link or no peers, `own_worker` plays in this process.
Farm *farm_new(Link *link, Responder own_worker);
// Waits to hear from every worker, and refuses one from another build or MPI installation.
bool farm_greet(Farm *farm, GError **error);
// Whether no worker is lost or still playing.
bool farm_is_well(Farm *farm);
void farm_free(Farm *farm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Farm, farm_free)

int farm_workers(const Farm *farm);
// The time that workers have spent playing, in all.
double farm_busy_seconds(const Farm *farm);

// Chooses the experiment that the work below belongs to.
void farm_use(Farm *farm, const Recipe *recipe, const Spec *spec, uint64_t seed);

// Called many times a second while work is played; false abandons it.
typedef struct {
    bool (*tick)(void *context, GError **error);
    void *context;
} Watch;

// After a failure, the work holds all that was finished, and can be saved.
bool farm_play(Farm *farm, Work *work, Watch watch, GError **error);
// Saves work that is being played, or was abandoned.
void farm_save(const Farm *farm, const Work *work, GByteArray *out);
