// An individual that was measured on fresh seeds, and why.
#pragma once

#include "master/objective/measurement.h"

// A run has one of each. The best is a copy of the original when nothing beat it; the search's choice is then
// kept as the candidate. Other roles come from the optimiser ("alternative", "front", "archive") or from
// later commands.
#define ROLE_ORIGINAL "original"
#define ROLE_BEST "best"
#define ROLE_CANDIDATE "candidate"

typedef struct {
    char *role;
    char *label;        // may be NULL
    int64_t individual; // its number in the run, or 0
    Measurement *measurement;
    Estimate gain; // over the original
} Finding;

// A list of Finding.
GPtrArray *findings_new(void);
// Takes the measurement.
Finding *findings_add(GPtrArray *findings, const char *role, const char *label, int64_t individual,
                      Measurement *measurement);
// Whether so many can be measured at once, in the memory that a master may take.
bool findings_check_count(const Spec *spec, size_t count, GError **error);
// The first with a role, or NULL.
Finding *findings_get(const GPtrArray *findings, const char *role);
// Derives every estimate from the blocks, and the gains over the first finding, where it played the same
// games.
bool findings_assess(GPtrArray *findings, const Objective *objective, GError **error);
