// A response-surface search, for hundreds of parameters whose steps each do too little to be seen alone.
//
// A generation plays pairs of probes, which between them move every parameter a step from the centre, so that
// each game says something about all of them. Regression gives every step's effect (slopes.h). The centre
// plays too, which keeps its own metrics exact where effects do not add up. It then moves to the individual
// of which most is expected, counting the doubt that grows with each step of the move.
#include "master/objective/outlook.h"
#include "master/search/slopes.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    CENTRE_TRIALS = 6,     // in a generation; their spread tells the noise
    PAIRS_PER_FEATURE = 4, // in the whole search
    MOVES_PER_PARAMETER = 200,
    MOST_STATE_BYTES = 256 << 20,
};
static const double centre_share = 0.15; // of the games of a generation with probes

typedef struct {
    int generations;
} Settings;

// What is known of one of the centre's metrics.
typedef struct {
    double value, variance;
    double noise, noise_weight; // their ratio is the variance of one game
} Level;

// Where a parameter stands in a scenario's list.
typedef struct {
    int scenario, position;
} Use;

typedef struct {
    Settings settings;
    const Problem *problem;
    GArray *judged; // indices of metrics
    GArray **uses;  // for each parameter
    int pairs;      // in a generation
    // The state:
    int64_t told, spent, next_game;
    int64_t individual; // the centre's number; NO_INDIVIDUAL if it has not played yet
    int64_t parent;
    double *centre;
    Level *levels;  // for each of the spec's metrics
    Slopes *slopes; // for each scenario
} Surface;

static const Field settings_fields[] = {
    {FIELD(Settings, generations, FIELD_INT, "How many generations share the budget."), .low = 3,
     .high = 1000},
    {0},
};

static void surface_close(void *search) {
    Surface *surface = search;
    const Spec *spec = surface->problem->spec;
    for (int i = 0; i < spec->scenario_count; i++)
        slopes_clear(&surface->slopes[i]);
    for (int i = 0; i < spec->space.count; i++)
        g_array_unref(surface->uses[i]);
    g_array_unref(surface->judged);
    void *blocks[] = {surface->uses, surface->centre, surface->levels, surface->slopes, surface};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}

// Returns the size of the models' state.
static size_t plan_models(Surface *surface) {
    const Spec *spec = surface->problem->spec;
    const Objective *objective = surface->problem->objective;
    g_autofree bool *judged = g_new0(bool, spec->metric_count + 1);
    for (const Term *term = objective->terms;
         term < objective->terms + objective->term_count + objective->constraint_count; term++)
        for (int i = 0; !term->on_parameters && term->weight != 0 && i < term->member_count; i++)
            judged[term->members[i]] = true;
    for (int i = 0; i < spec->space.count; i++)
        surface->uses[i] = g_array_new(FALSE, FALSE, sizeof(Use));
    size_t size = 0;
    int features = 0;
    for (int scenario = 0; scenario < spec->scenario_count; scenario++) {
        Slopes *slopes = &surface->slopes[scenario];
        slopes_init(slopes, spec, scenario, judged);
        g_array_append_vals(surface->judged, slopes->metrics, slopes->metric_count);
        for (Use use = {scenario, 0}; use.position < slopes->parameter_count; use.position++)
            g_array_append_val(surface->uses[slopes->parameters[use.position]], use);
        size += slopes_state_size(slopes);
        features = MAX(features, slopes->features);
    }
    surface->pairs = MAX(PAIRS_PER_FEATURE * features / surface->settings.generations, 16);
    return size;
}

static void *surface_open(const Json *json, const Problem *problem, GError **error) {
    const Spec *spec = problem->spec;
    Settings settings = {.generations = 10};
    if (!fields_read(json, settings_fields, &settings, error))
        return NULL;
    bool numeric = !spec->space.genome;
    for (int i = 0; i < spec->space.free_count; i++)
        numeric &= spec->space.parameters[spec->space.free[i]].kind != PARAMETER_CHOICE;
    Surface *surface = g_new(Surface, 1);
    *surface = (Surface){.settings = settings,
                         .problem = problem,
                         .judged = g_array_new(FALSE, FALSE, sizeof(int)),
                         .uses = g_new0(GArray *, spec->space.count + 1),
                         .centre = g_memdup2(problem->start, sizeof(double) * (spec->space.count + 1)),
                         .levels = g_new0(Level, spec->metric_count + 1),
                         .slopes = g_new0(Slopes, spec->scenario_count)};
    size_t size = plan_models(surface);
    int64_t least = (int64_t)problem_scenarios(problem) * 2 * (CENTRE_TRIALS + 2) * 3;
    bool good =
        numeric || fail_input(error, "the method \"surface\" needs numbers that can change one by one");
    good =
        good && (size <= MOST_STATE_BYTES ||
                 fail_input(error, "the method \"surface\" would need more than %d MiB; lock some parameters",
                            MOST_STATE_BYTES >> 20));
    good = good &&
           (problem_budget(problem) >= least ||
            fail_input(error, "budget: the method \"surface\" needs at least %" PRId64 " games here", least));
    for (int i = 0; good && i < spec->scenario_count; i++)
        slopes_allocate(&surface->slopes[i]);
    if (!good)
        g_clear_pointer(&surface, surface_close);
    return surface;
}

static int64_t surface_planned_games(const void *search) {
    return problem_budget(((const Surface *)search)->problem);
}

// ---- Asking ----

static Rng stream(const Surface *surface, const char *use) {
    return rng_for_game(rng_key(surface->problem->seed, use), surface->told, 0);
}

// A step the given way or, at the end of the range, the other.
static double step_from(const Parameter *parameter, double value, bool up) {
    double step = up ? slopes_unit(parameter) : -slopes_unit(parameter);
    double moved = parameter_snap(parameter, value + step);
    return moved != value ? moved : parameter_snap(parameter, value - step);
}

static void add_probes(const Surface *surface, Rng *rng, Span span, Generation *generation) {
    const Space *space = &surface->problem->spec->space;
    Trial *probes[2];
    for (int i = 0; i < 2; i++) {
        probes[i] = generation_add(generation, generation_new_individual(generation), surface->centre, span);
        probes[i]->parents[0] = generation->trials[0]->individual;
    }
    for (int i = 0; i < space->free_count; i++) {
        int index = space->free[i];
        int choice = rng_below(rng, 4);
        probes[choice / 2]->values[index] =
            step_from(&space->parameters[index], surface->centre[index], choice % 2);
    }
    for (int i = 0; i < 2; i++)
        space_follow(space, probes[i]->values);
}

// Whole pairs of games, since sides take turns at starting.
static int64_t even_games(double games) {
    return MAX(2, 2 * (int64_t)(games / 2));
}

// The budget's last two shares go to the centre alone: one to settle it, and a token one to log it.
static void surface_ask(void *search, Generation *generation) {
    const Surface *surface = search;
    const Problem *problem = surface->problem;
    int scenarios = problem_scenarios(problem);
    int64_t left = MIN(generation->games_left, problem_budget(problem) - surface->spent) / scenarios;
    double planned = (double)problem_budget(problem) / scenarios / surface->settings.generations;
    double share = fmin(fmax(planned, 2 * (CENTRE_TRIALS + 2)), (double)left - 2);
    bool closing = share < 2 * CENTRE_TRIALS || share < planned / 4;
    if (left < 1 || (closing && surface->individual != NO_INDIVIDUAL))
        return;
    bool probing =
        !closing && share >= 2 * (CENTRE_TRIALS + 2) && (!surface->told || (double)left > 1.5 * share);
    int64_t individual =
        surface->individual ? surface->individual : generation_number_individual(generation, surface->centre);
    Span span = {surface->next_game,
                 closing ? left : even_games(share * (probing ? centre_share : 1) / CENTRE_TRIALS)};
    for (int i = 0; i < (closing ? 1 : CENTRE_TRIALS); i++, span.first += span.count)
        generation_add(generation, individual, surface->centre, span)->parents[0] = surface->parent;
    if (!probing)
        return;
    double games = share - (double)span.count * CENTRE_TRIALS;
    Rng rng = stream(surface, "probes");
    span.count = even_games(games / 2 / surface->pairs + 1);
    for (int64_t pairs = (int64_t)(games / 2) / span.count; pairs > 0; pairs--, span.first += span.count)
        add_probes(surface, &rng, span, generation);
}

// ---- Telling ----

static int judged_metric(const Surface *surface, guint index) {
    return g_array_index(surface->judged, int, index);
}

// Weighs what the centre's trials showed against what was expected of it.
static void measure_centre(Surface *surface, const Generation *generation, int metric) {
    Level *level = &surface->levels[metric];
    double games =
        (double)generation->trials[0]->spans[surface->problem->spec->metrics[metric].scenario].count;
    double sum = 0;
    double squares = 0;
    int count = 0;
    for (int i = 0; i < CENTRE_TRIALS; i++) {
        double value = generation->trials[i]->metrics[metric];
        count += isfinite(value) != 0;
        sum += isfinite(value) ? value : 0;
        squares += isfinite(value) ? value * value : 0;
    }
    if (!surface->told)
        level->value = NAN;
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

// An individual near the centre, with what is expected of it. The arrays are by the spec's metrics.
typedef struct {
    double *values, *metrics, *variances, *errors, *margins;
} Guess;

static void guess_set(const Surface *surface, Guess *guess, int index, double value) {
    const Space *space = &surface->problem->spec->space;
    double from = guess->values[index];
    double further = (fabs(value - surface->centre[index]) - fabs(from - surface->centre[index])) /
                     slopes_unit(&space->parameters[index]);
    for (guint i = 0; i < surface->uses[index]->len; i++) {
        const Use *use = &g_array_index(surface->uses[index], Use, i);
        const Slopes *slopes = &surface->slopes[use->scenario];
        slopes_predict(slopes, space, use->position, from, value, guess->metrics);
        for (int m = 0; m < slopes->metric_count; m++)
            guess->variances[slopes->metrics[m]] += further * slopes->variances[m];
    }
    guess->values[index] = value;
    space_follow(space, guess->values);
}

typedef struct {
    double breach, risk, fitness;
} Merit;

static Merit guess_merit(const Surface *surface, const Guess *guess) {
    const Objective *objective = surface->problem->objective;
    for (guint i = 0; i < surface->judged->len; i++) {
        int metric = judged_metric(surface, i);
        guess->errors[metric] = sqrt(fmax(guess->variances[metric], 0));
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
static void improve_guess(const Surface *surface, Guess *guess, Rng *rng) {
    const Space *space = &surface->problem->spec->space;
    int moves = MOVES_PER_PARAMETER * space->free_count;
    Merit now = guess_merit(surface, guess);
    double typical_change = 0;
    for (int move = 1; move <= moves; move++) {
        int undone = pick_changed(space, guess->values, rng);
        double was_undone = guess->values[undone];
        int kind = rng_below(rng, 8);
        if (kind < 4 && was_undone != space->original[undone])
            guess_set(
                surface, guess, undone,
                step_from(&space->parameters[undone], was_undone, was_undone < space->original[undone]));
        int moved = space->free[rng_below(rng, space->free_count)];
        double was_moved = guess->values[moved];
        if (kind > 0)
            guess_set(surface, guess, moved,
                      step_from(&space->parameters[moved], was_moved, rng_below(rng, 2)));
        Merit next = guess_merit(surface, guess);
        typical_change += (fabs(next.fitness - now.fitness) - typical_change) / MIN(move, 100);
        if (is_acceptable(next, now, typical_change * 0.3 * fmax(0, 1 - 1.25 * move / moves))) {
            now = next;
        } else {
            guess_set(surface, guess, moved, was_moved);
            guess_set(surface, guess, undone, was_undone);
        }
    }
}

static void move_centre(Surface *surface) {
    const Spec *spec = surface->problem->spec;
    size_t size = sizeof(double) * spec->space.count;
    size_t width = (size_t)spec->metric_count + 1;
    g_autofree double *values = g_memdup2(surface->centre, size + sizeof(double));
    g_autofree double *numbers = g_new0(double, 4 * width);
    Guess guess = {values, numbers, numbers + width, numbers + 2 * width, numbers + 3 * width};
    for (int metric = 0; metric < spec->metric_count; metric++) {
        guess.metrics[metric] = surface->levels[metric].value;
        guess.variances[metric] = surface->levels[metric].variance;
    }
    Rng rng = stream(surface, "move");
    Merit staying = guess_merit(surface, &guess);
    improve_guess(surface, &guess, &rng);
    if (!is_acceptable(guess_merit(surface, &guess), staying, 0) || !memcmp(values, surface->centre, size))
        return;
    for (int metric = 0; metric < spec->metric_count; metric++) {
        surface->levels[metric].value = guess.metrics[metric];
        surface->levels[metric].variance = fmax(guess.variances[metric], 0);
    }
    memcpy(surface->centre, values, size);
    surface->parent = surface->individual;
    surface->individual = NO_INDIVIDUAL;
}

static void surface_tell(void *search, const Generation *generation) {
    Surface *surface = search;
    const Spec *spec = surface->problem->spec;
    surface->individual = generation->trials[0]->individual;
    for (int i = 0; i < generation->count; i++) {
        surface->spent += trial_games(generation->trials[i], spec);
        for (int s = 0; s < spec->scenario_count; s++) {
            const Span *span = &generation->trials[i]->spans[s];
            surface->next_game = MAX(surface->next_game, (span->first + span->count + 1) / 2 * 2);
            surface->spent += generation->trials[i]->feasible ? 0 : span->count;
        }
    }
    if (generation->count >= CENTRE_TRIALS) {
        for (guint i = 0; i < surface->judged->len; i++)
            measure_centre(surface, generation, judged_metric(surface, i));
        for (int s = 0; s < spec->scenario_count; s++) {
            for (Trial **pair = generation->trials + CENTRE_TRIALS;
                 pair < generation->trials + generation->count; pair += 2)
                if (pair[0]->feasible && pair[1]->feasible)
                    slopes_add_pair(&surface->slopes[s], &spec->space, pair[0], pair[1]);
            slopes_fit(&surface->slopes[s]);
        }
        move_centre(surface);
    }
    surface->told++;
    if (surface->individual != NO_INDIVIDUAL)
        surface->parent = NO_INDIVIDUAL;
}

static void surface_picks(void *search, GArray *picks) {
    const Surface *surface = search;
    Pick pick = {surface->individual, surface->centre};
    g_array_append_val(picks, pick);
}

static void surface_save(const void *search, GByteArray *out) {
    const Surface *surface = search;
    const Spec *spec = surface->problem->spec;
    const int64_t counts[] = {surface->told, surface->spent, surface->next_game, surface->individual,
                              surface->parent};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        bytes_put_int(out, counts[i]);
    bytes_put(out, surface->centre, sizeof(double) * spec->space.count);
    for (guint i = 0; i < surface->judged->len; i++)
        BYTES_PUT(out, surface->levels[judged_metric(surface, i)]);
    for (int s = 0; s < spec->scenario_count; s++)
        bytes_put(out, surface->slopes[s].sums, slopes_state_size(&surface->slopes[s]));
}

static void surface_load(void *search, Reader *reader) {
    Surface *surface = search;
    const Spec *spec = surface->problem->spec;
    int64_t *counts[] = {&surface->told, &surface->spent, &surface->next_game, &surface->individual,
                         &surface->parent};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        *counts[i] = bytes_get_int(reader, 0, G_MAXINT64);
    bytes_get(reader, surface->centre, sizeof(double) * spec->space.count);
    for (guint i = 0; i < surface->judged->len; i++)
        BYTES_GET(reader, surface->levels[judged_metric(surface, i)]);
    for (int s = 0; s < spec->scenario_count; s++)
        bytes_get(reader, surface->slopes[s].sums, slopes_state_size(&surface->slopes[s]));
}

const Optimiser surface_optimiser = {
    .name = "surface",
    .summary = "regression on probes around one centre, for hundreds of parameters with small effects",
    .version = 1,
    .settings = settings_fields,
    .open = surface_open,
    .close = surface_close,
    .planned_games = surface_planned_games,
    .ask = surface_ask,
    .tell = surface_tell,
    .picks = surface_picks,
    .save = surface_save,
    .load = surface_load,
};
