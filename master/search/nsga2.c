// NSGA-II (Deb, Pratap, Agarwal and Meyarivan): a front of trade-offs between objectives. The front that does
// not fit is thinned one member at a time, as Kukkonen and Deb propose, which spreads it more evenly.
#include "master/search/pool.h"

#include <math.h>

typedef struct {
    PoolSettings pool;
    const Json *objectives;
} Settings;

typedef struct {
    Pool pool;
    double scales[MOST_GOALS]; // make each goal's range among the survivors that of the fitness
} Nsga;

static const Field settings_fields[] = {
    {FIELD(Settings, objectives, FIELD_LIST,
           "What to trade off: each a term's name, or a list of names to add up.")},
    POOL_FIELDS,
    {},
};

// ---- Selection ----

static bool dominates(const Member *a, const Member *b, int goals) {
    if (a->merit.violation != b->merit.violation)
        return a->merit.violation < b->merit.violation;
    bool better = false;
    for (int i = 0; i < goals; i++) {
        if (a->merit.goals[i] < b->merit.goals[i])
            return false;
        better |= a->merit.goals[i] > b->merit.goals[i];
    }
    return better;
}

// In this order no member is dominated by a later one.
static int compare_in_turn(const void *first, const void *second) {
    const Member *a = *(const Member *const *)first;
    const Member *b = *(const Member *const *)second;
    if (a->merit.violation != b->merit.violation)
        return a->merit.violation < b->merit.violation ? -1 : 1;
    for (int i = 0; i < MOST_GOALS; i++)
        if (a->merit.goals[i] != b->merit.goals[i])
            return a->merit.goals[i] > b->merit.goals[i] ? -1 : 1;
    return 0;
}

static bool front_dominates(const GPtrArray *front, const Member *member, int goals) {
    for (guint i = front->len; i-- > 0;)
        if (dominates(front->pdata[i], member, goals))
            return true;
    return false;
}

// Sets the ranks, and gives an array of members for each.
static GPtrArray *sort_into_fronts(const Pool *pool) {
    GPtrArray *fronts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_sort(pool->members, compare_in_turn);
    for (guint i = 0; i < pool->members->len; i++) {
        Member *member = pool_member(pool, i);
        member->rank = 0;
        while (member->rank < (int)fronts->len &&
               front_dominates(fronts->pdata[member->rank], member, pool->goal_count))
            member->rank++;
        if (member->rank == (int)fronts->len)
            g_ptr_array_add(fronts, g_ptr_array_new());
        g_ptr_array_add(fronts->pdata[member->rank], member);
    }
    return fronts;
}

// A member's neighbours in its front along each goal.
typedef struct Link Link;
struct Link {
    Member *member;
    Link *below[MOST_GOALS], *above[MOST_GOALS];
};

static int compare_goal(const void *first, const void *second, void *goal) {
    double a = (*(const Link *const *)first)->member->merit.goals[*(int *)goal];
    double b = (*(const Link *const *)second)->member->merit.goals[*(int *)goal];
    return (a > b) - (a < b);
}

static void measure_crowding(const Link *link, const double *ranges, int goals) {
    if (!link)
        return;
    link->member->crowding = 0;
    for (int i = 0; i < goals; i++) {
        if (!link->below[i] || !link->above[i])
            link->member->crowding = INFINITY;
        else if (ranges[i] > 0 && isfinite(ranges[i]))
            link->member->crowding +=
                (link->above[i]->member->merit.goals[i] - link->below[i]->member->merit.goals[i]) / ranges[i];
    }
}

static void link_front(GPtrArray *links, int goals, double *ranges) {
    for (int goal = 0; goal < goals; goal++) {
        g_autoptr(GPtrArray) sorted = g_ptr_array_new();
        g_ptr_array_extend(sorted, links, NULL, NULL);
        g_ptr_array_sort_with_data(sorted, compare_goal, &goal);
        Link **order = (Link **)sorted->pdata;
        for (guint i = 1; i < sorted->len; i++) {
            order[i]->below[goal] = order[i - 1];
            order[i - 1]->above[goal] = order[i];
        }
        ranges[goal] =
            order[sorted->len - 1]->member->merit.goals[goal] - order[0]->member->merit.goals[goal];
    }
    for (guint i = 0; i < links->len; i++)
        measure_crowding(links->pdata[i], ranges, goals);
}

// Sets the crowding distances, and takes the most crowded out of the array until so many are left.
static void thin_front(GPtrArray *front, guint kept, int goals) {
    g_autofree Link *storage = g_new0(Link, front->len);
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    for (guint i = 0; i < front->len; i++) {
        storage[i].member = front->pdata[i];
        g_ptr_array_add(links, &storage[i]);
    }
    double ranges[MOST_GOALS];
    link_front(links, goals, ranges);
    while (front->len > kept) {
        guint worst = 0;
        for (guint i = 1; i < front->len; i++)
            if (((Member *)front->pdata[i])->crowding < ((Member *)front->pdata[worst])->crowding)
                worst = i;
        g_ptr_array_remove_index(front, worst);
        const Link *link = g_ptr_array_remove_index(links, worst);
        for (int i = 0; i < goals; i++) {
            if (link->below[i])
                link->below[i]->above[i] = link->above[i];
            if (link->above[i])
                link->above[i]->below[i] = link->below[i];
        }
        for (int i = 0; i < 2 * goals; i++)
            measure_crowding(i % 2 ? link->below[i / 2] : link->above[i / 2], ranges, goals);
    }
}

// Of a goal or, for -1, of the fitness; 1 if the survivors do not differ.
static double range_of(const Pool *pool, int goal) {
    Folded folded = {};
    for (guint i = 0; i < pool->members->len; i++) {
        const Member *member = pool_member(pool, i);
        double value = goal < 0 ? member->merit.fitness : member->merit.goals[goal];
        if (member->rank != DROPPED && isfinite(value))
            folded_add(&folded, value);
    }
    return folded.most > folded.least ? folded.most - folded.least : 1;
}

static void nsga_select(Pool *pool) {
    g_autoptr(GPtrArray) fronts = sort_into_fronts(pool);
    guint room = pool->settings.population;
    for (guint i = 0; i < pool->members->len; i++)
        pool_member(pool, i)->rank = DROPPED;
    for (guint rank = 0; rank < fronts->len && room > 0; rank++) {
        GPtrArray *front = fronts->pdata[rank];
        thin_front(front, room, pool->goal_count);
        for (guint i = 0; i < front->len; i++)
            ((Member *)front->pdata[i])->rank = (int)rank;
        room -= front->len;
    }
    for (int i = 0; i < pool->goal_count; i++)
        ((Nsga *)pool)->scales[i] = range_of(pool, -1) / range_of(pool, i);
}

static const Member *nsga_choose_parent(const Pool *pool, Rng *rng) {
    const Member *a = pool_member(pool, rng_below(rng, (int)pool->members->len));
    const Member *b = pool_member(pool, rng_below(rng, (int)pool->members->len));
    return (a->rank != b->rank ? a->rank < b->rank : a->crowding >= b->crowding) ? a : b;
}

// By how much its goals could all fall before a member of the front matched it (the additive epsilon).
static double nsga_gain(const Pool *pool, const Merit *merit) {
    double least = INFINITY;
    for (guint i = 0; i < pool->members->len; i++) {
        const Member *member = pool_member(pool, i);
        if (member->rank > 0)
            continue;
        double lead = -INFINITY;
        double total = 0;
        for (int g = 0; g < pool->goal_count; g++) {
            double ahead = ((const Nsga *)pool)->scales[g] * (merit->goals[g] - member->merit.goals[g]);
            lead = ahead > lead ? ahead : lead;
            total += ahead;
        }
        // A little of the total gives a slope where a goal that moves in steps decides the lead.
        lead += isfinite(total) ? total / 10 : 0;
        least = lead < least ? lead : least;
    }
    return least;
}

static const Selection selection = {nsga_select, nsga_choose_parent, nsga_gain};

static void nsga_picks(void *search, GArray *picks) {
    Pool *pool = search;
    g_autoptr(GPtrArray) front = pool_pick_best(pool, picks);
    if (front->len)
        thin_front(front, pool->settings.picks, pool->goal_count);
    for (guint i = 0; i < front->len; i++) {
        const Trial *pooled = ((const Member *)front->pdata[i])->pooled;
        Pick pick = {pooled->individual, pooled->values, "front"};
        g_array_append_val(picks, pick);
    }
}

// ---- Settings ----

static Goal *add_goal(Pool *pool, int most_terms) {
    pool->goals[pool->goal_count].terms = g_new(int, most_terms + 1);
    return &pool->goals[pool->goal_count++];
}

// The result against the patch if the terms judge both; otherwise every term against the others.
static bool choose_goals(Pool *pool, GError **error) {
    const Objective *objective = pool->problem->objective;
    int counts[2] = {};
    for (int i = 0; i < objective->term_count; i++)
        counts[objective->terms[i].on_parameters] += objective->terms[i].weight != 0;
    bool both = counts[0] && counts[1];
    if (!both && (counts[0] + counts[1] < 2 || counts[0] + counts[1] > MOST_GOALS))
        return fail_input(
            error,
            "search.objectives: nsga2 needs from 2 to %d; name them, or have so many terms with a weight",
            MOST_GOALS);
    for (int i = 0; i < 2 && both; i++)
        add_goal(pool, counts[i]);
    for (int i = 0; i < objective->term_count; i++) {
        if (objective->terms[i].weight == 0)
            continue;
        Goal *goal = both ? &pool->goals[objective->terms[i].on_parameters] : add_goal(pool, 1);
        goal->terms[goal->count++] = i;
    }
    return true;
}

static bool read_term_name(const Objective *objective, const Json *json, Goal *goal, GError **error) {
    g_autofree const char **names = g_new0(const char *, objective->term_count + 1);
    for (int i = 0; i < objective->term_count; i++)
        names[i] = objective->terms[i].name;
    return json_choice(json, names, &goal->terms[goal->count++], error);
}

static bool read_goals(Pool *pool, const Json *list, GError **error) {
    const Objective *objective = pool->problem->objective;
    if (list->count < 2 || list->count > MOST_GOALS)
        return json_fail(list, error, "expected from 2 to %d objectives", MOST_GOALS);
    JSON_EACH (json, list) {
        Goal *goal = add_goal(pool, json->count);
        if (json->type != JSON_ARRAY || !json->count) {
            if (!read_term_name(objective, json, goal, error))
                return false;
            continue;
        }
        JSON_EACH (name, json)
            if (!read_term_name(objective, name, goal, error))
                return false;
    }
    return true;
}

static void nsga_close(void *search) {
    pool_clear(search);
    g_free(search);
}

static void *nsga_open(const Json *json, const Problem *problem, GError **error) {
    Settings settings = {.pool = {.population = 24, .effort = 100, .picks = 16}};
    if (!fields_read(json, settings_fields, &settings, error))
        return NULL;
    Pool *pool = g_malloc0(sizeof(Nsga));
    pool_init(pool, problem, settings.pool, &selection);
    if ((settings.objectives ? read_goals(pool, settings.objectives, error) : choose_goals(pool, error)) &&
        pool_start(pool, settings.pool.population, error))
        return pool;
    nsga_close(pool);
    return NULL;
}

const Optimiser nsga2_optimiser = {
    .name = "nsga2",
    .summary = "NSGA-II: a front of trade-offs between objectives",
    .version = 1,
    .settings = settings_fields,
    .open = nsga_open,
    .close = nsga_close,
    .planned_games = pool_planned_games,
    .ask = pool_ask,
    .tell = pool_tell,
    .picks = nsga_picks,
    .save = pool_save,
    .load = pool_load,
};
