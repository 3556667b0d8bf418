// MAP-Elites (Mouret and Clune): the fittest individual in each cell of a grid of features. A cell keeps
// runners-up too, who take over if its elite turns out to have been lucky, or to belong in another cell.
#include "common/text.h"
#include "master/search/pool.h"

#include <math.h>

enum { MOST_FEATURES = 6, MOST_CELLS = 100000, CELL_DEPTH = 3 };

typedef enum { SOURCE_RAISED, SOURCE_LOWERED, SOURCE_TERM, SOURCE_METRIC, SOURCE_PARAMETER } Source;

typedef struct {
    double low, high;
    int bins;
    const char *name;
    Source source;
    int index;
} Feature;

typedef struct {
    PoolSettings pool;
    const Json *features;
} Settings;

typedef struct {
    Pool pool;
    Feature features[MOST_FEATURES];
    int feature_count, cell_count;
    double *bars;         // for each cell, the fitness to beat
    GStringChunk *labels; // of the picks
} Elites;

static const Field feature_fields[] = {
    {FIELD(Feature, low, FIELD_REAL, "Where the first bin starts; lower values fall into it too."),
     .required = true},
    {FIELD(Feature, high, FIELD_REAL, "Where the last bin ends; higher values fall into it too."),
     .required = true},
    {FIELD(Feature, bins, FIELD_INT, "Into how many equal parts the range is cut."), .low = 2, .high = 1000},
    {},
};

static const Field settings_fields[] = {
    {FIELD(Settings, features, FIELD_MAP,
           "By the name of a term, a metric or a parameter: the axes of the grid."),
     .fields = feature_fields},
    POOL_FIELDS,
    {},
};

// ---- The grid ----

static double feature_value(const Feature *feature, const Objective *objective, const double *values,
                            const double *metrics) {
    const Space *space = &objective->spec->space;
    if (feature->source == SOURCE_TERM)
        return term_value(&objective->terms[feature->index], objective->spec, values, metrics);
    if (feature->source > SOURCE_TERM)
        return (feature->source == SOURCE_METRIC ? metrics : values)[feature->index];
    int count = 0;
    for (int i = 0; i < space->count; i++)
        count += feature->source == SOURCE_RAISED ? values[i] > space->original[i]
                                                  : values[i] < space->original[i];
    return count;
}

// The first feature's bin is the lowest digit. A feature without a value counts as low.
static int elites_locate(const Pool *pool, const double *values, const double *metrics) {
    const Elites *elites = (const Elites *)pool;
    int cell = 0;
    for (int f = elites->feature_count - 1; f >= 0; f--) {
        const Feature *feature = &elites->features[f];
        double value = feature_value(feature, pool->problem->objective, values, metrics);
        double bin = (value - feature->low) * feature->bins / (feature->high - feature->low);
        cell = cell * feature->bins + (int)fmin(fmax(bin, 0), feature->bins - 1);
    }
    return cell;
}

static int compare_in_cells(const void *first, const void *second) {
    const Merit *a = &(*(const Member *const *)first)->merit;
    const Merit *b = &(*(const Member *const *)second)->merit;
    return a->cell != b->cell ? a->cell - b->cell : merit_compare(a, b);
}

static void elites_select(Pool *pool) {
    Elites *elites = (Elites *)pool;
    g_ptr_array_sort(pool->members, compare_in_cells);
    for (guint i = 0, place = 0; i < pool->members->len; i++) {
        Member *member = pool_member(pool, i);
        place = i > 0 && member->merit.cell == pool_member(pool, i - 1)->merit.cell ? place + 1 : 0;
        member->rank = place < CELL_DEPTH ? (int)place : DROPPED;
    }
    // An empty cell is worth filling even with an individual well below all others.
    Folded fitness = {};
    for (guint i = 0; i < pool->members->len; i++)
        if (isfinite(pool_member(pool, i)->merit.fitness))
            folded_add(&fitness, pool_member(pool, i)->merit.fitness);
    for (int cell = 0; cell < elites->cell_count; cell++)
        elites->bars[cell] = fitness.least - (fitness.most - fitness.least) / 2;
    for (guint i = 0; i < pool->members->len; i++) {
        const Member *member = pool_member(pool, i);
        if (member->rank == 0 && member->merit.violation == 0 && isfinite(member->merit.fitness))
            elites->bars[member->merit.cell] = member->merit.fitness;
    }
}

static double elites_gain(const Pool *pool, const Merit *merit) {
    return merit->fitness - ((const Elites *)pool)->bars[merit->cell];
}

static const Member *any_elite(const Pool *pool, Rng *rng) {
    for (;;) {
        const Member *member = pool_member(pool, rng_below(rng, (int)pool->members->len));
        if (member->rank == 0)
            return member;
    }
}

// Any elite, but half the time the fitter of two, since games are too dear to treat all cells alike.
static const Member *elites_choose_parent(const Pool *pool, Rng *rng) {
    const Member *a = any_elite(pool, rng);
    const Member *b = any_elite(pool, rng);
    return rng_next(rng) & 1 || merit_compare(&a->merit, &b->merit) <= 0 ? a : b;
}

static const Selection selection = {elites_select, elites_choose_parent, elites_gain, elites_locate};

// "raised 2, length 10 to 15".
static const char *label_cell(Elites *elites, int cell) {
    g_autoptr(GString) label = g_string_new(NULL);
    for (int f = 0; f < elites->feature_count; f++) {
        const Feature *feature = &elites->features[f];
        int bin = cell % feature->bins;
        cell /= feature->bins;
        double width = (feature->high - feature->low) / feature->bins;
        double from = feature->low + bin * width;
        g_string_append_printf(label, "%s%s ", f ? ", " : "", feature->name);
        if (bin == feature->bins - 1)
            g_string_append_printf(label, "%g or more", from);
        else if (feature->source < SOURCE_TERM && width == 1)
            g_string_append_printf(label, "%g", from);
        else if (bin == 0)
            g_string_append_printf(label, "under %g", from + width);
        else
            g_string_append_printf(label, "%g to %g", from, from + width);
    }
    return g_string_chunk_insert_const(elites->labels, label->str);
}

static int compare_fitness(const void *first, const void *second) {
    return merit_compare(&(*(const Member *const *)first)->merit, &(*(const Member *const *)second)->merit);
}

static void elites_picks(void *search, GArray *picks) {
    Elites *elites = search;
    g_autoptr(GPtrArray) archive = pool_pick_best(&elites->pool, picks);
    g_ptr_array_sort(archive, compare_fitness);
    for (int i = 0; i < MIN((int)archive->len, elites->pool.settings.picks); i++) {
        const Member *member = archive->pdata[i];
        Pick pick = {member->pooled->individual, member->pooled->values, "archive",
                     label_cell(elites, member->merit.cell)};
        if (member->merit.violation == 0 || member->pooled->violation == 0)
            g_array_append_val(picks, pick);
    }
}

// ---- Settings ----

static bool find_source(const Problem *problem, const Json *json, Feature *feature, GError **error) {
    const Spec *spec = problem->spec;
    const int counts[] = {1, 1, problem->objective->term_count, spec->metric_count, spec->space.count};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, "raised");
    g_ptr_array_add(names, "lowered");
    for (int i = 0; i < counts[SOURCE_TERM]; i++)
        g_ptr_array_add(names, (char *)problem->objective->terms[i].name);
    for (int i = 0; i < counts[SOURCE_METRIC]; i++)
        g_ptr_array_add(names, (char *)spec->metrics[i].name);
    for (int i = 0; i < counts[SOURCE_PARAMETER]; i++)
        g_ptr_array_add(names, (char *)spec->space.parameters[i].name);
    g_ptr_array_add(names, NULL);
    feature->index = text_find(json->key, (const char *const *)names->pdata);
    if (feature->index < 0) {
        g_autofree char *suggestion = text_suggest(json->key, (const char *const *)names->pdata);
        return json_fail(json, error, "no term, metric or parameter has this name; %s", suggestion);
    }
    feature->name = names->pdata[feature->index];
    for (feature->source = 0; feature->source < SOURCE_PARAMETER && feature->index >= counts[feature->source];
         feature->source++)
        feature->index -= counts[feature->source];
    return feature->source != SOURCE_METRIC ||
           !spec->scenarios[spec->metrics[feature->index].scenario].held_out ||
           json_fail(json, error, "this metric's scenario is held out of the search");
}

static bool read_features(Elites *elites, const Json *map, GError **error) {
    JSON_EACH (json, map) {
        if (fields_is_comment(json) || json->type == JSON_NULL)
            continue;
        if (elites->feature_count == MOST_FEATURES)
            return json_fail(map, error, "expected at most %d features", MOST_FEATURES);
        Feature *feature = &elites->features[elites->feature_count++];
        feature->bins = 5;
        if (!find_source(elites->pool.problem, json, feature, error) ||
            !fields_read(json, feature_fields, feature, error))
            return false;
        if (feature->low >= feature->high)
            return json_fail(json, error, "the range is empty: \"low\" must be below \"high\"");
        if (feature->source == SOURCE_TERM)
            pool_watch_term(&elites->pool, feature->index);
        if (feature->source == SOURCE_METRIC)
            elites->pool.watched[feature->index] = true;
    }
    return true;
}

// How many parameters a patch raises, and how many it lowers.
static void choose_features(Elites *elites) {
    const Space *space = &elites->pool.problem->spec->space;
    double high = 5 * (1 + floor(space->free_count / (space->arbitrary_original ? 5.0 : 50.0)));
    elites->features[elites->feature_count++] = (Feature){0, high, 5, "raised", SOURCE_RAISED};
    elites->features[elites->feature_count++] = (Feature){0, high, 5, "lowered", SOURCE_LOWERED};
}

static bool lay_out_grid(Elites *elites, const Json *features, GError **error) {
    if (!read_features(elites, features, error))
        return false;
    if (!elites->feature_count)
        choose_features(elites);
    double cells = 1;
    for (int i = 0; i < elites->feature_count; i++)
        cells *= elites->features[i].bins;
    if (cells > MOST_CELLS)
        return json_fail(features, error, "%.0f cells pass the limit of %d; use fewer bins", cells,
                         MOST_CELLS);
    elites->cell_count = (int)cells;
    elites->bars = g_new(double, elites->cell_count);
    return pool_start(&elites->pool, elites->cell_count * CELL_DEPTH, error);
}

static void elites_close(void *search) {
    Elites *elites = search;
    pool_clear(&elites->pool);
    g_string_chunk_free(elites->labels);
    g_free(elites->bars);
    g_free(elites);
}

static void *elites_open(const Json *json, const Problem *problem, GError **error) {
    Settings settings = {.pool = {.population = 24, .effort = 100, .picks = 100}};
    if (!fields_read(json, settings_fields, &settings, error))
        return NULL;
    Elites *elites = g_new0(Elites, 1);
    pool_init(&elites->pool, problem, settings.pool, &selection);
    elites->labels = g_string_chunk_new(1024);
    if (lay_out_grid(elites, settings.features, error))
        return elites;
    elites_close(elites);
    return NULL;
}

const Optimiser map_elites_optimiser = {
    .name = "map-elites",
    .summary = "MAP-Elites: the best individual of each kind",
    .version = 1,
    .settings = settings_fields,
    .open = elites_open,
    .close = elites_close,
    .planned_games = pool_planned_games,
    .ask = pool_ask,
    .tell = pool_tell,
    .picks = elites_picks,
    .save = pool_save,
    .load = pool_load,
};
