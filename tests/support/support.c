#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

char *source_path(const char *relative) {
    const char *root = g_getenv("PLAYFARM_SOURCE");
    return g_canonicalize_filename(relative, root);
}

char *reference_path(const char *relative) {
    g_autofree char *reference = source_path("../shared/reference");
    g_autofree char *path = g_build_filename(reference, relative, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

void assert_no_error(const GError *error) {
    if (error)
        fail_msg("%s", error->message);
}

void assert_refused(GError **error, const char *mention) {
    const char *message = *error ? (*error)->message : "(no error)";
    if (!g_error_matches(*error, PLAYFARM_ERROR, ERROR_INPUT) || !strstr(message, mention))
        fail_msg("expected bad input that mentions '%s', got: %s", mention, message);
    g_clear_error(error);
}

Json *read_json_file(const char *path) {
    g_autoptr(GError) error = NULL;
    size_t size = 0;
    g_autofree char *text = input_read_file(path, &size, &error);
    Json *json = text ? json_parse(text, size, path, &error) : NULL;
    assert_no_error(error);
    return json;
}

double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

Rig *rig_try(const GameType *type, const char *settings, GError **error) {
    g_autofree char *config = source_path("configs/test.json");
    g_autoptr(Rig) rig = g_new0(Rig, 1);
    rig->inputs = inputs_new(true);
    rig->settings = json_parse(settings, strlen(settings), config, error);
    if (!rig->settings || !game_open(&rig->game, type, rig->settings, rig->inputs, error))
        return NULL;
    rig->table = type->start(rig->game.state, 0, error);
    return rig->table ? g_steal_pointer(&rig) : NULL;
}

Rig *rig_open(const GameType *type, const char *settings, ...) {
    va_list arguments;
    va_start(arguments, settings);
    g_autofree char *text = g_strdup_vprintf(settings, arguments);
    va_end(arguments);
    g_autoptr(GError) error = NULL;
    Rig *rig = rig_try(type, text, &error);
    assert_no_error(error);
    return rig;
}

void rig_free(Rig *rig) {
    if (rig->table)
        rig->game.type->stop(rig->table);
    game_clear(&rig->game);
    json_free(rig->settings);
    inputs_free(rig->inputs);
    g_free(rig);
}

// False if the individual is infeasible.
static bool play_range(Rig *rig, const double *values, int index, GameRange games, int64_t *whole_tally) {
    const Scenario *scenario = &rig->game.spec.scenarios[index];
    int64_t *tally = whole_tally + scenario->first_counter;
    g_autoptr(GError) error = NULL;
    if (rig->game.type->prepare(rig->table, values, index))
        return false;
    games.key = rng_scenario_key(games.key, PURPOSE_MEASURE, scenario->name);
    rig->game.type->play(rig->table, games, tally, &error);
    assert_no_error(error);
    tally[TALLY_GAMES] += games.count;
    return true;
}

int64_t *rig_play(Rig *rig, const double *values, int scenario, uint64_t seed, int64_t games) {
    const Spec *spec = &rig->game.spec;
    int64_t *tally = g_new0(int64_t, spec->counter_count);
    for (int i = 0; i < spec->scenario_count; i++)
        if (scenario < 0 || i == scenario)
            assert_true(play_range(rig, values ? values : spec->space.original, i,
                                   (GameRange){seed, 0, games}, tally));
    return tally;
}

double rig_metric(const Rig *rig, const int64_t *tally, const char *name) {
    const Spec *spec = &rig->game.spec;
    for (int i = 0; i < spec->metric_count; i++)
        if (strcmp(spec->metrics[i].name, name) == 0)
            return spec_metric(spec, i, tally);
    fail_msg("no metric is named %s", name);
    return 0;
}

void assert_repeatable(Rig *rig, int64_t games) {
    const Spec *spec = &rig->game.spec;
    const Space *space = &spec->space;
    g_autofree double *values = g_memdup2(space->original, sizeof(double) * (space->count + 1));
    Rng rng = {1};
    for (int mutant = 0; mutant < 3; mutant++) {
        g_autofree int64_t *whole = g_new0(int64_t, spec->counter_count);
        g_autofree int64_t *pieces = g_new0(int64_t, spec->counter_count);
        for (int i = 0; i < spec->scenario_count; i++)
            assert_true(play_range(rig, values, i, (GameRange){1, 0, games}, whole) || mutant > 0);
        for (int64_t game = games - 1; game >= 0; game--)
            for (int i = 0; i < spec->scenario_count; i++)
                play_range(rig, values, i, (GameRange){1, game, 1}, pieces);
        assert_memory_equal(whole, pieces, sizeof(int64_t) * spec->counter_count);
        space_mutate(space, &rng, 2.0 / MAX(space->free_count, 2), values);
    }
}
