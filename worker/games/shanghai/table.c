#include "worker/games/shanghai/table.h"

#include "worker/games/shanghai/deal.h"
#include "worker/games/shanghai/genome.h"

// The streams of a game. Each further try at the same deal takes the next two.
enum { STREAM_DEAL, STREAM_CHOICES, STREAM_MEMORY };

static void declare_share(Spec *spec, const char *name) {
    spec_add_share(spec, spec_add_counter(spec, "%s", name), TALLY_GAMES, "%s", name);
}

static void declare_mean(Spec *spec, const char *name) {
    spec_add_mean(spec, spec_add_counter(spec, "%s", name), TALLY_GAMES, 1, "%s", name);
}

void shanghai_declare_scenario(const Job *job, Spec *spec) {
    spec_add_scenario(spec, false, "%s", job->player.name);
    if (job->kind == JOB_PLAY) {
        spec_add_share(spec, spec_add_counter(spec, "cleared"), TALLY_GAMES, "clear_rate");
        declare_mean(spec, "tiles_left");
        declare_mean(spec, "peak_half");
        spec_add_counter(spec, "surveyed");
        spec_add_mean(spec, spec_add_counter(spec, "recalled"), PLAY_SURVEYED, 1, "hit_rate");
    } else if (job->kind == JOB_EXACT) {
        declare_share(spec, "solvable");
        declare_share(spec, "unsolvable");
        declare_share(spec, "undecided");
        declare_mean(spec, "conflicts");
    } else {
        for (int i = 0; i < CLASS_COUNT; i++)
            declare_share(spec, deal_class_names[i]);
    }
}

void *shanghai_start(const void *game, [[maybe_unused]] int worker, [[maybe_unused]] GError **error) {
    const Setup *setup = game;
    Table *table = g_new0(Table, 1);
    table->setup = setup;
    memcpy(table->proven, setup->puzzle.deal, sizeof table->proven);
    table->solver = solver_new(setup->puzzle.layout, setup->max_conflicts);
    table->lookahead = lookahead_new(setup->fillings, setup->noise);
    return table;
}

void shanghai_stop(void *data) {
    Table *table = data;
    g_free(table->solver);
    g_free(table->lookahead);
    g_free(table);
}

const char *shanghai_prepare(void *data, const double *values, int scenario) {
    Table *table = data;
    const Puzzle *original = &table->setup->puzzle;
    table->job = setup_job(table->setup, scenario);
    if (table->setup->deals == DEALS_RANDOM)
        return NULL;
    genome_to_deal(original->layout, values, table->deal);
    if (deal_miscounted_kind(original->layout, table->deal) >= 0)
        return "a kind has too many or too few tiles";
    // The original was built or solved when the game opened, and a deal's scenarios mostly come in a row.
    size_t size = (size_t)original->layout->tiles * sizeof(Kind);
    if (memcmp(table->deal, original->deal, size) == 0 || memcmp(table->deal, table->proven, size) == 0)
        return NULL;
    Verdict verdict = solver_solve(table->solver, table->deal, NULL, 0);
    if (verdict == SOLVABLE)
        memcpy(table->proven, table->deal, size);
    return verdict == SOLVABLE     ? NULL
           : verdict == UNSOLVABLE ? "the deal cannot be cleared"
                                   : "the deal is not proven solvable";
}

static bool clears(Table *table, const Player *player, uint64_t key, int64_t game, uint64_t try) {
    table->memory_rng = rng_for_game(key, game, STREAM_MEMORY + 2 * try);
    match_start(&table->match, table->setup->puzzle.layout, table->deal, player->memory, table->memory_rng);
    shanghai_play_out(player->style, &table->match, table->lookahead,
                      rng_for_game(key, game, STREAM_CHOICES + 2 * try));
    return table->match.board.left == 0;
}

static double clear_rate(Table *table, const Player *player, uint64_t key, int64_t game) {
    int plays = table->setup->grading.plays;
    int cleared = 0;
    for (int try = 0; try < plays; try++)
        cleared += clears(table, player, key, game, (uint64_t)try);
    return (double)cleared / plays;
}

bool shanghai_play_one(Table *table, uint64_t key, int64_t game, GError **error) {
    const Setup *setup = table->setup;
    Rng rng = rng_for_game(key, game, STREAM_DEAL);
    if (table->job->kind == JOB_EXACT) {
        deal_shuffled(setup->puzzle.layout, &rng, table->deal);
        table->verdict = solver_solve(table->solver, table->deal, NULL, 0);
        return true;
    }
    if (setup->deals == DEALS_RANDOM &&
        !deal_solvable(setup->puzzle.layout, table->solver, setup->shuffles, &rng, table->deal, error))
        return false;
    if (table->job->kind == JOB_PLAY) {
        clears(table, &table->job->player, key, game, 0);
        return true;
    }
    table->weak_rate = clear_rate(table, &setup->grading.weak, key, game);
    for (int i = 0; i < setup->grading.strong_count; i++)
        table->strong_rates[i] = clear_rate(table, &setup->grading.strong[i], key, game);
    table->deal_class = grading_classify(&setup->grading, table->weak_rate, table->strong_rates);
    return true;
}

static void count_match(const Match *match, int survey_moves, int64_t *tally) {
    int peak = 0;
    for (int i = 0; i < match->played; i++)
        peak = MAX(peak, match->after[i].half);
    for (int i = survey_moves - 1; i < match->played; i += survey_moves) {
        tally[PLAY_SURVEYED] += match->after[i].half;
        tally[PLAY_RECALLED] += match->after[i].recalled;
    }
    tally[PLAY_CLEARED] += match->board.left == 0;
    tally[PLAY_TILES_LEFT] += match->board.left;
    tally[PLAY_PEAK_HALF] += peak;
}

bool shanghai_play(void *data, GameRange games, int64_t *tally, GError **error) {
    Table *table = data;
    for (int64_t game = games.first; game < games.first + games.count; game++) {
        if (!shanghai_play_one(table, games.key, game, error))
            return false;
        if (table->job->kind == JOB_PLAY) {
            count_match(&table->match, table->setup->survey_moves, tally);
        } else if (table->job->kind == JOB_EXACT) {
            tally[EXACT_VERDICTS + table->verdict]++;
            tally[EXACT_CONFLICTS] += solver_conflicts(table->solver);
        } else {
            tally[CLASSES_FIRST + table->deal_class]++;
        }
    }
    return true;
}
