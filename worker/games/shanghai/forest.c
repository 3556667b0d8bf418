#include "worker/games/shanghai/forest.h"

#include "common/fields.h"
#include "common/text.h"

#include <math.h>

enum { LEAF = -1, MOST_VALUE = MAX_KINDS / FOREST_COUNTS };

// Trees are stored depth first: an input whose feature is at most the limit goes on to the next node.
typedef struct {
    int feature, limit;
    int jump;     // how far ahead the other branch starts
    double share; // in a leaf
} Node;

struct Forest {
    int kinds;
    GArray *nodes;
    GArray *roots; // int
};

// The examples with one input. Logs repeat inputs many times, so trees are grown from these.
typedef struct {
    ForestInput input;
    int count, stored;
} Bundle;

typedef struct {
    Forest *forest;
    ForestShape shape;
    Rng *rng;
    int features[FOREST_COUNTS + MAX_KINDS]; // reshuffled at each node
} Training;

static Forest *forest_new(int kinds) {
    Forest forest = {kinds, g_array_new(FALSE, FALSE, sizeof(Node)), g_array_new(FALSE, FALSE, sizeof(int))};
    return g_memdup2(&forest, sizeof forest);
}

void forest_free(Forest *forest) {
    if (!forest)
        return;
    g_array_unref(forest->nodes);
    g_array_unref(forest->roots);
    g_free(forest);
}

static int feature_value(ForestInput input, int feature) {
    return feature < FOREST_COUNTS ? input.counts[feature] : input.kind == feature - FOREST_COUNTS;
}

// Half the Gini impurity, times the number of examples.
static double impurity(int stored, int count) {
    return (double)stored * (count - stored) / count;
}

// Puts a split on `feature` into `best` if it leaves less impurity than `least`.
static void try_feature(const Bundle *bundles, int count, Bundle all, int feature, int smallest_leaf,
                        Node *best, double *least) {
    int seen[MOST_VALUE + 1][2] = {{}};
    for (int i = 0; i < count; i++) {
        int *sums = seen[feature_value(bundles[i].input, feature)];
        sums[0] += bundles[i].count;
        sums[1] += bundles[i].stored;
    }
    int low_count = 0;
    int low_stored = 0;
    for (int limit = 0;; limit++) {
        low_count += seen[limit][0];
        low_stored += seen[limit][1];
        if (all.count - low_count < smallest_leaf)
            return;
        if (low_count < smallest_leaf)
            continue;
        double left =
            impurity(low_stored, low_count) + impurity(all.stored - low_stored, all.count - low_count);
        if (left < *least) {
            *least = left;
            *best = (Node){.feature = feature, .limit = limit};
        }
    }
}

// Tries a few features at random, and more if none of those can split the examples.
static Node choose_node(Training *training, const Bundle *bundles, int count, int depth) {
    Bundle all = {};
    for (int i = 0; i < count; i++) {
        all.count += bundles[i].count;
        all.stored += bundles[i].stored;
    }
    Node best = {.feature = LEAF, .share = round(1e6 * all.stored / all.count) / 1e6};
    bool deep_enough = training->shape.depth && depth == training->shape.depth;
    if (all.stored == 0 || all.stored == all.count || deep_enough)
        return best;
    double least = INFINITY;
    int features = FOREST_COUNTS + training->forest->kinds;
    for (int tried = 0;
         tried < features && (tried < training->shape.features_per_split || best.feature == LEAF); tried++) {
        int index = tried + rng_below(training->rng, features - tried);
        int feature = training->features[index];
        training->features[index] = training->features[tried];
        training->features[tried] = feature;
        try_feature(bundles, count, all, feature, training->shape.smallest_leaf, &best, &least);
    }
    return best;
}

// Each level uses up a value of a feature, so the depth is at most twice the number of kinds.
static void grow(Training *training, Bundle *bundles, int count, int depth) {
    GArray *nodes = training->forest->nodes;
    guint index = nodes->len;
    Node node = choose_node(training, bundles, count, depth);
    g_array_append_val(nodes, node);
    if (node.feature == LEAF)
        return;
    int low = 0;
    for (int i = 0; i < count; i++) {
        Bundle bundle = bundles[i];
        bundles[i] = bundles[low];
        bundles[low] = bundle;
        low += feature_value(bundle.input, node.feature) <= node.limit;
    }
    grow(training, bundles, low, depth + 1);
    g_array_index(nodes, Node, index).jump = (int)(nodes->len - index);
    grow(training, bundles + low, count - low, depth + 1);
}

// For each example, the first that has the same input.
static int *find_twins(const ForestExample *examples, int count) {
    int *twins = g_new(int, count);
    g_autofree gint64 *keys = g_new0(gint64, count);
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (int i = 0; i < count; i++) {
        for (int feature = 0; feature < FOREST_COUNTS; feature++)
            keys[i] = keys[i] * (MOST_VALUE + 1) + examples[i].input.counts[feature];
        keys[i] = keys[i] * MAX_KINDS + examples[i].input.kind;
        const gint64 *first = g_hash_table_lookup(firsts, &keys[i]);
        twins[i] = first ? (int)(first - keys) : i;
        if (!first)
            g_hash_table_add(firsts, &keys[i]);
    }
    return twins;
}

// A bootstrap sample. Returns the number of its bundles.
static int draw_sample(const ForestExample *examples, const int *twins, int count, Rng *rng, Bundle *sample) {
    for (int i = 0; i < count; i++)
        sample[i] = (Bundle){examples[i].input};
    for (int i = 0; i < count; i++) {
        int drawn = rng_below(rng, count);
        sample[twins[drawn]].count++;
        sample[twins[drawn]].stored += examples[drawn].stored;
    }
    int bundles = 0;
    for (int i = 0; i < count; i++) {
        sample[bundles] = sample[i];
        bundles += sample[i].count > 0;
    }
    return bundles;
}

Forest *forest_train(const ForestExample *examples, int count, int kinds, ForestShape shape, Rng *rng) {
    Training training = {forest_new(kinds), shape, rng, {}};
    for (int feature = 0; feature < FOREST_COUNTS + kinds; feature++)
        training.features[feature] = feature;
    g_autofree int *twins = find_twins(examples, count);
    g_autofree Bundle *sample = g_new(Bundle, count);
    for (int tree = 0; tree < shape.trees; tree++) {
        g_array_append_val(training.forest->roots, training.forest->nodes->len);
        grow(&training, sample, draw_sample(examples, twins, count, rng, sample), 0);
    }
    return training.forest;
}

double forest_predict(const Forest *forest, ForestInput input) {
    double sum = 0;
    for (guint tree = 0; tree < forest->roots->len; tree++) {
        const Node *node = &g_array_index(forest->nodes, Node, g_array_index(forest->roots, int, tree));
        while (node->feature != LEAF)
            node += feature_value(input, node->feature) <= node->limit ? 1 : node->jump;
        sum += node->share;
    }
    return sum / forest->roots->len;
}

// A tree is a flat list, so that its depth is not the nesting of the file: a leaf is its share, and any other
// node is [feature, limit, jump].
void forest_append_json(const Forest *forest, GString *out) {
    g_string_append_printf(out, "{\"kinds\": %d, \"trees\": [", forest->kinds);
    guint tree = 0;
    for (guint i = 0; i < forest->nodes->len; i++) {
        const Node *node = &g_array_index(forest->nodes, Node, i);
        bool is_root = tree < forest->roots->len && g_array_index(forest->roots, guint, tree) == i;
        g_string_append(out, !is_root ? "," : tree++ ? "],\n[" : "\n[");
        if (node->feature == LEAF)
            text_append_number(out, node->share);
        else
            g_string_append_printf(out, "[%d,%d,%d]", node->feature, node->limit, node->jump);
    }
    g_string_append(out, "]]}");
}

static bool read_node(const Json *json, int kinds, int nodes_after, Node *node, GError **error) {
    *node = (Node){.feature = LEAF};
    if (json->type != JSON_ARRAY)
        return json_real(json, 0, 1, &node->share, error);
    if (json->count != 3)
        return json_fail(json, error, "expected [feature, limit, jump]");
    return json_int(json->first, 0, FOREST_COUNTS + kinds - 1, &node->feature, error) &&
           json_int(json->first->next, 0, MOST_VALUE, &node->limit, error) &&
           json_int(json->first->next->next, 2, nodes_after, &node->jump, error);
}

static bool read_tree(Forest *forest, const Json *tree, GError **error) {
    if (tree->type != JSON_ARRAY || tree->count == 0)
        return json_fail(tree, error, "expected a list of one or more nodes");
    g_array_append_val(forest->roots, forest->nodes->len);
    int nodes_after = tree->count;
    JSON_EACH (json, tree) {
        Node node;
        if (!read_node(json, forest->kinds, --nodes_after, &node, error))
            return false;
        g_array_append_val(forest->nodes, node);
    }
    return true;
}

typedef struct {
    int kinds;
    const Json *trees;
} ForestFile;

static const Field forest_fields[] = {
    {FIELD(ForestFile, kinds, FIELD_INT, "The number of kinds that it was trained for."), .required = true},
    {FIELD(ForestFile, trees, FIELD_LIST, "The trees."), .required = true},
    {},
};

Forest *forest_from_json(const Json *json, int kinds, GError **error) {
    ForestFile file = {};
    if (!fields_read(json, forest_fields, &file, error))
        return NULL;
    if (file.kinds != kinds) {
        json_fail(json, error,
                  "it was trained for %d kinds, and this layout has %d; fit one to games on this layout",
                  file.kinds, kinds);
        return NULL;
    }
    if (file.trees->count < 1 || file.trees->count > MAX_TREES) {
        json_fail(file.trees, error, "expected 1 to %d trees, found %d", MAX_TREES, file.trees->count);
        return NULL;
    }
    g_autoptr(Forest) forest = forest_new(kinds);
    JSON_EACH (tree, file.trees)
        if (!read_tree(forest, tree, error))
            return NULL;
    return g_steal_pointer(&forest);
}
