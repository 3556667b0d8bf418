// playfarm compare
#include "master/cli/commands.h"

#include "common/text.h"
#include "master/objective/groups.h"
#include "master/report/summary.h"
#include "master/report/table.h"
#include "master/report/terminal.h"
#include "master/store/history.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    char *label;
    char *settings, *fitness_kind; // see store_read_likeness
    bool mixed;                    // its runs do not all have the same fitness
    GArray *runs, *fitness, *improvement;
    GHashTable *seen; // settings and seeds: the same run made twice is no second sample
    double games;
} Group;

static void group_free(void *data) {
    Group *group = data;
    g_free(group->label);
    g_free(group->settings);
    g_free(group->fitness_kind);
    g_array_unref(group->runs);
    g_array_unref(group->fitness);
    g_array_unref(group->improvement);
    g_hash_table_unref(group->seen);
    g_free(group);
}

// One argument: a database, and the runs to take from it.
typedef struct {
    Store *store;
    const char *argument;
    bool chosen;       // the runs were named, and make one group; else each config makes one
    guint first_group; // the groups before it are closed to these runs
} Source;

static Group *find_group(GPtrArray *groups, const Source *source, const RunRecord *record,
                         const char *settings, const char *fitness_kind) {
    for (guint i = source->first_group; i < groups->len; i++)
        if (source->chosen || strcmp(((Group *)groups->pdata[i])->settings, settings) == 0)
            return groups->pdata[i];
    Group group = {.label = g_strdup_printf("%s %s (%s)", source->argument, record->name,
                                            record->method ? record->method : "simulation"),
                   .settings = g_strdup(settings),
                   .fitness_kind = g_strdup(fitness_kind),
                   .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .runs = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                   .fitness = g_array_new(FALSE, FALSE, sizeof(Estimate)),
                   .improvement = g_array_new(FALSE, FALSE, sizeof(Estimate))};
    g_ptr_array_add(groups, g_memdup2(&group, sizeof group));
    return groups->pdata[groups->len - 1];
}

static bool add_run(GPtrArray *groups, const Source *source, int64_t run, GError **error) {
    g_autoptr(RunRecord) record = store_read_run(source->store, run, error);
    if (!record)
        return false;
    if (!record->summary)
        return !source->chosen ||
               fail_input(error, "%s: run %" PRId64 " has not finished", source->argument, run);
    g_autofree char *settings = NULL;
    g_autofree char *fitness_kind = NULL;
    g_autoptr(Json) summary = summary_parse(record->summary, error);
    if (!summary || !store_read_likeness(source->store, run, &settings, &fitness_kind, error))
        return false;
    Group *group = find_group(groups, source, record, settings, fitness_kind);
    if (!g_hash_table_add(group->seen, g_strconcat(settings, record->seed, NULL)))
        return true;
    Estimate fitness = estimate_of_json(json_get(json_get(summary, "best"), "fitness"));
    Estimate improvement = estimate_of_json(json_get(summary, "improvement"));
    g_array_append_val(group->runs, run);
    g_array_append_val(group->fitness, fitness);
    g_array_append_val(group->improvement, improvement);
    group->games += (double)record->state.games;
    group->mixed |= strcmp(group->fitness_kind, fitness_kind) != 0;
    return true;
}

// "1-3,7"
static bool add_chosen_runs(GPtrArray *groups, const Source *source, const char *list, GError **error) {
    g_auto(GStrv) ranges = g_strsplit(list, ",", -1);
    for (char **range = ranges; *range; range++) {
        g_auto(GStrv) ends = g_strsplit(*range, "-", 2);
        int64_t first = 0;
        int64_t last = 0;
        if (!option_number("run", ends[0], 1, G_MAXINT32, &first, error) ||
            !option_number("run", ends[1] ? ends[1] : ends[0], first, G_MAXINT32, &last, error))
            return false;
        for (int64_t run = first; run <= last; run++)
            if (!add_run(groups, source, run, error))
                return false;
    }
    return true;
}

static bool add_argument(GPtrArray *groups, const char *argument, bool pool, GError **error) {
    bool chosen = g_regex_match_simple(":\\d+(-\\d+)?(,\\d+(-\\d+)?)*$", argument, 0, 0) &&
                  !g_file_test(argument, G_FILE_TEST_EXISTS);
    g_autofree char *path =
        g_strndup(argument, chosen ? (size_t)(strrchr(argument, ':') - argument) : strlen(argument));
    g_autoptr(Store) store = store_open(path, STORE_READ, NULL, error);
    Source source = {store, argument, chosen, pool ? 0 : groups->len};
    if (!store || chosen)
        return store && add_chosen_runs(groups, &source, argument + strlen(path) + 1, error);
    g_autoptr(GArray) runs = store_list_runs(store, ALL_RUNS, error);
    for (guint i = 0; runs && i < runs->len; i++)
        if (!add_run(groups, &source, g_array_index(runs, int64_t, i), error))
            return false;
    return runs && (groups->len > source.first_group || fail_input(error, "%s has no finished run", path));
}

static Estimate mean_of(const GArray *estimates) {
    return group_mean((const Estimate *)estimates->data, (int)estimates->len);
}

static void append_group(GString *out, const Group *group, const Group *first) {
    text_append_json(summary_key(g_string_append(out, group == first ? "{" : ",{"), "label"), group->label);
    summary_key(out, "runs");
    for (guint i = 0; i < group->runs->len; i++)
        g_string_append_printf(out, "%c%" PRId64, i ? ',' : '[', g_array_index(group->runs, int64_t, i));
    text_append_number(summary_key(g_string_append_c(out, ']'), "games"), group->games / group->runs->len);
    summary_append_estimate(out, "fitness", mean_of(group->fitness));
    summary_append_estimate(out, "improvement", mean_of(group->improvement));
    bool comparable = !group->mixed && !first->mixed && strcmp(group->fitness_kind, first->fitness_kind) == 0;
    g_string_append(summary_key(out, "comparable"), comparable ? "true" : "false");
    if (comparable && group != first)
        summary_append_estimate(out, "difference",
                                group_difference(mean_of(first->fitness), mean_of(group->fitness)));
    g_string_append_c(out, '}');
}

static void draw(const Json *object, GString *out) {
    static const char *const estimates[] = {"fitness", "improvement", "difference"};
    g_autoptr(TextTable) table = table_new("lrrrlll");
    table_add_row(table, "group", "first run", "runs", "games a run", "fitness", "over its original",
                  "against the first", NULL);
    JSON_EACH (group, json_get(object, "groups")) {
        table_add(table, "%s", json_get(group, "label")->string);
        table_add(table, "%.0f", json_get(group, "runs")->first->number);
        table_add(table, "%d", json_get(group, "runs")->count);
        table_add(table, "%.0f", json_get(group, "games")->number);
        for (size_t i = 0; i < G_N_ELEMENTS(estimates); i++) {
            bool apart = i == 2 && json_get(group, "comparable")->number == 0;
            g_ptr_array_add(table->cells,
                            apart ? g_strdup("its terms differ")
                                  : estimate_text(estimate_of_json(json_get(group, estimates[i]))));
        }
    }
    table_append(table, "", out);
    g_string_append(
        out,
        "\nMeans with 95% intervals. That of a single run covers its measurement, not the search's luck.\n");
}

bool command_compare(Host *host, const char *const *arguments, GError **error) {
    gboolean json = FALSE;
    gboolean pool = FALSE;
    const GOptionEntry entries[] = {
        FLAG_OPTION("pool", &pool, "Group runs of one config across all the databases"),
        JSON_OPTION(&json),
        {}};
    g_auto(GStrv) sources =
        command_parse(arguments,
                      "compare DB[:RUNS]...\nCompare runs, or groups of runs. DB:1-5,9 is one group; "
                      "a bare DB gives a group for each\nconfig in it, whatever the seed.",
                      entries, 1, G_MAXINT, error);
    if (!sources)
        return false;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(group_free);
    for (char **source = sources; *source; source++)
        if (!add_argument(groups, *source, pool, error))
            return false;
    g_autoptr(GString) out = g_string_new("{\"groups\":[");
    for (guint i = 0; i < groups->len; i++)
        append_group(out, groups->pdata[i], groups->pdata[0]);
    return session_print_object(session_of(host), g_string_append(out, "]}")->str, json, draw, error);
}
