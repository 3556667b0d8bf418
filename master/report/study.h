// An `explain` or a `sweep` as JSON, which the database keeps, and as a terminal shows it.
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

// The points of an explanation that are worth a line, as Json. `*note` is set to a sentence on the rest, or
// NULL.
GPtrArray *study_lines(const Json *study, char **note);
// The terms through which an undone change acts most: "eval1 +40.2, eval2 -5".
char *study_effects(const Json *point);
void terminal_append_study(const Json *study, GString *out);
