#include "master/experiment/outcome.h"

#include "common/text.h"

#include <math.h>
#include <string.h>

enum { LESS = 1, EQUAL = 2, GREATER = 4 };

typedef struct {
    int name;      // the scenario's metrics come first, then its counters
    int relations; // to the number, that satisfy it
    double number;
} Condition;

struct Outcome {
    const Spec *spec;
    const Scenario *scenario;
    const char **names; // NULL-terminated
    GArray *conditions;
};

void outcome_free(Outcome *outcome) {
    g_free(outcome->names);
    g_array_unref(outcome->conditions);
    g_free(outcome);
}

// "win" finds the counter "wins", and "loss" "losses".
static int find_name(const Outcome *outcome, const char *name) {
    static const char *const endings[] = {"", "s", "es"};
    int index = -1;
    for (size_t i = 0; i < G_N_ELEMENTS(endings) && index < 0; i++) {
        g_autofree char *whole = g_strconcat(name, endings[i], NULL);
        index = text_find(whole, outcome->names);
    }
    return index;
}

// The length of the longest name that the text starts with, or 0. Names may hold spaces and signs.
static size_t take_name(const Outcome *outcome, const char *text, int *name) {
    for (size_t length = strlen(text); length > 0; length--) {
        if (text[length] && !strchr(" ,<>=!", text[length]))
            continue;
        g_autofree char *start = g_strndup(text, length);
        if ((*name = find_name(outcome, start)) >= 0)
            return length;
    }
    return 0;
}

static bool take_comparison(const char **text, Condition *condition, GError **error) {
    const char *signs = *text + strspn(*text, " ");
    size_t length = strspn(signs, "<>=!");
    if (!length)
        return true;
    int relations = (memchr(signs, '<', length) ? LESS : 0) | (memchr(signs, '=', length) ? EQUAL : 0) |
                    (memchr(signs, '>', length) ? GREATER : 0);
    condition->relations = *signs == '!' ? ~relations : relations;
    condition->number = g_ascii_strtod(signs + length, (char **)text);
    return *text > signs + length ||
           fail_input(error, "expected a number after \"%.*s\"", (int)length, signs);
}

static bool read_conditions(Outcome *outcome, const char *text, GError **error) {
    static const char *const fillers[] = {"a", "an", "and", "with", "game", NULL};
    static const char *const negations[] = {"no", "not", "without", NULL};
    bool negated = false;
    while (*(text += strspn(text, " ,"))) {
        Condition condition = {.relations = LESS | GREATER};
        g_autofree char *word = g_strndup(text, MAX(strcspn(text, " ,<>=!"), 1));
        size_t length = take_name(outcome, text, &condition.name);
        bool negation = text_find(word, negations) >= 0;
        if (length <= strlen(word) && (negation || text_find(word, fillers) >= 0)) {
            negated ^= negation;
            text += strlen(word);
            continue;
        }
        g_autofree char *suggestion = length ? NULL : text_suggest(word, outcome->names);
        if (suggestion)
            return fail_input(error, "no metric or counter is named \"%s\"; %s", word, suggestion);
        text += length;
        if (!take_comparison(&text, &condition, error))
            return false;
        condition.relations = negated ? ~condition.relations : condition.relations;
        negated = false;
        g_array_append_val(outcome->conditions, condition);
    }
    return !negated || fail_input(error, "expected a name after \"no\"");
}

// The first counter that says something about one game.
static int first_named(const Scenario *scenario) {
    return scenario->two_sided ? TALLY_WINS : TALLY_STANDARD;
}

Outcome *outcome_read(const char *text, const Spec *spec, int scenario, GError **error) {
    const Scenario *own = &spec->scenarios[scenario];
    g_autoptr(Outcome) outcome = g_new(Outcome, 1);
    *outcome = (Outcome){spec, own, g_new0(const char *, own->metric_count + own->counter_count + 1),
                         g_array_new(FALSE, FALSE, sizeof(Condition))};
    for (int i = 0; i < own->metric_count; i++)
        outcome->names[i] = spec->metrics[own->first_metric + i].name + strlen(own->name) + 1;
    for (int i = first_named(own); i < own->counter_count; i++)
        outcome->names[own->metric_count + i - first_named(own)] = spec->counters[own->first_counter + i];
    return read_conditions(outcome, text, error) ? g_steal_pointer(&outcome) : NULL;
}

bool outcome_holds(const Outcome *outcome, const int64_t *tally) {
    const Scenario *scenario = outcome->scenario;
    for (guint i = 0; i < outcome->conditions->len; i++) {
        const Condition *condition = &g_array_index(outcome->conditions, Condition, i);
        int counter = condition->name - scenario->metric_count;
        double value = counter < 0
                           ? spec_metric(outcome->spec, scenario->first_metric + condition->name, tally)
                           : (double)tally[scenario->first_counter + first_named(scenario) + counter];
        int relation = value < condition->number ? LESS : value > condition->number ? GREATER : EQUAL;
        if (isnan(value) || !(condition->relations & relation))
            return false;
    }
    return true;
}
