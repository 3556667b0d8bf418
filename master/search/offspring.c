#include "master/search/offspring.h"

#include "common/maths.h"

#include "master/search/moves.h"

#include <string.h>

enum { MET_SLOTS = 512 };

// Lower breach wins, then higher worth.
typedef struct {
    double breach, worth;
} Promise;

typedef struct {
    const Nursery *nursery;
    const Generation *generation;
    Rng *rng;
    size_t size;       // of an individual
    double risk_price; // in fitness
    bool pruning;      // it only undoes changes
    double *here, *step, *candidate;
    double *child; // the most promising individual met that may be tried
    Promise promise, child_promise;
    uint64_t met[MET_SLOTS]; // hashes of some individuals that this climb has judged
} Climb;

static const Promise hopeless = {INFINITY, -INFINITY};
constexpr double cross_share = 0.4;    // of the children
constexpr double retreat_share = 0.15; // of the children

static bool exceeds(Promise a, Promise b) {
    return a.breach != b.breach ? a.breach < b.breach : a.worth > b.worth;
}

static bool in_generation(const Generation *generation, const double *values) {
    for (int i = 0; i < generation->count; i++)
        if (!memcmp(generation->trials[i]->values, values,
                    sizeof(double) * generation->problem->spec->space.count))
            return true;
    return false;
}

Trial *offspring_enter(const History *history, const double *values, Span span, Generation *generation) {
    const Space *space = &history->spec->space;
    if (in_generation(generation, values))
        return NULL;
    int row = history_find_hash(history, individual_hash(space, values));
    int64_t individual =
        row >= 0 ? history->records[row].individual : generation_number_individual(generation, values);
    return generation_add(generation, individual, values, span);
}

static bool may_be_tried(const Climb *climb, const double *values) {
    const Nursery *nursery = climb->nursery;
    uint64_t hash = individual_hash(&nursery->problem->spec->space, values);
    int row = history_find_hash(nursery->history, hash);
    return (row < 0 || (nursery->revisit && !climb->pruning && nursery->history->records[row].span.count)) &&
           !(nursery->keeps && nursery->keeps(nursery->search, hash)) &&
           !in_generation(climb->generation, values);
}

static bool is_proved(const Space *space, const double *values) {
    return !space->genome || !space->genome->proves || space->genome->proves(space, values);
}

static void sketch_step(const Space *space, Rng *rng, double *values) {
    if (!space->genome || !space->genome->sketch) {
        move_step(space, rng, values);
        return;
    }
    space->genome->sketch(space, rng, values);
    space_follow(space, values);
}

static Promise judge(Climb *climb, const double *values, double breach, Prediction prediction) {
    const Nursery *nursery = climb->nursery;
    // What the game will probably refuse counts as a slight breach.
    Promise promise = {breach + 1e-9 * fmax(0, prediction.infeasibility - 0.35),
                       nursery->worth(nursery->search, values, &prediction.belief)};
    if (climb->risk_price > 0)
        promise.worth -= climb->risk_price * outlook_risk(nursery->problem->objective, &prediction.belief);
    if (exceeds(promise, climb->child_promise) && may_be_tried(climb, values) &&
        is_proved(&nursery->problem->spec->space, values)) {
        climb->child_promise = promise;
        memcpy(climb->child, values, climb->size);
    }
    return promise;
}

static void vary(const Climb *climb, double *values) {
    const Nursery *nursery = climb->nursery;
    const Space *space = &nursery->problem->spec->space;
    int kind = climb->pruning ? 0 : rng_below(climb->rng, 10);
    // Undoing a change drops those that do not earn their place, or makes room for a better one.
    bool undone =
        kind < 4 && !space->arbitrary_original && move_towards(space, climb->rng, space->original, values);
    if (climb->pruning || (kind == 0 && undone))
        return;
    if (kind == 4 &&
        move_towards(space, climb->rng, nursery->choose_parent(nursery->search, climb->rng).values, values))
        return;
    if (kind == 5)
        sketch_step(space, climb->rng, values);
    sketch_step(space, climb->rng, values);
}

// A climb only goes up, so an individual that it has met cannot be a gain.
static bool met_before(Climb *climb, const double *values) {
    uint64_t hash = individual_hash(&climb->nursery->problem->spec->space, values);
    bool met = climb->met[hash % MET_SLOTS] == hash;
    climb->met[hash % MET_SLOTS] = hash;
    return met;
}

// Takes the best of some changes, if it is a gain.
static void climb_once(Climb *climb, int tries) {
    const Nursery *nursery = climb->nursery;
    bool gained = false;
    for (int i = 0; i < tries; i++) {
        vary(climb, memcpy(climb->candidate, climb->here, climb->size));
        if (met_before(climb, climb->candidate))
            continue;
        double breach = outlook_breach(nursery->problem->objective, climb->candidate);
        if (breach > fmax(climb->promise.breach, climb->child_promise.breach) ||
            !space_allows(&nursery->problem->spec->space, climb->candidate))
            continue;
        Promise promise =
            judge(climb, climb->candidate, breach, surrogate_predict(nursery->surrogate, climb->candidate));
        if (exceeds(promise, climb->promise)) {
            climb->promise = promise;
            memcpy(climb->step, climb->candidate, climb->size);
            gained = true;
        }
    }
    if (gained)
        surrogate_move(nursery->surrogate, memcpy(climb->here, climb->step, climb->size));
}

// Copies the mother if the cross is not allowed, and names the parents used.
static void cross(const Problem *problem, Rng *rng, Parent mother, Parent father, double *child,
                  int64_t *parents) {
    const Space *space = &problem->spec->space;
    bool crossed = father.individual != mother.individual;
    if (crossed)
        space_cross(space, rng, mother.values, father.values, child);
    crossed = crossed && space_allows(space, child) &&
              outlook_breach(problem->objective, child) <= outlook_breach(problem->objective, mother.values);
    if (!crossed)
        memcpy(child, mother.values, sizeof(double) * space->count);
    parents[0] = mother.individual;
    parents[1] = crossed ? father.individual : NO_INDIVIDUAL;
}

// Sets where the climb starts: at a parent or a cross of two, and now and then nearer the original.
static void conceive(Climb *climb, int64_t *parents) {
    const Nursery *nursery = climb->nursery;
    const Space *space = &nursery->problem->spec->space;
    Parent mother = nursery->choose_parent(nursery->search, climb->rng);
    Parent father =
        rng_unit(climb->rng) < cross_share ? nursery->choose_parent(nursery->search, climb->rng) : mother;
    cross(nursery->problem, climb->rng, mother, father, climb->here, parents);
    if (rng_unit(climb->rng) < retreat_share)
        while (move_towards(space, climb->rng, space->original, climb->here) && rng_unit(climb->rng) < 0.8)
            continue;
}

// How much fitness varies between trials for each unit by which they break constraints; 0 if none does.
static double exchange_rate(const History *history) {
    double variation = 0;
    double violation = 0;
    int pairs = 0;
    int violations = 0;
    for (const Record *record = history->records + 1; record < history->records + history->count; record++) {
        double difference = fabs(record->fitness - record[-1].fitness);
        bool violates = isfinite(record->violation) && record->violation > 0;
        variation += isfinite(difference) ? difference : 0;
        pairs += isfinite(difference);
        violation += violates ? record->violation : 0;
        violations += violates;
    }
    return violations ? (variation > 0 ? variation / pairs : 1) * violations / violation : 0;
}

// Free its `here` afterwards.
static Climb climb_new(const Nursery *nursery, const Generation *generation, Rng *rng) {
    size_t length = nursery->problem->spec->space.count;
    double *memory = g_new(double, 4 * length + 1);
    return (Climb){nursery,
                   generation,
                   rng,
                   sizeof(double) * length,
                   .here = memory,
                   .step = memory + length,
                   .candidate = memory + 2 * length,
                   .child = memory + 3 * length};
}

// From `here`. False if it met nobody who may be tried.
static bool climb_up(Climb *climb, int rounds, int effort) {
    const Nursery *nursery = climb->nursery;
    climb->child_promise = hopeless;
    memset(climb->met, 0, sizeof climb->met);
    climb->promise = judge(climb, climb->here, outlook_breach(nursery->problem->objective, climb->here),
                           surrogate_move(nursery->surrogate, climb->here));
    for (int round = 0; round < rounds; round++)
        climb_once(climb, MAX(1, effort / rounds));
    return isfinite(climb->child_promise.breach);
}

static void deliver(const Climb *climb, const int64_t *parents, Span span, Generation *generation) {
    int64_t known = generation->last_individual;
    Trial *trial = offspring_enter(climb->nursery->history, climb->child, span, generation);
    if (trial && trial->individual > known)
        memcpy(trial->parents, parents, sizeof trial->parents);
}

void offspring_add(const Nursery *nursery, Rng *rng, int count, Span span, Generation *generation) {
    Climb climb = climb_new(nursery, generation, rng);
    double most_rounds = fmin(nursery->effort, 4 + nursery->problem->spec->space.free_count / 2.0);
    double rate = exchange_rate(nursery->history);
    for (int i = 0; i < count; i++) {
        // Children differ in how much they fear the constraints and how far they go, as neither is known.
        climb.risk_price = rate * draw_size(rng, 100);
        int rounds = draw_size(rng, most_rounds);
        int64_t parents[2];
        surrogate_begin(nursery->surrogate, i, nursery->boldness, rng);
        conceive(&climb, parents);
        if (!climb_up(&climb, rounds, nursery->effort))
            continue;
        if (rng_unit(rng) < nursery->scout_share)
            move_wander(nursery->problem, rng, 1 + (int)(rng_unit(rng) * nursery->scout_steps), climb.child);
        deliver(&climb, parents, span, generation);
    }
    g_free(climb.here);
}

void offspring_prune(const Nursery *nursery, Rng *rng, Parent parent, Span span, Generation *generation) {
    Climb climb = climb_new(nursery, generation, rng);
    climb.pruning = true;
    climb.risk_price = 30 * exchange_rate(nursery->history);
    memcpy(climb.here, parent.values, climb.size);
    surrogate_begin(nursery->surrogate, 0, 0, rng);
    if (climb_up(&climb, draw_size(rng, 16), nursery->effort / 3))
        deliver(&climb, (const int64_t[]){parent.individual, NO_INDIVIDUAL}, span, generation);
    g_free(climb.here);
}

// Deb and Agrawal's simulated binary crossover: a value near one parent's, the nearer the closer the two are.
static void blend_reals(const Space *space, Rng *rng, const double *a, const double *b, double *child) {
    for (int i = 0; i < space->free_count; i++) {
        int index = space->free[i];
        if (space->parameters[index].kind != PARAMETER_REAL || a[index] == b[index] || rng_next(rng) & 1)
            continue;
        double unit = rng_unit(rng);
        double spread = maths_pow(unit < 0.5 ? 2 * unit : 0.5 / (1 - unit), 1 / 11.0);
        double middle = (a[index] + b[index]) / 2;
        child[index] = parameter_snap(&space->parameters[index], middle + spread * (child[index] - middle));
    }
    space_follow(space, child);
}

void offspring_breed_blind(const Nursery *nursery, Rng *rng, double *child, int64_t *parents) {
    const Space *space = &nursery->problem->spec->space;
    Parent mother = nursery->choose_parent(nursery->search, rng);
    Parent father = rng_below(rng, 4) ? nursery->choose_parent(nursery->search, rng) : mother;
    cross(nursery->problem, rng, mother, father, child, parents);
    bool crossed = parents[1] != NO_INDIVIDUAL;
    if (crossed && !space->genome)
        blend_reals(space, rng, mother.values, father.values, child);
    if (!space->arbitrary_original && !rng_below(rng, 4))
        move_towards(space, rng, space->original, child);
    move_wander(nursery->problem, rng, draw_size(rng, 3 + MIN(space->free_count / 20, 100)) - crossed, child);
}
