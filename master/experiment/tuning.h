// The config's say in what the search may change and play: its "parameters", "scenarios" and "start".
#pragma once

#include "common/fields.h"
#include "common/spec.h"

extern const Field tuning_fields[];
extern const Field scenario_fields[];

bool tuning_apply(Spec *spec, const Json *parameters, const Json *scenarios, GError **error);
// A new individual: the original with the given values.
double *tuning_read_start(const Space *space, const Json *start, GError **error);
// The index of a parameter, or -1 with a suggestion in the error.
int tuning_find(const Space *space, const char *name, GError **error);
