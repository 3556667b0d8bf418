#include "master/report/study.h"

#include "common/text.h"
#include "master/report/summary.h"

static void append_axes(GString *out, const Study *study) {
    g_string_append_c(summary_key(out, "axes"), '[');
    for (const Axis *axis = study->axes; axis < study->axes + study->axis_count; axis++) {
        const Parameter *parameter = &study->objective->spec->space.parameters[axis->parameter];
        const Measurement *base = ((const Finding *)study->findings->pdata[0])->measurement;
        text_append_json(summary_key(g_string_append_c(summary_item(out), '{'), "parameter"),
                         parameter->name);
        summary_append_value(summary_key(out, "base"), parameter, base->values[axis->parameter]);
        g_string_append_c(summary_key(out, "values"), '[');
        for (guint i = 0; i < axis->values->len; i++)
            summary_append_value(summary_item(out), parameter, g_array_index(axis->values, double, i));
        g_string_append(out, "]}");
    }
    g_string_append_c(out, ']');
}

// A change contributes what is lost by undoing it.
static void append_contribution(GString *out, const Objective *objective, const Measurement *base,
                                const Finding *undone) {
    summary_append_estimate(out, "contribution",
                            (Estimate){-undone->gain.value, -undone->gain.high, -undone->gain.low});
    g_string_append_c(summary_key(out, "by_term"), '{');
    for (int i = 0; i < objective->term_count && !undone->measurement->infeasible; i++)
        if (objective->terms[i].weight != 0)
            text_append_number(summary_key(out, objective->terms[i].name),
                               base->terms[i].value - undone->measurement->terms[i].value);
    g_string_append_c(out, '}');
}

static void append_point(GString *out, const Study *study, const Finding *finding) {
    const Finding *base = study->findings->pdata[0];
    g_string_append_c(out, '{');
    if (finding == base)
        summary_append_patch(out, &study->objective->spec->space, base->measurement->values);
    else
        text_append_json(summary_key(out, "label"), finding->label);
    summary_append_scores(out, study->objective, finding->measurement);
    g_string_append_c(summary_key(out, "metrics"), '{');
    for (guint i = 0; i < study->metrics->len; i++) {
        int metric = g_array_index(study->metrics, int, i);
        summary_append_estimate(out, study->objective->spec->metrics[metric].name,
                                finding->measurement->metrics[metric]);
    }
    g_string_append_c(out, '}');
    if (study->axis_count)
        summary_append_estimate(out, "change", finding->gain);
    else if (finding != base)
        append_contribution(out, study->objective, base->measurement, finding);
    g_string_append_c(out, '}');
}

char *study_summary(const Study *study) {
    const Finding *base = study->findings->pdata[0];
    GString *out = g_string_new("{");
    text_append_json(summary_key(out, "study"), study->axis_count ? "sweep" : "explain");
    text_append_number(summary_key(out, "run"), (double)study->run);
    text_append_number(summary_key(out, "individual"), (double)base->individual);
    text_append_number(summary_key(out, "games_per_scenario"), (double)base->measurement->games);
    if (study->axis_count)
        append_axes(out, study);
    append_point(summary_key(out, "base"), study, base);
    g_string_append_c(summary_key(out, "points"), '[');
    for (guint i = 1; i < study->findings->len; i++)
        append_point(summary_item(out), study, study->findings->pdata[i]);
    return g_string_free(g_string_append(out, "]}"), FALSE);
}
