// Summaries as a person reads them in a terminal.
#pragma once

#include "common/json.h"
#include "master/objective/uncertain.h"

// A summary's estimate; NaN for what is missing.
Estimate estimate_of_json(const Json *json);
// "0.764 (0.745 to 0.782)", with as many digits as the interval can bear.
char *estimate_text(Estimate estimate);

void terminal_append_measurement(const Json *measurement, GString *out);
void terminal_append_run(const Json *run, GString *out);
