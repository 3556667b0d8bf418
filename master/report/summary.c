#include "master/report/summary.h"

#include "common/text.h"

#include <string.h>

GString *summary_key(GString *out, const char *key) {
    if (out->len && out->str[out->len - 1] != '{')
        g_string_append_c(out, ',');
    text_append_json(out, key);
    return g_string_append_c(out, ':');
}

GString *summary_item(GString *out) {
    return g_string_append(out, out->str[out->len - 1] == '[' ? "" : ",");
}

void summary_append_value(GString *out, const Parameter *parameter, double value) {
    if (parameter->kind == PARAMETER_CHOICE)
        text_append_json(out, parameter->choices[(int)value]);
    else
        text_append_number(out, value);
}

static void append_number(GString *out, const char *key, double number) {
    text_append_number(summary_key(out, key), number);
}

static void append_text(GString *out, const char *key, const char *text) {
    if (text)
        text_append_json(summary_key(out, key), text);
}

static void open_object(GString *out, const char *key) {
    g_string_append_c(summary_key(out, key), '{');
}

void summary_append_estimate(GString *out, const char *key, Estimate estimate) {
    open_object(out, key);
    append_number(out, "value", estimate.value);
    append_number(out, "low", estimate.low);
    append_number(out, "high", estimate.high);
    g_string_append_c(out, '}');
}

static void append_parameters(GString *out, const Space *space, const double *values) {
    open_object(out, "parameters");
    for (int i = 0; i < space->count; i++)
        summary_append_value(summary_key(out, space->parameters[i].name), &space->parameters[i], values[i]);
    g_string_append_c(out, '}');
}

void summary_append_patch(GString *out, const Space *space, const double *values) {
    g_autoptr(GString) patch = g_string_new(NULL);
    if (memcmp(values, space->original, sizeof(double) * space->count) != 0)
        space_describe_change(space, space->original, values, patch);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(patch->str), "\n", -1);
    g_string_append_c(summary_key(out, "patch"), '[');
    for (int i = 0; lines[i]; i++)
        text_append_json(g_string_append(out, i ? "," : ""), lines[i]);
    g_string_append_c(out, ']');
}

static void append_scenarios(GString *out, const Spec *spec, const int64_t *whole_tally) {
    int64_t games = 0;
    for (int i = 0; i < spec->scenario_count; i++)
        games += whole_tally[spec->scenarios[i].first_counter + TALLY_GAMES];
    append_number(out, "games", (double)games);
    g_string_append_c(summary_key(out, "scenarios"), '[');
    for (int i = 0; i < spec->scenario_count; i++) {
        const Scenario *scenario = &spec->scenarios[i];
        append_text(g_string_append(out, i ? ",{" : "{"), "name", scenario->name);
        for (int c = 0; c < (scenario->two_sided ? TALLY_STANDARD : 1); c++)
            append_number(out, spec->counters[c], (double)whole_tally[scenario->first_counter + c]);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

void summary_append_scores(GString *out, const Objective *objective, const Measurement *measurement) {
    open_object(out, "terms");
    for (int i = 0; i < objective->term_count + objective->constraint_count; i++) {
        if (i == objective->term_count)
            open_object(g_string_append_c(out, '}'), "constraints");
        summary_append_estimate(out, objective->terms[i].name, measurement->terms[i]);
    }
    g_string_append_c(out, '}');
    if (objective->constraint_count)
        g_string_append(summary_key(out, "constraints_met"), measurement->violation == 0 ? "true" : "false");
    summary_append_estimate(out, "fitness", measurement->fitness);
    append_text(out, "infeasible", measurement->infeasible);
}

// The metrics that a terminal shows: those of terms with few members, which is where a designer looks first.
static void append_key_metrics(GString *out, const Objective *objective) {
    const Spec *spec = objective->spec;
    g_autofree bool *key = g_new0(bool, spec->metric_count + 1);
    for (int t = 0; t < objective->term_count + objective->constraint_count; t++) {
        const Term *term = &objective->terms[t];
        for (int i = 0; i < term->member_count && !term->on_parameters; i++)
            key[term->members[i]] |= term->member_count <= MAX(2 * spec->scenario_count, 4);
    }
    g_string_append_c(summary_key(out, "key_metrics"), '[');
    for (int i = 0; i < spec->metric_count; i++)
        if (key[i] || spec->metric_count <= 24)
            text_append_json(summary_item(out), spec->metrics[i].name);
    g_string_append_c(out, ']');
}

void summary_append_measurement(GString *out, const Objective *objective, const Measurement *measurement) {
    const Spec *spec = objective->spec;
    append_scenarios(out, spec, measurement->tally);
    append_parameters(out, &spec->space, measurement->values);
    summary_append_patch(out, &spec->space, measurement->values);
    open_object(out, "metrics");
    for (int i = 0; i < spec->metric_count; i++)
        summary_append_estimate(out, spec->metrics[i].name, measurement->metrics[i]);
    append_key_metrics(g_string_append_c(out, '}'), objective);
    summary_append_scores(out, objective, measurement);
}

void summary_append_finding(GString *out, const Objective *objective, const Finding *finding) {
    append_text(g_string_append_c(out, '{'), "role", finding->role);
    append_text(out, "label", finding->label);
    append_number(out, "individual", (double)finding->individual);
    append_parameters(out, &objective->spec->space, finding->measurement->values);
    summary_append_patch(out, &objective->spec->space, finding->measurement->values);
    summary_append_scores(out, objective, finding->measurement);
    summary_append_estimate(out, "improvement", finding->gain);
    g_string_append_c(out, '}');
}

static void append_others(GString *out, const Objective *objective, const GPtrArray *findings) {
    g_string_append_c(summary_key(out, "others"), '[');
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (strcmp(finding->role, ROLE_ORIGINAL) == 0 || strcmp(finding->role, ROLE_BEST) == 0)
            continue;
        summary_append_finding(summary_item(out), objective, finding);
    }
    g_string_append_c(out, ']');
}

static const char *verdict_of(const Space *space, const Finding *best) {
    if (best->measurement->violation != 0 && !best->measurement->infeasible)
        return "constraints not met";
    if (memcmp(best->measurement->values, space->original, sizeof(double) * space->count) == 0)
        return "no change";
    return best->gain.low > 0 ? "improved" : "changed";
}

char *summary_of_findings(const Objective *objective, const GPtrArray *findings) {
    const Finding *best = findings_get(findings, ROLE_BEST);
    GString *out = g_string_new("{");
    append_text(out, "verdict", verdict_of(&objective->spec->space, best));
    summary_append_estimate(out, "improvement", best->gain);
    open_object(out, ROLE_BEST);
    append_number(out, "individual", (double)best->individual);
    summary_append_measurement(out, objective, best->measurement);
    open_object(g_string_append_c(out, '}'), ROLE_ORIGINAL);
    summary_append_measurement(out, objective, findings_get(findings, ROLE_ORIGINAL)->measurement);
    append_others(g_string_append_c(out, '}'), objective, findings);
    return g_string_free(g_string_append_c(out, '}'), FALSE);
}

char *summary_of_run(const RunRecord *record) {
    const RunState *state = &record->state;
    GString *out = g_string_new("{");
    append_number(out, "run", (double)record->id);
    append_text(out, "name", record->name);
    append_text(out, "game", record->game);
    append_text(out, "method", record->method);
    append_text(out, "seed", record->seed);
    append_text(out, "status", record->status);
    append_number(out, "generations", (double)state->generations);
    append_number(out, "games", (double)(state->games + state->partial_games));
    open_object(out, "timing");
    append_number(out, "seconds", state->seconds);
    append_number(out, "busy_seconds", state->busy_seconds);
    append_number(out, "busy_share", state->busy_seconds / state->worker_seconds);
    g_string_append(out, "},");
    bool has_summary = record->summary && record->summary[0] == '{';
    g_string_append(out, has_summary ? record->summary + 1
                                     : "\"best\":null,\"original\":null,\"improvement\":null}");
    return g_string_free(out, FALSE);
}
