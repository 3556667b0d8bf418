#include "master/cli/stored.h"

#include "common/text.h"
#include "master/experiment/tuning.h"
#include "master/report/summary.h"
#include "master/store/journal.h"

#include <inttypes.h>
#include <string.h>

bool stored_open(StoredRun *stored, Session *session, const char *path, StoreMode mode, const char *run,
                 GError **error) {
    *stored = (StoredRun){session, store_open(path, mode, session->stop, error)};
    stored->record = stored->store ? option_run(stored->store, run, error) : NULL;
    return stored->record != NULL;
}

void stored_clear(StoredRun *stored) {
    run_record_free(stored->record);
    store_close(stored->store);
}

Experiment *stored_describe(const StoredRun *stored, GError **error) {
    Recipe *recipe = store_read_recipe(stored->store, stored->record->id, error);
    return recipe ? experiment_open(recipe, stored->session->games, error) : NULL;
}

bool stored_has_same_rules(const StoredRun *stored, const Experiment *experiment) {
    return experiment && experiment->game.type->rules_version == stored->record->rules_version;
}

GPtrArray *stored_findings(const StoredRun *stored, const Experiment *experiment, GError **error) {
    if (!stored_has_same_rules(stored, experiment))
        return findings_new();
    g_autoptr(GPtrArray) findings =
        store_read_findings(stored->store, stored->record->id, &experiment->game.spec, error);
    return findings && findings_assess(findings, &experiment->objective, error) ? g_steal_pointer(&findings)
                                                                                : NULL;
}

// Whom the optimiser would pick from its saved state, or NO_INDIVIDUAL if it cannot be asked.
static int64_t present_choice(const StoredRun *stored) {
    g_autoptr(Experiment) experiment = stored_describe(stored, NULL);
    g_autoptr(GArray) picks = g_array_new(FALSE, TRUE, sizeof(Pick));
    Checkpoint checkpoint = {};
    if (stored_has_same_rules(stored, experiment) &&
        session_check_resumable(stored->record, experiment, NULL) &&
        store_read_checkpoint(stored->store, stored->record->id, &checkpoint, NULL) &&
        checkpoint.search->len) {
        Reader reader = {checkpoint.search->data, checkpoint.search->len};
        experiment->optimiser->load(experiment->search, &reader);
        if (!reader.broken && !reader.left)
            experiment->optimiser->picks(experiment->search, picks);
    }
    checkpoint_clear(&checkpoint);
    return picks->len ? g_array_index(picks, Pick, 0).individual : NO_INDIVIDUAL;
}

Individual *stored_individual(const StoredRun *stored, const char *who, GError **error) {
    int64_t run = stored->record->id;
    int64_t number = ORIGINAL_INDIVIDUAL;
    if (!who || text_same(who, ROLE_BEST)) {
        Individual *chosen = stored->record->summary
                                 ? NULL
                                 : store_read_individual(stored->store, run, present_choice(stored), NULL);
        if (chosen || !store_find_best(stored->store, run, &number, error))
            return chosen;
    } else if (!text_same(who, ROLE_ORIGINAL) && !option_number("", who, 1, (int64_t)1e15, &number, NULL)) {
        fail_input(error, "--individual %s: expected best, original, or an individual's number", who);
        return NULL;
    }
    return store_read_individual(stored->store, run, number, error);
}

double *individual_values(const Individual *individual, const Space *space, GError **error) {
    g_autofree double *values = g_memdup2(space->original, sizeof(double) * (space->count + 1));
    for (int i = 0; i < (int)individual->settings->len; i++) {
        const Setting *setting = &g_array_index(individual->settings, Setting, i);
        bool in_place = i < space->count && strcmp(space->parameters[i].name, setting->parameter) == 0;
        int index = in_place ? i : tuning_find(space, setting->parameter, setting->changed ? error : NULL);
        if (index < 0 ? setting->changed
                      : !parameter_parse(&space->parameters[index], setting->value, &values[index], error)) {
            g_prefix_error(error, "individual %" PRId64 " does not fit this game: ", individual->number);
            return NULL;
        }
    }
    return g_steal_pointer(&values);
}

static void append_plain_patch(GString *out, const Individual *individual) {
    g_string_append_c(summary_key(out, "patch"), '[');
    for (guint i = 0; i < individual->settings->len; i++) {
        const Setting *setting = &g_array_index(individual->settings, Setting, i);
        g_autofree char *line =
            g_strdup_printf("%s: %s -> %s", setting->parameter, setting->original, setting->value);
        if (setting->changed)
            text_append_json(summary_item(out), line);
    }
    g_string_append_c(out, ']');
}

char *stored_summary(const StoredRun *stored, GError **error) {
    g_autofree char *object = summary_of_run(stored->record);
    if (stored->record->summary || !stored->record->state.generations)
        return g_steal_pointer(&object);
    g_autoptr(Individual) leader = stored_individual(stored, NULL, error);
    if (!leader)
        return NULL;
    GString *out = g_string_new_len(object, (gssize)strlen(object) - 1);
    g_string_append_c(summary_key(out, "so_far"), '{');
    text_append_number(summary_key(out, "individual"), (double)leader->number);
    text_append_number(summary_key(out, "games"), (double)leader->games);
    text_append_number(summary_key(out, "fitness"), leader->fitness);
    g_autoptr(Experiment) experiment = stored_describe(stored, NULL);
    g_autofree double *values =
        experiment ? individual_values(leader, &experiment->game.spec.space, NULL) : NULL;
    if (values)
        summary_append_patch(out, &experiment->game.spec.space, values);
    else
        append_plain_patch(out, leader);
    return g_string_free(g_string_append(out, "}}"), FALSE);
}
