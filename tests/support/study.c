#include "tests/support/study.h"

#include <string.h>

static Recipe *recipe_of(const char *config) {
    bool text = config[0] == '{';
    g_autofree char *relative = g_build_filename("configs", text ? "test.json" : config, NULL);
    g_autofree char *path = source_path(relative);
    g_autoptr(GError) error = NULL;
    Recipe *recipe = text ? recipe_new(path, config, strlen(config), true) : recipe_read(path, &error);
    assert_no_error(error);
    return recipe;
}

Study *study_open(const GameType *type, const char *config, GError **error, const char *overrides, ...) {
    va_list arguments;
    va_start(arguments, overrides);
    g_autofree char *text = g_strdup_vprintf(overrides, arguments);
    va_end(arguments);
    Recipe *recipe = recipe_of(config);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++)
        if (**word)
            recipe_override(recipe, "%s", *word);
    g_autoptr(GError) unexpected = NULL;
    Experiment *experiment =
        experiment_open(recipe, (const GameType *const[]){type, NULL}, error ? error : &unexpected);
    assert_no_error(unexpected);
    if (!experiment)
        return NULL;
    Study study = {experiment, &experiment->game.spec, type->start(experiment->game.state, 0, NULL),
                   .generation = {&experiment->problem, .last_individual = ORIGINAL_INDIVIDUAL},
                   .picks = g_array_new(FALSE, FALSE, sizeof(Pick))};
    return g_memdup2(&study, sizeof study);
}

void study_free(Study *study) {
    study->experiment->game.type->stop(study->table);
    generation_clear(&study->generation);
    experiment_free(study->experiment);
    g_array_unref(study->picks);
    g_free(study);
}

// False if the individual is infeasible.
static bool play(Study *study, const double *values, int index, Purpose purpose, Span span,
                 int64_t *whole_tally) {
    const GameType *type = study->experiment->game.type;
    const Scenario *scenario = &study->spec->scenarios[index];
    if (type->prepare(study->table, values, index))
        return false;
    GameRange games = {rng_scenario_key(study->experiment->problem.seed, purpose, scenario->name), span.first,
                       span.count};
    assert_true(type->play(study->table, games, whole_tally + scenario->first_counter, NULL));
    whole_tally[scenario->first_counter + TALLY_GAMES] += span.count;
    return true;
}

bool study_step(Study *study) {
    const Experiment *experiment = study->experiment;
    Generation *generation = &study->generation;
    generation->number++;
    generation->count = 0;
    generation->games_left =
        experiment->problem.budget ? experiment->problem.budget - study->games : G_MAXINT64;
    double start = cpu_seconds();
    experiment->optimiser->ask(experiment->search, generation);
    if (!generation->count) {
        generation->number--;
        return false;
    }
    double asked = cpu_seconds();
    for (int t = 0; t < generation->count; t++) {
        Trial *trial = generation->trials[t];
        for (int s = 0; s < study->spec->scenario_count; s++) {
            if (trial->spans[s].count)
                trial->feasible &=
                    play(study, trial->values, s, PURPOSE_SEARCH, trial->spans[s], trial->tally);
        }
        study->games += trial_games(trial, study->spec);
        trial_score(trial, &experiment->problem);
    }
    assert_true(!experiment->problem.budget || study->games <= experiment->problem.budget);
    double played = cpu_seconds();
    experiment->optimiser->tell(experiment->search, generation);
    g_byte_array_unref(study_save(study));
    study->play_seconds += played - asked;
    study->own_seconds += asked - start + cpu_seconds() - played;
    return true;
}

const double *study_finish(Study *study) {
    for (int barren = 0; barren < 100;) { // the farm gives up likewise
        int64_t games = study->games;
        if (!study_step(study))
            break;
        barren = study->games > games ? 0 : barren + 1;
    }
    double start = cpu_seconds();
    study->experiment->optimiser->picks(study->experiment->search, g_array_set_size(study->picks, 0));
    study->own_seconds += cpu_seconds() - start;
    assert_true(study->picks->len > 0);
    return g_array_index(study->picks, Pick, 0).values;
}

GByteArray *study_save(const Study *study) {
    GByteArray *state = g_byte_array_new();
    study->experiment->optimiser->save(study->experiment->search, state);
    return state;
}

void study_resume(Study *study, const Study *from) {
    g_autoptr(GByteArray) state = study_save(from);
    Reader reader = {state->data, state->len};
    study->experiment->optimiser->load(study->experiment->search, &reader);
    assert_true(!reader.broken && !reader.left);
    study->games = from->games;
    study->generation.number = from->generation.number;
    study->generation.last_individual = from->generation.last_individual;
}

Measurement *study_measure(Study *study, const double *values, int64_t games) {
    Measurement *measurement = measurement_new(study->spec, values, games);
    bool feasible = true;
    for (int b = 0; b < measurement->block_count; b++) {
        int64_t first = measurement_block_start(measurement, b);
        Span span = {first, measurement_block_start(measurement, b + 1) - first};
        for (int s = 0; s < study->spec->scenario_count; s++)
            feasible &= play(study, values, s, PURPOSE_MEASURE, span,
                             measurement->blocks + (size_t)b * study->spec->counter_count);
    }
    measurement->infeasible = feasible ? NULL : g_strdup("infeasible");
    assert_true(measurement_assess(measurement, &study->experiment->objective, NULL));
    return measurement;
}

double study_fitness(Study *study, const double *values, int64_t games) {
    g_autoptr(Measurement) measurement = study_measure(study, values, games);
    return measurement->fitness.value;
}
