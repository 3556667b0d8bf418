// What a game declares when it opens: parameters, scenarios, counters and metrics.
#pragma once

#include "common/space.h"

#include <stdckdint.h>

// A tally is a scenario's counters, added up over games. Each starts with these. The worker counts the games;
// a game with two sides counts the results of the first-named one.
enum { TALLY_GAMES, TALLY_WINS, TALLY_LOSSES, TALLY_DRAWS, TALLY_STANDARD };

typedef struct {
    const char *name;
    bool two_sided;
    bool held_out; // not played by the search, only by measurements; the config can change it
    int first_counter, counter_count; // its place in an individual's whole tally, and in Spec.counters
    int first_metric, metric_count;
    int *parameters; // those that can affect it, or NULL for all
    int parameter_count;
} Scenario;

// Gives a metric from one scenario's tally; NaN where there is none, as for 0 / 0. It must be smooth in the
// counters, since intervals come from leaving blocks of games out.
typedef double (*MetricFunction)(const void *game, const int64_t *tally, int argument);

typedef struct {
    const char *name; // "SCENARIO.metric"
    int scenario;
    bool share; // of games: each adds 0 or 1 to both counters, so the noise is binomial
    // Either scale * numerator / denominator, by the counters' indices in the scenario's tally,
    int numerator, denominator;
    double scale;
    // or a function.
    MetricFunction function;
    int argument;
} Metric;

enum { SPEC_MOST_PARAMETERS = 100000, SPEC_MOST_SCENARIOS = 10000, SPEC_MOST_COUNTERS = 2000000 };

typedef struct {
    Space space;
    Scenario *scenarios;
    int scenario_count;
    const char **counters; // names, without the scenario's
    int counter_count;     // the length of a whole tally: the scenarios' tallies end to end
    Metric *metrics;
    int metric_count;
    int *listed_by;   // for each parameter, 1 + the newest scenario that depends on it, or 0
    GPtrArray *owned; // names and lists that the members above point to
} Spec;

void spec_init(Spec *spec);
void spec_clear(Spec *spec);

// The functions that add something copy its strings, and return its index. Names are printf formats.

int spec_add_parameter(Spec *spec, Parameter parameter, const char *name, ...) G_GNUC_PRINTF(3, 4);

// Starts a scenario, with the standard counters and, if it has two sides, the metrics `win_rate`, `loss_rate`
// and `draw_rate`. The functions below add to the newest scenario.
int spec_add_scenario(Spec *spec, bool two_sided, const char *name, ...) G_GNUC_PRINTF(3, 4);
// Says that a parameter, already added, affects the scenario. Without any such call, all do.
void spec_depend_on(Spec *spec, int parameter);
// Returns the index within the scenario's tally; the first is TALLY_STANDARD.
int spec_add_counter(Spec *spec, const char *name, ...) G_GNUC_PRINTF(2, 3);
// The share of the games counted by `denominator` that `numerator` counted too.
int spec_add_share(Spec *spec, int numerator, int denominator, const char *name, ...) G_GNUC_PRINTF(4, 5);
// Any other ratio. For a real observation, `scale` is the resolution to which each game rounded it.
int spec_add_mean(Spec *spec, int numerator, int denominator, double scale, const char *name, ...)
    G_GNUC_PRINTF(5, 6);
int spec_add_derived(Spec *spec, MetricFunction function, int argument, const char *name, ...)
    G_GNUC_PRINTF(4, 5);

// Checks the limits, and that names differ and originals lie in their ranges.
bool spec_check(const Spec *spec, GError **error);
// The index of a scenario, whatever the case of its name; -1 with a suggestion in the error.
int spec_find_scenario(const Spec *spec, const char *name, GError **error);
// A metric from an individual's whole tally.
double spec_metric(const Spec *spec, int metric, const int64_t *tally);

// Adds one tally to another; false if a counter overflows.
static inline bool tally_add(int64_t *sum, const int64_t *tally, int count) {
    bool overflowed = false;
    for (int i = 0; i < count; i++)
        overflowed |= ckd_add(&sum[i], sum[i], tally[i]);
    return !overflowed;
}
