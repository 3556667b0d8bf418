// Choosing parameters, metrics or scenarios by pattern: `*` is any text, `?` one character; case does not
// count.
#pragma once

#include "common/json.h"
#include "common/spec.h"

typedef struct {
    const char *kind; // "metric"
    int count;
    const char **names; // NULL-terminated
    char **folded;
    GHashTable *places; // a folded name -> its place in `folded`
} Names;

Names *names_of_parameters(const Spec *spec);
Names *names_of_metrics(const Spec *spec);
Names *names_of_scenarios(const Spec *spec);
void names_free(Names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

// The indices that match, as ints. A pattern that matches nothing is an error, reported at `place`.
GArray *names_match(const Names *names, const char *pattern, const Json *place, GError **error);
// Sets `marks[i]` to `mark` for each name that matches a pattern, or any in a list of them. NULL does
// nothing.
bool names_mark(const Names *names, const Json *patterns, bool *marks, bool mark, GError **error);
