// Games a CPU-second on one core, tallies included, against the least that playfarm promises. An argument
// runs only the workloads whose names hold it.
#include "tests/support/cards_support.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

// The example set with thousands of other cards after it.
static char *write_large_pool(int cards) {
    g_autofree char *example = source_path("configs/cards/fenland.csv");
    g_autofree char *text = input_read_file(example, &(size_t){}, NULL);
    g_autoptr(GString) sheet = g_string_new(text);
    for (int i = 0; i < cards; i++)
        g_string_append_printf(sheet,
                               "Card %d,minion,,Beast,%d,2,3,taunt,play: damage 1 chosen minion; "
                               "deathrattle: summon [Card %d] if no enemy Beast minions\n",
                               i, i % 10, i / 2);
    char *path = NULL;
    close(g_file_open_tmp("playfarm-pool-XXXXXX.csv", &path, NULL));
    assert_true(g_file_set_contents(path, sheet->str, -1, NULL));
    return path;
}

static bool loads_quickly(const char *settings) {
    double start = cpu_seconds();
    rig_free(rig_open(&cards_game, "{%s}", settings));
    double seconds = cpu_seconds() - start;
    printf("%-24s %10.3f seconds (at most 1)\n", "Loading 10,000 cards", seconds);
    return seconds <= 1;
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
    const char *example = "\"cards\": \"cards/fenland.csv\"";
    g_autofree char *pool_path = write_large_pool(10000);
    g_autofree char *pool = g_strdup_printf("\"cards\": \"%s\"", pool_path);
    const Workload workloads[] = {
        {"16 cards, value", thesis, "value", 40000, 28000},
        {"16 cards, random", thesis, "random", 200000, 600000},
        {"16 cards, flat-mc", thesis, "flat-mc", 20},
        {"Fenland, value", example, "value", 150, 900},
        {"The same among 10,000", pool, "value", 150, 900},
        {"Basic set, value", basic, "value", 100, 900},
        {"Basic set, random", basic, "random", 2000, 100000},
    };
    bool good = argc > 1 || loads_quickly(pool);
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++)
        if (workloads[i].settings && (argc < 2 || strstr(workloads[i].name, argv[1])))
            good &= is_fast_enough(&workloads[i]);
    unlink(pool_path);
    return !good;
}
