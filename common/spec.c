#include "common/spec.h"

#include "common/text.h"

#include <math.h>

// Keeps, for as long as the spec lives, the name that the enclosing function's last arguments format.
#define FORMAT_NAME(spec, format, result)                                                                    \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    const char *(result) = keep(spec, g_strdup_vprintf(format, arguments));                                  \
    va_end(arguments)

static void *keep(Spec *spec, void *memory) {
    g_ptr_array_add(spec->owned, memory);
    return memory;
}

// Makes room for one more item, doubling whenever the count is a power of two.
static void *grow(void *items, int count, size_t size) {
    return count & (count - 1) ? items : g_realloc_n(items, count ? 2 * (size_t)count : 1, size);
}

void spec_init(Spec *spec) {
    *spec = (Spec){.space.by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .owned = g_ptr_array_new_with_free_func(g_free)};
}

void spec_clear(Spec *spec) {
    for (int i = 0; i < spec->scenario_count; i++)
        g_free(spec->scenarios[i].parameters);
    g_free(spec->space.parameters);
    g_free(spec->space.original);
    g_free(spec->space.free);
    g_free(spec->space.followers);
    g_free(spec->scenarios);
    g_free(spec->counters);
    g_free(spec->metrics);
    g_free(spec->listed_by);
    g_clear_pointer(&spec->space.by_name, g_hash_table_unref);
    g_clear_pointer(&spec->owned, g_ptr_array_unref);
    *spec = (Spec){};
}

static void copy_choices(Spec *spec, Parameter *parameter) {
    int count = (int)g_strv_length((char **)parameter->choices);
    const char **choices = keep(spec, g_new0(const char *, count + 1));
    for (int i = 0; i < count; i++)
        choices[i] = keep(spec, g_strdup(parameter->choices[i]));
    parameter->choices = choices;
    parameter->low = parameter->least = 0;
    parameter->high = parameter->most = count - 1;
}

int spec_add_parameter(Spec *spec, Parameter parameter, const char *name, ...) {
    FORMAT_NAME(spec, name, formatted);
    Space *space = &spec->space;
    parameter.name = formatted;
    parameter.group = keep(spec, g_strdup(parameter.group));
    parameter.leader = space->count;
    if (parameter.kind == PARAMETER_CHOICE)
        copy_choices(spec, &parameter);
    if (parameter.kind != PARAMETER_REAL && parameter.step == 0)
        parameter.step = 1;
    if (parameter.least == 0 && parameter.most == 0) {
        parameter.least = parameter.low;
        parameter.most = parameter.high;
    }
    space->parameters = grow(space->parameters, space->count, sizeof(Parameter));
    space->parameters[space->count] = parameter;
    spec->listed_by = grow(spec->listed_by, space->count, sizeof(int));
    spec->listed_by[space->count] = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    g_hash_table_insert(space->by_name, text_fold(formatted), GINT_TO_POINTER(space->count + 1));
    return space->count++;
}

static Scenario *newest_scenario(Spec *spec) {
    return &spec->scenarios[spec->scenario_count - 1];
}

static int add_counter(Spec *spec, const char *name) {
    spec->counters = grow(spec->counters, spec->counter_count, sizeof(char *));
    spec->counters[spec->counter_count++] = name;
    return newest_scenario(spec)->counter_count++;
}

int spec_add_scenario(Spec *spec, bool two_sided, const char *name, ...) {
    FORMAT_NAME(spec, name, formatted);
    static const char *const counters[] = {"games", "wins", "losses", "draws"};
    spec->scenarios = grow(spec->scenarios, spec->scenario_count, sizeof(Scenario));
    spec->scenarios[spec->scenario_count++] = (Scenario){.name = formatted,
                                                         .two_sided = two_sided,
                                                         .first_counter = spec->counter_count,
                                                         .first_metric = spec->metric_count};
    for (int i = 0; i < TALLY_STANDARD; i++)
        add_counter(spec, counters[i]);
    if (two_sided) {
        spec_add_share(spec, TALLY_WINS, TALLY_GAMES, "win_rate");
        spec_add_share(spec, TALLY_LOSSES, TALLY_GAMES, "loss_rate");
        spec_add_share(spec, TALLY_DRAWS, TALLY_GAMES, "draw_rate");
    }
    return spec->scenario_count - 1;
}

void spec_depend_on(Spec *spec, int parameter) {
    Scenario *scenario = newest_scenario(spec);
    if (spec->listed_by[parameter] == spec->scenario_count)
        return;
    spec->listed_by[parameter] = spec->scenario_count;
    scenario->parameters = grow(scenario->parameters, scenario->parameter_count, sizeof(int));
    scenario->parameters[scenario->parameter_count++] = parameter;
}

int spec_add_counter(Spec *spec, const char *name, ...) {
    FORMAT_NAME(spec, name, formatted);
    return add_counter(spec, formatted);
}

static int add_metric(Spec *spec, Metric metric) {
    Scenario *scenario = newest_scenario(spec);
    metric.name = keep(spec, g_strconcat(scenario->name, ".", metric.name, NULL));
    metric.scenario = spec->scenario_count - 1;
    scenario->metric_count++;
    spec->metrics = grow(spec->metrics, spec->metric_count, sizeof(Metric));
    spec->metrics[spec->metric_count] = metric;
    return spec->metric_count++;
}

int spec_add_share(Spec *spec, int numerator, int denominator, const char *name, ...) {
    FORMAT_NAME(spec, name, formatted);
    Metric metric = {.name = formatted, .numerator = numerator, .denominator = denominator, .scale = 1};
    metric.share = true;
    return add_metric(spec, metric);
}

int spec_add_mean(Spec *spec, int numerator, int denominator, double scale, const char *name, ...) {
    FORMAT_NAME(spec, name, formatted);
    Metric metric = {.name = formatted, .numerator = numerator, .denominator = denominator, .scale = scale};
    return add_metric(spec, metric);
}

int spec_add_derived(Spec *spec, MetricFunction function, int argument, const char *name, ...) {
    FORMAT_NAME(spec, name, formatted);
    return add_metric(spec, (Metric){.name = formatted, .function = function, .argument = argument});
}

static bool fail_repeated(const char *kind, const char *name, GError **error) {
    return fail_input(error, "two %s are named \"%s\"; rename one", kind, name);
}

static bool check_name(GHashTable *seen, const char *kind, const char *name, GError **error) {
    g_autofree char *folded = text_fold(name);
    return g_hash_table_add(seen, g_strconcat(kind, ":", folded, NULL)) || fail_repeated(kind, name, error);
}

bool spec_check(const Spec *spec, GError **error) {
    if (spec->space.count > SPEC_MOST_PARAMETERS || spec->scenario_count > SPEC_MOST_SCENARIOS ||
        spec->counter_count > SPEC_MOST_COUNTERS)
        return fail_input(error,
                          "%d parameters, %d scenarios and %d counters pass the limits of %d, %d and %d",
                          spec->space.count, spec->scenario_count, spec->counter_count, SPEC_MOST_PARAMETERS,
                          SPEC_MOST_SCENARIOS, SPEC_MOST_COUNTERS);
    if (!spec->scenario_count)
        return fail_input(error, "there is no scenario to play");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < spec->space.count; i++) {
        const Parameter *parameter = &spec->space.parameters[i];
        if (space_find(&spec->space, parameter->name) != i)
            return fail_repeated("parameters", parameter->name, error);
        if (!(parameter->low <= parameter->original && parameter->original <= parameter->high))
            return fail_input(error, "%s is %g, outside its range of %g to %g", parameter->name,
                              parameter->original, parameter->low, parameter->high);
    }
    for (int i = 0; i < spec->scenario_count; i++)
        if (!check_name(seen, "scenarios", spec->scenarios[i].name, error))
            return false;
    for (int i = 0; i < spec->metric_count; i++)
        if (!check_name(seen, "metrics", spec->metrics[i].name, error))
            return false;
    return true;
}

int spec_find_scenario(const Spec *spec, const char *name, GError **error) {
    g_autofree const char **names = g_new0(const char *, spec->scenario_count + 1);
    for (int i = 0; i < spec->scenario_count; i++)
        names[i] = spec->scenarios[i].name;
    int index = text_find(name, names);
    if (index < 0) {
        g_autofree char *suggestion = text_suggest(name, names);
        fail_input(error, "no scenario is named \"%s\"; %s", name, suggestion);
    }
    return index;
}

double spec_metric(const Spec *spec, int metric, const int64_t *tally) {
    const Metric *declared = &spec->metrics[metric];
    tally += spec->scenarios[declared->scenario].first_counter;
    if (!tally[TALLY_GAMES])
        return NAN;
    if (declared->function)
        return declared->function(spec->space.game, tally, declared->argument);
    if (!tally[declared->denominator])
        return NAN;
    return declared->scale * (double)tally[declared->numerator] / (double)tally[declared->denominator];
}
