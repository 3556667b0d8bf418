// The random forest of the "does not memorise" model: the chance that a kind is stored when it is played.
#pragma once

#include "common/json.h"
#include "common/rng.h"
#include "worker/games/shanghai/layout.h"

enum { FOREST_COUNTS = 4, MAX_TREES = 1000 };

// Features 0 to 3 are the counts. Feature 4 + k is 1 if `kind` is k, else 0.
typedef struct {
    uint8_t counts[FOREST_COUNTS]; // kinds in mind, by category
    Kind kind;
} ForestInput;

typedef struct {
    ForestInput input;
    bool stored;
} ForestExample;

typedef struct {
    int trees;
    int features_per_split;
    int smallest_leaf; // in examples
    int depth;         // the most splits on the way to a leaf; 0 for no limit
} ForestShape;

typedef struct Forest Forest;

// Bootstrap samples, Gini splits. Needs at least one example.
Forest *forest_train(const ForestExample *examples, int count, int kinds, ForestShape shape, Rng *rng);

// The mean, over trees, of the share of stored examples in the leaf that `input` reaches.
double forest_predict(const Forest *forest, ForestInput input);

void forest_append_json(const Forest *forest, GString *out);

// Refuses a forest that was trained for another number of kinds.
Forest *forest_from_json(const Json *json, int kinds, GError **error);

void forest_free(Forest *forest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forest, forest_free)
