#include "master/run/run.h"

#include "master/report/progress.h"
#include "master/report/summary.h"
#include "master/run/measure.h"
#include "master/run/verdict.h"
#include "master/store/journal.h"

#include <inttypes.h>
#include <math.h>

// Commits are spaced to take a small share of the time. When a reader blocks them, the run goes on until as
// much is unsaved as a kill may lose, and then waits.
constexpr double shortest_gap = 0.5; // seconds
constexpr double longest_gap = 20;
constexpr double most_unsaved = 45;
constexpr double gap_by_commit_time = 40;
enum { COMMIT_SIZE = 4 << 20, MOST_UNSAVED_SIZE = 256 << 20, MOST_BARREN_GENERATIONS = 1000 };

typedef struct {
    Farm *farm;
    const Stop *stop;
    Experiment *experiment;
    Journal *journal;
    Checkpoint checkpoint;
    Generation generation;
    Work *work;
    bool playing; // the work is under way, or was abandoned
    Progress progress;
    double clocked, clocked_busy; // up to when the state's times are counted
    double saved, next_commit;
    bool blocked, unwritable;
} Run;

static double seconds_now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void count_time(Run *run) {
    RunState *state = &run->checkpoint.state;
    double now = seconds_now();
    state->seconds += now - run->clocked;
    state->worker_seconds += (now - run->clocked) * farm_workers(run->farm);
    state->busy_seconds += farm_busy_seconds(run->farm) - run->clocked_busy;
    run->clocked = now;
    run->clocked_busy = farm_busy_seconds(run->farm);
}

static bool commit(Run *run, const char *status, bool wait, GError **error) {
    count_time(run);
    if (run->playing) {
        farm_save(run->farm, run->work, g_byte_array_set_size(run->checkpoint.work, 0));
        bool counts = run->work->purpose == PURPOSE_SEARCH && run->checkpoint.work->len;
        run->checkpoint.state.partial_games = counts ? run->work->games_played : 0;
    }
    bool done = false;
    run->unwritable = !journal_commit(run->journal, &run->checkpoint, status, wait, &done, error);
    double now = seconds_now();
    run->blocked = !done;
    run->saved = done ? now : run->saved;
    run->next_commit =
        now + (done ? CLAMP(gap_by_commit_time * (now - run->clocked), shortest_gap, longest_gap) : 2);
    return !run->unwritable;
}

static bool look_up(void *context, GError **error) {
    Run *run = context;
    bool searching = run->work->purpose == PURPOSE_SEARCH;
    run->progress.games =
        (searching ? run->checkpoint.state.games : 0) + (run->playing ? run->work->games_played : 0);
    progress_update(&run->progress);
    if (!stop_check(run->stop, error))
        return false;
    double now = seconds_now();
    size_t size = journal_size(run->journal);
    bool must = size > MOST_UNSAVED_SIZE || now - run->saved > most_unsaved;
    bool due = now > run->next_commit || (size > COMMIT_SIZE && !run->blocked);
    return !(must || due) || commit(run, "running", must, error);
}

static bool play(Run *run, GError **error) {
    if (!work_restore(run->work, run->checkpoint.work, error))
        return false;
    g_byte_array_set_size(run->checkpoint.work, 0);
    run->playing = true;
    return farm_play(run->farm, run->work, (Watch){look_up, run}, error);
}

static void request_trials(Run *run) {
    work_reset(run->work, PURPOSE_SEARCH);
    for (int i = 0; i < run->generation.count; i++) {
        Trial *trial = run->generation.trials[i];
        for (int s = 0; s < run->work->spec->scenario_count; s++)
            work_add(run->work, trial->values, s, trial->spans[s].first, trial->spans[s].count, trial->tally);
    }
}

static void score_trials(Run *run) {
    guint next = 0;
    for (int i = 0; i < run->generation.count; i++) {
        Trial *trial = run->generation.trials[i];
        for (; next < run->work->requests->len && work_request(run->work, (int)next)->values == trial->values;
             next++)
            trial->feasible &= !work_request(run->work, (int)next)->infeasible;
        trial_score(trial, run->generation.problem);
    }
}

static void ask(Run *run) {
    const RunState *state = &run->checkpoint.state;
    Generation *generation = &run->generation;
    int64_t budget = generation->problem->budget;
    generation->number = state->generations + 1;
    generation->games_left = budget ? budget - state->games : INT64_MAX / 2;
    generation->last_individual = state->individuals;
    generation->count = 0;
    run->experiment->optimiser->ask(run->experiment->search, generation);
    request_trials(run);
}

static void tell(Run *run, double started, double busy_before) {
    const Experiment *experiment = run->experiment;
    run->playing = false;
    score_trials(run);
    experiment->optimiser->tell(experiment->search, &run->generation);
    experiment->optimiser->save(experiment->search, g_byte_array_set_size(run->checkpoint.search, 0));
    GenerationCost cost = {seconds_now() - started, farm_busy_seconds(run->farm) - busy_before,
                           farm_workers(run->farm)};
    double best = journal_add(run->journal, &run->generation, cost, &run->checkpoint.state);
    run->progress.best_fitness = isnan(best) ? run->progress.best_fitness : best;
    run->progress.games_planned = experiment->optimiser->planned_games(experiment->search);
}

static bool search(Run *run, GError **error) {
    for (int barren = 0; barren < MOST_BARREN_GENERATIONS;
         barren = run->work->games_played ? 0 : barren + 1) {
        double started = seconds_now();
        double busy_before = farm_busy_seconds(run->farm);
        ask(run);
        if (!run->generation.count)
            return true;
        if (run->work->games_wanted > run->generation.games_left)
            return fail_run(error, "the optimiser asked for more games than the budget has left");
        run->progress.generation = run->generation.number;
        if (!play(run, error))
            return false;
        tell(run, started, busy_before);
        if (!look_up(run, error))
            return false;
    }
    return fail_input(error, "nothing could be played in %d generations: every individual is infeasible",
                      MOST_BARREN_GENERATIONS);
}

// Saves what can be saved of a run that did not get to its end, whose error is already set.
static bool save_unfinished(Run *run, GError **error) {
    progress_end(&run->progress);
    g_autoptr(GError) unsaved = NULL;
    bool stopped = g_error_matches(*error, PLAYFARM_ERROR, ERROR_STOPPED);
    if (!run->unwritable && !commit(run, stopped ? "stopped" : "failed", true, &unsaved))
        g_printerr("the last games could not be saved: %s\n", unsaved->message);
    return false;
}

static bool conclude(Run *run, Store *store, int64_t id, GError **error) {
    const Objective *objective = &run->experiment->objective;
    g_autoptr(GPtrArray) findings = verdict_findings(run->experiment);
    measure_request(run->work, findings, USUAL_SAMPLING);
    run->progress = progress_start("measuring on fresh games", 0, run->work->games_wanted);
    if (!play(run, error))
        return save_unfinished(run, error);
    run->progress.games = run->work->games_played;
    progress_end(&run->progress);
    run->playing = false;
    if (!commit(run, "running", true, error) || !measure_conclude(run->work, findings, objective, error) ||
        !verdict_decide(findings, objective, error))
        return false;
    g_autofree char *summary = summary_of_findings(objective, findings);
    return store_add_findings(store, id, objective, findings, summary, error);
}

static bool restore(Run *run, Store *store, int64_t id, GError **error) {
    if (!store_read_checkpoint(store, id, &run->checkpoint, error))
        return false;
    Reader reader = {run->checkpoint.search->data, run->checkpoint.search->len};
    if (run->checkpoint.state.generations)
        run->experiment->optimiser->load(run->experiment->search, &reader);
    return (!reader.broken && !reader.left) ||
           fail_input(error, "%s: the saved state of run %" PRId64 " is damaged", store_path(store), id);
}

static bool drive(Run *run, Store *store, int64_t id, GError **error) {
    const Experiment *experiment = run->experiment;
    if (!restore(run, store, id, error))
        return false;
    farm_use(run->farm, experiment->recipe, &experiment->game.spec, experiment->problem.seed);
    const RunState *state = &run->checkpoint.state;
    run->progress = progress_start("searching", state->games + state->partial_games,
                                   experiment->optimiser->planned_games(experiment->search));
    if (!search(run, error))
        return save_unfinished(run, error);
    run->progress.games = state->games;
    progress_end(&run->progress);
    return conclude(run, store, id, error);
}

bool run_to_end(Farm *farm, const Stop *stop, Store *store, int64_t id, Experiment *experiment,
                GError **error) {
    double now = seconds_now();
    Run run = {.farm = farm,
               .stop = stop,
               .experiment = experiment,
               .journal = journal_new(store, id),
               .generation = {.problem = &experiment->problem},
               .work = work_new(&experiment->game.spec, PURPOSE_SEARCH),
               .clocked = now,
               .clocked_busy = farm_busy_seconds(farm),
               .saved = now,
               .next_commit = now + 0.1};
    bool finished = drive(&run, store, id, error);
    work_free(run.work);
    generation_clear(&run.generation);
    checkpoint_clear(&run.checkpoint);
    journal_free(run.journal);
    return finished;
}
