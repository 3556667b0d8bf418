// An `explain` or a `sweep` as JSON, which the database keeps.
#pragma once

#include "common/json.h"
#include "master/experiment/finding.h"

// The first finding of a study is the individual that the others vary.
#define ROLE_BASE "base"
#define ROLE_UNDONE "undone"
#define ROLE_SWEPT "swept"

typedef struct {
    int parameter;
    GArray *values; // doubles
} Axis;

typedef struct {
    int64_t run;
    const Objective *objective;
    GPtrArray *findings;
    const GArray *metrics; // the indices, as ints, of those to show
    Axis axes[2];          // of a sweep, whose findings go through the last axis first
    int axis_count;        // 0 for an explanation
} Study;

char *study_summary(const Study *study);
