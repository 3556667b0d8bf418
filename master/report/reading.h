// Reading summaries, and wording them alike for a terminal and for the report. A stored summary may have been
// tampered with, so what is missing or of another type reads as nothing, and NULL may stand for any object.
#pragma once

#include "common/json.h"
#include "master/objective/uncertain.h"

// Parses a run's or a study's object, which fails only if the database that held it is damaged.
Json *summary_parse(const char *text, GError **error);

// NaN if there is none.
double summary_number(const Json *object, const char *key);
// "" if there is none.
const char *summary_text(const Json *object, const char *key);
// The first item of a member.
const Json *summary_first(const Json *object, const char *key);
int summary_count(const Json *list);
// A parameter's value, or a line of a patch.
char *summary_value_text(const Json *value);

Estimate estimate_of_json(const Json *json);
// "0.764 (0.745 to 0.782)", with as many digits as the interval can bear.
char *estimate_text(Estimate estimate);

// These take a measured individual.
bool summary_breaks_constraints(const Json *measured);
// Why it will not do, or "".
const char *summary_fault(const Json *measured);
// The first lines of its patch, in one line.
char *summary_patch_line(const Json *measured, int most_changes);
// The items of a list, the fittest first, as Json. `role` may be NULL for all.
GPtrArray *summary_ranked(const Json *list, const char *role);

// These take a run. "finished after 20 generations and 120000 games, in 2.1 s".
char *summary_status(const Json *run);
// A sentence that leads up to the patch; "" for a simulation of the original.
char *summary_verdict(const Json *run);

// The points of an explanation that are worth a line, as Json. `*note` is set to a sentence on the rest, or
// NULL.
GPtrArray *study_lines(const Json *study, char **note);
// The terms through which an undone change acts most: "eval1 +40.2, eval2 -5".
char *study_effects(const Json *point);

#define LUCKY_TOP_NOTE                                                                                       \
    "The top figure was picked from many, so luck flatters it; measure that one again with another --seed."
