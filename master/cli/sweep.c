// playfarm sweep
#include "master/cli/commands.h"

#include "master/cli/studying.h"
#include "master/experiment/tuning.h"

#include <math.h>
#include <string.h>

enum { USUAL_VALUES = 11, MOST_VALUES = 1000 };

static void add_value(Axis *axis, double value) {
    for (guint i = 0; i < axis->values->len; i++)
        if (g_array_index(axis->values, double, i) == value)
            return;
    g_array_append_val(axis->values, value);
}

// Every value of the range, if it has few or they are choices; else some at even steps.
static bool add_range(Axis *axis, Parameter range, double step, GError **error) {
    if (step > 0) {
        range.original = range.low;
        range.step = step;
    }
    double steps = range.step > 0 ? ceil((range.high - range.low) / range.step) : INFINITY;
    bool all = step > 0 || range.kind == PARAMETER_CHOICE || steps < 2 * USUAL_VALUES;
    if (all && steps >= MOST_VALUES)
        return fail_input(error, "that is more than %d values; give a longer step", MOST_VALUES);
    for (int i = 0; i <= (all ? (int)steps : USUAL_VALUES - 1); i++) {
        double value = all ? parameter_snap(&range, range.low + i * range.step)
                           : parameter_from_unit(&range, i / (USUAL_VALUES - 1.0));
        if (value >= range.low && value <= range.high)
            add_value(axis, value);
    }
    return true;
}

// LOW..HIGH, or LOW..HIGH:STEP.
static bool read_range(Axis *axis, const Parameter *parameter, const char *text, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    g_auto(GStrv) ends = g_strsplit(parts[0], "..", 2);
    Parameter range = *parameter;
    Parameter steps = {"the step", parameter->kind, .least = parameter->kind == PARAMETER_REAL ? 1e-12 : 1,
                       .most = 1e15};
    double step = 0;
    if (!parameter_parse(parameter, ends[0] ? ends[0] : "", &range.low, error) ||
        !parameter_parse(parameter, ends[0] && ends[1] ? ends[1] : "", &range.high, error) ||
        (parts[1] && !parameter_parse(&steps, parts[1], &step, error)))
        return false;
    range.original = range.low;
    range.log_scale &= range.low > 0;
    return range.low <= range.high ? add_range(axis, range, step, error)
                                   : fail_input(error, "the lower end comes first");
}

// NAME, NAME=RANGE or NAME=VALUE,VALUE...
static bool read_axis(Axis *axis, const Space *space, const char *text, GError **error) {
    const char *equals = space_find(space, text) < 0 ? strrchr(text, '=') : NULL;
    g_autofree char *name = g_strstrip(equals ? g_strndup(text, (size_t)(equals - text)) : g_strdup(text));
    if ((axis->parameter = tuning_find(space, name, error)) < 0)
        return false;
    const Parameter *parameter = &space->parameters[axis->parameter];
    if (!equals)
        return add_range(axis, *parameter, 0, error);
    if (parameter->kind != PARAMETER_CHOICE && strstr(equals, ".."))
        return read_range(axis, parameter, equals + 1, error);
    g_auto(GStrv) items = g_strsplit(equals + 1, ",", MOST_VALUES);
    for (char **item = items; *item; item++) {
        double value = 0;
        if (!parameter_parse(parameter, g_strstrip(*item), &value, error))
            return false;
        add_value(axis, value);
    }
    return *items || fail_input(error, "expected values after \"=\"");
}

// Parameters that are tied to it move with it, as far as the game can play them.
static void set_value(const Space *space, const Axis *axis, guint index, double *values, GString *label) {
    values[axis->parameter] = g_array_index(axis->values, double, index);
    double moved = values[axis->parameter] - space->original[axis->parameter];
    for (int i = 0; i < space->count; i++) {
        Parameter tied = space->parameters[i];
        if (i == axis->parameter || tied.leader != space->parameters[axis->parameter].leader)
            continue;
        double value = CLAMP(tied.original + moved, tied.least, tied.most);
        tied.low = fmin(tied.low, value);
        tied.high = fmax(tied.high, value);
        values[i] = parameter_snap(&tied, value);
    }
    g_string_append_printf(label, "%s%s=", label->len ? ", " : "", space->parameters[axis->parameter].name);
    parameter_append_value(&space->parameters[axis->parameter], values[axis->parameter], label);
}

static bool add_points(Studying *studying, char **texts, GError **error) {
    const Space *space = &studying->experiment->game.spec.space;
    Study *study = &studying->study;
    for (; *texts; texts++) {
        Axis *axis = &study->axes[study->axis_count++];
        axis->values = g_array_new(FALSE, FALSE, sizeof(double));
        if (!read_axis(axis, space, *texts, error)) {
            g_prefix_error(error, "sweep %s: ", *texts);
            return false;
        }
    }
    bool two = study->axis_count == 2;
    if (two && space->parameters[study->axes[0].parameter].leader ==
                   space->parameters[study->axes[1].parameter].leader)
        return fail_input(error, "sweep: the two parameters are the same, or tied together");
    guint width = two ? study->axes[1].values->len : 1;
    for (guint i = 0; i < study->axes[0].values->len * width; i++) {
        g_autofree double *values = g_memdup2(studying->base->values, sizeof(double) * space->count);
        g_autoptr(GString) label = g_string_new(NULL);
        set_value(space, &study->axes[0], i / width, values, label);
        if (two)
            set_value(space, &study->axes[1], i % width, values, label);
        if (!studying_add(studying, ROLE_SWEPT, label->str, values, error))
            return false;
    }
    return true;
}

bool command_sweep(Host *host, const char *const *arguments, GError **error) {
    g_auto(Studying) studying = {};
    const GOptionEntry entries[] = {STUDY_OPTIONS(&studying), {}};
    g_auto(GStrv) words =
        command_parse(arguments,
                      "sweep DB PARAMETER[=VALUES] [PARAMETER[=VALUES]] [-j N]\nMeasure a run's best with "
                      "other values of one or two "
                      "parameters.\nVALUES is 1,2,4 or 1..5 or 0..1:0.25; without it, the parameter's range.",
                      entries, 2, 3, error);
    return words && studying_open(&studying, session_of(host), words[0], error) &&
           add_points(&studying, words + 1, error) && studying_finish(&studying, error);
}
