// What NSGA-II and MAP-Elites share: a population that is judged with care, whatever decides who survives.
//
// Members add up all their games. A part of every generation replays the leading members that have had the
// fewest, and the last part of the budget goes to replays alone. In a noisy game, models of the metrics judge
// the members and steer their children, as in the guided search. Where there are too many members for that,
// each counts for a standard error less than it measured.
#pragma once

#include "master/search/offspring.h"

enum { MOST_GOALS = 16, DROPPED = -1 };

// A sum of terms, to be made great.
typedef struct {
    int *terms;
    int count;
} Goal;

// How an individual is judged.
typedef struct {
    double violation, fitness;
    double goals[MOST_GOALS];
    int cell;
} Merit;

typedef struct {
    Trial *pooled; // scored from all its games
    int64_t games; // in each scenario
    Merit merit;
    int rank; // set by the selection; 0 for those that lead
    double crowding;
} Member;

typedef struct {
    int population; // children in a generation
    int64_t games;
    int effort, picks;
} PoolSettings;

// The entries for a `Settings` struct whose member `pool` is a PoolSettings.
// clang-format off
#define POOL_FIELDS                                                                                          \
    {"population", FIELD_INT, offsetof(Settings, pool.population), "Children in a generation.",              \
     .low = 2, .high = 20000},                                                                               \
    {"games", FIELD_INT64, offsetof(Settings, pool.games),                                                   \
     "Games for each trial in each scenario; without it the budget decides.", .low = 1, .high = 1e8},        \
    {"effort", FIELD_INT, offsetof(Settings, pool.effort),                                                   \
     "How many variants of each child the models screen; 0 does without models.", .high = 100000},           \
    {"picks", FIELD_INT, offsetof(Settings, pool.picks),                                                     \
     "The most individuals to measure again at the end.", .low = 1, .high = 20000}
// clang-format on

typedef struct Pool Pool;

typedef struct {
    // Sets each member's rank, to DROPPED if it does not survive. It may reorder them.
    void (*select)(Pool *pool);
    const Member *(*choose_parent)(const Pool *pool, Rng *rng);
    // How much a newcomer would add to the survivors, on about the scale of the fitness.
    double (*gain)(const Pool *pool, const Merit *merit);
    // Optional: an individual's cell.
    int (*locate)(const Pool *pool, const double *values, const double *metrics);
} Selection;

// An optimiser's own struct starts with this one, so the functions below can stand in its table.
struct Pool {
    const Problem *problem;
    PoolSettings settings;
    bool games_chosen; // by the budget, not by the config
    const Selection *selection;
    Goal goals[MOST_GOALS];
    int goal_count;
    bool *watched; // the metrics that goals and cells need
    // The state, before the last generation's selection:
    Rng rng;
    int64_t spent, next_game, repeats, best;
    double *noise; // the variance of one game in each metric, then in each goal and in the fitness
    GPtrArray *members;
    History history;
    Surrogate *surrogate; // NULL if it does without models
    // What follows from it:
    bool settled;
    GHashTable *hashes; // of the survivors
};

// Set the goals and what is watched between these two calls. Clear it afterwards, even if it fails to start.
void pool_init(Pool *pool, const Problem *problem, PoolSettings settings, const Selection *selection);
bool pool_start(Pool *pool, int most_members, GError **error);
void pool_clear(Pool *pool);
void pool_watch_term(Pool *pool, int term);

static inline Member *pool_member(const Pool *pool, int index) {
    return pool->members->pdata[index];
}

// Orders by violation and then by fitness, the better first.
int merit_compare(const Merit *a, const Merit *b);
// Appends the pick of the fittest, and gives the members of rank 0 in a new array.
GPtrArray *pool_pick_best(Pool *pool, GArray *picks);

int64_t pool_planned_games(const void *search);
void pool_ask(void *search, Generation *generation);
void pool_tell(void *search, const Generation *generation);
void pool_save(const void *search, GByteArray *out);
void pool_load(void *search, Reader *reader);
