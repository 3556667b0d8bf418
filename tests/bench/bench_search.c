// The default search against the plain GA, always judged on fresh games or true values.
// With an argument, only the part named: "cards", "landscapes" or "cost".
#include "tests/support/study.h"
#include "worker/games/cards/cards.h"
#include "worker/games/synthetic/synthetic.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CARD_SEEDS = 24, FRESH_GAMES = 20000, LANDSCAPE_SEEDS = 4 };

// Many runs pick the same cards, which need measuring only once.
static double true_card_fitness(GHashTable *known, const Space *space, const double *values) {
    g_autoptr(GBytes) key = g_bytes_new(values, sizeof(double) * space->count);
    if (!g_hash_table_contains(known, key)) {
        g_autoptr(Study) judge = study_open(&cards_game, "cards.json", NULL, "seed=0");
        double fitness = study_fitness(judge, values, FRESH_GAMES);
        g_hash_table_insert(known, g_bytes_ref(key), g_memdup2(&fitness, sizeof fitness));
    }
    return *(double *)g_hash_table_lookup(known, key);
}

static bool tune_cards(GHashTable *known, const char *method, int budget, double needed) {
    Folded folded = {};
    double squares = 0;
    double own = 0;
    double play = 0;
    for (int seed = 1; seed <= CARD_SEEDS; seed++) {
        g_autoptr(Study) study = study_open(&cards_game, "cards.json", NULL,
                                            "seed=%d budget=%d search.method=%s", seed, budget, method);
        double fitness = true_card_fitness(known, &study->spec->space, study_finish(study));
        folded_add(&folded, fitness);
        squares += fitness * fitness;
        own += study->own_seconds / CARD_SEEDS;
        play += study->play_seconds / CARD_SEEDS;
    }
    double mean = folded_result(&folded, FOLD_MEAN);
    printf("cards, %s, %6d games: %.1f +- %.1f, worst %.1f; %.2f s in the optimiser and %.2f s in games\n",
           method, budget, mean, sqrt((squares / CARD_SEEDS - mean * mean) / (CARD_SEEDS - 1)), folded.least,
           own, play);
    return mean >= needed;
}

static bool cards(void) {
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    bool met = tune_cards(known, "guided", 120000, 251);
    met &= tune_cards(known, "guided", 30000, 231);
    met &= tune_cards(known, "guided", 6000, 231);
    return tune_cards(known, "ga", 120000, 0) && met;
}

static const char *const landscape_config =
    "{\"game\": {\"name\": \"synthetic\", \"shared_noise\": 0.5, \"noise\": 0.5}, "
    "\"budget\": 120000, \"terms\": {\"score\": {\"metrics\": \"*.score\"}}}";

// The share of the original's shortfall that a search makes up; the best true score is 0.
static double gap_closed(const char *landscape, const char *search) {
    double closed = 0;
    for (int seed = 1; seed <= LANDSCAPE_SEEDS; seed++) {
        g_autofree char *game = g_strdup_printf("%s game.instance=%d", landscape, 1000 + seed);
        g_autoptr(Study) study =
            study_open(&synthetic_game, landscape_config, NULL, "%s %s seed=%d", game, search, seed);
        g_autoptr(Study) judge = study_open(&synthetic_game, landscape_config, NULL, "%s game.noise=0", game);
        closed += 1 - study_fitness(judge, study_finish(study), 1) /
                          study_fitness(judge, judge->spec->space.original, 1);
    }
    return closed / LANDSCAPE_SEEDS;
}

static bool landscapes(void) {
    const char *const names[][2] = {
        {"sparse", "choice"}, {"ridge", "real"}, {"rugged", "mixed"}, {"ridge", "deck"}};
    const int sizes[] = {10, 50, 150, 500};
    bool met = true;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(sizes); j++) {
            g_autofree char *landscape = g_strdup_printf("game.landscape=%s game.kind=%s game.parameters=%d",
                                                         names[i][0], names[i][1], sizes[j]);
            g_autofree char *fitted = g_strdup_printf(
                "search.method=ga search.mutation=%g search.initial_mutation=%g search.games=30",
                1.0 / sizes[j], 5.0 / sizes[j]);
            double guided = gap_closed(landscape, "");
            double plain = gap_closed(landscape, "search.method=ga");
            double scaled = gap_closed(landscape, fitted);
            printf("%-6s %-6s %3d parameters: guided closes %3.0f%% of the gap, ga %3.0f%%, ga with scaled "
                   "mutation %3.0f%%\n",
                   names[i][0], names[i][1], sizes[j], 100 * guided, 100 * plain, 100 * scaled);
            met &= guided > plain || guided == 1; // nothing beats the best
        }
    }
    return met;
}

static bool cost(void) {
    g_autoptr(Study) study =
        study_open(&synthetic_game, "synthetic.json", NULL, "budget=200000 search.generations=1000");
    double seconds[5] = {};
    for (int part = 0; part < 5; part++) {
        double before = study->own_seconds;
        int count = 0;
        while (count < 150 && study_step(study))
            count++;
        g_autoptr(GByteArray) state = study_save(study);
        seconds[part] = (study->own_seconds - before) / count;
        printf("to generation %3d: %.1f ms a generation, %u bytes of state\n", (int)study->generation.number,
               1000 * seconds[part], state->len);
    }
    return seconds[4] < 1.5 * seconds[1];
}

int main(int argc, char **argv) {
    const struct {
        const char *name;
        bool (*run)(void);
    } parts[] = {{"cards", cards}, {"landscapes", landscapes}, {"cost", cost}};
    bool met = true;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (argc < 2 || !strcmp(argv[1], parts[i].name))
            met &= parts[i].run();
    return !met;
}
