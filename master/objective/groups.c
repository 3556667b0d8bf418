#include "master/objective/groups.h"

#include "common/maths.h"

Estimate group_mean(const Estimate *runs, int count) {
    if (count == 1)
        return runs[0];
    double mean = 0;
    double squares = 0;
    for (int i = 0; i < count; i++)
        mean += runs[i].value / count;
    for (int i = 0; i < count; i++)
        squares += (runs[i].value - mean) * (runs[i].value - mean);
    double reach = maths_t95(count - 1) * sqrt(squares / (count - 1) / count);
    return (Estimate){mean, mean - reach, mean + reach};
}

Estimate group_difference(Estimate first, Estimate second) {
    Uncertain parts[] = {{second.value, second.value - second.low, second.high - second.value},
                         {-first.value, first.high - first.value, first.value - first.low}};
    Uncertain difference = uncertain_fold(parts, 2, FOLD_SUM);
    return uncertain_estimate(&difference);
}
