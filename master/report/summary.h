// Results as JSON. A finished run stores its summary, so showing it later needs neither the game nor its
// rules, and the terminal's tables are drawn from the same text that --json prints.
#pragma once

#include "master/store/store.h"

// The members of one measured individual's object, without the braces, so that a caller can add more.
void summary_append_measurement(GString *out, const Objective *objective, const Measurement *measurement);
// A finding's whole object, without its metrics.
void summary_append_finding(GString *out, const Objective *objective, const Finding *finding);
// `"patch":[a line for each change from the original]`
void summary_append_patch(GString *out, const Space *space, const double *values);
// `"key":{"value":..,"low":..,"high":..}`
void summary_append_estimate(GString *out, const char *key, Estimate estimate);
// `"key":`, after a comma if one is needed.
GString *summary_key(GString *out, const char *key);
// The comma, if one is needed, before an array's next item.
GString *summary_item(GString *out);
// A number, or a choice's name.
void summary_append_value(GString *out, const Parameter *parameter, double value);
// The terms, constraints and fitness.
void summary_append_scores(GString *out, const Objective *objective, const Measurement *measurement);

// What a run found: an object with its verdict, patch, best, original, improvement and other findings.
char *summary_of_findings(const Objective *objective, const GPtrArray *findings);
// A stored run's whole object.
char *summary_of_run(const RunRecord *record);
