// Deals solved and games played in a CPU-second. Dealing is part of a game's time.
#include "tests/support/support.h"

#include "worker/games/shanghai/shanghai.h"

#include <stdio.h>

static bool measure(const char *layout, const char *scenario, int games, int target) {
    g_autoptr(Rig) rig =
        rig_open(&shanghai_game, "{\"layout\": \"%s\", \"deals\": \"random\", \"scenarios\": [\"%s\"]}",
                 layout, scenario);
    double start = cpu_seconds();
    g_free(rig_play(rig, NULL, 0, 1, games));
    double rate = games / (cpu_seconds() - start);
    printf("%-8s %-15s %8.0f a second%s\n", layout, scenario, rate, rate < target ? "  BELOW TARGET" : "");
    return rate >= target;
}

int main(void) {
    bool met = measure("turtle", "exact", 5000, 500);
    met &= measure("study80", "exact", 30000, 0);
    met &= measure("study80", "weak-poor", 20000, 0);
    met &= measure("study80", "greedy-poor", 20000, 0);
    met &= measure("study80", "strong-perfect", 1500, 1000);
    met &= measure("study80", "strong-good", 1500, 1000);
    met &= measure("study80", "strong-poor", 1500, 1000);
    met &= measure("study80", "strong-none", 1500, 1000);
    met &= measure("turtle", "strong-poor", 400, 0);
    return !met;
}
