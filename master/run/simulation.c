#include "master/run/simulation.h"

#include "master/report/progress.h"
#include "master/report/summary.h"
#include "master/run/verdict.h"

#include <string.h>

// Single games are played so many at a time, each into a whole tally of its own.
enum { MOST_GAMES_AT_ONCE = 1 << 15, MOST_COUNTERS_AT_ONCE = 1 << 22 };

typedef struct {
    const Simulation *simulation;
    Farm *farm;
    const Stop *stop;
    Work *work;
    int64_t games_before; // this work's
    Progress progress;
} Sitting;

static bool watch_sitting(void *context, GError **error) {
    Sitting *sitting = context;
    sitting->progress.games = sitting->games_before + sitting->work->games_played;
    progress_update(&sitting->progress);
    return stop_check(sitting->stop, error);
}

static int block_of(const Measurement *measurement, int64_t game) {
    int block = 0;
    while (measurement_block_start(measurement, block + 1) <= game)
        block++;
    return block;
}

static bool play_singly(Sitting *sitting, const Finding *finding, int64_t first, int64_t count,
                        GError **error) {
    const Spec *spec = sitting->work->spec;
    Sampling sampling = sitting->simulation->sampling;
    Measurement *measurement = finding->measurement;
    g_autofree int64_t *tallies = g_new0(int64_t, count * spec->counter_count);
    work_reset(sitting->work, sampling.purpose);
    for (int scenario = 0; scenario < spec->scenario_count; scenario++)
        for (int64_t i = 0; i < count && !sampling.skipped[scenario]; i++)
            work_add(sitting->work, measurement->values, scenario, sampling.first_game + first + i, 1,
                     tallies + i * spec->counter_count);
    if (!farm_play(sitting->farm, sitting->work, (Watch){watch_sitting, sitting}, error))
        return false;
    sitting->games_before += sitting->work->games_played;
    for (int i = 0; i < (int)sitting->work->requests->len; i++) {
        const Request *request = work_request(sitting->work, i);
        if (!request->infeasible)
            game_log_add(sitting->simulation->log, finding->individual, request->scenario, request->first,
                         tallies + i % count * spec->counter_count);
        else if (!measurement->infeasible)
            measurement->infeasible = g_strdup(request->infeasible);
    }
    for (int64_t i = 0; i < count; i++)
        if (!tally_add(measurement->blocks + (size_t)block_of(measurement, first + i) * spec->counter_count,
                       tallies + i * spec->counter_count, spec->counter_count))
            return fail_run(error, "a counter overflowed; play fewer games");
    return true;
}

static bool measure_singly(const Simulation *simulation, Farm *farm, const Stop *stop, GError **error) {
    const Experiment *experiment = simulation->experiment;
    const Spec *spec = &experiment->game.spec;
    const GPtrArray *findings = simulation->findings;
    int64_t games = ((const Finding *)findings->pdata[0])->measurement->games;
    int64_t at_once = CLAMP(MOST_COUNTERS_AT_ONCE / spec->counter_count, 1, MOST_GAMES_AT_ONCE);
    int64_t planned = 0;
    for (int scenario = 0; scenario < spec->scenario_count; scenario++)
        planned += simulation->sampling.skipped[scenario] ? 0 : games * findings->len;
    g_autoptr(Work) work = work_new(spec, simulation->sampling.purpose);
    Sitting sitting = {simulation, farm, stop, work, 0, progress_start("measuring", 0, planned)};
    farm_use(farm, experiment->recipe, spec, experiment->problem.seed);
    bool played = true;
    for (guint i = 0; i < findings->len && played; i++)
        for (int64_t first = 0; first < games && played; first += at_once)
            played = play_singly(&sitting, findings->pdata[i], first, MIN(at_once, games - first), error) &&
                     stop_check(stop, error);
    sitting.progress.games = sitting.games_before;
    if (sitting.progress.shown > sitting.progress.started)
        progress_end(&sitting.progress);
    return played && findings_assess(simulation->findings, &experiment->objective, error);
}

bool simulation_play(Simulation *simulation, Farm *farm, const Stop *stop, GError **error) {
    g_autoptr(GTimer) timer = g_timer_new();
    double busy_before = farm_busy_seconds(farm);
    bool played = simulation->log ? measure_singly(simulation, farm, stop, error)
                                  : measure(farm, stop, simulation->experiment, simulation->findings,
                                            simulation->sampling, error);
    simulation->cost = (GenerationCost){g_timer_elapsed(timer, NULL), farm_busy_seconds(farm) - busy_before,
                                        farm_workers(farm)};
    return played;
}

static bool store_generation(const Simulation *simulation, Store *store, int64_t run, GError **error) {
    const Problem *problem = &simulation->experiment->problem;
    Generation generation = {.problem = problem, .number = 1, .last_individual = simulation->findings->len};
    for (guint i = 0; i < simulation->findings->len; i++) {
        const Finding *finding = simulation->findings->pdata[i];
        const Measurement *measured = finding->measurement;
        Trial *trial =
            generation_add(&generation, finding->individual, measured->values, (Span){0, measured->games});
        for (int scenario = 0; scenario < problem->spec->scenario_count; scenario++)
            trial->spans[scenario].count *= !simulation->sampling.skipped[scenario];
        memcpy(trial->tally, measured->tally, sizeof(int64_t) * problem->spec->counter_count);
        trial->feasible = !measured->infeasible;
        trial_score(trial, problem);
    }
    GenerationCost cost = simulation->cost;
    Checkpoint checkpoint = {{.seconds = cost.seconds,
                              .worker_seconds = cost.seconds * cost.workers,
                              .busy_seconds = cost.busy_seconds},
                             g_byte_array_new(),
                             g_byte_array_new()};
    Journal *journal = journal_new(store, run);
    journal_add(journal, &generation, cost, &checkpoint.state);
    bool stored = journal_commit(journal, &checkpoint, "running", true, &(bool){false}, error);
    journal_free(journal);
    checkpoint_clear(&checkpoint);
    generation_clear(&generation);
    return stored;
}

// The top candidate is not made the best: it was chosen on the very games that would be its evidence.
bool simulation_store(const Simulation *simulation, Store *store, int64_t *run, GError **error) {
    const Objective *objective = &simulation->experiment->objective;
    g_autoptr(GPtrArray) experiments = g_ptr_array_new();
    g_ptr_array_add(experiments, (Experiment *)simulation->experiment);
    if (!store_add_runs(store, experiments, true, false, run, error) ||
        !store_generation(simulation, store, *run, error) ||
        (simulation->log && !store_add_games(store, *run, simulation->log, error)) ||
        (!findings_get(simulation->findings, ROLE_BEST) &&
         !verdict_keep_original(simulation->findings, objective, error)))
        return false;
    g_autofree char *summary = summary_of_findings(objective, simulation->findings);
    return store_add_findings(store, *run, objective, simulation->findings, summary, error);
}
