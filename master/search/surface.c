// A response-surface search, for hundreds of parameters whose steps each do too little to be seen alone.
//
// A generation plays pairs of probes, which between them move many parameters a step from the centre, so that
// each game says something about all of those. Regression gives every step's effect (response.h). The centre
// plays too, which keeps its own metrics exact where effects do not add up. It then moves to the individual
// of which most is expected, counting the doubt that grows with each step of the move.
//
// Probes that change everything measure effects far from the centre. So they come to change only the
// parameters that might belong in the best patch.
#include "master/search/response.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    CENTRE_TRIALS = 6,        // in a generation; their spread tells the noise
    PAIRS_PER_FEATURE = 10,   // in the whole search
    SETTLING_GENERATIONS = 3, // share the last part of the budget, without probes
    IMAGINED_PATCHES = 6,
    MOST_STATE_BYTES = 256 << 20,
};
enum { STEP_DOWN = 1, STEP_UP = 2 };
constexpr double centre_share = 0.15; // of the games of a generation with probes

typedef struct {
    int generations;
} Settings;

typedef struct {
    Settings settings;
    const Problem *problem;
    int pairs; // in a generation
    // The state:
    int64_t told, spent, next_game;
    int64_t individual; // the centre's number; NO_INDIVIDUAL if it has not played yet
    int64_t parent;
    Response response;
    uint8_t *promising; // for each parameter, the steps that every pair of probes tries
} Surface;

static const Field settings_fields[] = {
    {FIELD(Settings, generations, FIELD_INT, "How many generations share the budget."), .low = 3,
     .high = 1000},
    {},
};

static void surface_close(void *search) {
    Surface *surface = search;
    response_clear(&surface->response);
    g_free(surface->promising);
    g_free(surface);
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
    *surface =
        (Surface){.settings = settings, .problem = problem, .promising = g_malloc0(spec->space.count + 1)};
    response_init(&surface->response, problem);
    surface->pairs = MAX(PAIRS_PER_FEATURE * surface->response.most_features / settings.generations, 16);
    int64_t least = (int64_t)problem_scenarios(problem) * 2 * (CENTRE_TRIALS + 2) * 3;
    bool good =
        numeric || fail_input(error, "the method \"surface\" needs numbers that can change one by one");
    good =
        good && (surface->response.state_size <= MOST_STATE_BYTES ||
                 fail_input(error, "the method \"surface\" would need more than %d MiB; lock some parameters",
                            MOST_STATE_BYTES >> 20));
    good = good &&
           (problem_budget(problem) >= least ||
            fail_input(error, "budget: the method \"surface\" needs at least %" PRId64 " games here", least));
    if (good)
        response_allocate(&surface->response);
    else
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

static double progress(const Surface *surface) {
    return (double)surface->spent / (double)problem_budget(surface->problem);
}

// The chance that a pair of probes tries a parameter that is not promising.
static double curiosity(const Surface *surface) {
    double left = 1 - progress(surface);
    return 0.8 * left * left;
}

static void add_probes(const Surface *surface, Rng *rng, Span span, Generation *generation) {
    const Space *space = &surface->problem->spec->space;
    Trial *probes[2];
    for (int i = 0; i < 2; i++) {
        probes[i] =
            generation_add(generation, generation_new_individual(generation), surface->response.centre, span);
        probes[i]->parents[0] = generation->trials[0]->individual;
    }
    for (int i = 0; i < space->free_count; i++) {
        int index = space->free[i];
        int steps = rng_unit(rng) < curiosity(surface) ? STEP_DOWN | STEP_UP : 0;
        steps = surface->promising[index] ? surface->promising[index] : steps;
        if (!steps)
            continue;
        bool up = steps == (STEP_DOWN | STEP_UP) ? rng_below(rng, 2) : steps == STEP_UP;
        probes[rng_below(rng, 2)]->values[index] =
            slopes_step(&space->parameters[index], surface->response.centre[index], up);
    }
    for (int i = 0; i < 2; i++)
        space_follow(space, probes[i]->values);
}

// Whole pairs of games, since sides take turns at starting.
static int64_t even_games(double games) {
    return MAX(2, 2 * (int64_t)(games / 2));
}

// The end of the budget goes to the centre alone: to settle it, and last a token number of games to log it.
static void surface_ask(void *search, Generation *generation) {
    const Surface *surface = search;
    const Problem *problem = surface->problem;
    int scenarios = problem_scenarios(problem);
    int64_t left = MIN(generation->games_left, problem_budget(problem) - surface->spent) / scenarios;
    double planned = (double)problem_budget(problem) / scenarios / surface->settings.generations;
    bool settling = surface->told && (double)left <= 1.5 * planned;
    planned /= settling ? SETTLING_GENERATIONS : 1;
    double share = fmin(fmax(planned, 2 * (CENTRE_TRIALS + 2)), (double)left - 2);
    bool closing = share < 2 * CENTRE_TRIALS || share < planned / 4;
    if (left < 1 || (closing && surface->individual != NO_INDIVIDUAL))
        return;
    bool probing = !closing && !settling && share >= 2 * (CENTRE_TRIALS + 2);
    int64_t individual = surface->individual
                             ? surface->individual
                             : generation_number_individual(generation, surface->response.centre);
    Span span = {surface->next_game,
                 closing ? left : even_games(share * (probing ? centre_share : 1) / CENTRE_TRIALS)};
    for (int i = 0; i < (closing ? 1 : CENTRE_TRIALS); i++, span.first += span.count)
        generation_add(generation, individual, surface->response.centre, span)->parents[0] = surface->parent;
    if (!probing)
        return;
    double games = share - (double)span.count * CENTRE_TRIALS;
    Rng rng = stream(surface, "probes");
    span.count = even_games(games / 2 / surface->pairs + 1);
    for (int64_t pairs = (int64_t)(games / 2) / span.count; pairs > 0; pairs--, span.first += span.count)
        add_probes(surface, &rng, span, generation);
}

// ---- Telling ----

// Promising steps are those that might improve the centre, and those that would undo its changes.
static void choose_promising(Surface *surface, Rng *rng) {
    const Space *space = &surface->problem->spec->space;
    const double *centre = surface->response.centre;
    g_autofree double *values = g_memdup2(space->original, sizeof(double) * space->count);
    memset(surface->promising, 0, space->count);
    for (int patch = 0; patch <= IMAGINED_PATCHES; patch++) {
        if (patch > 0)
            response_imagine(&surface->response, rng, values);
        for (int i = 0; i < space->count; i++)
            surface->promising[i] |= (values[i] < centre[i]) * STEP_DOWN | (values[i] > centre[i]) * STEP_UP;
    }
}

static void learn_and_move(Surface *surface, const Generation *generation) {
    response_learn(&surface->response, generation, CENTRE_TRIALS);
    Rng rng = stream(surface, "move");
    if (response_move(&surface->response, 0.3 + 0.7 * progress(surface), &rng)) {
        surface->parent = surface->individual;
        surface->individual = NO_INDIVIDUAL;
    }
    if (generation->count > CENTRE_TRIALS)
        choose_promising(surface, &rng);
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
    if (generation->count >= CENTRE_TRIALS)
        learn_and_move(surface, generation);
    surface->told++;
    if (surface->individual != NO_INDIVIDUAL)
        surface->parent = NO_INDIVIDUAL;
}

static void surface_picks(void *search, GArray *picks) {
    const Surface *surface = search;
    Pick pick = {surface->individual, surface->response.centre};
    g_array_append_val(picks, pick);
}

static void surface_save(const void *search, GByteArray *out) {
    const Surface *surface = search;
    const Spec *spec = surface->problem->spec;
    const int64_t counts[] = {surface->told, surface->spent, surface->next_game, surface->individual,
                              surface->parent};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        bytes_put_int(out, counts[i]);
    bytes_put(out, surface->promising, spec->space.count);
    response_save(&surface->response, out);
}

static void surface_load(void *search, Reader *reader) {
    Surface *surface = search;
    const Spec *spec = surface->problem->spec;
    int64_t *counts[] = {&surface->told, &surface->spent, &surface->next_game, &surface->individual,
                         &surface->parent};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        *counts[i] = bytes_get_int(reader, 0, G_MAXINT64);
    bytes_get(reader, surface->promising, spec->space.count);
    response_load(&surface->response, reader);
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
