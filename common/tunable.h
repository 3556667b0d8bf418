// Settings that are also parameters. One table of fields reads a struct from the config or from a file,
// declares a parameter for each member, fills the struct from an individual, and writes it out for export.
// The fields must be of type BOOL, CHOICE, or INT or REAL with bounds.
#pragma once

#include "common/fields.h"
#include "common/inputs.h"
#include "common/spec.h"

// Like fields_read, but `setting` may also be the name of a file that holds the object.
bool tunable_read(const Json *setting, Inputs *inputs, const Field *fields, void *target, GError **error);

// Adds the parameters GROUP.KEY, with the fields' bounds as their ranges, and returns the index of the first.
int tunable_declare(Spec *spec, const char *group, const Field *fields, const void *original, bool locked);

// Narrow a declared parameter's default range, as far as its original allows, or lock it.
void tunable_narrow(Spec *spec, const char *name, double low, double high);
void tunable_lock(Spec *spec, const char *name);

// `values` starts at the first of those parameters.
void tunable_apply(const Field *fields, const double *values, void *target);

// Appends a JSON object that tunable_read turns back into the same values.
void tunable_write(const Field *fields, const double *values, GString *out);
