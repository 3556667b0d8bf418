#include "master/search/surrogate.h"

#include "master/search/atlas.h"
#include "master/search/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SEPARATE_MODELS = 8, // beyond them, scenarios with the same parameters share a model
    MOST_DRAWS = 32,          // further children reuse them, with other signs
    MOST_MODELS = 500,        // beyond them, all do
};

// An individual as one model sees it.
typedef struct {
    double *distances; // from each trial
    double from_centre;
    double effect; // the random function's value
} Place;

typedef struct {
    Model model;
    GArray *axes;    // those that affect it
    GArray *metrics; // as places in the history's list; none in the model of infeasibility
    bool fitted;

    double *draws; // for each trial, its coefficient in each draw
    double *tilts; // how much of the present draw each metric takes
    Place standpoint, probe;
    bool probed;
} Panel;

struct Surrogate {
    const History *history;
    Atlas atlas;
    GPtrArray *panels; // the first models infeasibility
    GPtrArray **users; // for each axis, the panels that it affects
    int draw_width;
    double measured_games;
    GArray *judged;             // the fit's rows
    uint64_t first_key, key;    // of the draws' random functions, and of the present one
    double *values;             // of the standpoint
    double *standing, *probing; // metrics there and at the probe, and last the infeasibility
    double *errors, *margins;
    double *scratch, *sums;
};

static const Space *space_of(const Surrogate *surrogate) {
    return &surrogate->history->spec->space;
}

static void panel_free(void *data) {
    Panel *panel = data;
    model_clear(&panel->model);
    g_array_unref(panel->axes);
    g_array_unref(panel->metrics);

    free(panel->draws);
    free(panel->tilts);
    free(panel->standpoint.distances);
    free(panel->probe.distances);
    g_free(panel);
}

// Takes the axes.
static Panel *add_panel(Surrogate *surrogate, GArray *axes) {
    Panel *panel = g_new0(Panel, 1);
    panel->axes = axes;
    panel->metrics = g_array_new(FALSE, FALSE, sizeof(int));
    g_ptr_array_add(surrogate->panels, panel);
    return panel;
}

// All axes if the scenario is NULL.
static GArray *list_axes(const Space *space, const Scenario *scenario) {
    GArray *axes = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree bool *used = g_new0(bool, space->count + 1);
    for (int i = 0; scenario && i < scenario->parameter_count; i++)
        used[space->parameters[scenario->parameters[i]].leader] = true;
    for (int axis = 0; axis < space->free_count; axis++)
        if (!scenario || !scenario->parameters || used[space->free[axis]])
            g_array_append_val(axes, axis);
    return axes;
}

static Panel *panel_for(Surrogate *surrogate, const Scenario *scenario) {
    int scenarios = surrogate->history->spec->scenario_count;
    g_autoptr(GArray) axes = list_axes(space_of(surrogate), scenarios > MOST_MODELS ? NULL : scenario);
    for (guint i = 1; i < surrogate->panels->len && scenarios > MOST_SEPARATE_MODELS; i++) {
        Panel *panel = surrogate->panels->pdata[i];
        if (panel->axes->len == axes->len &&
            (!axes->len || !memcmp(panel->axes->data, axes->data, sizeof(int) * axes->len)))
            return panel;
    }
    return add_panel(surrogate, g_steal_pointer(&axes));
}

static void equip_panel(Surrogate *surrogate, Panel *panel) {
    int capacity = surrogate->history->capacity;
    model_init(&panel->model, MAX((int)panel->metrics->len, 1), capacity);
    panel->draws = linear_new((size_t)capacity * surrogate->draw_width);
    panel->tilts = linear_new(panel->model.width);
    panel->standpoint.distances = linear_new(capacity);
    panel->probe.distances = linear_new(capacity);
    for (guint i = 0; i < panel->axes->len; i++)
        g_ptr_array_add(surrogate->users[g_array_index(panel->axes, int, i)], panel);
}

Surrogate *surrogate_new(const History *history, int draws, int64_t measured_games) {
    const Spec *spec = history->spec;
    Surrogate *surrogate = g_new(Surrogate, 1);
    *surrogate = (Surrogate){.history = history,
                             .panels = g_ptr_array_new_with_free_func(panel_free),
                             .users = g_new(GPtrArray *, spec->space.free_count + 1),
                             .draw_width = whole_lanes(MIN(draws, MOST_DRAWS)),
                             .measured_games = (double)measured_games,
                             .judged = g_array_new(FALSE, FALSE, sizeof(int)),
                             .errors = g_new0(double, spec->metric_count + 1),
                             .margins = g_new0(double, spec->metric_count + 1),
                             .values = g_new0(double, spec->space.count + 1),
                             .standing = g_new0(double, spec->metric_count + 1),
                             .probing = g_new0(double, spec->metric_count + 1),
                             .scratch = linear_new(history->capacity),
                             .sums = linear_new(whole_lanes(history->metric_count + 2))};
    atlas_init(&surrogate->atlas, history);
    for (int axis = 0; axis < spec->space.free_count; axis++)
        surrogate->users[axis] = g_ptr_array_new();
    Panel *panel = add_panel(surrogate, list_axes(&spec->space, NULL));
    for (int i = 0; i < history->metric_count; i++) {
        int scenario = spec->metrics[history->metrics[i]].scenario;
        if (i == 0 || scenario != spec->metrics[history->metrics[i - 1]].scenario)
            panel = panel_for(surrogate, &spec->scenarios[scenario]);
        g_array_append_val(panel->metrics, i);
    }
    for (guint i = 0; i < surrogate->panels->len; i++)
        equip_panel(surrogate, surrogate->panels->pdata[i]);
    return surrogate;
}

void surrogate_free(Surrogate *surrogate) {
    for (int axis = 0; axis < space_of(surrogate)->free_count; axis++)
        g_ptr_array_unref(surrogate->users[axis]);
    g_ptr_array_unref(surrogate->panels);
    atlas_clear(&surrogate->atlas);
    g_free(surrogate->users);
    g_free(surrogate->values);
    g_free(surrogate->standing);
    g_free(surrogate->probing);
    g_free(surrogate->errors);
    g_free(surrogate->margins);
    g_array_unref(surrogate->judged);
    free(surrogate->scratch);
    free(surrogate->sums);
    g_free(surrogate);
}

// ---- Fitting ----

// Memory that the panels' fits use in turn.
typedef struct {
    Span *spans;
    double *distances, *from_centre, *observed, *shares;
    Symmetric factor;
} Bench;

// False if there is nothing to model.
static bool gather_observations(const History *history, const Panel *panel, Bench *bench) {
    bool any_infeasible = false;
    for (int i = 0; i < history->count; i++) {
        double *observed = bench->observed + (size_t)i * panel->model.width;
        Span span = history->records[i].span;
        any_infeasible |= !span.count;
        bench->spans[i] = panel->metrics->len ? span : (Span){i, 100};
        observed[0] = !span.count;
        for (guint m = 0; m < panel->metrics->len; m++)
            observed[m] = history_observed(history, i)[g_array_index(panel->metrics, int, m)];
    }
    bench->shares[0] = 1;
    for (guint m = 0; m < panel->metrics->len; m++)
        bench->shares[m] = history->shares[g_array_index(panel->metrics, int, m)];
    return panel->metrics->len || any_infeasible;
}

// Each draw's random function at each trial, taken as 0 at the centre.
static void fill_random_effects(const Surrogate *surrogate, Panel *panel) {
    const Atlas *atlas = &surrogate->atlas;
    size_t width = surrogate->draw_width;
    g_autofree double *effects = g_new(double, 2 * width);
    memset(panel->draws, 0, sizeof(double) * width * surrogate->history->count);
    for (guint a = 0; a < panel->axes->len; a++) {
        int axis = g_array_index(panel->axes, int, a);
        const double *coordinates = atlas->coordinates + (size_t)axis * atlas->stride;
        double last = NAN;
        for (size_t d = 0; d < width; d++)
            effects[width + d] =
                atlas_random_effect(atlas, axis, atlas->centre[axis], surrogate->first_key + d);
        for (int i = 0; i < surrogate->history->count; i++) {
            if (coordinates[i] == atlas->centre[axis])
                continue;
            for (size_t d = 0; d < width && coordinates[i] != last; d++)
                effects[d] = atlas_random_effect(atlas, axis, coordinates[i], surrogate->first_key + d) -
                             effects[width + d];
            last = coordinates[i];
            for (size_t d = 0; d < width; d++)
                panel->draws[i * width + d] += effects[d];
        }
    }
}

static void fit_panel(const Surrogate *surrogate, Panel *panel, Bench *bench, const int *rows, Rng *rng) {
    const History *history = surrogate->history;
    Model *model = &panel->model;
    panel->fitted = gather_observations(history, panel, bench);
    if (!panel->fitted)
        return;
    atlas_distances(&surrogate->atlas, (const int *)panel->axes->data, (int)panel->axes->len,
                    bench->from_centre, bench->distances);
    Evidence evidence = {
        history->count, bench->spans, bench->distances,           bench->from_centre, bench->observed,
        bench->shares,  rows,         (int)surrogate->judged->len};
    model_fit(model, &evidence, rng, &bench->factor);
    fill_random_effects(surrogate, panel);
    model_condition(model, &evidence, &bench->factor, rng, panel->draws, surrogate->draw_width);
}

void surrogate_fit(Surrogate *surrogate, const int *rows, int count, Rng *rng) {
    size_t stride = whole_lanes(surrogate->history->count);
    size_t width = whole_lanes(surrogate->history->metric_count + 2);
    double *memory = linear_new(stride * (2 * stride + 1 + width) + width);
    Bench bench = {.spans = g_new(Span, stride), .distances = memory};
    bench.factor = (Symmetric){.cells = memory + stride * stride, .scratch = surrogate->scratch};
    bench.from_centre = bench.factor.cells + stride * stride;
    bench.observed = bench.from_centre + stride;
    bench.shares = bench.observed + stride * width;
    g_array_append_vals(g_array_set_size(surrogate->judged, 0), rows, count);
    surrogate->first_key = rng_next(rng);
    atlas_survey(&surrogate->atlas, rows[0]);
    for (guint i = 0; i < surrogate->panels->len; i++)
        fit_panel(surrogate, surrogate->panels->pdata[i], &bench, rows, rng);
    g_free(bench.spans);
    free(memory);
    surrogate_begin(surrogate, 0, 0, rng);
}

void surrogate_learn(Surrogate *surrogate) {
    for (guint i = 0; i < surrogate->panels->len; i++) {
        Panel *panel = surrogate->panels->pdata[i];
        panel->model.weights = panel->fitted ? panel->model.learnt : panel->model.weights;
    }
}

void surrogate_save(const Surrogate *surrogate, GByteArray *out) {
    for (guint i = 0; i < surrogate->panels->len; i++)
        BYTES_PUT(out, ((Panel *)surrogate->panels->pdata[i])->model.weights);
}

void surrogate_load(Surrogate *surrogate, Reader *reader) {
    for (guint i = 0; i < surrogate->panels->len; i++)
        BYTES_GET(reader, ((Panel *)surrogate->panels->pdata[i])->model.weights);
}

// ---- Predicting ----

// Where a panel's metric stands among the spec's. The infeasibility comes after them all.
static int metric_index(const Surrogate *surrogate, const Panel *panel, int metric) {
    const History *history = surrogate->history;
    return panel->metrics->len ? history->metrics[g_array_index(panel->metrics, int, metric)]
                               : history->spec->metric_count;
}

// Of one judged row, or the mean of all for -1.
static double variance_of(const Surrogate *surrogate, const Model *model, Grade grade, int judged) {
    double variance = judged >= 0 ? model->variances[grade][judged] : 0;
    for (guint j = 0; j < surrogate->judged->len && judged < 0; j++)
        variance += model->variances[grade][j] / surrogate->judged->len;
    return variance;
}

// The errors of one judged row, and the margins of another.
static void set_errors(Surrogate *surrogate, int judged, int margins_of) {
    for (guint i = 1; i < surrogate->panels->len; i++) {
        const Panel *panel = surrogate->panels->pdata[i];
        const Model *model = &panel->model;
        for (Grade grade = 0; grade < GRADE_COUNT; grade++) {
            double error = sqrt(variance_of(surrogate, model, grade, judged));
            double margin = OUTLOOK_SAFETY * sqrt(model->variances[grade][margins_of] +
                                                  model_noise(model, grade) / surrogate->measured_games);
            for (int m = 0; m < model->metric_count; m++) {
                if (model->grades[m] != grade)
                    continue;
                surrogate->errors[metric_index(surrogate, panel, m)] = model->scales[m] * error;
                surrogate->margins[metric_index(surrogate, panel, m)] = model->scales[m] * margin;
            }
        }
    }
}

Belief surrogate_judge(Surrogate *surrogate, int judged, bool wary) {
    const History *history = surrogate->history;
    int row = g_array_index(surrogate->judged, int, judged);
    Belief belief = surrogate_predict(surrogate, history_values(history, row)).belief;
    set_errors(surrogate, judged, wary ? judged : 0);
    double *certain = surrogate->sums;
    history_certainties(history, row, certain);
    for (int i = 0; i < history->metric_count; i++) {
        if (isnan(certain[i]))
            continue;
        surrogate->probing[history->metrics[i]] = certain[i];
        surrogate->errors[history->metrics[i]] = surrogate->margins[history->metrics[i]] = 0;
    }
    return belief;
}

double surrogate_unshared_noise(const Surrogate *surrogate) {
    double part = 0;
    for (guint i = 1; i < surrogate->panels->len; i++) {
        const Model *model = &((Panel *)surrogate->panels->pdata[i])->model;
        part += (1 - model->weights.parts[PART_SHARED_LUCK] / model_noise(model, GRADE_CLEAR)) /
                (surrogate->panels->len - 1);
    }
    return part;
}

double surrogate_games_to_resolve(const Surrogate *surrogate, int newest) {
    double games = 0;
    for (guint i = 1; i < surrogate->panels->len; i++) {
        const Model *model = &((Panel *)surrogate->panels->pdata[i])->model;
        double distance = 0;
        bool varies = false;
        for (int row = MAX(0, model->count - newest); row < model->count; row++)
            distance += model->from_centre[row] / newest;
        for (int m = 0; m < model->metric_count; m++)
            varies |= model->scales[m] > 0;
        if (distance > 0 && varies)
            games = fmax(games, model_games_to_resolve(model, distance));
    }
    return games;
}

double surrogate_games_to_resolve_step(const Surrogate *surrogate) {
    double games = INFINITY;
    for (guint i = 1; i < surrogate->panels->len; i++)
        games = fmin(games, model_games_to_resolve(&((Panel *)surrogate->panels->pdata[i])->model, 1));
    return games;
}

static void predict_panel(Surrogate *surrogate, const Panel *panel, const Place *place, double *metrics) {
    const Model *model = &panel->model;
    double *sums = memcpy(surrogate->sums, model->means, sizeof(double) * model->width);
    model_covariances(model, place->distances, place->from_centre, surrogate->scratch);
    linear_add_rows(sums, model->width, surrogate->scratch, model->coefficients, model->width, model->count);
    double error = place->effect + sums[model->metric_count];
    for (int m = 0; m < model->metric_count; m++)
        metrics[metric_index(surrogate, panel, m)] = sums[m] + panel->tilts[m] * error;
}

void surrogate_begin(Surrogate *surrogate, int draw, double boldness, Rng *rng) {
    const History *history = surrogate->history;
    draw %= surrogate->draw_width;
    surrogate->key = surrogate->first_key + draw;
    set_errors(surrogate, -1, 0);
    surrogate->standing[history->spec->metric_count] = 0;
    memcpy(surrogate->values, history_values(history, g_array_index(surrogate->judged, int, 0)),
           sizeof(double) * space_of(surrogate)->count);
    for (guint p = 0; p < surrogate->panels->len; p++) {
        Panel *panel = surrogate->panels->pdata[p];
        Model *model = &panel->model;
        if (!panel->fitted)
            continue;
        // The draw rides along in the model's spare column. All metrics share it, each with a sign of its
        // own.
        for (size_t i = 0; i < (size_t)model->count; i++)
            model->coefficients[i * model->width + model->metric_count] =
                panel->draws[i * surrogate->draw_width + draw];
        double clear = variance_of(surrogate, model, GRADE_CLEAR, -1);
        double faintness = clear > 0 ? sqrt(variance_of(surrogate, model, GRADE_FAINT, -1) / clear) : 1;
        for (guint m = 0; m < panel->metrics->len; m++)
            panel->tilts[m] = (rng_next(rng) & 1 ? boldness : -boldness) * model->scales[m] *
                              sqrt(model->weights.parts[PART_ADDITIVE]) *
                              (model->grades[m] == GRADE_FAINT ? faintness : 1);
        memcpy(panel->standpoint.distances, model->from_centre, sizeof(double) * model->count);
        panel->standpoint.from_centre = panel->standpoint.effect = 0;
        predict_panel(surrogate, panel, &panel->standpoint, surrogate->standing);
    }
}

VECTORISED static void add_shifts(const double *from, const double *restrict shifts, int count, double *to) {
#pragma GCC ivdep
    for (int i = 0; i < count; i++)
        to[i] = from[i] + shifts[i];
}

static void shift_probes(Surrogate *surrogate, int axis, double old_value, double new_value) {
    const Atlas *atlas = &surrogate->atlas;
    double from = atlas_coordinate(atlas, axis, old_value);
    double to = atlas_coordinate(atlas, axis, new_value);
    double outward = atlas_from_centre(atlas, axis, to) - atlas_from_centre(atlas, axis, from);
    double effect = atlas_random_effect(atlas, axis, to, surrogate->key) -
                    atlas_random_effect(atlas, axis, from, surrogate->key);
    atlas_shift(atlas, axis, from, to, surrogate->scratch);
    for (guint i = 0; i < surrogate->users[axis]->len; i++) {
        Panel *panel = surrogate->users[axis]->pdata[i];
        if (!panel->fitted)
            continue;
        const Place *place = panel->probed ? &panel->probe : &panel->standpoint;
        add_shifts(place->distances, surrogate->scratch, atlas->stride, panel->probe.distances);
        panel->probe.from_centre = place->from_centre + outward;
        panel->probe.effect = place->effect + effect;
        panel->probed = true;
    }
}

Prediction surrogate_predict(Surrogate *surrogate, const double *values) {
    const Space *space = space_of(surrogate);
    int metrics = surrogate->history->spec->metric_count;
    for (guint i = 0; i < surrogate->panels->len; i++)
        ((Panel *)surrogate->panels->pdata[i])->probed = false;
    for (int axis = 0; axis < space->free_count; axis++)
        if (values[space->free[axis]] != surrogate->values[space->free[axis]])
            shift_probes(surrogate, axis, surrogate->values[space->free[axis]], values[space->free[axis]]);
    memcpy(surrogate->probing, surrogate->standing, sizeof(double) * (metrics + 1));
    for (guint i = 0; i < surrogate->panels->len; i++) {
        const Panel *panel = surrogate->panels->pdata[i];
        if (panel->probed)
            predict_panel(surrogate, panel, &panel->probe, surrogate->probing);
    }
    return (Prediction){{surrogate->probing, surrogate->errors, surrogate->margins},
                        surrogate->probing[metrics]};
}

Prediction surrogate_move(Surrogate *surrogate, const double *values) {
    Prediction prediction = surrogate_predict(surrogate, values);
    memcpy(surrogate->values, values, sizeof(double) * space_of(surrogate)->count);
    memcpy(surrogate->standing, surrogate->probing,
           sizeof(double) * (surrogate->history->spec->metric_count + 1));
    for (guint i = 0; i < surrogate->panels->len; i++) {
        Panel *panel = surrogate->panels->pdata[i];
        Place left = panel->standpoint;
        panel->standpoint = panel->probed ? panel->probe : left;
        panel->probe = panel->probed ? left : panel->probe;
    }
    return prediction;
}
