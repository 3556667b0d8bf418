// Vectors as the JSON arrays that the database keeps.
#pragma once

#include "master/objective/measurement.h"

// Starts the next of several texts in one buffer, and returns where.
static inline size_t vector_next_text(GString *texts) {
    return g_string_append_c(texts, '\0')->len;
}

// Exactly.
void vector_append_values(GString *out, const double *values, int count);
// To six decimals, or six digits of a small number; the tallies are the exact record.
void vector_append_rounded(GString *out, const double *values, int count);
void vector_append_estimates(GString *out, const Estimate *estimates, int count);
void vector_append_names(GString *out, const char *const *names, int count);
// These give an array for each scenario, or null where the tally has no games.
void vector_append_tallies(GString *out, const Spec *spec, const int64_t *tally);
void vector_append_metrics(GString *out, const Spec *spec, const int64_t *tally, const double *metrics);

// The reverse. Each moves `*text` past the array, and is false if it is not of the expected shape.
bool vector_read_values(const char **text, double *values, int count);
bool vector_read_tallies(const char **text, const Spec *spec, int64_t *tally);
