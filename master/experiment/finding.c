#include "master/experiment/finding.h"

#include <math.h>
#include <string.h>

static void finding_free(void *data) {
    Finding *finding = data;
    g_free(finding->role);
    g_free(finding->label);
    measurement_free(finding->measurement);
    g_free(finding);
}

GPtrArray *findings_new(void) {
    return g_ptr_array_new_with_free_func(finding_free);
}

Finding *findings_add(GPtrArray *findings, const char *role, const char *label, int64_t individual,
                      Measurement *measurement) {
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){g_strdup(role), g_strdup(label), individual, measurement, {NAN, NAN, NAN}};
    g_ptr_array_add(findings, finding);
    return finding;
}

bool findings_check_count(const Spec *spec, size_t count, GError **error) {
    const size_t most_bytes = (size_t)2 << 30;
    size_t each =
        8 * ((size_t)MOST_BLOCKS * (spec->counter_count + 16 * spec->scenario_count) + spec->space.count);
    size_t most = CLAMP(most_bytes / each, 2, 100000);
    return count <= most ||
           fail_input(error, "at most %zu individuals of this game can be measured at once", most);
}

Finding *findings_get(const GPtrArray *findings, const char *role) {
    for (guint i = 0; i < findings->len; i++)
        if (strcmp(((const Finding *)findings->pdata[i])->role, role) == 0)
            return findings->pdata[i];
    return NULL;
}

bool findings_assess(GPtrArray *findings, const Objective *objective, GError **error) {
    for (guint i = 0; i < findings->len; i++) {
        const Measurement *first = ((const Finding *)findings->pdata[0])->measurement;
        Finding *finding = findings->pdata[i];
        if (!measurement_assess(finding->measurement, objective, error))
            return false;
        if (i == 0)
            finding->gain = (Estimate){0, 0, 0};
        else if (finding->measurement->games == first->games)
            finding->gain = measurement_gain(objective, first, finding->measurement);
    }
    return true;
}
