#include "master/search/response.h"

#include "master/objective/outlook.h"

#include <math.h>
#include <string.h>

enum { MOVES_PER_PARAMETER = 200, IMAGINED_MOVES_PER_PARAMETER = 50 };
// Slopes change as the centre moves, so with each generation the earlier probes count for this much less.
constexpr double fading = 0.8;
constexpr double heat = 0.08; // the worst move that a climb accepts at first, as a share of a typical one

void response_init(Response *response, const Problem *problem) {
    const Spec *spec = problem->spec;
    const Objective *objective = problem->objective;
    *response = (Response){.problem = problem,
                           .judged = g_array_new(FALSE, FALSE, sizeof(int)),
                           .uses = g_new0(GArray *, spec->space.count + 1),
                           .centre = g_memdup2(problem->start, sizeof(double) * (spec->space.count + 1)),
                           .levels = g_new0(Level, spec->metric_count + 1),
                           .slopes = g_new0(Slopes, spec->scenario_count)};
    for (int i = 0; i < spec->metric_count; i++)
        response->levels[i].value = NAN;
    g_autofree bool *judged = g_new0(bool, spec->metric_count + 1);
    for (const Term *term = objective->terms;
         term < objective->terms + objective->term_count + objective->constraint_count; term++)
        for (int i = 0; !term->on_parameters && term->weight != 0 && i < term->member_count; i++)
            judged[term->members[i]] = true;
    for (int i = 0; i < spec->space.count; i++)
        response->uses[i] = g_array_new(FALSE, FALSE, sizeof(Use));
    for (int scenario = 0; scenario < spec->scenario_count; scenario++) {
        Slopes *slopes = &response->slopes[scenario];
        slopes_init(slopes, spec, scenario, judged);
        g_array_append_vals(response->judged, slopes->metrics, slopes->metric_count);
        for (Use use = {scenario, 0}; use.position < slopes->parameter_count; use.position++)
            g_array_append_val(response->uses[slopes->parameters[use.position]], use);
        response->state_size += slopes_state_size(slopes);
        response->most_features = MAX(response->most_features, slopes->features);
    }
}

void response_allocate(Response *response) {
    for (int i = 0; i < response->problem->spec->scenario_count; i++)
        slopes_allocate(&response->slopes[i]);
}

void response_clear(Response *response) {
    const Spec *spec = response->problem->spec;
    for (int i = 0; i < spec->scenario_count; i++)
        slopes_clear(&response->slopes[i]);
    for (int i = 0; i < spec->space.count; i++)
        g_array_unref(response->uses[i]);
    g_array_unref(response->judged);
    void *blocks[] = {response->uses, response->centre, response->levels, response->slopes};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}

// ---- Learning ----

static int judged_metric(const Response *response, guint index) {
    return g_array_index(response->judged, int, index);
}

// Weighs what the centre's trials showed against what was expected of it.
static void measure_centre(Response *response, const Generation *generation, int trials, int metric) {
    Level *level = &response->levels[metric];
    double games =
        (double)generation->trials[0]->spans[response->problem->spec->metrics[metric].scenario].count;
    double sum = 0;
    double squares = 0;
    int count = 0;
    for (int i = 0; i < trials; i++) {
        double value = generation->trials[i]->metrics[metric];
        count += isfinite(value) != 0;
        sum += isfinite(value) ? value : 0;
        squares += isfinite(value) ? value * value : 0;
    }
    if (count < 2)
        return;
    level->noise += fmax(squares - sum * sum / count, 0) * games;
    level->noise_weight += count - 1;
    double variance = level->noise / level->noise_weight / games / count;
    bool known = !isnan(level->value) && variance > 0;
    double trust = known ? level->variance / (level->variance + variance) : 1;
    level->value = known ? level->value + trust * (sum / count - level->value) : sum / count;
    level->variance = trust * variance;
}

void response_learn(Response *response, const Generation *generation, int centre_trials) {
    const Spec *spec = response->problem->spec;
    for (guint i = 0; i < response->judged->len; i++)
        measure_centre(response, generation, centre_trials, judged_metric(response, i));
    for (int s = 0; s < spec->scenario_count; s++) {
        if (generation->count > centre_trials)
            slopes_fade(&response->slopes[s], fading);
        for (Trial **pair = generation->trials + centre_trials; pair < generation->trials + generation->count;
             pair += 2)
            if (pair[0]->feasible && pair[1]->feasible)
                slopes_add_pair(&response->slopes[s], &spec->space, pair[0], pair[1]);
        slopes_fit(&response->slopes[s]);
    }
    kin_pool(&spec->space, response->uses, response->slopes);
}

// ---- Guessing ----

// An individual near the centre, with what is expected of it. The arrays are by the spec's metrics.
typedef struct {
    double *values, *metrics, *variances, *errors, *margins;
    double caution;
} Guess;

// The centre. Free its `values` afterwards.
static Guess guess_new(const Response *response, double caution) {
    const Spec *spec = response->problem->spec;
    size_t width = (size_t)spec->metric_count + 1;
    double *values = g_new0(double, spec->space.count + 4 * width);
    double *numbers = values + spec->space.count;
    Guess guess = {values, numbers, numbers + width, numbers + 2 * width, numbers + 3 * width, caution};
    memcpy(values, response->centre, sizeof(double) * spec->space.count);
    for (int metric = 0; metric < spec->metric_count; metric++) {
        guess.metrics[metric] = response->levels[metric].value;
        guess.variances[metric] = response->levels[metric].variance;
    }
    return guess;
}

static void guess_set(const Response *response, Guess *guess, int index, double value) {
    const Space *space = &response->problem->spec->space;
    Shift shift =
        slopes_shift(&space->parameters[index], response->centre[index], guess->values[index], value);
    for (guint i = 0; i < response->uses[index]->len; i++) {
        const Use *use = &g_array_index(response->uses[index], Use, i);
        slopes_predict(&response->slopes[use->scenario], use->position, &shift, guess->metrics,
                       guess->variances);
    }
    guess->values[index] = value;
    space_follow(space, guess->values);
}

typedef struct {
    double breach, risk, fitness;
} Merit;

static Merit guess_merit(const Response *response, const Guess *guess) {
    const Objective *objective = response->problem->objective;
    for (guint i = 0; i < response->judged->len; i++) {
        int metric = judged_metric(response, i);
        guess->errors[metric] = guess->caution * sqrt(fmax(guess->variances[metric], 0));
        guess->margins[metric] = OUTLOOK_SAFETY * guess->errors[metric];
    }
    Belief belief = {guess->metrics, guess->errors, guess->margins};
    return (Merit){outlook_breach(objective, guess->values), outlook_risk(objective, &belief),
                   outlook_fitness(objective, guess->values, &belief)};
}

static bool is_acceptable(Merit next, Merit now, double tolerance) {
    if (next.breach != now.breach)
        return next.breach < now.breach;
    return next.risk != now.risk ? next.risk < now.risk : next.fitness > now.fitness - tolerance;
}

// A parameter that is off its original, if a few tries find one; else any.
static int pick_changed(const Space *space, const double *values, Rng *rng) {
    int index = 0;
    for (int tries = 0; tries < 64 && (!tries || values[index] == space->original[index]); tries++)
        index = space->free[rng_below(rng, space->free_count)];
    return index;
}

// Threshold accepting. Half the moves also take back a step, which lets it work at a limit on the patch's
// size.
static void improve_guess(const Response *response, Guess *guess, int effort, Rng *rng) {
    const Space *space = &response->problem->spec->space;
    int moves = effort * space->free_count;
    Merit now = guess_merit(response, guess);
    double typical_change = 0;
    for (int move = 1; move <= moves; move++) {
        int undone = pick_changed(space, guess->values, rng);
        double was_undone = guess->values[undone];
        int kind = rng_below(rng, 8);
        if (kind < 4 && was_undone != space->original[undone])
            guess_set(
                response, guess, undone,
                slopes_step(&space->parameters[undone], was_undone, was_undone < space->original[undone]));
        int moved = space->free[rng_below(rng, space->free_count)];
        double was_moved = guess->values[moved];
        if (kind > 0)
            guess_set(response, guess, moved,
                      slopes_step(&space->parameters[moved], was_moved, rng_below(rng, 2)));
        Merit next = guess_merit(response, guess);
        typical_change += (fabs(next.fitness - now.fitness) - typical_change) / MIN(move, 100);
        if (is_acceptable(next, now, typical_change * heat * fmax(0, 1 - 1.25 * move / moves))) {
            now = next;
        } else {
            guess_set(response, guess, moved, was_moved);
            guess_set(response, guess, undone, was_undone);
        }
    }
}

bool response_move(Response *response, double caution, Rng *rng) {
    const Spec *spec = response->problem->spec;
    size_t size = sizeof(double) * spec->space.count;
    Guess guess = guess_new(response, caution);
    g_autofree double *values = guess.values;
    Merit staying = guess_merit(response, &guess);
    improve_guess(response, &guess, MOVES_PER_PARAMETER, rng);
    if (!is_acceptable(guess_merit(response, &guess), staying, 0) || !memcmp(values, response->centre, size))
        return false;
    for (int metric = 0; metric < spec->metric_count; metric++) {
        response->levels[metric].value = guess.metrics[metric];
        response->levels[metric].variance = fmax(guess.variances[metric], 0);
    }
    memcpy(response->centre, values, size);
    return true;
}

void response_imagine(Response *response, Rng *rng, double *values) {
    const Spec *spec = response->problem->spec;
    Rng shake = {rng_next(rng)};
    Rng unshake = shake;
    for (int s = 0; s < spec->scenario_count; s++)
        slopes_shake(&response->slopes[s], 1, &shake);
    Guess guess = guess_new(response, 0);
    improve_guess(response, &guess, IMAGINED_MOVES_PER_PARAMETER, rng);
    memcpy(values, guess.values, sizeof(double) * spec->space.count);
    g_free(guess.values);
    for (int s = 0; s < spec->scenario_count; s++)
        slopes_shake(&response->slopes[s], -1, &unshake);
}

void response_save(const Response *response, GByteArray *out) {
    const Spec *spec = response->problem->spec;
    bytes_put(out, response->centre, sizeof(double) * spec->space.count);
    for (guint i = 0; i < response->judged->len; i++)
        BYTES_PUT(out, response->levels[judged_metric(response, i)]);
    for (int s = 0; s < spec->scenario_count; s++)
        bytes_put(out, response->slopes[s].sums, slopes_state_size(&response->slopes[s]));
}

void response_load(Response *response, Reader *reader) {
    const Spec *spec = response->problem->spec;
    bytes_get(reader, response->centre, sizeof(double) * spec->space.count);
    for (guint i = 0; i < response->judged->len; i++)
        BYTES_GET(reader, response->levels[judged_metric(response, i)]);
    for (int s = 0; s < spec->scenario_count; s++)
        bytes_get(reader, response->slopes[s].sums, slopes_state_size(&response->slopes[s]));
}
