#include "master/search/search.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

int problem_scenarios(const Problem *problem) {
    int count = 0;
    for (int i = 0; i < problem->spec->scenario_count; i++)
        count += !problem->spec->scenarios[i].held_out;
    return count;
}

int64_t problem_budget(const Problem *problem) {
    return problem->budget ? problem->budget : MAX(120000, 2000 * (int64_t)problem_scenarios(problem));
}

uint64_t individual_hash(const Space *space, const double *values) {
    return XXH3_64bits(values, sizeof(double) * space->count);
}

Trial *trial_new(const Problem *problem) {
    const Spec *spec = problem->spec;
    Trial *trial = g_new0(Trial, 1);
    trial->values = g_new0(double, spec->space.count + 1);
    trial->spans = g_new0(Span, spec->scenario_count);
    trial->tally = g_new0(int64_t, spec->counter_count);
    trial->metrics = g_new0(double, spec->metric_count + 1);
    trial->terms = g_new0(double, problem->objective->term_count + 1);
    return trial;
}

void trial_free(Trial *trial) {
    g_free(trial->values);
    g_free(trial->spans);
    g_free(trial->tally);
    g_free(trial->metrics);
    g_free(trial->terms);
    g_free(trial);
}

Span trial_span(const Trial *trial, const Spec *spec) {
    int i = 0;
    while (i + 1 < spec->scenario_count && !trial->spans[i].count)
        i++;
    return trial->spans[i];
}

int64_t trial_games(const Trial *trial, const Spec *spec) {
    int64_t games = 0;
    for (int i = 0; i < spec->scenario_count; i++)
        games += trial->tally[spec->scenarios[i].first_counter + TALLY_GAMES];
    return games;
}

Trial *generation_add(Generation *generation, int64_t individual, const double *values, Span span) {
    const Spec *spec = generation->problem->spec;
    if (generation->count == generation->capacity) {
        generation->capacity = 2 * generation->capacity + 1;
        generation->trials = g_renew(Trial *, generation->trials, generation->capacity);
        for (int i = generation->count; i < generation->capacity; i++)
            generation->trials[i] = NULL;
    }
    Trial **slot = &generation->trials[generation->count++];
    Trial *trial = *slot = *slot ? *slot : trial_new(generation->problem);
    trial->individual = individual;
    trial->parents[0] = trial->parents[1] = NO_INDIVIDUAL;
    trial->feasible = true;
    memcpy(trial->values, values, sizeof(double) * spec->space.count);
    memset(trial->tally, 0, sizeof(int64_t) * spec->counter_count);
    for (int i = 0; i < spec->scenario_count; i++)
        trial->spans[i] = spec->scenarios[i].held_out ? (Span){0, 0} : span;
    return trial;
}

int64_t generation_new_individual(Generation *generation) {
    return ++generation->last_individual;
}

int64_t generation_number_individual(Generation *generation, const double *values) {
    const Space *space = &generation->problem->spec->space;
    bool original = !memcmp(values, space->original, sizeof(double) * space->count);
    return original ? ORIGINAL_INDIVIDUAL : generation_new_individual(generation);
}

static bool played_in_full(const Trial *trial, const Spec *spec) {
    for (int i = 0; i < spec->scenario_count; i++)
        if (!spec->scenarios[i].held_out && !trial->spans[i].count)
            return false;
    return true;
}

void trial_score(Trial *trial, const Problem *problem) {
    const Objective *objective = problem->objective;
    objective_metrics(problem->spec, trial->tally, trial->metrics);
    trial->fitness = objective_fitness(objective, trial->values, trial->metrics, trial->terms);
    trial->violation = objective_violation(objective, trial->values, trial->metrics);
    if (trial->feasible && played_in_full(trial, problem->spec))
        return;
    trial->fitness = trial->feasible ? NAN : -INFINITY;
    trial->violation = -trial->fitness;
    for (int i = 0; i < objective->term_count; i++)
        if (!objective->terms[i].on_parameters)
            trial->terms[i] = NAN;
}

bool trial_beats(const Trial *a, const Trial *b) {
    return a->violation != b->violation ? a->violation < b->violation : a->fitness > b->fitness;
}

void generation_clear(Generation *generation) {
    for (int i = 0; i < generation->capacity && generation->trials[i]; i++)
        trial_free(generation->trials[i]);
    g_free(generation->trials);
    *generation = (Generation){};
}
