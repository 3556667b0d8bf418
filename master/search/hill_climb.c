// Coordinate search: a pass takes each parameter in turn, tries its values with the others fixed, and keeps
// the best. A generation is one parameter's values. A generation of one trial scores the start, or a finished
// pass.
#include "master/search/search.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    int64_t games;
    int passes, values;
    double settled;
} Settings;

typedef struct {
    Settings settings;
    const Problem *problem;
    double *scratch, *options;
    // The state:
    int pass;           // 0 scores the start
    int next;           // in the list of free parameters; its length when the pass is due to be scored
    int64_t individual; // the number of `current`
    bool finished;
    double *current, *last_pass;
} Climb;

static const Field settings_fields[] = {
    {FIELD(Settings, games, FIELD_INT64, "Games for each value tried, in each scenario."), .low = 1,
     .high = 1e8},
    {FIELD(Settings, passes, FIELD_INT, "The most passes over the parameters."), .low = 1, .high = 100000},
    {FIELD(Settings, values, FIELD_INT, "The most values of a parameter to try, evenly spread."), .low = 2,
     .high = 10000},
    {FIELD(Settings, settled, FIELD_REAL,
           "From the second pass on, stop when a pass changes the parameters by less than this in all."),
     .high = INFINITY},
    {},
};

static const Space *space_of(const Climb *climb) {
    return &climb->problem->spec->space;
}

static size_t genome_size(const Climb *climb) {
    return sizeof(double) * space_of(climb)->count;
}

static int64_t games_per_trial(const Climb *climb) {
    return climb->settings.games * problem_scenarios(climb->problem);
}

static void *climb_open(const Json *json, const Problem *problem, GError **error) {
    Climb climb = {.settings = {.games = 100, .passes = 10, .values = 16, .settled = 1e-9},
                   .problem = problem,
                   .next = problem->spec->space.free_count};
    if (!fields_read(json, settings_fields, &climb.settings, error))
        return NULL;
    if (problem->budget && problem->budget < games_per_trial(&climb)) {
        fail_input(error, "budget: %" PRId64 " games are fewer than the %" PRId64 " of one score",
                   problem->budget, games_per_trial(&climb));
        return NULL;
    }
    size_t size = genome_size(&climb) + sizeof(double);
    climb.scratch = g_malloc(size);
    climb.options = g_new(double, climb.settings.values + 1);
    climb.current = g_memdup2(problem->start, size);
    climb.last_pass = g_memdup2(problem->start, size);
    return g_memdup2(&climb, sizeof climb);
}

static void climb_close(void *search) {
    Climb *climb = search;
    g_free(climb->scratch);
    g_free(climb->options);
    g_free(climb->current);
    g_free(climb->last_pass);
    g_free(climb);
}

// Lists the values to try, in rising order and with the present one among them.
static int list_options(const Climb *climb, int index) {
    const Parameter *parameter = &space_of(climb)->parameters[index];
    double present = climb->current[index];
    double low = parameter_snap(parameter, parameter->low);
    double high = parameter_snap(parameter, parameter->high);
    double steps = parameter->step > 0 ? rint((high - low) / parameter->step) : INFINITY;
    bool all = steps < climb->settings.values;
    int points = all ? (int)steps + 1 : climb->settings.values;
    int count = 0;
    for (int i = 0; i < points; i++) {
        double value = all ? parameter_snap(parameter, low + i * parameter->step)
                           : parameter_from_unit(parameter, i / (points - 1.0));
        if (present < value && (!count || climb->options[count - 1] < present))
            climb->options[count++] = present;
        if (!count || climb->options[count - 1] < value)
            climb->options[count++] = value;
    }
    return count;
}

static int64_t climb_planned_games(const void *search) {
    const Climb *climb = search;
    double trials = 1;
    for (int i = 0; i < space_of(climb)->free_count; i++)
        trials += list_options(climb, space_of(climb)->free[i]);
    double games = (1 + trials * climb->settings.passes) * (double)games_per_trial(climb);
    return (int64_t)fmin(games, climb->problem->budget ? (double)climb->problem->budget : 1e18);
}

static const double *with_value(const Climb *climb, int index, double value) {
    memcpy(climb->scratch, climb->current, genome_size(climb));
    climb->scratch[index] = value;
    space_follow(space_of(climb), climb->scratch);
    return climb->scratch;
}

static int list_playable_options(const Climb *climb, int index) {
    int listed = list_options(climb, index);
    int count = 0;
    for (int i = 0; i < listed; i++) {
        double value = climb->options[i];
        if (value == climb->current[index] || space_allows(space_of(climb), with_value(climb, index, value)))
            climb->options[count++] = value;
    }
    return count;
}

static void climb_ask(void *search, Generation *generation) {
    Climb *climb = search;
    const Space *space = space_of(climb);
    int count = 1;
    while (climb->next < space->free_count &&
           (count = list_playable_options(climb, space->free[climb->next])) < 2)
        climb->next++;
    if (climb->finished || generation->games_left / games_per_trial(climb) < count)
        return;
    if (climb->individual == NO_INDIVIDUAL)
        climb->individual = generation_number_individual(generation, climb->current);
    Span span = {(generation->number - 1) * climb->settings.games, climb->settings.games};
    if (climb->next == space->free_count) {
        generation_add(generation, climb->individual, climb->current, span);
        return;
    }
    int index = space->free[climb->next];
    for (int i = 0; i < count; i++) {
        bool present = climb->options[i] == climb->current[index];
        Trial *trial =
            generation_add(generation, present ? climb->individual : generation_new_individual(generation),
                           with_value(climb, index, climb->options[i]), span);
        trial->parents[0] = present ? NO_INDIVIDUAL : climb->individual;
    }
}

static void end_pass(Climb *climb) {
    const Space *space = space_of(climb);
    double change = 0;
    for (int i = 0; i < space->count; i++)
        change += parameter_distance(&space->parameters[i], climb->current[i], climb->last_pass[i]);
    climb->finished =
        climb->pass == climb->settings.passes || (climb->pass >= 2 && change < climb->settings.settled);
    memcpy(climb->last_pass, climb->current, genome_size(climb));
    climb->pass++;
    climb->next = 0;
}

static void climb_tell(void *search, const Generation *generation) {
    Climb *climb = search;
    if (climb->next == space_of(climb)->free_count) {
        end_pass(climb);
        return;
    }
    // Ties go to the higher value.
    const Trial *best = generation->trials[0];
    for (int i = 1; i < generation->count; i++)
        if (!trial_beats(best, generation->trials[i]))
            best = generation->trials[i];
    if (best->feasible) {
        climb->individual = best->individual;
        memcpy(climb->current, best->values, genome_size(climb));
    }
    climb->next++;
}

static void climb_picks(void *search, GArray *picks) {
    const Climb *climb = search;
    Pick pick = {.individual = climb->individual, .values = climb->current};
    g_array_append_val(picks, pick);
}

static void climb_save(const void *search, GByteArray *out) {
    const Climb *climb = search;
    bytes_put_int(out, climb->pass);
    bytes_put_int(out, climb->next);
    bytes_put_int(out, climb->individual);
    bytes_put_int(out, climb->finished);
    bytes_put(out, climb->current, genome_size(climb));
    bytes_put(out, climb->last_pass, genome_size(climb));
}

static void climb_load(void *search, Reader *reader) {
    Climb *climb = search;
    climb->pass = (int)bytes_get_int(reader, 0, climb->settings.passes + 1);
    climb->next = (int)bytes_get_int(reader, 0, space_of(climb)->free_count);
    climb->individual = bytes_get_int(reader, 0, G_MAXINT64);
    climb->finished = bytes_get_int(reader, 0, 1);
    bytes_get(reader, climb->current, genome_size(climb));
    bytes_get(reader, climb->last_pass, genome_size(climb));
}

const Optimiser hill_climb_optimiser = {
    .name = "hill-climb",
    .summary = "coordinate search, pass by pass",
    .version = 1,
    .settings = settings_fields,
    .open = climb_open,
    .close = climb_close,
    .planned_games = climb_planned_games,
    .ask = climb_ask,
    .tell = climb_tell,
    .picks = climb_picks,
    .save = climb_save,
    .load = climb_load,
};
