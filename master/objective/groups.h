// Estimates over independent runs.
#pragma once

#include "master/objective/uncertain.h"

// The mean of several runs, with an interval from their spread, which covers the luck of both search and
// measurement. One run has only its measurement's interval.
Estimate group_mean(const Estimate *runs, int count);
// The second estimate less the first, where they are independent.
Estimate group_difference(Estimate first, Estimate second);
