// From the search's picks to what a run reports.
#pragma once

#include "master/experiment/experiment.h"
#include "master/experiment/finding.h"

// What the last measurement plays: the original, the search's choice as the candidate, and its other picks.
GPtrArray *verdict_findings(const Experiment *experiment);
// Once they are assessed: the candidate becomes the best if it beat the original; else the original does.
bool verdict_decide(GPtrArray *findings, const Objective *objective, GError **error);
// Adds a copy of the original as the best.
bool verdict_keep_original(GPtrArray *findings, const Objective *objective, GError **error);
