// Optimisers are pure ask and tell: they know no MPI, no SQL and no game.
#pragma once

#include "common/bytes.h"
#include "master/objective/objective.h"

// Individuals are numbered within a run, so that the log shows who was tried again and who came from whom.
enum { NO_INDIVIDUAL = 0, ORIGINAL_INDIVIDUAL = 1 };

typedef struct {
    const Spec *spec;
    const Objective *objective;
    uint64_t seed;
    int64_t budget;         // games in all; 0 if none was given. A resumed run's may have been raised
    const double *start;    // where to begin: the original, unless the config names another individual
    int64_t measured_games; // in each scenario, when the result is measured
} Problem;

// The number of scenarios that the search plays.
int problem_scenarios(const Problem *problem);
// The budget or, if none was given, one that suits games which take well under a millisecond.
int64_t problem_budget(const Problem *problem);
uint64_t individual_hash(const Space *space, const double *values);

// False if the game would surely refuse the individual.
static inline bool space_allows(const Space *space, const double *values) {
    return !space->genome || !space->genome->allows || space->genome->allows(space, values);
}

// Games of one scenario. Trials that play the same games meet the same luck.
typedef struct {
    int64_t first, count;
} Span;

// One individual playing some games: one row of the log.
typedef struct {
    // The optimiser's question.
    int64_t individual;
    int64_t parents[2];
    double *values;
    Span *spans; // for each scenario; a trial may leave some out
    // The answer, from this trial's games alone.
    bool feasible;
    int64_t *tally;
    double *metrics, *terms;
    double fitness;   // -INFINITY if it is infeasible or has none; NaN if a searched scenario was left out
    double violation; // of the constraints; likewise INFINITY or NaN
} Trial;

Trial *trial_new(const Problem *problem);
void trial_free(Trial *trial);
// The span of the first scenario that it was asked to play.
Span trial_span(const Trial *trial, const Spec *spec);
// The games that it played, in all scenarios.
int64_t trial_games(const Trial *trial, const Spec *spec);

// One ask and one tell.
typedef struct {
    const Problem *problem;
    int64_t number;          // from 1
    int64_t games_left;      // the most that it may ask for
    int64_t last_individual; // the highest number given out so far
    Trial **trials;
    int count, capacity;
} Generation;

// Adds a trial that plays the span in every scenario that is not held out. The trial stays in place until the
// next ask.
Trial *generation_add(Generation *generation, int64_t individual, const double *values, Span span);
// A number for an individual that has not been tried before.
int64_t generation_new_individual(Generation *generation);
// The same, except that the original keeps its own number.
int64_t generation_number_individual(Generation *generation, const double *values);
// Derives a played trial's metrics, terms and fitness from its tally.
void trial_score(Trial *trial, const Problem *problem);
// Whether one result is better than another: by violation first, then by fitness.
bool trial_beats(const Trial *a, const Trial *b);
void generation_clear(Generation *generation);

// What a search offers for the last measurement.
typedef struct {
    int64_t individual;
    const double *values; // the optimiser's own, valid until its next call
    const char *role;     // "alternative", "front" or "archive"; the first pick's is ignored
    const char *label;    // optional, such as the archive's cell
} Pick;

typedef struct {
    const char *name;
    const char *summary;
    // Raise it with any change to the saved state or to what is asked: resume then refuses runs made before.
    int version;
    const Field *settings; // the keys of the config's "search" object, its "method" apart

    // `settings` may be NULL. It and the problem outlive the search.
    void *(*open)(const Json *settings, const Problem *problem, GError **error);
    void (*close)(void *search);
    // About how many games the whole search will play.
    int64_t (*planned_games)(const void *search);
    // Adds the generation's trials; none ends the search. It may be asked again after a rise in the budget.
    void (*ask)(void *search, Generation *generation);
    void (*tell)(void *search, const Generation *generation);
    // Appends Picks: the best individual first, then any others worth measuring.
    void (*picks)(void *search, GArray *picks);
    // All that the next ask depends on, of a size that does not grow with the run. It is saved after every
    // tell.
    void (*save)(const void *search, GByteArray *out);
    void (*load)(void *search, Reader *reader);
} Optimiser;

// NULL-terminated. The first is the default.
extern const Optimiser *const optimisers[];
