// Over whole synthetic runs: how often the 95% intervals hold the truth, and how often an original that is
// already best is left alone.
#include "tests/support/coverage.h"
#include "worker/games/synthetic/synthetic.h"

#include <stdio.h>
#include <string.h>

enum { RUNS = 500, MEASURED_GAMES = 2000 };
static const char *const short_search = "budget=12000 search.generations=6 search.effort=40";

static bool print_coverage(const Coverage *coverage) {
    printf("  %5.1f%% %4.2f", 100 * coverage_share(coverage), coverage_excess(coverage));
    return coverage_share(coverage) >= 0.92;
}

static bool cover(const CoverageCase *of) {
    Coverages coverages = {};
    for (int seed = 1; seed <= RUNS; seed++) {
        g_autoptr(Study) study = study_open(&synthetic_game, of->config, NULL, "%s seed=%d game.instance=%d",
                                            short_search, seed, seed);
        coverages_add(&coverages, study, study_finish(study), MEASURED_GAMES);
    }
    printf("%-30s", of->name);
    bool met = print_coverage(&coverages.metrics);
    met &= print_coverage(&coverages.terms);
    met &= print_coverage(&coverages.fitness);
    met &= print_coverage(&coverages.gain);
    putchar('\n');
    coverages_clear(&coverages);
    return met;
}

// Real parameters and much noise, so that the search often picks something that is only a little worse.
static bool leave_alone(const char *name, const char *settings) {
    int picked = 0;
    int unchanged = 0;
    for (int seed = 1; seed <= RUNS; seed++) {
        g_autoptr(Study) study =
            study_open(&synthetic_game, coverage_cases[0].config, NULL,
                       "%s seed=%d game.landscape=peak game.kind=real %s", short_search, seed, settings);
        const double *original = study->spec->space.original;
        const double *best = study_finish(study);
        g_autoptr(Measurement) before = study_measure(study, original, MEASURED_GAMES);
        g_autoptr(Measurement) after = study_measure(study, best, MEASURED_GAMES);
        picked += !memcmp(best, original, sizeof(double) * study->spec->space.count);
        unchanged += !(measurement_gain(&study->experiment->objective, before, after).low > 0);
    }
    printf("original best, %s: the search picks it in %.1f%% of runs, and %.1f%% report no change\n", name,
           100.0 * picked / RUNS, 100.0 * unchanged / RUNS);
    return unchanged >= 0.95 * RUNS;
}

int main(void) {
    bool met = true;
    printf("%d runs each: coverage, and width over the least that would do\n", RUNS);
    printf("%-30s  %-11s  %-11s  %-11s  %s\n", "objective", "win rates", "terms", "fitness", "gain");
    for (const CoverageCase *of = coverage_cases; of->name; of++)
        met &= cover(of);
    met &= leave_alone("noise 1", "");
    met &= leave_alone("noise 100", "game.noise=100");
    return !met;
}
