#include "common/space.h"

#include "common/maths.h"
#include "common/text.h"

#include <string.h>

void space_finish(Space *space) {
    space->original = g_renew(double, space->original, space->count + 1);
    space->free = g_renew(int, space->free, space->count + 1);
    space->followers = g_renew(int, space->followers, space->count + 1);
    space->free_count = space->follower_count = 0;
    for (int i = 0; i < space->count; i++) {
        const Parameter *parameter = &space->parameters[i];
        space->original[i] = parameter->original;
        if (parameter->locked)
            continue;
        if (parameter->leader != i)
            space->followers[space->follower_count++] = i;
        else if (parameter_snap(parameter, parameter->low) < parameter_snap(parameter, parameter->high))
            space->free[space->free_count++] = i;
    }
}

int space_find(const Space *space, const char *name) {
    g_autofree char *folded = text_fold(name);
    return GPOINTER_TO_INT(g_hash_table_lookup(space->by_name, folded)) - 1;
}

bool space_holds(const Space *space, const double *values) {
    bool holds = true;
    for (int i = 0; i < space->count; i++)
        holds &= values[i] >= space->parameters[i].least && values[i] <= space->parameters[i].most;
    return holds;
}

// Rounds to the power of ten that is about a millionth of `magnitude`, or at most 1.
static double round_finely(double value, double magnitude) {
    double scale = 1;
    for (int i = 0; i < 300 && magnitude * scale < 1e6; i++)
        scale *= 10;
    return rint(value * scale) / scale + 0.0; // never -0, so equal individuals have equal bytes
}

// The values of a stepped parameter are the original plus from `*first` to `*last` steps.
static void count_steps(const Parameter *parameter, double *first, double *last) {
    const double slack = 1e-9; // 0.3 / 0.1 is just under 3
    *first = ceil((parameter->low - parameter->original) / parameter->step - slack);
    *last = floor((parameter->high - parameter->original) / parameter->step + slack);
}

static double after_steps(const Parameter *parameter, double steps) {
    double value = parameter->original + steps * parameter->step;
    if (parameter->kind != PARAMETER_REAL || steps == 0)
        return value;
    return CLAMP(round_finely(value, parameter->step), parameter->low, parameter->high);
}

double parameter_snap(const Parameter *parameter, double value) {
    if (parameter->step > 0) {
        double first = 0;
        double last = 0;
        count_steps(parameter, &first, &last);
        double steps = rint((value - parameter->original) / parameter->step);
        return after_steps(parameter, CLAMP(steps, first, last));
    }
    if (value == parameter->original)
        return value;
    value = round_finely(value, parameter->log_scale ? value : parameter->high - parameter->low);
    return CLAMP(value, parameter->low, parameter->high);
}

double parameter_draw(const Parameter *parameter, Rng *rng) {
    if (parameter->step == 0 || parameter->log_scale)
        return parameter_from_unit(parameter, rng_unit(rng));
    double first = 0;
    double last = 0;
    count_steps(parameter, &first, &last);
    return after_steps(parameter, first + floor(rng_unit(rng) * (last - first + 1)));
}

double parameter_to_unit(const Parameter *parameter, double value) {
    if (parameter->low == parameter->high)
        return 0;
    if (parameter->log_scale)
        return maths_log(value / parameter->low) / maths_log(parameter->high / parameter->low);
    return (value - parameter->low) / (parameter->high - parameter->low);
}

double parameter_from_unit(const Parameter *parameter, double unit) {
    if (parameter->log_scale)
        return parameter_snap(parameter, parameter->low * maths_pow(parameter->high / parameter->low, unit));
    return parameter_snap(parameter, parameter->low + unit * (parameter->high - parameter->low));
}

double parameter_distance(const Parameter *parameter, double a, double b) {
    return parameter->kind == PARAMETER_CHOICE ? a != b : fabs(a - b);
}

void parameter_append_value(const Parameter *parameter, double value, GString *out) {
    if (parameter->kind == PARAMETER_CHOICE && value >= parameter->least && value <= parameter->most)
        g_string_append(out, parameter->choices[(int)value]);
    else
        text_append_number(out, value);
}

bool parameter_parse(const Parameter *parameter, const char *text, double *out, GError **error) {
    if (parameter->kind == PARAMETER_CHOICE) {
        *out = text_find(text, parameter->choices);
        g_autofree char *suggestion = *out < 0 ? text_suggest(text, parameter->choices) : NULL;
        return !suggestion || fail_input(error, "%s cannot be \"%s\"; %s", parameter->name, text, suggestion);
    }
    char *end = NULL;
    *out = g_ascii_strtod(text, &end) + 0.0; // never -0
    bool whole = parameter->kind == PARAMETER_INTEGER;
    if (end > text && !*end && *out >= parameter->least && *out <= parameter->most &&
        (!whole || *out == floor(*out)))
        return true;
    return fail_input(error, "%s cannot be \"%s\"; expected a %snumber from %.15g to %.15g", parameter->name,
                      text, whole ? "whole " : "", parameter->least, parameter->most);
}

void space_follow(const Space *space, double *values) {
    for (int i = 0; i < space->follower_count; i++) {
        const Parameter *follower = &space->parameters[space->followers[i]];
        double moved = values[follower->leader] - space->original[follower->leader];
        values[space->followers[i]] = parameter_snap(follower, follower->original + moved);
    }
}

void space_sample(const Space *space, Rng *rng, double *out) {
    memcpy(out, space->original, sizeof(double) * space->count);
    if (space->genome)
        space->genome->sample(space, rng, out);
    else
        for (int i = 0; i < space->free_count; i++)
            out[space->free[i]] = parameter_draw(&space->parameters[space->free[i]], rng);
    space_follow(space, out);
}

void space_mutate(const Space *space, Rng *rng, double rate, double *values) {
    for (int i = 0; i < space->free_count; i++) {
        if (rng_unit(rng) >= rate)
            continue;
        if (space->genome)
            space->genome->mutate(space, rng, values);
        else
            values[space->free[i]] = parameter_draw(&space->parameters[space->free[i]], rng);
    }
    space_follow(space, values);
}

void space_cross(const Space *space, Rng *rng, const double *a, const double *b, double *out) {
    memcpy(out, a, sizeof(double) * space->count);
    const double *const parents[] = {a, b};
    if (space->genome)
        space->genome->cross(space, rng, a, b, out);
    else
        for (int i = 0; i < space->free_count; i++)
            out[space->free[i]] = parents[rng_next(rng) & 1][space->free[i]];
    space_follow(space, out);
}

double space_distance(const Space *space, const double *a, const double *b) {
    if (space->genome && space->genome->distance)
        return space->genome->distance(space, a, b);
    double distance = 0;
    for (int i = 0; i < space->count; i++)
        distance += parameter_distance(&space->parameters[i], a[i], b[i]);
    return distance;
}

void space_describe_change(const Space *space, const double *from, const double *to, GString *out) {
    if (space->genome && space->genome->describe_change) {
        space->genome->describe_change(space, from, to, out);
        return;
    }
    for (int i = 0; i < space->count; i++) {
        if (from[i] == to[i])
            continue;
        g_string_append_printf(out, "%s: ", space->parameters[i].name);
        parameter_append_value(&space->parameters[i], from[i], out);
        parameter_append_value(&space->parameters[i], to[i], g_string_append(out, " -> "));
        g_string_append_c(out, '\n');
    }
}
