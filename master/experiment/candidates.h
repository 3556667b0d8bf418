// A designer's own list of individuals: a CSV file with a column for each parameter that varies.
#pragma once

#include "master/experiment/experiment.h"
#include "master/experiment/finding.h"

// Adds a candidate for each row, numbered after the original. What a row leaves empty is as in `base`.
bool candidates_read(const char *path, const Objective *objective, const double *base, int64_t games,
                     GPtrArray *findings, GError **error);
