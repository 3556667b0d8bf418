#include "master/cli/studying.h"

#include "common/names.h"
#include "master/report/terminal.h"
#include "master/run/measure.h"

enum { USUAL_METRICS = 3, MOST_METRICS = 50 };

static void add_metric(GArray *metrics, int metric) {
    for (guint i = 0; i < metrics->len; i++)
        if (g_array_index(metrics, int, i) == metric)
            return;
    g_array_append_val(metrics, metric);
}

// Without patterns, the first that the terms read, or else the game's first.
static bool choose_metrics(const Objective *objective, char **patterns, GArray *metrics, GError **error) {
    for (int t = 0; t < objective->term_count && !patterns; t++) {
        const Term *term = &objective->terms[t];
        for (int i = 0; i < term->member_count && !term->on_parameters && metrics->len < USUAL_METRICS; i++)
            add_metric(metrics, term->members[i]);
    }
    if (!patterns && !metrics->len && objective->spec->metric_count)
        add_metric(metrics, 0);
    g_autoptr(Names) names = names_of_metrics(objective->spec);
    for (; patterns && *patterns; patterns++) {
        g_autoptr(GArray) matches = names_match(names, *patterns, &(Json){.source = "--metric"}, error);
        if (!matches)
            return false;
        for (guint i = 0; i < matches->len && metrics->len <= MOST_METRICS; i++)
            add_metric(metrics, g_array_index(matches, int, i));
    }
    return metrics->len <= MOST_METRICS ||
           fail_input(error, "--metric: more than %d match; the view measured_metrics will have them all",
                      MOST_METRICS);
}

bool studying_open(Studying *studying, Session *session, const char *path, GError **error) {
    StoredRun *stored = &studying->stored;
    if (!stored_open(stored, session, path, STORE_WRITE, studying->run, error) ||
        !(studying->experiment = session_open_run(session, stored->store, stored->record, NULL, error)))
        return false;
    const Objective *objective = &studying->experiment->objective;
    int64_t games = studying->experiment->config.measure.games;
    studying->metrics = g_array_new(FALSE, FALSE, sizeof(int));
    studying->study = (Study){stored->record->id, objective, findings_new(), studying->metrics};
    g_autoptr(Individual) individual = stored_individual(stored, studying->who, error);
    g_autofree double *values =
        individual ? individual_values(individual, &objective->spec->space, error) : NULL;
    if (!values || !option_number("--games", studying->games, 1, (int64_t)1e12, &games, error))
        return false;
    studying->base = findings_add(studying->study.findings, ROLE_BASE, NULL, individual->number,
                                  measurement_new(objective->spec, values, games))
                         ->measurement;
    return choose_metrics(objective, studying->metric_patterns, studying->metrics, error);
}

void studying_clear(Studying *studying) {
    g_free(studying->run);
    g_free(studying->who);
    g_free(studying->games);
    g_strfreev(studying->metric_patterns);
    g_clear_pointer(&studying->metrics, g_array_unref);
    g_clear_pointer(&studying->study.findings, g_ptr_array_unref);
    for (int i = 0; i < studying->study.axis_count; i++)
        g_array_unref(studying->study.axes[i].values);
    experiment_free(studying->experiment);
    stored_clear(&studying->stored);
}

bool studying_add(Studying *studying, const char *role, const char *label, const double *values,
                  GError **error) {
    const Spec *spec = studying->study.objective->spec;
    findings_add(studying->study.findings, role, label, NO_INDIVIDUAL,
                 measurement_new(spec, values, studying->base->games));
    return findings_check_count(spec, studying->study.findings->len, error);
}

bool studying_finish(Studying *studying, GError **error) {
    Session *session = studying->stored.session;
    const Study *study = &studying->study;
    if (!measure(session->farm, session->stop, studying->experiment, study->findings, USUAL_SAMPLING, error))
        return false;
    g_autoptr(GString) subject = g_string_new(NULL);
    g_string_printf(subject, "%" G_GINT64_FORMAT, ((const Finding *)study->findings->pdata[0])->individual);
    for (int i = 0; i < study->axis_count; i++)
        g_string_append_printf(subject, " %d", study->axes[i].parameter);
    g_autofree char *summary = study_summary(study);
    return store_add_study(studying->stored.store, study->run, study->objective, study->findings,
                           subject->str, summary, error) &&
           session_print_object(session, summary, studying->json, terminal_append_study, error);
}
