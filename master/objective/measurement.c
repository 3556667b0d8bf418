#include "master/objective/measurement.h"

#include <math.h>
#include <string.h>

Measurement *measurement_new(const Spec *spec, const double *values, int64_t games) {
    Measurement *measurement = g_new0(Measurement, 1);
    measurement->values = g_new0(double, spec->space.count + 1);
    memcpy(measurement->values, values, sizeof(double) * spec->space.count);
    measurement->games = games;
    measurement->block_count = (int)MIN(games, MOST_BLOCKS);
    measurement->blocks = g_new0(int64_t, (size_t)measurement->block_count * spec->counter_count);
    return measurement;
}

void measurement_free(Measurement *measurement) {
    if (!measurement)
        return;
    g_free(measurement->values);
    g_free(measurement->blocks);
    g_free(measurement->infeasible);
    g_free(measurement->tally);
    g_free(measurement->metrics);
    g_free(measurement->terms);
    g_free(measurement);
}

int64_t measurement_block_start(const Measurement *measurement, int block) {
    if (block == measurement->block_count)
        return measurement->games;
    // Sides take turns at starting, so blocks of whole pairs are alike.
    int64_t unit = measurement->games >= 2 * (int64_t)measurement->block_count ? 2 : 1;
    return measurement->games / unit * block / measurement->block_count * unit;
}

// The metrics with each block left out in turn.
typedef struct {
    const Spec *spec;
    const Measurement *measurement;
    double *metrics;
    double *without; // metric by metric, MOST_BLOCKS each
} Jackknife;

static Jackknife *jackknife_new(const Spec *spec, const Measurement *measurement) {
    Jackknife *jackknife = g_new(Jackknife, 1);
    *jackknife = (Jackknife){spec, measurement, g_new(double, spec->metric_count + 1),
                             g_new(double, ((size_t)spec->metric_count + 1) * MOST_BLOCKS)};
    objective_metrics(spec, measurement->tally, jackknife->metrics);
    g_autofree int64_t *rest = g_new(int64_t, spec->counter_count);
    for (int b = 0; b < measurement->block_count; b++) {
        const int64_t *block = measurement->blocks + (size_t)b * spec->counter_count;
        for (int i = 0; i < spec->counter_count; i++)
            rest[i] = (int64_t)((uint64_t)measurement->tally[i] - (uint64_t)block[i]);
        for (int i = 0; i < spec->metric_count; i++)
            jackknife->without[(size_t)i * MOST_BLOCKS + b] = spec_metric(spec, i, rest);
    }
    return jackknife;
}

static void jackknife_free(Jackknife *jackknife) {
    g_free(jackknife->metrics);
    g_free(jackknife->without);
    g_free(jackknife);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Jackknife, jackknife_free)

static Uncertain uncertain_metric(const Jackknife *jackknife, int index) {
    const Metric *metric = &jackknife->spec->metrics[index];
    Uncertain x =
        uncertain_from_jackknife(jackknife->metrics[index], jackknife->without + (size_t)index * MOST_BLOCKS,
                                 jackknife->measurement->block_count);
    int trials = jackknife->spec->scenarios[metric->scenario].first_counter + metric->denominator;
    if (metric->share && !isnan(x.value))
        uncertain_use_binomial(&x, (double)jackknife->measurement->tally[trials]);
    return x;
}

static GArray *parts_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Uncertain));
}

static Uncertain fold_parts(const GArray *parts, Fold fold) {
    return parts->len ? uncertain_fold((const Uncertain *)parts->data, (int)parts->len, fold) : (Uncertain){};
}

// The members that have a value, each shaped (unless they are to be pooled) and times its factor.
static GArray *uncertain_members(const Jackknife *jackknife, const Term *term) {
    GArray *members = parts_new();
    for (int i = 0; i < term->member_count && !term->on_parameters; i++) {
        Uncertain x = uncertain_metric(jackknife, term->members[i]);
        if (isnan(x.value))
            x = (Uncertain){.value = term->missing};
        if (isnan(x.value))
            continue;
        x = uncertain_scale(term->pool == FOLD_NONE ? uncertain_shape(x, term) : x, term->factors[i], 0);
        g_array_append_val(members, x);
    }
    return members;
}

// Appends the parts whose sum has a term's noise, and returns its value. Parts stay apart as long as they
// can, so that those which two individuals share can cancel exactly.
static double append_parts(const Jackknife *jackknife, const Term *term, GArray *parts) {
    g_autoptr(GArray) members = uncertain_members(jackknife, term);
    double factor = term_multiplier(term) * term->scale;
    if (members->len && (term->pool != FOLD_NONE || term->combine > FOLD_MEAN)) {
        Uncertain one = term->pool != FOLD_NONE ? uncertain_shape(fold_parts(members, term->pool), term)
                                                : fold_parts(members, term->combine);
        g_array_append_val(g_array_set_size(members, 0), one);
    } else if (members->len && term->combine == FOLD_MEAN) {
        factor /= members->len;
    }
    for (guint i = 0; i < members->len; i++) {
        Uncertain part = uncertain_scale(g_array_index(members, Uncertain, i), factor, 0);
        g_array_append_val(parts, part);
    }
    return term_value(term, jackknife->spec, jackknife->measurement->values, jackknife->metrics);
}

static Estimate estimate_around(double value, const GArray *parts) {
    Uncertain sum = fold_parts(parts, FOLD_SUM);
    sum.value = value;
    return uncertain_estimate(&sum);
}

static double append_fitness_parts(const Jackknife *jackknife, const Objective *objective, GArray *parts) {
    double fitness = 0;
    for (int i = 0; i < objective->term_count; i++)
        if (objective->terms[i].weight != 0)
            fitness += append_parts(jackknife, &objective->terms[i], parts);
    return fitness;
}

static bool add_blocks(Measurement *measurement, const Spec *spec, GError **error) {
    g_free(measurement->tally);
    measurement->tally = g_new0(int64_t, spec->counter_count);
    for (int b = 0; b < measurement->block_count; b++)
        if (!tally_add(measurement->tally, measurement->blocks + (size_t)b * spec->counter_count,
                       spec->counter_count))
            return fail_run(error, "a counter overflowed; play fewer games, or use a coarser resolution");
    return true;
}

bool measurement_assess(Measurement *measurement, const Objective *objective, GError **error) {
    const Spec *spec = objective->spec;
    if (!add_blocks(measurement, spec, error))
        return false;
    g_autoptr(Jackknife) jackknife = jackknife_new(spec, measurement);
    measurement->metrics = g_renew(Estimate, measurement->metrics, spec->metric_count + 1);
    for (int i = 0; i < spec->metric_count; i++) {
        Uncertain metric = uncertain_metric(jackknife, i);
        measurement->metrics[i] = uncertain_estimate(&metric);
    }
    int count = objective->term_count + objective->constraint_count;
    measurement->terms = g_renew(Estimate, measurement->terms, count + 1);
    g_autoptr(GArray) parts = parts_new();
    for (int i = 0; i < count; i++) {
        double value = append_parts(jackknife, &objective->terms[i], g_array_set_size(parts, 0));
        measurement->terms[i] = estimate_around(value, parts);
    }
    double fitness = append_fitness_parts(jackknife, objective, g_array_set_size(parts, 0));
    measurement->fitness = estimate_around(measurement->infeasible ? NAN : fitness, parts);
    measurement->violation = objective_violation(objective, measurement->values, jackknife->metrics);
    return true;
}

static bool same_part(const Uncertain *a, const Uncertain *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): only the very same games may cancel
    return memcmp(a, b, sizeof *a) == 0;
}

Estimate measurement_gain(const Objective *objective, const Measurement *before, const Measurement *after) {
    g_autoptr(Jackknife) of_before = jackknife_new(objective->spec, before);
    g_autoptr(Jackknife) of_after = jackknife_new(objective->spec, after);
    g_autoptr(GArray) lost = parts_new();
    g_autoptr(GArray) gained = parts_new();
    append_fitness_parts(of_before, objective, lost);
    append_fitness_parts(of_after, objective, gained);
    bool same = lost->len == gained->len &&
                !memcmp(before->blocks, after->blocks,
                        sizeof(int64_t) * before->block_count * objective->spec->counter_count);
    g_autoptr(GArray) parts = parts_new();
    for (guint i = 0; i < MAX(lost->len, gained->len) && !same; i++) {
        const Uncertain *old = i < lost->len ? &g_array_index(lost, Uncertain, i) : NULL;
        const Uncertain *new = i < gained->len ? &g_array_index(gained, Uncertain, i) : NULL;
        // Equal counts may still come from different games, on either side of an undecided threshold.
        if (old && new && same_part(old, new) && old->jump_down + old->jump_up == 0)
            continue;
        Uncertain pair[] = {new ? *new : (Uncertain){}, old ? uncertain_scale(*old, -1, 0) : (Uncertain){}};
        g_array_append_vals(parts, pair, 2);
    }
    return estimate_around(after->fitness.value - before->fitness.value, parts);
}
