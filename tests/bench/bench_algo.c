// Rounds of algo in a CPU-second, with every player on exact posteriors.
#include "tests/support/support.h"

#include "worker/games/algo/algo.h"

#include <stdio.h>

enum { ROUNDS = 4000, TARGET = 5000 };

static const char four[] = "\"random\", \"lr\", \"mid\", \"agent\"";

static bool measure(const char *name, const char *rules, const char *players, int target) {
    g_autoptr(Rig) rig = rig_open(&algo_game,
                                  "{\"rules\": {%s}, \"players\": {\"tuned\": \"algo/tuned.json\"},"
                                  "\"tables\": {\"t\": {\"players\": [%s]}}}",
                                  rules, players);
    double start = cpu_seconds();
    g_free(rig_play(rig, NULL, 0, 1, ROUNDS));
    double rate = ROUNDS / (cpu_seconds() - start);
    printf("%-40s %8.0f games/s%s\n", name, rate, rate < target ? "  BELOW TARGET" : "");
    return rate >= target;
}

int main(void) {
    bool met = measure("the paper's table", "\"deal\": 6, \"attacks\": 1", four, TARGET);
    met &= measure("2 players, usual rules", "", "\"agent\", \"agent\"", TARGET);
    met &= measure("4 players, usual rules", "", four, TARGET);
    met &= measure("4 tuned players, 6 cards", "\"deal\": 6, \"attacks\": 1",
                   "\"tuned\", \"tuned\", \"tuned\", \"tuned\"", TARGET);
    met &= measure("4 players, 16 numbers, 6 cards", "\"numbers\": 16, \"deal\": 6", four, 0);
    return !met;
}
