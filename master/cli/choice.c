#include "master/cli/choice.h"

#include <inttypes.h>

void choice_clear(Choice *choice) {
    overrides_clear(&choice->overrides);
    g_strfreev(choice->parameters);
    g_free(choice->from);
    g_free(choice->run);
    g_free(choice->individual);
}

void chosen_clear(Chosen *chosen) {
    experiment_free(chosen->experiment);
    g_free(chosen->values);
    g_free(chosen->origin);
}

// Under the experiment that is already chosen, or else under the run's own.
static bool choose_stored(Session *session, const char *path, const Choice *choice, Chosen *chosen,
                          GError **error) {
    g_auto(StoredRun) stored = {};
    if (!stored_open(&stored, session, path, STORE_READ, choice->run, error))
        return false;
    if (!chosen->experiment)
        chosen->experiment =
            session_open_run(session, stored.store, stored.record, &choice->overrides, error);
    g_autoptr(Individual) individual =
        chosen->experiment ? stored_individual(&stored, choice->individual, error) : NULL;
    if (!individual)
        return false;
    chosen->origin =
        g_strdup_printf("individual %" PRId64 " of run %" PRId64, individual->number, stored.record->id);
    chosen->values = individual_values(individual, &chosen->experiment->game.spec.space, error);
    return chosen->values != NULL;
}

bool choose(Session *session, const char *path, const Choice *choice, Chosen *chosen, GError **error) {
    bool stored = store_is_database(path);
    if (stored && choice->from)
        return fail_input(error, "--from goes with a config, and %s is a database", path);
    if (!stored && !choice->from && (choice->run || choice->individual))
        return fail_input(
            error, "--run and --individual need a database: name it in place of %s, or with --from", path);
    if (!stored && !(chosen->experiment = session_open_config(session, path, &choice->overrides, error)))
        return false;
    if ((stored || choice->from) &&
        !choose_stored(session, stored ? path : choice->from, choice, chosen, error))
        return false;
    const Space *space = &chosen->experiment->game.spec.space;
    if (!chosen->values)
        chosen->values = g_memdup2(space->original, sizeof(double) * (space->count + 1));
    for (char **parameter = choice->parameters; parameter && *parameter; parameter++) {
        if (!experiment_assign(chosen->experiment, *parameter, chosen->values, error)) {
            g_prefix_error(error, "--param: ");
            return false;
        }
    }
    return true;
}

bool *choose_scenarios(const Spec *spec, char **names, GError **error) {
    g_autofree bool *skipped = g_new(bool, spec->scenario_count);
    for (int i = 0; i < spec->scenario_count; i++)
        skipped[i] = names != NULL;
    for (; names && *names; names++) {
        int index = spec_find_scenario(spec, *names, error);
        if (index < 0)
            return NULL;
        skipped[index] = false;
    }
    return g_steal_pointer(&skipped);
}
