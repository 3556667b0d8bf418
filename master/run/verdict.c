#include "master/run/verdict.h"

#include <math.h>
#include <string.h>

GPtrArray *verdict_findings(const Experiment *experiment) {
    const Spec *spec = &experiment->game.spec;
    int64_t games = experiment->config.measure.games;
    g_autoptr(GArray) picks = g_array_new(FALSE, TRUE, sizeof(Pick));
    experiment->optimiser->picks(experiment->search, picks);
    GPtrArray *findings = findings_new();
    findings_add(findings, ROLE_ORIGINAL, NULL, ORIGINAL_INDIVIDUAL,
                 measurement_new(spec, spec->space.original, games));
    for (guint i = 0; i < picks->len; i++) {
        const Pick *pick = &g_array_index(picks, Pick, i);
        if (i > 0 || memcmp(pick->values, spec->space.original, sizeof(double) * spec->space.count) != 0)
            findings_add(findings, i ? pick->role : ROLE_CANDIDATE, pick->label, pick->individual,
                         measurement_new(spec, pick->values, games));
    }
    return findings;
}

static bool beats_original(const Finding *candidate, const Measurement *original, const Space *space) {
    const Measurement *measured = candidate->measurement;
    if (isnan(measured->fitness.value))
        return false;
    if (isnan(original->fitness.value))
        return true;
    if (measured->violation != original->violation)
        return measured->violation < original->violation;
    return candidate->gain.low > 0 || (space->arbitrary_original && candidate->gain.value >= 0);
}

bool verdict_decide(GPtrArray *findings, const Objective *objective, GError **error) {
    const Spec *spec = objective->spec;
    const Measurement *original = findings_get(findings, ROLE_ORIGINAL)->measurement;
    Finding *candidate = findings_get(findings, ROLE_CANDIDATE);
    if (candidate && beats_original(candidate, original, &spec->space)) {
        g_free(candidate->role);
        candidate->role = g_strdup(ROLE_BEST);
        return true;
    }
    return verdict_keep_original(findings, objective, error);
}

bool verdict_keep_original(GPtrArray *findings, const Objective *objective, GError **error) {
    const Spec *spec = objective->spec;
    const Measurement *original = findings_get(findings, ROLE_ORIGINAL)->measurement;
    Measurement *copy = measurement_new(spec, original->values, original->games);
    memcpy(copy->blocks, original->blocks, sizeof(int64_t) * original->block_count * spec->counter_count);
    copy->infeasible = g_strdup(original->infeasible);
    findings_add(findings, ROLE_BEST, NULL, ORIGINAL_INDIVIDUAL, copy)->gain = (Estimate){0, 0, 0};
    return measurement_assess(copy, objective, error);
}
