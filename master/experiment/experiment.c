#include "master/experiment/experiment.h"

#include "common/text.h"
#include "master/experiment/tuning.h"

#include <math.h>
#include <string.h>

static const Field measure_fields[] = {
    {"games", FIELD_INT64, 0, "Games in each scenario for the last measurement, and for `simulate`.",
     .low = 1, .high = 1e12},
    {},
};

const Field config_fields[] = {
    {"$schema", FIELD_TEXT, offsetof(Config, schema), "Where an editor finds the JSON Schema."},
    {FIELD(Config, name, FIELD_TEXT, "The experiment's name; the config's file name without it.")},
    {FIELD(Config, seed, FIELD_ANY, "The same seed gives the same results.")},
    {FIELD(Config, budget, FIELD_INT64, "The most games that the search may play."), .low = 1, .high = 1e15},
    {FIELD(Config, game, FIELD_MAP, "The game's \"name\" and its settings."), .required = true},
    {FIELD(Config, parameters, FIELD_MAP, "By pattern: what may change, and how far."),
     .fields = tuning_fields},
    {FIELD(Config, scenarios, FIELD_MAP, "By pattern: which scenarios the search does not play."),
     .fields = scenario_fields},
    {FIELD(Config, start, FIELD_MAP,
           "By name: the values from which the search starts, if not the originals.")},
    {FIELD(Config, terms, FIELD_MAP, "By name: the goals, whose sum is the fitness."), .fields = term_fields},
    {FIELD(Config, constraints, FIELD_MAP, "By name: what must hold."), .fields = term_fields},
    {FIELD(Config, search, FIELD_MAP, "The optimiser's \"method\" and its settings.")},
    {FIELD(Config, measure, FIELD_OBJECT, "How results are measured."), .fields = measure_fields},
    {},
};

// A seed past 2^53 must be a string, since JSON numbers are doubles.
static bool read_seed(const Json *json, uint64_t *seed, GError **error) {
    gint64 number = 1;
    if (json && json->type == JSON_STRING)
        return g_ascii_string_to_unsigned(json->string, 10, 0, G_MAXUINT64, seed, NULL) ||
               json_fail(json, error, "expected a whole number from 0 up to 2^64 - 1, found \"%s\"",
                         json->string);
    if (json && !json_int64(json, 0, INFINITY, &number, error))
        return false;
    *seed = (uint64_t)number;
    return true;
}

static bool choose_optimiser(Experiment *experiment, GError **error) {
    experiment->optimiser = optimisers[0];
    Json *settings = (Json *)experiment->config.search;
    const Json *method = json_get(settings, "method");
    if (!method)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int i = 0; optimisers[i]; i++)
        g_ptr_array_add(names, (char *)optimisers[i]->name);
    g_ptr_array_add(names, NULL);
    int index = 0;
    if (!json_choice(method, (const char *const *)names->pdata, &index, error))
        return false;
    experiment->optimiser = optimisers[index];
    json_remove(settings, method);
    return true;
}

static bool open_search(Experiment *experiment, GError **error) {
    Problem *problem = &experiment->problem;
    *problem = (Problem){.spec = &experiment->game.spec,
                         .objective = &experiment->objective,
                         .budget = experiment->config.budget,
                         .start = experiment->start,
                         .measured_games = experiment->config.measure.games};
    if (!read_seed(experiment->config.seed, &problem->seed, error) || !choose_optimiser(experiment, error))
        return false;
    if (!problem_scenarios(problem))
        return json_fail(experiment->json, error, "every scenario is held out of the search");
    experiment->search = experiment->optimiser->open(experiment->config.search, problem, error);
    return experiment->search != NULL;
}

static char *name_from_path(const char *path) {
    char *name = g_filename_display_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    return name;
}

Experiment *experiment_open(Recipe *recipe, const GameType *const *games, GError **error) {
    g_autoptr(Experiment) experiment = g_new0(Experiment, 1);
    Config *config = &experiment->config;
    Spec *spec = &experiment->game.spec;
    experiment->recipe = recipe;
    experiment->json = recipe_parse(recipe, error);
    config->measure.games = 2000;
    bool opened = experiment->json && fields_read(experiment->json, config_fields, config, error) &&
                  recipe_open_game(recipe, experiment->json, games, &experiment->game, error) &&
                  tuning_apply(spec, config->parameters, config->scenarios, error) &&
                  (experiment->start = tuning_read_start(&spec->space, config->start, error)) &&
                  objective_read(&experiment->objective, spec, config->terms, config->constraints, error) &&
                  open_search(experiment, error);
    experiment->name = config->name ? g_strdup(config->name) : name_from_path(recipe->path);
    return opened ? g_steal_pointer(&experiment) : NULL;
}

void experiment_free(Experiment *experiment) {
    if (!experiment)
        return;
    if (experiment->search)
        experiment->optimiser->close(experiment->search);
    objective_clear(&experiment->objective);
    game_clear(&experiment->game);
    json_free(experiment->json);
    recipe_free(experiment->recipe);
    g_free(experiment->start);
    g_free(experiment->name);
    g_free(experiment);
}

bool experiment_check_searchable(const Experiment *experiment, GError **error) {
    if (!experiment->game.spec.space.free_count)
        return json_fail(
            experiment->json, error,
            "no parameter is free to change; unlock one under \"parameters\", or use `simulate`");
    for (int i = 0; i < experiment->objective.term_count; i++)
        if (experiment->objective.terms[i].weight != 0)
            return true;
    return json_fail(experiment->json, error,
                     "there is nothing to seek; add a term with a weight under \"terms\"");
}

bool experiment_assign(const Experiment *experiment, const char *assignment, double *values, GError **error) {
    const Space *space = &experiment->game.spec.space;
    const char *equals = strrchr(assignment, '=');
    if (!equals)
        return fail_input(error, "expected NAME=VALUE, found \"%s\"", assignment);
    g_autofree char *name = g_strstrip(g_strndup(assignment, (size_t)(equals - assignment)));
    int index = tuning_find(space, name, error);
    return index >= 0 && parameter_parse(&space->parameters[index], equals + 1, &values[index], error);
}
