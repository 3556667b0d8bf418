#include "master/experiment/tuning.h"

#include "common/names.h"
#include "common/text.h"

#include <math.h>

typedef struct {
    const Json *lock, *range;
    double within, step;
    bool tie;
} Tuning;

const Field tuning_fields[] = {
    {FIELD(Tuning, lock, FIELD_ANY,
           "true keeps the original value; false frees what the game locks by default.")},
    {FIELD(Tuning, range, FIELD_LIST, "[low, high]: the values to try, which must include the original.")},
    {FIELD(Tuning, within, FIELD_REAL, "How far either side of the original to try."), .high = INFINITY},
    {FIELD(Tuning, step, FIELD_REAL, "Values are the original plus a multiple of this."), .low = 1e-12,
     .high = 1e15},
    {FIELD(Tuning, tie, FIELD_BOOL, "The matching parameters change together, by the same amount.")},
    {},
};

const Field scenario_fields[] = {
    {"held_out", FIELD_BOOL, 0, "The search does not play it; measurements do.", .required = true},
    {},
};

static bool read_range(const Json *range, Parameter *parameter, GError **error) {
    if (range->count != 2)
        return json_fail(range, error, "expected [low, high]");
    if (!json_expect(range->first, JSON_NUMBER, error) ||
        !json_expect(range->first->next, JSON_NUMBER, error))
        return false;
    double low = range->first->number;
    double high = range->first->next->number;
    if (low > high)
        return json_fail(range, error, "the range is empty: %g is above %g", low, high);
    if (low < parameter->least || high > parameter->most)
        return json_fail(range, error, "%s can only be from %g to %g", parameter->name, parameter->least,
                         parameter->most);
    if (low > parameter->original || high < parameter->original)
        return json_fail(range, error, "the range must include the original value of %s, which is %g",
                         parameter->name, parameter->original);
    parameter->low = low;
    parameter->high = high;
    return true;
}

static bool tune(Parameter *parameter, const Tuning *tuning, const Json *place, GError **error) {
    bool ranged = tuning->range || tuning->within >= 0;
    if (tuning->lock)
        parameter->locked = tuning->lock->number != 0;
    if (parameter->kind == PARAMETER_CHOICE) // a pattern such as "*" may sweep it up with numbers
        return true;
    if (ranged && !tuning->lock)
        parameter->locked = false;
    if (tuning->within >= 0) {
        parameter->low = fmax(parameter->least, parameter->original - tuning->within);
        parameter->high = fmin(parameter->most, parameter->original + tuning->within);
    }
    if (tuning->range && !read_range(tuning->range, parameter, error))
        return false;
    if (parameter->kind == PARAMETER_INTEGER && tuning->step != floor(tuning->step))
        return json_fail(place, error, "%s is a whole number, so its step must be one", parameter->name);
    if (tuning->step > 0)
        parameter->step = tuning->step;
    if (parameter->kind == PARAMETER_INTEGER) {
        parameter->low = ceil(parameter->low);
        parameter->high = floor(parameter->high);
    }
    return true;
}

static bool tie(Space *space, const GArray *matches, const Json *place, GError **error) {
    int leader = space->parameters[g_array_index(matches, int, 0)].leader;
    g_autofree bool *joins = g_new0(bool, space->count);
    for (guint i = 1; i < matches->len; i++) {
        int joining = space->parameters[g_array_index(matches, int, i)].leader;
        if (space->parameters[joining].kind != space->parameters[leader].kind)
            return json_fail(place, error, "%s and %s are of different kinds, and cannot be tied",
                             space->parameters[leader].name, space->parameters[joining].name);
        joins[joining] = true;
    }
    for (int i = 0; i < space->count; i++)
        if (joins[space->parameters[i].leader])
            space->parameters[i].leader = leader;
    return true;
}

// Parameters that move together can go only as far as each of them can.
static void narrow_leaders(Space *space) {
    for (int i = 0; i < space->count; i++) {
        const Parameter *follower = &space->parameters[i];
        Parameter *leader = &space->parameters[follower->leader];
        if (leader == follower)
            continue;
        leader->locked |= follower->locked;
        leader->low = fmax(leader->low, leader->original + (follower->low - follower->original));
        leader->high = fmin(leader->high, leader->original + (follower->high - follower->original));
    }
}

// A key holds one pattern, or several separated by "|".
static GArray *match_key(const Names *names, const Json *rule, GError **error) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(GStrv) patterns = g_strsplit(*rule->key ? rule->key : " ", "|", -1);
    for (char **pattern = patterns; *pattern; pattern++) {
        g_autoptr(GArray) matches = names_match(names, g_strstrip(*pattern), rule, error);
        if (!matches)
            return NULL;
        g_array_append_vals(all, matches->data, matches->len);
    }
    return g_steal_pointer(&all);
}

static bool apply_parameter_rule(Space *space, const Names *names, const Json *rule, GError **error) {
    Tuning tuning = {.within = -1};
    g_autoptr(GArray) matches = match_key(names, rule, error);
    if (!matches || !fields_read(rule, tuning_fields, &tuning, error) ||
        (tuning.lock && !json_expect(tuning.lock, JSON_BOOL, error)))
        return false;
    if (tuning.range && tuning.within >= 0)
        return json_fail(rule, error, "expected either \"range\" or \"within\"");
    for (guint i = 0; i < matches->len; i++)
        if (!tune(&space->parameters[g_array_index(matches, int, i)], &tuning, rule, error))
            return false;
    return !tuning.tie || tie(space, matches, rule, error);
}

static bool apply_scenario_rule(Spec *spec, const Names *names, const Json *rule, GError **error) {
    bool held_out = false;
    g_autoptr(GArray) matches = match_key(names, rule, error);
    if (!matches || !fields_read(rule, scenario_fields, &held_out, error))
        return false;
    for (guint i = 0; i < matches->len; i++)
        spec->scenarios[g_array_index(matches, int, i)].held_out = held_out;
    return true;
}

bool tuning_apply(Spec *spec, const Json *parameters, const Json *scenarios, GError **error) {
    g_autoptr(Names) parameter_names = names_of_parameters(spec);
    g_autoptr(Names) scenario_names = names_of_scenarios(spec);
    JSON_EACH (rule, parameters)
        if (!fields_is_comment(rule) && !apply_parameter_rule(&spec->space, parameter_names, rule, error))
            return false;
    JSON_EACH (rule, scenarios)
        if (!fields_is_comment(rule) && !apply_scenario_rule(spec, scenario_names, rule, error))
            return false;
    narrow_leaders(&spec->space);
    space_finish(&spec->space);
    return true;
}

int tuning_find(const Space *space, const char *name, GError **error) {
    int index = space_find(space, name);
    if (index < 0) {
        g_autoptr(Names) names = names_of_parameters(&(Spec){.space = *space});
        g_autofree char *suggestion = text_suggest(name, names->names);
        fail_input(error, "no parameter is named \"%s\"; %s", name, suggestion);
    }
    return index;
}

static bool read_start_value(const Space *space, const Json *json, double *values, GError **error) {
    int index = tuning_find(space, json->key, error);
    if (index < 0)
        return json_locate_error(json, error);
    const Parameter *parameter = &space->parameters[index];
    int choice = 0;
    bool read = parameter->kind == PARAMETER_CHOICE
                    ? json_choice(json, parameter->choices, &choice, error)
                    : json_real(json, parameter->low, parameter->high, &values[index], error);
    values[index] = parameter->kind == PARAMETER_CHOICE ? choice : parameter_snap(parameter, values[index]);
    return read && (!parameter->locked || values[index] == parameter->original ||
                    json_fail(json, error, "this parameter is locked at its original value"));
}

double *tuning_read_start(const Space *space, const Json *start, GError **error) {
    g_autofree double *values = g_memdup2(space->original, sizeof(double) * (space->count + 1));
    JSON_EACH (json, start)
        if (!fields_is_comment(json) && !read_start_value(space, json, values, error))
            return NULL;
    space_follow(space, values);
    return g_steal_pointer(&values);
}
