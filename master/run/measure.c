#include "master/run/measure.h"

#include "master/report/progress.h"

void measure_request(Work *work, const GPtrArray *findings, Sampling sampling) {
    const Spec *spec = work->spec;
    work_reset(work, sampling.purpose);
    for (guint i = 0; i < findings->len; i++) {
        Measurement *measurement = ((Finding *)findings->pdata[i])->measurement;
        for (int scenario = 0; scenario < spec->scenario_count; scenario++) {
            for (int b = 0; b < measurement->block_count && !(sampling.skipped && sampling.skipped[scenario]);
                 b++) {
                int64_t first = measurement_block_start(measurement, b);
                work_add(work, measurement->values, scenario, sampling.first_game + first,
                         measurement_block_start(measurement, b + 1) - first,
                         measurement->blocks + (size_t)b * spec->counter_count);
            }
        }
    }
}

bool measure_conclude(const Work *work, GPtrArray *findings, const Objective *objective, GError **error) {
    guint next = 0;
    for (guint i = 0; i < findings->len; i++) {
        Measurement *measurement = ((Finding *)findings->pdata[i])->measurement;
        for (; next < work->requests->len && work_request(work, (int)next)->values == measurement->values;
             next++)
            if (!measurement->infeasible)
                measurement->infeasible = g_strdup(work_request(work, (int)next)->infeasible);
    }
    return findings_assess(findings, objective, error);
}

typedef struct {
    const Stop *stop;
    const Work *work;
    Progress progress;
} Watched;

static bool watch_measuring(void *context, GError **error) {
    Watched *watched = context;
    watched->progress.games = watched->work->games_played;
    progress_update(&watched->progress);
    return stop_check(watched->stop, error);
}

bool measure(Farm *farm, const Stop *stop, const Experiment *experiment, GPtrArray *findings,
             Sampling sampling, GError **error) {
    g_autoptr(Work) work = work_new(&experiment->game.spec, sampling.purpose);
    measure_request(work, findings, sampling);
    farm_use(farm, experiment->recipe, work->spec, experiment->problem.seed);
    Watched watched = {stop, work, progress_start("measuring", 0, work->games_wanted)};
    bool played = farm_play(farm, work, (Watch){watch_measuring, &watched}, error);
    watched.progress.games = work->games_played;
    if (watched.progress.shown > watched.progress.started)
        progress_end(&watched.progress);
    return played && measure_conclude(work, findings, &experiment->objective, error);
}
