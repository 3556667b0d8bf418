// Summaries as a person reads them in a terminal.
#pragma once

#include "master/report/reading.h"
#include "master/report/table.h"

void table_add_estimate(TextTable *table, const Json *json);

void terminal_append_measurement(const Json *measurement, GString *out);
void terminal_append_candidates(const Json *simulation, GString *out);
void terminal_append_run(const Json *run, GString *out);
void terminal_append_study(const Json *study, GString *out);

// A table with its headings, and a row of it.
TextTable *terminal_list_of_runs(void);
void terminal_list_run(TextTable *table, const Json *run);
