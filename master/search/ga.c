// The plain genetic algorithm of Tono's thesis: members above the mean survive, and the rest are replaced by
// mutated crosses of survivors. Everyone plays new games in every generation.
#include "master/search/search.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    int population;
    int64_t generations, games;
    double initial_mutation, mutation;
} Settings;

typedef struct {
    int64_t individual, parents[2];
    bool survives;
} Member;

typedef struct {
    Settings settings;
    const Problem *problem;
    int *survivors; // scratch
    // The state:
    Rng rng;
    int best; // of the last generation; -1 before the first
    Member *members;
    double *genomes;
} Ga;

static const Field settings_fields[] = {
    {FIELD(Settings, population, FIELD_INT, "Individuals in a generation."), .low = 2, .high = 1000000},
    {FIELD(Settings, generations, FIELD_INT64, "The most generations; without it the budget decides."),
     .low = 1, .high = 1e9},
    {FIELD(Settings, games, FIELD_INT64, "Games for each individual in each scenario."), .low = 1,
     .high = 1e8},
    {FIELD(Settings, initial_mutation, FIELD_REAL,
           "The chance that a parameter is redrawn in the first generation."),
     .high = 1},
    {FIELD(Settings, mutation, FIELD_REAL, "The chance that a child's parameter is redrawn."), .high = 1},
    {},
};

static double *genome_of(const Ga *ga, int member) {
    return ga->genomes + (size_t)member * ga->problem->spec->space.count;
}

static size_t genomes_size(const Ga *ga) {
    return sizeof(double) * ga->settings.population * ga->problem->spec->space.count;
}

static int64_t trials_per_game(const Ga *ga) {
    return (int64_t)ga->settings.population * problem_scenarios(ga->problem);
}

static void *ga_open(const Json *json, const Problem *problem, GError **error) {
    Ga ga = {.settings = {.population = 20, .games = 100, .initial_mutation = 0.25, .mutation = 0.05},
             .problem = problem,
             .rng = {rng_key(problem->seed, "ga")},
             .best = -1};
    if (!fields_read(json, settings_fields, &ga.settings, error))
        return NULL;
    if (problem->budget && problem->budget < trials_per_game(&ga)) {
        fail_input(error,
                   "budget: %" PRId64 " games cannot give each of %d individuals a game in each scenario",
                   problem->budget, ga.settings.population);
        return NULL;
    }
    if (genomes_size(&ga) > (size_t)512 << 20) {
        fail_input(error, "search.population: the individuals would pass the limit of 512 MiB");
        return NULL;
    }
    if (!problem->budget && !ga.settings.generations)
        ga.settings.generations = 20;
    ga.survivors = g_new(int, ga.settings.population);
    ga.members = g_new0(Member, ga.settings.population);
    ga.genomes = g_malloc0(genomes_size(&ga) + sizeof(double));
    return g_memdup2(&ga, sizeof ga);
}

static void ga_close(void *search) {
    Ga *ga = search;
    g_free(ga->survivors);
    g_free(ga->members);
    g_free(ga->genomes);
    g_free(ga);
}

static int64_t ga_planned_games(const void *search) {
    const Ga *ga = search;
    double by_generations =
        (double)ga->settings.generations * (double)(ga->settings.games * trials_per_game(ga));
    double by_budget = (double)ga->problem->budget;
    return (int64_t)fmin(by_generations > 0 ? by_generations : 1e18, by_budget > 0 ? by_budget : 1e18);
}

static void seed_population(Ga *ga, Generation *generation) {
    const Space *space = &ga->problem->spec->space;
    size_t size = sizeof(double) * space->count;
    bool from_original = !memcmp(ga->problem->start, space->original, size);
    for (int i = 0; i < ga->settings.population; i++) {
        bool is_original = i == 0 && from_original;
        ga->members[i].individual = is_original ? ORIGINAL_INDIVIDUAL : generation_new_individual(generation);
        memcpy(genome_of(ga, i), ga->problem->start, size);
        if (i > 0 && from_original && space->arbitrary_original) {
            space_sample(space, &ga->rng, genome_of(ga, i));
        } else if (i > 0) {
            space_mutate(space, &ga->rng, ga->settings.initial_mutation, genome_of(ga, i));
            ga->members[i].parents[0] = ga->members[0].individual;
        }
    }
}

static void breed(Ga *ga, Generation *generation) {
    const Space *space = &ga->problem->spec->space;
    int count = 0;
    for (int i = 0; i < ga->settings.population; i++)
        if (ga->members[i].survives)
            ga->survivors[count++] = i;
    for (int i = 0; i < ga->settings.population; i++) {
        if (ga->members[i].survives)
            continue;
        // Two different survivors, if there are two.
        int first = rng_below(&ga->rng, count);
        int second = first + 1 + rng_below(&ga->rng, count - 1);
        int mother = ga->survivors[first];
        int father = ga->survivors[second < count ? second : second - count];
        space_cross(space, &ga->rng, genome_of(ga, mother), genome_of(ga, father), genome_of(ga, i));
        space_mutate(space, &ga->rng, ga->settings.mutation, genome_of(ga, i));
        ga->members[i].individual = generation_new_individual(generation);
        ga->members[i].parents[0] = ga->members[mother].individual;
        ga->members[i].parents[1] = ga->members[father].individual;
    }
}

static void ga_ask(void *search, Generation *generation) {
    Ga *ga = search;
    int64_t affordable = generation->games_left / trials_per_game(ga);
    bool first = ga->best < 0;
    if (ga->settings.generations && generation->number > ga->settings.generations)
        return;
    if (!first && affordable < ga->settings.games)
        return;
    if (first)
        seed_population(ga, generation);
    else
        breed(ga, generation);
    Span span = {(generation->number - 1) * ga->settings.games, MIN(ga->settings.games, affordable)};
    for (int i = 0; i < ga->settings.population; i++) {
        Trial *trial = generation_add(generation, ga->members[i].individual, genome_of(ga, i), span);
        memcpy(trial->parents, ga->members[i].parents, sizeof trial->parents);
    }
}

static bool counts_for_mean(const Trial *trial) {
    return trial->violation == 0 && isfinite(trial->fitness);
}

static void ga_tell(void *search, const Generation *generation) {
    Ga *ga = search;
    double sum = 0;
    int count = 0;
    ga->best = 0;
    for (int i = 0; i < generation->count; i++) {
        const Trial *trial = generation->trials[i];
        sum += counts_for_mean(trial) ? trial->fitness : 0;
        count += counts_for_mean(trial);
        if (trial_beats(trial, generation->trials[ga->best]))
            ga->best = i;
    }
    // The best survives in any case, so there is a parent even when all are equal or break a constraint.
    for (int i = 0; i < generation->count; i++) {
        const Trial *trial = generation->trials[i];
        ga->members[i].survives = i == ga->best || (counts_for_mean(trial) && trial->fitness > sum / count);
    }
}

static void ga_picks(void *search, GArray *picks) {
    const Ga *ga = search;
    Pick pick = {.individual = ga->members[ga->best].individual, .values = genome_of(ga, ga->best)};
    g_array_append_val(picks, pick);
}

static void ga_save(const void *search, GByteArray *out) {
    const Ga *ga = search;
    BYTES_PUT(out, ga->rng);
    bytes_put_int(out, ga->best);
    bytes_put(out, ga->members, sizeof(Member) * ga->settings.population);
    bytes_put(out, ga->genomes, genomes_size(ga));
}

static void ga_load(void *search, Reader *reader) {
    Ga *ga = search;
    BYTES_GET(reader, ga->rng);
    ga->best = (int)bytes_get_int(reader, -1, ga->settings.population - 1);
    bytes_get(reader, ga->members, sizeof(Member) * ga->settings.population);
    bytes_get(reader, ga->genomes, genomes_size(ga));
}

const Optimiser ga_optimiser = {
    .name = "ga",
    .summary = "the plain genetic algorithm of Tono's thesis",
    .version = 1,
    .settings = settings_fields,
    .open = ga_open,
    .close = ga_close,
    .planned_games = ga_planned_games,
    .ask = ga_ask,
    .tell = ga_tell,
    .picks = ga_picks,
    .save = ga_save,
    .load = ga_load,
};
