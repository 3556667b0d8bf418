// Games of kan-keri in a CPU-second.
#include "tests/support/support.h"

#include "worker/games/kankeri/kankeri.h"
#include "worker/games/kankeri/trial.h"

#include <stdio.h>

enum { TRIALS = 30, TARGET = 500000 };

static bool measure(const char *name, const char *settings, int scenario, int target) {
    g_autoptr(Rig) rig = rig_open(&kankeri_game, "{%s}", settings);
    double start = cpu_seconds();
    g_autofree int64_t *tally = rig_play(rig, NULL, scenario, 1, TRIALS);
    int64_t games = tally[rig->game.spec.scenarios[scenario].first_counter + KANKERI_PLAYED];
    double rate = (double)games / (cpu_seconds() - start);
    printf("%-40s %8.0f games/s%s\n", name, rate, rate < target ? "  BELOW TARGET" : "");
    return rate >= target;
}

#define PARK "\"map\": \"kankeri/park.map\""

int main(void) {
    bool met = measure("the paper's experiment", PARK, KANKERI_SCENARIO_LEARNER, TARGET);
    met &=
        measure("training alone", PARK ", \"curve\": false, \"tests\": 1", KANKERI_SCENARIO_LEARNER, TARGET);
    met &= measure("a camper", PARK ", \"tests\": 20000", KANKERI_SCENARIO_CAMPERS, TARGET);
    met &= measure("the widest view, exploring",
                   PARK
                   ", \"rules\": {\"view_reach\": 2, \"view_depth\": 6}, \"learner\": {\"exploration\": 0.3}",
                   KANKERI_SCENARIO_LEARNER, 0);
    return !met;
}
