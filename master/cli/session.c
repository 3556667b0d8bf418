#include "master/cli/session.h"

#include "master/report/summary.h"
#include "master/report/terminal.h"
#include "master/run/run.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool session_print(Session *session, const char *text, GError **error) {
    if (session->captured)
        return g_string_append(session->captured, text) != NULL;
    return (fputs(text, stdout) >= 0 && fflush(stdout) == 0) ||
           fail_run(error, "cannot write the results: %s", g_strerror(errno));
}

bool session_print_object(Session *session, const char *object, bool json,
                          void (*draw)(const Json *, GString *), GError **error) {
    g_autoptr(Json) parsed = summary_parse(object, error);
    if (!parsed)
        return false;
    g_autoptr(GString) out = g_string_new(NULL);
    if (json)
        g_string_append_c(g_string_append(out, object), '\n');
    else
        draw(parsed, out);
    return session_print(session, out->str, error);
}

static bool print_run(Session *session, Store *store, int64_t run, bool json, GError **error) {
    g_autoptr(RunRecord) record = store_read_run(store, run, error);
    g_autofree char *object = record ? summary_of_run(record) : NULL;
    return object && session_print_object(session, object, json, terminal_append_run, error);
}

Experiment *session_open_config(Session *session, const char *path, const Overrides *overrides,
                                GError **error) {
    Recipe *recipe = recipe_read(path, error);
    if (!recipe)
        return NULL;
    overrides_apply(overrides, recipe);
    return experiment_open(recipe, session->games, error);
}

Experiment *session_open_run(Session *session, Store *store, const RunRecord *record,
                             const Overrides *overrides, GError **error) {
    const GameType *type = game_find(session->games, record->game, error);
    if (type && type->rules_version != record->rules_version)
        fail_input(error,
                   "run %" PRId64
                   " was played under version %d of the rules of %s, and this playfarm has version %d; "
                   "`show` and `query` can still read it",
                   record->id, record->rules_version, record->game, type->rules_version);
    Recipe *recipe = type && !*error ? store_read_recipe(store, record->id, error) : NULL;
    if (!recipe)
        return NULL;
    overrides_apply(overrides, recipe);
    return experiment_open(recipe, session->games, error);
}

bool session_check_resumable(const RunRecord *record, const Experiment *experiment, GError **error) {
    if (!record->method)
        return fail_input(error, "run %" PRId64 " is a simulation, which cannot be resumed", record->id);
    if (strcmp(record->method, experiment->optimiser->name) != 0 ||
        record->search_version != experiment->optimiser->version)
        return fail_input(error,
                          "run %" PRId64 " was searched by another version of \"%s\", and cannot go on",
                          record->id, record->method);
    const Game *game = &experiment->game;
    return !game->type->can_resume || game->type->can_resume(game->state, error);
}

static void say_how_to_resume(Store *store, const RunRecord *record, GError **error) {
    g_autoptr(RunRecord) newest = store_read_run(store, 0, NULL);
    const char *path = store_path(store);
    g_autofree char *quoted =
        g_regex_match_simple("^[\\w./][\\w./-]*$", path, 0, 0) ? g_strdup(path) : g_shell_quote(path);
    g_autofree char *option = newest && newest->launch == record->launch
                                  ? g_strdup("")
                                  : g_strdup_printf(" --run %" PRId64, record->id);
    char *message =
        g_strdup_printf("%s\nTo go on with the run: playfarm resume %s%s", (*error)->message, quoted, option);
    g_free((*error)->message);
    (*error)->message = message;
}

bool session_finish_run(Session *session, Store *store, int64_t run, bool json, GError **error) {
    g_autoptr(RunRecord) record = store_read_run(store, run, error);
    if (!record)
        return false;
    if (!record->summary) {
        g_autoptr(Experiment) experiment = session_open_run(session, store, record, NULL, error);
        if (!experiment || !session_check_resumable(record, experiment, error))
            return false;
        int workers = farm_workers(session->farm);
        g_printerr("run %" PRId64 " of %s, with %d worker%s\n", run, store_path(store), workers,
                   workers > 1 ? "s" : "");
        if (!run_to_end(session->farm, session->stop, store, run, experiment, error)) {
            say_how_to_resume(store, record, error);
            return false;
        }
    }
    return print_run(session, store, run, json, error);
}
