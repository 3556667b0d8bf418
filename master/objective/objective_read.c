// The config's "terms" and "constraints".
#include "master/objective/objective.h"

#include "common/names.h"

#include <math.h>

static const char *const shape_names[] = {"value", "target",  "band",   "above",   "at_least",
                                          "below", "at_most", "change", "changed", NULL};
static const char *const pool_names[] = {"sum", "mean", "min", "max", "spread", "none", NULL};
static const char *const combine_names[] = {"sum", "mean", "min", "max", NULL};

typedef struct {
    const Json *metrics, *parameters, *except, *factors;
    Fold pool, combine;
    Shape shape;
    double target, low, high, threshold, power, scale, offset, missing, weight, at_least, at_most;
} Settings;

const Field term_fields[] = {
    {FIELD(Settings, metrics, FIELD_ANY, "A pattern, or a list of them, that chooses the metrics to judge.")},
    {FIELD(Settings, parameters, FIELD_ANY,
           "A pattern, or a list of them, that chooses parameters instead.")},
    {FIELD(Settings, except, FIELD_ANY, "A pattern, or a list of them, for members to leave out.")},
    {FIELD(Settings, factors, FIELD_MAP, "By pattern, a multiplier for members that count more or less.")},
    {FIELD(Settings, pool, FIELD_CHOICE, "Makes one number of the members before the shape applies."),
     .choices = pool_names},
    {FIELD(Settings, shape, FIELD_CHOICE, "What is taken of each member."), .choices = shape_names},
    {FIELD(Settings, target, FIELD_REAL, "The value from which the shape \"target\" measures.")},
    {FIELD(Settings, low, FIELD_REAL, "The lower edge of the shape \"band\".")},
    {FIELD(Settings, high, FIELD_REAL, "The upper edge of the shape \"band\".")},
    {FIELD(Settings, threshold, FIELD_REAL, "What the counting shapes compare with.")},
    {FIELD(Settings, power, FIELD_REAL, "The power to which a distance is raised."), .low = 1, .high = 8},
    {FIELD(Settings, combine, FIELD_CHOICE, "Makes one number of the shaped members."),
     .choices = combine_names},
    {FIELD(Settings, scale, FIELD_REAL, "Multiplies the result; negative for a penalty.")},
    {FIELD(Settings, offset, FIELD_REAL, "Added after scaling; in a sum, once for each member.")},
    {FIELD(Settings, missing, FIELD_REAL,
           "Stands in for a metric without a value, which is otherwise left out.")},
    {FIELD(Settings, weight, FIELD_REAL, "Multiplies the term. 0 records it without optimising it.")},
    {FIELD(Settings, at_least, FIELD_REAL, "The least that a constraint's value may be.")},
    {FIELD(Settings, at_most, FIELD_REAL,
           "The most that a constraint's value may be; 0 if neither bound is given.")},
    {},
};

typedef struct {
    const Spec *spec;
    Names *parameters, *metrics;
} Context;

// A key that would silently do nothing is more likely a mistake than not.
static bool check_keys(const Json *json, const Settings *settings, bool constraint, GError **error) {
    Shape shape = settings->shape;
    const struct {
        const char *key;
        bool allowed, needed;
        const char *where;
    } rules[] = {
        {"target", shape == SHAPE_TARGET, shape == SHAPE_TARGET, "the shape \"target\""},
        {"low", shape == SHAPE_BAND, shape == SHAPE_BAND && isinf(settings->high), "the shape \"band\""},
        {"high", shape == SHAPE_BAND, false, "the shape \"band\""},
        {"threshold", shape_is_count(shape), shape_is_count(shape),
         "the shapes above, at_least, below and at_most"},
        {"power", shape == SHAPE_TARGET || shape == SHAPE_BAND || shape == SHAPE_CHANGE, false,
         "the shapes target, band and change"},
        {"combine", settings->pool == FOLD_NONE, false, "members that are not pooled"},
        {"weight", !constraint, false, "terms"},
        {"at_least", constraint, false, "constraints"},
        {"at_most", constraint, false, "constraints"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        const Json *member = json_get(json, rules[i].key);
        bool given = member && member->type != JSON_NULL;
        if (given && !rules[i].allowed)
            return json_fail(member, error, "this key is only for %s", rules[i].where);
        if (!given && rules[i].needed)
            return json_fail(json, error, "the shape \"%s\" needs the key \"%s\"", shape_names[shape],
                             rules[i].key);
    }
    if (!settings->metrics == !settings->parameters)
        return json_fail(json, error, "expected either \"metrics\" or \"parameters\"");
    if (shape >= SHAPE_CHANGE && settings->metrics)
        return json_fail(json, error, "the shape \"%s\" is for parameters", shape_names[shape]);
    if (settings->low > settings->high || settings->at_least > settings->at_most)
        return json_fail(json, error, "the range is empty: its lower bound is above its upper bound");
    return true;
}

static bool read_factors(const Names *names, const Json *json, double *factors, GError **error) {
    for (int i = 0; i < names->count; i++)
        factors[i] = 1;
    JSON_EACH (member, json) {
        if (fields_is_comment(member))
            continue;
        g_autoptr(GArray) matches = names_match(names, member->key, member, error);
        if (!matches || !json_expect(member, JSON_NUMBER, error))
            return false;
        for (guint i = 0; i < matches->len; i++)
            factors[g_array_index(matches, int, i)] = member->number;
    }
    return true;
}

static bool choose_members(const Context *context, const Settings *settings, Term *term, GError **error) {
    const Spec *spec = context->spec;
    const Names *names = term->on_parameters ? context->parameters : context->metrics;
    const Json *patterns = term->on_parameters ? settings->parameters : settings->metrics;
    g_autofree bool *chosen = g_new0(bool, names->count + 1);
    g_autofree double *factors = g_new0(double, names->count + 1);
    if (!names_mark(names, patterns, chosen, true, error) ||
        !names_mark(names, settings->except, chosen, false, error) ||
        !read_factors(names, settings->factors, factors, error))
        return false;
    term->members = g_new(int, names->count + 1);
    term->factors = g_new(double, names->count + 1);
    for (int i = 0; i < names->count; i++) {
        // What the search never plays cannot count towards what it seeks.
        bool unseen =
            !term->on_parameters && term->weight != 0 && spec->scenarios[spec->metrics[i].scenario].held_out;
        if (chosen[i] && !unseen) {
            term->factors[term->member_count] = factors[i];
            term->members[term->member_count++] = i;
        }
    }
    term->members = g_renew(int, term->members, term->member_count + 1);
    term->factors = g_renew(double, term->factors, term->member_count + 1);
    return term->member_count > 0 ||
           json_fail(patterns, error,
                     "nothing is left to judge: every match is excepted, or is in a held-out "
                     "scenario, which only terms of weight 0 can use");
}

static bool read_term(const Context *context, const Json *json, bool constraint, Term *term, GError **error) {
    Settings settings = {.pool = FOLD_NONE,
                         .low = -INFINITY,
                         .high = INFINITY,
                         .power = 1,
                         .scale = 1,
                         .missing = NAN,
                         .weight = 1,
                         .at_least = -INFINITY,
                         .at_most = INFINITY};
    if (!fields_read(json, term_fields, &settings, error) || !check_keys(json, &settings, constraint, error))
        return false;
    double point = settings.shape == SHAPE_TARGET ? settings.target : settings.threshold;
    bool unbounded = isinf(settings.at_least) && isinf(settings.at_most);
    *term = (Term){.name = json->key,
                   .on_parameters = settings.parameters != NULL,
                   .pool = settings.pool,
                   .shape = settings.shape,
                   .low = settings.shape == SHAPE_BAND ? settings.low : point,
                   .high = settings.shape == SHAPE_BAND ? settings.high : point,
                   .power = settings.power,
                   .scale = settings.scale,
                   .offset = settings.offset,
                   .combine = settings.combine,
                   .missing = settings.missing,
                   .weight = settings.weight,
                   .at_least = settings.at_least,
                   .at_most = unbounded ? 0 : settings.at_most};
    return choose_members(context, &settings, term, error);
}

static bool read_terms(const Context *context, const Json *map, bool constraints, Objective *objective,
                       GError **error) {
    JSON_EACH (json, map) {
        if (fields_is_comment(json) || json->type == JSON_NULL)
            continue;
        Term *term = &objective->terms[objective->term_count + objective->constraint_count];
        ++*(constraints ? &objective->constraint_count : &objective->term_count);
        if (!read_term(context, json, constraints, term, error))
            return false;
    }
    return true;
}

bool objective_read(Objective *objective, const Spec *spec, const Json *terms, const Json *constraints,
                    GError **error) {
    int most = (terms ? terms->count : 0) + (constraints ? constraints->count : 0);
    *objective = (Objective){.spec = spec, .terms = g_new0(Term, most + 1)};
    g_autoptr(Names) parameters = names_of_parameters(spec);
    g_autoptr(Names) metrics = names_of_metrics(spec);
    Context context = {spec, parameters, metrics};
    return read_terms(&context, terms, false, objective, error) &&
           read_terms(&context, constraints, true, objective, error);
}

void objective_clear(Objective *objective) {
    for (int i = 0; i < objective->term_count + objective->constraint_count; i++) {
        g_free(objective->terms[i].members);
        g_free(objective->terms[i].factors);
    }
    g_free(objective->terms);
    *objective = (Objective){};
}
