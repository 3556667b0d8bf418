// playfarm rescore
#include "master/cli/commands.h"

#include "common/text.h"
#include "master/report/summary.h"
#include "master/report/table.h"
#include "master/report/terminal.h"
#include "master/store/history.h"

#include <math.h>
#include <string.h>

// An individual that played far fewer games than the most tried would top the list by luck alone.
enum { LEADERS = 10, LEAST_SHARE_OF_GAMES = 8 };

typedef struct {
    int64_t individual, games; // games in its least played scenario
    double fitness, violation;
    double *values;
} Leader;

typedef struct {
    const Objective *objective;
    double *metrics;
    int64_t most_games;
    Leader leaders[LEADERS + 1];
    int count;
} Ranking;

static int64_t least_games(const Spec *spec, const int64_t *tally) {
    int64_t least = INT64_MAX;
    for (int i = 0; i < spec->scenario_count; i++)
        if (!spec->scenarios[i].held_out)
            least = MIN(least, tally[spec->scenarios[i].first_counter + TALLY_GAMES]);
    return least;
}

static void note_games(void *context, [[maybe_unused]] int64_t individual,
                       [[maybe_unused]] const double *values, const int64_t *tally) {
    Ranking *ranking = context;
    ranking->most_games = MAX(ranking->most_games, least_games(ranking->objective->spec, tally));
}

static bool leads(const Leader *a, const Leader *b) {
    return a->violation != b->violation ? a->violation < b->violation : a->fitness > b->fitness;
}

static void rank(void *context, int64_t individual, const double *values, const int64_t *tally) {
    Ranking *ranking = context;
    const Spec *spec = ranking->objective->spec;
    Leader leader = {individual, least_games(spec, tally)};
    if (!leader.games || leader.games < ranking->most_games / LEAST_SHARE_OF_GAMES)
        return;
    objective_metrics(spec, tally, ranking->metrics);
    leader.fitness = objective_fitness(ranking->objective, values, ranking->metrics, NULL);
    leader.violation = objective_violation(ranking->objective, values, ranking->metrics);
    leader.values = g_memdup2(values, sizeof(double) * (spec->space.count + 1));
    int place = ranking->count++;
    for (; place > 0 && leads(&leader, &ranking->leaders[place - 1]); place--)
        ranking->leaders[place] = ranking->leaders[place - 1];
    ranking->leaders[place] = leader;
    if (ranking->count > LEADERS)
        g_free(ranking->leaders[--ranking->count].values);
}

static bool append_leaders(Store *store, int64_t run, const Objective *objective, GString *out,
                           GError **error) {
    const Spec *spec = objective->spec;
    g_autofree double *metrics = g_new(double, spec->metric_count + 1);
    Ranking ranking = {objective, metrics};
    bool read = store_visit_individuals(store, run, spec, note_games, &ranking, error) &&
                store_visit_individuals(store, run, spec, rank, &ranking, error);
    g_string_append_c(summary_key(out, "leaders"), '[');
    for (const Leader *leader = ranking.leaders; leader < ranking.leaders + ranking.count; leader++) {
        g_string_append(out, leader > ranking.leaders ? ",{" : "{");
        text_append_number(summary_key(out, "individual"), (double)leader->individual);
        text_append_number(summary_key(out, "games_a_scenario"), (double)leader->games);
        text_append_number(summary_key(out, "fitness"), leader->fitness);
        summary_append_patch(out, &spec->space, leader->values);
        g_string_append_c(out, '}');
        g_free(leader->values);
    }
    g_string_append_c(out, ']');
    return read;
}

static bool append_measured(Store *store, int64_t run, const Objective *objective, GString *out,
                            GError **error) {
    g_autoptr(GPtrArray) findings = store_read_findings(store, run, objective->spec, error);
    if (!findings || !findings_assess(findings, objective, error))
        return false;
    g_string_append_c(summary_key(out, "measured"), '[');
    for (guint i = 0; i < findings->len; i++)
        summary_append_finding(g_string_append(out, i ? "," : ""), objective, findings->pdata[i]);
    g_string_append_c(out, ']');
    return true;
}

static void draw(const Json *object, GString *out) {
    g_autoptr(TextTable) measured = table_new("llll");
    table_add_row(measured, "role", "fitness", "change in fitness", "patch", NULL);
    JSON_EACH (finding, json_get(object, "measured")) {
        g_autofree char *fitness = estimate_text(estimate_of_json(json_get(finding, "fitness")));
        g_autofree char *gain = estimate_text(estimate_of_json(json_get(finding, "improvement")));
        g_autofree char *patch = summary_patch_line(finding, G_MAXINT);
        table_add_row(measured, json_get(finding, "role")->string, fitness, gain, patch, NULL);
    }
    table_append(measured, "  ", g_string_append(out, "Measured on fresh games, under the new terms:\n"));
    g_autoptr(TextTable) leaders = table_new("rrrl");
    table_add_row(leaders, "individual", "games a scenario", "fitness", "patch", NULL);
    JSON_EACH (leader, json_get(object, "leaders")) {
        table_add(leaders, "%.0f", json_get(leader, "individual")->number);
        table_add(leaders, "%.0f", json_get(leader, "games_a_scenario")->number);
        table_add(leaders, "%.5g", json_get(leader, "fitness")->number);
        g_ptr_array_add(leaders->cells, summary_patch_line(leader, G_MAXINT));
    }
    table_append(leaders, "  ",
                 g_string_append(out, "\nThe best on the search's own games. These scores are lucky; "
                                      "`simulate` measures one fairly:\n"));
}

// Anything else would change the games, which are not played again.
static bool check_overrides(const Overrides *overrides, GError **error) {
    for (char **setting = overrides->settings; setting && *setting; setting++)
        if (!g_regex_match_simple("^(terms|constraints)[.[=]", *setting, G_REGEX_CASELESS, 0))
            return fail_input(error, "--set %s: rescore can change only terms and constraints", *setting);
    return true;
}

bool command_rescore(Host *host, const char *const *arguments, GError **error) {
    Session *session = session_of(host);
    g_autofree char *run = NULL;
    g_auto(Overrides) overrides = {};
    gboolean json = FALSE;
    const GOptionEntry entries[] = {
        RUN_OPTION(&run),
        LIST_OPTION("set", &overrides.settings, "Change a term, as in terms.eval4.weight=4; may be repeated",
                    "PATH=VALUE"),
        JSON_OPTION(&json),
        {},
    };
    g_auto(GStrv) files = command_parse(
        arguments,
        "rescore DB\nScore a run's games under other terms or weights, without playing or writing.", entries,
        1, 1, error);
    g_autoptr(Store) store =
        files && check_overrides(&overrides, error) ? store_open(files[0], STORE_READ, NULL, error) : NULL;
    g_autoptr(RunRecord) record = store ? option_run(store, run, error) : NULL;
    g_autoptr(Experiment) experiment =
        record ? session_open_run(session, store, record, &overrides, error) : NULL;
    if (!experiment)
        return false;
    g_autoptr(GString) out = g_string_new("{");
    text_append_number(summary_key(out, "run"), (double)record->id);
    return append_measured(store, record->id, &experiment->objective, out, error) &&
           append_leaders(store, record->id, &experiment->objective, out, error) &&
           session_print_object(session, g_string_append_c(out, '}')->str, json, draw, error);
}
