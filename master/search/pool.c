#include "master/search/pool.h"

#include "master/search/moves.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    PLANNED_GENERATIONS = 40,
    MOST_MODELLED_CHILDREN = 200,
    MODEL_MEMORY = 400, // trials
    NOISE_MEMORY = 200, // the noise is the mean of about so many replays
};
constexpr double confirming_share = 0.15; // of the budget

static void member_free(void *data) {
    Member *member = data;
    trial_free(member->pooled);
    g_free(member);
}

static int noise_count(const Pool *pool) {
    return pool->problem->spec->metric_count + pool->goal_count + 1;
}

void pool_init(Pool *pool, const Problem *problem, PoolSettings settings, const Selection *selection) {
    *pool = (Pool){problem,
                   settings,
                   .selection = selection,
                   .watched = g_new0(bool, problem->spec->metric_count + 1),
                   .rng = {rng_key(problem->seed, "pool")},
                   .members = g_ptr_array_new_with_free_func(member_free),
                   .hashes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
}

void pool_watch_term(Pool *pool, int term) {
    const Term *watched = &pool->problem->objective->terms[term];
    const Spec *spec = pool->problem->spec;
    for (int i = 0; i < watched->member_count && !watched->on_parameters; i++)
        pool->watched[watched->members[i]] =
            !spec->scenarios[spec->metrics[watched->members[i]].scenario].held_out;
}

bool pool_start(Pool *pool, int most_members, GError **error) {
    const Problem *problem = pool->problem;
    PoolSettings *settings = &pool->settings;
    pool->noise = g_new0(double, noise_count(pool));
    for (int i = 0; i < pool->goal_count; i++)
        for (int t = 0; t < pool->goals[i].count; t++)
            pool_watch_term(pool, pool->goals[i].terms[t]);
    if (settings->effort && settings->population <= MOST_MODELLED_CHILDREN) {
        history_init(&pool->history, problem, pool->watched, MODEL_MEMORY, 4 * settings->population);
        pool->surrogate = surrogate_new(&pool->history, settings->population, problem->measured_games);
    }
    int64_t trials = (int64_t)settings->population * problem_scenarios(problem);
    int64_t affordable = problem_budget(problem) / trials;
    pool->games_chosen = !settings->games;
    if (pool->games_chosen)
        settings->games =
            affordable < 2 * PLANNED_GENERATIONS ? 1 : affordable / (2 * PLANNED_GENERATIONS) * 2;
    if (affordable < settings->games)
        return fail_input(error,
                          "budget: %" PRId64 " games cannot give each of %d individuals %" PRId64
                          " in each scenario",
                          problem_budget(problem), settings->population, settings->games);
    double numbers = problem->spec->space.count + problem->spec->counter_count + problem->spec->metric_count;
    return numbers * (most_members + settings->population) * sizeof(double) <= 512 << 20 ||
           fail_input(error, "search: the individuals that it keeps would pass the limit of 512 MiB");
}

void pool_clear(Pool *pool) {
    if (pool->surrogate)
        surrogate_free(pool->surrogate);
    history_clear(&pool->history);
    g_free(pool->watched);
    g_free(pool->noise);
    g_ptr_array_unref(pool->members);
    g_hash_table_unref(pool->hashes);
    for (int i = 0; i < pool->goal_count; i++)
        g_free(pool->goals[i].terms);
}

int64_t pool_planned_games(const void *search) {
    return problem_budget(((const Pool *)search)->problem);
}

// ---- Judging ----

static bool is_noisy(const Pool *pool) {
    for (int i = 0; i < pool->goal_count + 1; i++)
        if (pool->noise[pool->problem->spec->metric_count + i] > 0)
            return true;
    for (int i = 0; i < pool->problem->spec->metric_count && pool->problem->objective->constraint_count; i++)
        if (pool->noise[i] > 0)
            return true;
    return false;
}

static bool is_modelled(const Pool *pool) {
    return pool->surrogate && is_noisy(pool);
}

static bool is_confirming(const Pool *pool) {
    return (double)pool->spent >= (1 - confirming_share) * (double)problem_budget(pool->problem);
}

int merit_compare(const Merit *a, const Merit *b) {
    if (a->violation != b->violation)
        return a->violation < b->violation ? -1 : 1;
    return (a->fitness < b->fitness) - (a->fitness > b->fitness);
}

// All but the violation.
static Merit appraise(const Pool *pool, const double *values, const Belief *belief) {
    const Objective *objective = pool->problem->objective;
    Merit merit = {.cell =
                       pool->selection->locate ? pool->selection->locate(pool, values, belief->metrics) : 0};
    for (int i = 0; i < pool->goal_count; i++) {
        for (int t = 0; t < pool->goals[i].count; t++)
            merit.goals[i] +=
                outlook_term(&objective->terms[pool->goals[i].terms[t]], objective->spec, values, belief);
        merit.goals[i] = isnan(merit.goals[i]) ? -INFINITY : merit.goals[i];
    }
    merit.fitness = outlook_fitness(objective, values, belief);
    return merit;
}

static void judge(const Pool *pool, Member *member, const Belief *belief) {
    const Objective *objective = pool->problem->objective;
    member->merit = appraise(pool, member->pooled->values, belief);
    member->merit.violation =
        outlook_breach(objective, member->pooled->values) + outlook_risk(objective, belief);
}

static void judge_by_own_games(const Pool *pool, Member *member) {
    const Problem *problem = pool->problem;
    int metrics = problem->spec->metric_count;
    g_autofree double *errors = g_new0(double, 2 * metrics + 1);
    double *margins = errors + metrics;
    for (int i = 0; i < metrics; i++) {
        double value = member->pooled->metrics[i];
        bool unanimous = problem->spec->metrics[i].share && (value == 0 || value == 1);
        margins[i] = unanimous ? 0 : OUTLOOK_SAFETY * sqrt(pool->noise[i] / (double)problem->measured_games);
    }
    judge(pool, member, &(Belief){member->pooled->metrics, errors, margins});
    Merit *merit = &member->merit;
    merit->violation = fmax(merit->violation, member->pooled->violation);
    for (int i = 0; i < pool->goal_count; i++)
        merit->goals[i] -= sqrt(pool->noise[metrics + i] / (double)member->games);
    merit->fitness =
        member->pooled->fitness - sqrt(pool->noise[metrics + pool->goal_count] / (double)member->games);
}

// Judges anew the members that the history holds.
static void judge_by_models(Pool *pool) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GPtrArray) judged = g_ptr_array_new();
    for (guint i = 0; i < pool->members->len; i++) {
        Member *member = pool_member(pool, i);
        int row = history_find(&pool->history, member->pooled->individual);
        guint place = member->pooled->individual == pool->best ? 0 : rows->len;
        if (row >= 0) {
            g_array_insert_val(rows, place, row);
            g_ptr_array_insert(judged, (int)place, member);
        }
    }
    Rng rng = rng_for_game(pool->problem->seed, pool->next_game, 0);
    surrogate_fit(pool->surrogate, (const int *)rows->data, (int)rows->len, &rng);
    for (guint i = 0; i < judged->len; i++) {
        Belief belief = surrogate_judge(pool->surrogate, (int)i, is_confirming(pool));
        judge(pool, judged->pdata[i], &belief);
    }
}

// False if the set had the individual already.
static bool note_individual(GHashTable *known, const Space *space, const double *values) {
    uint64_t hash = individual_hash(space, values);
    return g_hash_table_add(known, g_memdup2(&hash, sizeof hash));
}

// Judges and selects, once for each generation told.
static void settle(Pool *pool) {
    if (pool->settled || !pool->members->len)
        return;
    pool->settled = true;
    for (guint i = 0; i < pool->members->len; i++)
        judge_by_own_games(pool, pool_member(pool, i));
    if (is_modelled(pool))
        judge_by_models(pool);
    pool->selection->select(pool);
    g_hash_table_remove_all(pool->hashes);
    for (guint i = pool->members->len; i-- > 0;)
        if (pool_member(pool, i)->rank == DROPPED)
            g_ptr_array_remove_index(pool->members, i);
        else
            note_individual(pool->hashes, &pool->problem->spec->space, pool_member(pool, i)->pooled->values);
}

// NULL if there is no member.
static const Trial *fittest_leader(const Pool *pool) {
    const Member *best = NULL;
    for (guint i = 0; i < pool->members->len; i++) {
        const Member *member = pool_member(pool, i);
        if (member->rank == 0 && (!best || merit_compare(&member->merit, &best->merit) < 0))
            best = member;
    }
    return best ? best->pooled : NULL;
}

GPtrArray *pool_pick_best(Pool *pool, GArray *picks) {
    settle(pool);
    const Trial *best = fittest_leader(pool);
    Pick pick = {best ? best->individual : ORIGINAL_INDIVIDUAL,
                 best ? best->values : pool->problem->spec->space.original};
    g_array_append_val(picks, pick);
    GPtrArray *leaders = g_ptr_array_new();
    for (guint i = 0; i < pool->members->len; i++)
        if (pool_member(pool, i)->rank == 0)
            g_ptr_array_add(leaders, pool_member(pool, i));
    return leaders;
}

// ---- Asking ----

static Parent choose_parent(const void *search, Rng *rng) {
    const Pool *pool = search;
    const Trial *pooled = pool->selection->choose_parent(pool, rng)->pooled;
    return (Parent){pooled->individual, pooled->values};
}

static double worth(const void *search, const double *values, const Belief *belief) {
    const Pool *pool = search;
    Merit merit = appraise(pool, values, belief);
    return pool->selection->gain(pool, &merit);
}

static bool keeps(const void *search, uint64_t hash) {
    return g_hash_table_contains(((const Pool *)search)->hashes, &hash);
}

static void add_children(Pool *pool, int count, Span span, Generation *generation) {
    const Space *space = &pool->problem->spec->space;
    Nursery nursery = {
        pool->problem,   &pool->history, pool->surrogate, .boldness = 1, .effort = pool->settings.effort,
        .revisit = true, .search = pool, choose_parent,   worth,         keeps};
    if (is_modelled(pool)) {
        offspring_add(&nursery, &pool->rng, count, span, generation);
        return;
    }
    g_autofree double *child = g_memdup2(pool->problem->start, sizeof(double) * (space->count + 1));
    for (int tries = 0, most_tries = 10 * count; count > 0 && tries < most_tries; tries++) {
        int64_t parents[2] = {NO_INDIVIDUAL, NO_INDIVIDUAL};
        if (pool->members->len)
            offspring_breed_blind(&nursery, &pool->rng, child, parents);
        else if (tries > 0)
            move_scatter(pool->problem, &pool->rng,
                         draw_size(&pool->rng, 2 + MIN(space->free_count / 2, 300)), child);
        if (!note_individual(pool->hashes, space, child))
            continue;
        Trial *trial =
            generation_add(generation, generation_number_individual(generation, child), child, span);
        if (trial->individual != ORIGINAL_INDIVIDUAL)
            memcpy(trial->parents, parents, sizeof parents);
        count--;
    }
}

// Those with the fewest games come first, and a lower rank counts as having had more.
static int compare_needs(const void *first, const void *second) {
    const Member *a = *(const Member *const *)first;
    const Member *b = *(const Member *const *)second;
    double had_a = (double)a->games * (1 + 4.0 * a->rank * a->rank);
    double had_b = (double)b->games * (1 + 4.0 * b->rank * b->rank);
    return (had_a > had_b) - (had_a < had_b);
}

static void add_replays(const Pool *pool, int count, Span span, Generation *generation) {
    g_autoptr(GPtrArray) queue = g_ptr_array_sized_new(pool->members->len);
    g_ptr_array_extend(queue, pool->members, NULL, NULL);
    g_ptr_array_sort(queue, compare_needs);
    for (int i = 0; i < MIN(count, (int)queue->len); i++) {
        const Trial *pooled = ((const Member *)queue->pdata[i])->pooled;
        generation_add(generation, pooled->individual, pooled->values, span);
    }
}

void pool_ask(void *search, Generation *generation) {
    Pool *pool = search;
    int64_t budget = problem_budget(pool->problem);
    int64_t left = MIN(generation->games_left, budget - pool->spent);
    int population = pool->settings.population;
    bool noisy = is_noisy(pool);
    bool unsure = pool->repeats < TELLING_REPEATS;
    Span span = {pool->next_game, noisy || unsure || !pool->games_chosen ? pool->settings.games : 1};
    int trials =
        (int)MIN(2 * population + TELLING_REPEATS, left / problem_scenarios(pool->problem) / span.count);
    if (!trials)
        return;
    settle(pool);
    // Without noise so far, a rare replay makes sure of it.
    int replays = noisy ? population / 2 : unsure ? TELLING_REPEATS : !rng_below(&pool->rng, 4);
    add_replays(pool, MIN(trials, replays), span, generation);
    if (!noisy || !is_confirming(pool)) {
        int replayed = generation->count;
        add_children(pool, MIN(population, trials - replayed), span, generation);
        generation->count = noisy || generation->count > replayed || unsure ? generation->count : 0;
    }
}

// ---- Telling ----

// A trial's metrics, then its goals, then its fitness.
static double figure_of(const Pool *pool, const Trial *trial, int index) {
    int goal = index - pool->problem->spec->metric_count;
    if (goal < 0 || goal == pool->goal_count)
        return goal < 0 ? trial->metrics[index] : trial->fitness;
    double sum = 0;
    for (int i = 0; i < pool->goals[goal].count; i++)
        sum += trial->terms[pool->goals[goal].terms[i]];
    return isnan(sum) ? -INFINITY : sum;
}

static void add_replay(Pool *pool, Member *member, const Trial *trial) {
    int64_t games = trial_span(trial, pool->problem->spec).count;
    pool->repeats++;
    for (int i = 0; i < noise_count(pool); i++) {
        double earlier = figure_of(pool, member->pooled, i);
        double difference = figure_of(pool, trial, i) - earlier;
        difference = fabs(difference) > 1e-12 * fabs(earlier) ? difference : 0; // rounding is no noise
        double variance = difference * difference / (1.0 / (double)games + 1.0 / (double)member->games);
        if (isfinite(variance))
            pool->noise[i] += (variance - pool->noise[i]) / (double)MIN(pool->repeats, NOISE_MEMORY);
    }
    int counters = pool->problem->spec->counter_count;
    if (!tally_add(member->pooled->tally, trial->tally, counters)) { // so many games need no more
        memcpy(member->pooled->tally, trial->tally, sizeof(int64_t) * counters);
        member->games = 0;
    }
    member->games += games;
    trial_score(member->pooled, pool->problem);
}

static Member *add_member(Pool *pool) {
    Member *member = g_new0(Member, 1);
    member->pooled = trial_new(pool->problem);
    member->pooled->feasible = true;
    for (int i = 0; i < pool->problem->spec->scenario_count; i++)
        member->pooled->spans[i].count = 1; // it has played them all
    g_ptr_array_add(pool->members, member);
    return member;
}

// The history spares the leaders' trials, as far as it has room.
static void record(Pool *pool, const Generation *generation) {
    g_autoptr(GArray) spared = g_array_new(FALSE, FALSE, sizeof(int64_t));
    const Trial *best = fittest_leader(pool);
    pool->best = best ? best->individual : NO_INDIVIDUAL;
    g_array_append_val(spared, pool->best);
    for (guint i = 0; i < pool->members->len && (int)spared->len < pool->history.capacity / 3; i++)
        if (pool_member(pool, i)->rank == 0)
            g_array_append_val(spared, pool_member(pool, i)->pooled->individual);
    history_add(&pool->history, generation, (const int64_t *)spared->data, (int)spared->len);
    surrogate_learn(pool->surrogate);
}

void pool_tell(void *search, const Generation *generation) {
    Pool *pool = search;
    const Spec *spec = pool->problem->spec;
    if (pool->surrogate)
        record(pool, generation);
    g_autoptr(GHashTable) members = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < pool->members->len; i++)
        g_hash_table_insert(members, &pool_member(pool, i)->pooled->individual, pool_member(pool, i));
    for (int t = 0; t < generation->count; t++) {
        const Trial *trial = generation->trials[t];
        pool->spent += trial_games(trial, spec);
        if (!trial->feasible)
            continue;
        Member *member = g_hash_table_lookup(members, &trial->individual);
        if (member) {
            add_replay(pool, member, trial);
            continue;
        }
        member = add_member(pool);
        member->games = trial_span(trial, spec).count;
        member->pooled->individual = trial->individual;
        memcpy(member->pooled->values, trial->values, sizeof(double) * spec->space.count);
        memcpy(member->pooled->tally, trial->tally, sizeof(int64_t) * spec->counter_count);
        trial_score(member->pooled, pool->problem);
    }
    pool->next_game += trial_span(generation->trials[0], spec).count;
    pool->settled = false;
}

void pool_save(const void *search, GByteArray *out) {
    const Pool *pool = search;
    const Spec *spec = pool->problem->spec;
    BYTES_PUT(out, pool->rng);
    bytes_put_int(out, pool->settings.games); // a raised budget must not change it
    bytes_put_int(out, pool->spent);
    bytes_put_int(out, pool->next_game);
    bytes_put_int(out, pool->repeats);
    bytes_put_int(out, pool->best);
    bytes_put(out, pool->noise, sizeof(double) * noise_count(pool));
    bytes_put_int(out, pool->members->len);
    for (guint i = 0; i < pool->members->len; i++) {
        const Member *member = pool_member(pool, i);
        bytes_put_int(out, member->pooled->individual);
        bytes_put_int(out, member->games);
        bytes_put(out, member->pooled->values, sizeof(double) * spec->space.count);
        bytes_put(out, member->pooled->tally, sizeof(int64_t) * spec->counter_count);
    }
    if (pool->surrogate) {
        history_save(&pool->history, out);
        surrogate_save(pool->surrogate, out);
    }
}

void pool_load(void *search, Reader *reader) {
    Pool *pool = search;
    const Spec *spec = pool->problem->spec;
    BYTES_GET(reader, pool->rng);
    pool->settings.games = bytes_get_int(reader, 1, G_MAXINT64);
    pool->spent = bytes_get_int(reader, 0, G_MAXINT64);
    pool->next_game = bytes_get_int(reader, 0, G_MAXINT64);
    pool->repeats = bytes_get_int(reader, 0, G_MAXINT64);
    pool->best = bytes_get_int(reader, 0, G_MAXINT64);
    bytes_get(reader, pool->noise, sizeof(double) * noise_count(pool));
    g_ptr_array_set_size(pool->members, 0);
    for (int64_t count = bytes_get_int(reader, 0, G_MAXINT); count > 0 && !reader->broken; count--) {
        Member *member = add_member(pool);
        member->pooled->individual = bytes_get_int(reader, 1, G_MAXINT64);
        member->games = bytes_get_int(reader, 1, G_MAXINT64);
        bytes_get(reader, member->pooled->values, sizeof(double) * spec->space.count);
        bytes_get(reader, member->pooled->tally, sizeof(int64_t) * spec->counter_count);
        trial_score(member->pooled, pool->problem);
    }
    if (pool->surrogate) {
        history_load(&pool->history, reader);
        surrogate_load(pool->surrogate, reader);
    }
    pool->settled = false;
}
