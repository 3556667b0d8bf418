// Games a CPU-second on one core, tallies included, against the least that playfarm promises. An argument
// runs only the workloads whose names hold it.
#include "tests/support/cards_support.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *settings;
    const char *player;
    int games; // in each scenario
    double least;
} Workload;

static bool is_fast_enough(const Workload *workload) {
    g_autoptr(Rig) rig =
        rig_open(&cards_game, "{%s, \"player\": \"%s\"}", workload->settings, workload->player);
    double start = cpu_seconds();
    g_free(rig_play(rig, NULL, -1, 1, workload->games));
    double speed = workload->games * rig->game.spec.scenario_count / (cpu_seconds() - start);
    printf("%-24s %10.0f games a second (at least %.0f)\n", workload->name, speed, workload->least);
    return speed >= workload->least;
}

int main(int argc, char **argv) {
    const char *thesis = THESIS_SETTINGS;
    g_autofree char *folder = reference_path("cards/basic");
    g_autofree char *basic =
        folder ? g_strdup_printf(
                     "\"cards\": \"%s/cards\", \"decks\": \"%s/decks\", \"rules\": {\"coin\": true}, "
                     "\"metastone\": {\"blind_battlecries\": true}",
                     folder, folder)
               : NULL;
    const Workload workloads[] = {
        {"16 cards, value", thesis, "value", 40000, 28000},
        {"16 cards, random", thesis, "random", 200000, 600000},
        {"16 cards, flat-mc", thesis, "flat-mc", 20},
        {"Basic set, value", basic, "value", 100, 900},
        {"Basic set, random", basic, "random", 2000, 100000},
    };
    bool good = true;
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++)
        if (workloads[i].settings && (argc < 2 || strstr(workloads[i].name, argv[1])))
            good &= is_fast_enough(&workloads[i]);
    return !good;
}
