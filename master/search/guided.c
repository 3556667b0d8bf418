// The default search: a genetic algorithm guided by models of the metrics.
//
// The first generation scatters around the start. After each generation the models are fitted to the latest
// trials, and the population is ranked by the fitness that they expect, which pools all of an individual's
// games with what similar individuals showed. The best play again beside new children. The last part of the
// budget races the best alone, on shared seeds.
#include "master/search/moves.h"
#include "master/search/offspring.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MOST_THRIFT = 16, // with little noise, trials shrink until there are so many times the planned number
    PATIENCE = 100,   // without noise, the search ends after so many generations with no new best
    RACERS = 8,
    LONGEST_WALK = 600,
    MOST_SURVIVORS = 32,
    FIRST_SIZE = 48, // the first generation has at least so many individuals
    RESOLUTION =
        10, // trials are large enough when their signal has so many times the variance of their noise
};
constexpr double race_share = 0.2;     // of the budget
constexpr double replay_share = 0.125; // of a generation

// How widely it explores. Each pair holds the values at the start and at the end of the run.
typedef struct {
    double boldness[2], scout_share[2];
    double scout_steps[2];      // in walks whose effect equals a trial's noise
    double steps_per_parameter; // the most
} Temper;

// Independent parameters are learnt fastest by moving all at once, but a long walk wrecks a structured
// genome.
static const Temper for_parameters = {{0.85, 0.65}, {0.9, 0.4}, {30, 15}, 2.5};
static const Temper for_genomes = {{1.2, 0.8}, {0.7, 0.3}, {5, 5}, 0.4};

typedef struct {
    int population, generations, effort, memory, alternatives;
} Settings;

typedef struct {
    int row; // its newest trial in the history
    double breach, risk, fitness;
    double doubt; // about the fitness
} Standing;

typedef struct {
    Settings settings;
    const Problem *problem;
    const Temper *temper;
    int64_t budget;
    int survivors, first_size;
    double planned_trials;
    // The state:
    int64_t told;      // generations
    int64_t spent;     // games
    int64_t next_game; // the first that no trial has played
    int64_t reign;     // generations for which the best has stayed the same
    History history;
    Surrogate *surrogate;
    GArray *members; // the numbers of the survivors, best first, and then of the last generation's others
    // What follows from it:
    bool ranked;
    double change_price;
    GArray *ranking; // rows of the history, best first
} Guided;

static const Field settings_fields[] = {
    {FIELD(Settings, population, FIELD_INT, "Individuals in a generation."), .low = 4, .high = 1000},
    {FIELD(Settings, generations, FIELD_INT,
           "About how many generations share the budget; fewer are wider. Without it, the noise decides."),
     .low = 2, .high = 1000000},
    {FIELD(Settings, effort, FIELD_INT, "How many variants of each child the models screen."), .low = 1,
     .high = 100000},
    {FIELD(Settings, memory, FIELD_INT, "How many of the latest trials the models are fitted to."), .low = 32,
     .high = 4000},
    {FIELD(Settings, alternatives, FIELD_INT, "How many runners-up to measure beside the best."), .high = 31},
    {},
};

// The most parameters that affect one scenario, and so that one model must learn.
static int widest_scenario(const Spec *spec) {
    int widest = 0;
    for (const Scenario *scenario = spec->scenarios; scenario < spec->scenarios + spec->scenario_count;
         scenario++)
        if (!scenario->held_out)
            widest = MAX(widest, scenario->parameters ? scenario->parameter_count : spec->space.count);
    return MIN(widest, spec->space.free_count);
}

static void *guided_open(const Json *json, const Problem *problem, GError **error) {
    const Spec *spec = problem->spec;
    int parameters = widest_scenario(spec);
    Settings settings = {.population = CLAMP(parameters / 8, 16, 32),
                         .effort = CLAMP(2 * spec->space.free_count, 150, 400),
                         .memory = CLAMP(2 * parameters, 400, 800),
                         .alternatives = 2};
    if (!fields_read(json, settings_fields, &settings, error))
        return NULL;
    int64_t scenarios = problem_scenarios(problem);
    if (problem->budget && problem->budget < 2 * scenarios) {
        fail_input(error, "budget: %" PRId64 " games cannot give two individuals a game in each scenario",
                   problem->budget);
        return NULL;
    }
    Guided *guided = g_new(Guided, 1);
    *guided = (Guided){.settings = settings,
                       .problem = problem,
                       .temper = spec->space.genome ? &for_genomes : &for_parameters,
                       .budget = problem_budget(problem),
                       .survivors = MIN(settings.population, MOST_SURVIVORS),
                       .first_size = MAX(settings.population, FIRST_SIZE),
                       .planned_trials = settings.generations
                                             ? (double)settings.generations * settings.population
                                             : MAX(CLAMP(6 * parameters, 440, 4000), 8 * settings.population),
                       .members = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                       .ranking = g_array_new(FALSE, FALSE, sizeof(int))};
    history_init(&guided->history, problem, NULL, settings.memory,
                 2 * guided->first_size + guided->survivors);
    guided->surrogate = surrogate_new(&guided->history, settings.population, problem->measured_games);
    return guided;
}

static void guided_close(void *search) {
    Guided *guided = search;
    surrogate_free(guided->surrogate);
    history_clear(&guided->history);
    g_array_unref(guided->members);
    g_array_unref(guided->ranking);
    g_free(guided);
}

static int64_t guided_planned_games(const void *search) {
    return ((const Guided *)search)->budget;
}

// A stream for one use in the present generation.
static Rng stream(const Guided *guided, const char *use) {
    return rng_for_game(rng_key(guided->problem->seed, use), guided->told, 0);
}

// ---- Ranking ----

static int ranked_row(const Guided *guided, int rank) {
    return g_array_index(guided->ranking, int, rank);
}

static double progress(const Guided *guided) {
    return (double)guided->spent / (double)guided->budget;
}

// A setting that moves evenly from one value to another over the run.
static double ramp(const Guided *guided, const double *ends) {
    return ends[0] + (ends[1] - ends[0]) * progress(guided);
}

static bool racing(const Guided *guided) {
    return progress(guided) >= 1 - race_share;
}

// Unless the terms put a price on changes, each must earn about the least gain that the whole budget can
// show.
static double price_of_change(const Guided *guided) {
    const Objective *objective = guided->problem->objective;
    for (int i = 0; i < objective->term_count; i++)
        if (objective->terms[i].on_parameters && objective->terms[i].weight != 0)
            return 0;
    if (objective->spec->space.arbitrary_original)
        return 0;
    double noise = history_fitness_noise(&guided->history) * surrogate_unshared_noise(guided->surrogate);
    return sqrt(noise * problem_scenarios(guided->problem) / (double)guided->budget);
}

static double expected_fitness(const void *search, const double *values, const Belief *belief) {
    const Guided *guided = search;
    const Space *space = &guided->problem->spec->space;
    double fitness = outlook_fitness(guided->problem->objective, values, belief);
    int changes = 0;
    for (int i = 0; i < space->count && !space->arbitrary_original; i++)
        changes += values[i] != space->original[i];
    double tie_break = 1e-12 * fabs(fitness) + 1e-100;
    return fitness - changes * (guided->change_price + tie_break);
}

static Standing assess(Guided *guided, int judged) {
    const History *history = &guided->history;
    const Objective *objective = guided->problem->objective;
    int row = ranked_row(guided, judged);
    const double *values = history_values(history, row);
    if (!history->records[row].span.count)
        return (Standing){row, INFINITY};
    Belief belief = surrogate_judge(guided->surrogate, judged, racing(guided));
    return (Standing){row, outlook_breach(objective, values), outlook_risk(objective, &belief),
                      expected_fitness(guided, values, &belief), outlook_doubt(objective, &belief)};
}

static int compare_standings(const void *first, const void *second) {
    const Standing *a = first;
    const Standing *b = second;
    if (a->breach != b->breach)
        return a->breach < b->breach ? -1 : 1;
    if (a->risk != b->risk)
        return a->risk < b->risk ? -1 : 1;
    return (a->fitness < b->fitness) - (a->fitness > b->fitness);
}

static void list_member_rows(Guided *guided) {
    g_array_set_size(guided->ranking, 0);
    for (guint i = 0; i < guided->members->len; i++) {
        int row = history_find(&guided->history, g_array_index(guided->members, int64_t, i));
        if (row >= 0)
            g_array_append_val(guided->ranking, row);
    }
}

static void fit(Guided *guided, Rng *rng) {
    list_member_rows(guided);
    surrogate_fit(guided->surrogate, (const int *)guided->ranking->data, (int)guided->ranking->len, rng);
}

// Fits the models and keeps the best members, once for each generation told.
static void rank(Guided *guided) {
    if (guided->ranked)
        return;
    guided->ranked = true;
    Rng rng = stream(guided, "fit");
    fit(guided, &rng);
    guided->change_price = price_of_change(guided);
    g_autoptr(GArray) standings = g_array_new(FALSE, FALSE, sizeof(Standing));
    for (guint i = 0; i < guided->ranking->len; i++) {
        Standing standing = assess(guided, (int)i);
        g_array_append_val(standings, standing);
    }
    g_array_sort(standings, compare_standings); // stable
    // The best stays first. While games are left to settle it, the others rank by how good they may yet
    // prove.
    for (guint i = 0; i < standings->len && progress(guided) < 0.99; i++) {
        Standing *standing = &g_array_index(standings, Standing, i);
        standing->fitness += i == 0 ? INFINITY : standing->doubt;
    }
    g_array_sort(standings, compare_standings);
    g_array_set_size(guided->ranking, 0);
    for (int i = 0; i < MIN((int)standings->len, guided->survivors); i++)
        if (i == 0 || isfinite(g_array_index(standings, Standing, i).breach))
            g_array_append_val(guided->ranking, g_array_index(standings, Standing, i).row);
}

// ---- Asking ----

// The games of a trial if the noise is too great for any number to be enough.
static double planned_trial_games(const Guided *guided) {
    return (double)guided->budget / problem_scenarios(guided->problem) / guided->planned_trials;
}

// With little noise, smaller trials buy more generations, for as long as those bring a new best.
static double choose_games(const Guided *guided, double needed_games) {
    double planned = planned_trial_games(guided) * ramp(guided, (const double[]){0.6, 1.4});
    if (guided->settings.generations)
        return planned;
    if (history_is_noiseless(&guided->history))
        return 0;
    double thrift = fmax(1, MOST_THRIFT - (double)guided->reign);
    return CLAMP(needed_games, planned / thrift, planned);
}

// Whole pairs if it can, since sides take turns at starting.
static Span next_span(const Guided *guided, double games, int64_t most) {
    int64_t count = games < 1 ? 1 : 2 * llrint(games / 2 + 0.01);
    return (Span){guided->next_game, count <= most ? count : most - (most > 1 && most % 2)};
}

static double longest_walk(const Guided *guided) {
    return fmin(guided->temper->steps_per_parameter * guided->problem->spec->space.free_count, LONGEST_WALK);
}

static void ask_first(Guided *guided, int64_t left, Generation *generation) {
    const Problem *problem = guided->problem;
    const Space *space = &problem->spec->space;
    int count = (int)MIN(guided->first_size, MAX(2, left / 4));
    Span span = next_span(guided, planned_trial_games(guided) * 0.8, left / count);
    Rng rng = stream(guided, "ask");
    g_autofree double *values = g_new(double, space->count + 1);
    int64_t start = offspring_enter(&guided->history, problem->start, span, generation)->individual;
    for (int tries = 0; generation->count < count && tries < 4 * count; tries++) {
        move_scatter(problem, &rng, 1 + rng_below(&rng, 2 + (int)longest_walk(guided)), values);
        Trial *trial = offspring_enter(&guided->history, values, span, generation);
        if (trial && !space->arbitrary_original)
            trial->parents[0] = start;
    }
}

static void replay(const Guided *guided, int rank, Span span, Generation *generation) {
    offspring_enter(&guided->history, history_values(&guided->history, ranked_row(guided, rank)), span,
                    generation);
}

// Halves the field in each round.
static void ask_race(const Guided *guided, int64_t left, Generation *generation) {
    double whole = race_share * (double)guided->budget / problem_scenarios(guided->problem);
    int rounds = (int)CLAMP(ceil(3 * (double)left / whole - 0.3), 1, 3);
    int count = (int)MIN(MIN(left, guided->ranking->len), rounds == 1 ? 3 : RACERS >> (3 - rounds));
    Span span = next_span(guided, (double)left / rounds / count, left / count);
    for (int i = 0; i < count; i++)
        replay(guided, i, span, generation);
}

static Parent parent_of_rank(const Guided *guided, int rank) {
    int row = ranked_row(guided, rank);
    return (Parent){guided->history.records[row].individual, history_values(&guided->history, row)};
}

// The better ranks more often.
static Parent choose_parent(const void *search, Rng *rng) {
    const Guided *guided = search;
    double unit = rng_unit(rng);
    return parent_of_rank(guided, (int)(unit * unit * guided->ranking->len));
}

static void ask_children(Guided *guided, int64_t left, double needed_games, Generation *generation) {
    const Settings *settings = &guided->settings;
    int count = (int)MIN(settings->population, left);
    Span span = next_span(guided, choose_games(guided, needed_games), left / count);
    Rng rng = stream(guided, "ask");
    bool noisy = needed_games > (double)span.count / 2;
    replay(guided, 0, span, generation);
    for (int i = 1; i < count * replay_share && noisy; i++)
        replay(guided, draw_size(&rng, guided->ranking->len) - 1, span, generation);
    // A walk of so many steps changes the metrics by as much as a trial's noise does.
    double telling_steps = surrogate_games_to_resolve_step(guided->surrogate) / (double)span.count;
    Nursery nursery = {guided->problem,
                       &guided->history,
                       guided->surrogate,
                       .search = guided,
                       .choose_parent = choose_parent,
                       .worth = expected_fitness,
                       .boldness = ramp(guided, guided->temper->boldness),
                       .effort = settings->effort,
                       .revisit = noisy,
                       .scout_share = ramp(guided, guided->temper->scout_share),
                       .scout_steps = fmin(longest_walk(guided),
                                           3 + ramp(guided, guided->temper->scout_steps) * telling_steps)};
    Parent best = parent_of_rank(guided, 0);
    for (int i = 0;
         i < count * replay_share && (progress(guided) > 0.4 || !noisy) && generation->count + 2 < count; i++)
        offspring_prune(&nursery, &rng, best, span, generation);
    offspring_add(&nursery, &rng, count - generation->count, span, generation);
    // With nothing new within reach, the search is over unless the race has something to settle.
    if (generation->count == 1 && count > 1)
        generation->count = 0;
}

static void guided_ask(void *search, Generation *generation) {
    Guided *guided = search;
    int64_t left =
        MIN(generation->games_left, guided->budget - guided->spent) / problem_scenarios(guided->problem);
    if (left < 2 || (guided->told && (double)left < planned_trial_games(guided) / 4))
        return;
    if (!guided->told) {
        ask_first(guided, left, generation);
        return;
    }
    bool noisy = !history_is_noiseless(&guided->history);
    if (!noisy && guided->reign > MAX(PATIENCE, guided->told / 2))
        return;
    rank(guided);
    double needed_games =
        RESOLUTION * surrogate_games_to_resolve(guided->surrogate, guided->settings.population);
    if (!racing(guided) || !noisy)
        ask_children(guided, left, needed_games, generation);
    if (!generation->count && noisy)
        ask_race(guided, left, generation);
}

// ---- Telling and saving ----

static void enrol(Guided *guided, int64_t individual) {
    for (guint i = 0; i < guided->members->len; i++)
        if (g_array_index(guided->members, int64_t, i) == individual)
            return;
    g_array_append_val(guided->members, individual);
}

static void guided_tell(void *search, const Generation *generation) {
    Guided *guided = search;
    bool same_best = guided->told && g_array_index(guided->members, int64_t, 0) ==
                                         guided->history.records[ranked_row(guided, 0)].individual;
    guided->reign = same_best ? guided->reign + 1 : 0;
    g_array_set_size(guided->members, 0);
    for (guint i = 0; i < guided->ranking->len; i++)
        enrol(guided, guided->history.records[ranked_row(guided, (int)i)].individual);
    history_add(&guided->history, generation, (const int64_t *)guided->members->data,
                (int)guided->members->len);
    for (int i = 0; i < generation->count; i++) {
        enrol(guided, generation->trials[i]->individual);
        guided->spent += trial_games(generation->trials[i], guided->problem->spec);
    }
    guided->next_game += trial_span(generation->trials[0], guided->problem->spec).count;
    guided->told++;
    guided->ranked = false;
    surrogate_learn(guided->surrogate);
    // While fits are cheap and the first guesses about the game may be far off, take several steps.
    Rng rng = stream(guided, "learn");
    for (int64_t i = guided->told; i < 4; i++) {
        fit(guided, &rng);
        surrogate_learn(guided->surrogate);
    }
}

static void guided_picks(void *search, GArray *picks) {
    Guided *guided = search;
    rank(guided);
    for (int i = 0; i < MIN((int)guided->ranking->len, 1 + guided->settings.alternatives); i++) {
        int row = ranked_row(guided, i);
        Pick pick = {guided->history.records[row].individual, history_values(&guided->history, row),
                     "alternative"};
        g_array_append_val(picks, pick);
    }
}

static void guided_save(const void *search, GByteArray *out) {
    const Guided *guided = search;
    bytes_put_int(out, guided->told);
    bytes_put_int(out, guided->spent);
    bytes_put_int(out, guided->next_game);
    bytes_put_int(out, guided->reign);
    bytes_put_int(out, guided->members->len);
    bytes_put(out, guided->members->data, sizeof(int64_t) * guided->members->len);
    history_save(&guided->history, out);
    surrogate_save(guided->surrogate, out);
}

static void guided_load(void *search, Reader *reader) {
    Guided *guided = search;
    guided->told = bytes_get_int(reader, 0, G_MAXINT64);
    guided->spent = bytes_get_int(reader, 0, G_MAXINT64);
    guided->next_game = bytes_get_int(reader, 0, G_MAXINT64);
    guided->reign = bytes_get_int(reader, 0, G_MAXINT64);
    g_array_set_size(guided->members, bytes_get_int(reader, 0, guided->history.capacity));
    bytes_get(reader, guided->members->data, sizeof(int64_t) * guided->members->len);
    history_load(&guided->history, reader);
    surrogate_load(guided->surrogate, reader);
    guided->ranked = false;
    list_member_rows(guided);
    reader->broken |= guided->told && !guided->ranking->len;
}

const Optimiser guided_optimiser = {
    .name = "guided",
    .summary = "a noise-aware genetic algorithm, guided by models of the metrics",
    .version = 1,
    .settings = settings_fields,
    .open = guided_open,
    .close = guided_close,
    .planned_games = guided_planned_games,
    .ask = guided_ask,
    .tell = guided_tell,
    .picks = guided_picks,
    .save = guided_save,
    .load = guided_load,
};
