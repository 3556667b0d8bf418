#include "worker/games/algo/algo.h"

#include "worker/games/algo/present.h"
#include "worker/games/algo/puzzle.h"
#include "worker/games/algo/tally.h"

// With a tuned player at a table the job is that player's weights, and otherwise it is the rules.
static void declare_parameters(AlgoGame *game, Spec *spec) {
    bool tunes_player = game->tuned != ALGO_NOBODY;
    game->first_rule = tunable_declare(spec, "rules", algo_rule_fields, &game->rules, tunes_player);
    tunable_narrow(spec, "rules.numbers", 8, ALGO_MAX_NUMBERS);
    tunable_narrow(spec, "rules.deal", 1, 6);
    static const char *const extras[] = {"rules.extra_1", "rules.extra_2", "rules.extra_3", "rules.extra_4"};
    for (int seat = 0; seat < ALGO_MAX_SEATS; seat++)
        tunable_narrow(spec, extras[seat], 0, seat < game->seats ? 2 : 0);
    tunable_lock(spec, "rules.hide_colours");
    game->first_weight = spec->space.count;
    if (!tunes_player)
        return;
    tunable_declare(spec, "tuned", algo_player_fields, &game->players[game->tuned], false);
    tunable_narrow(spec, "tuned.bluff", 0, 0.1);
    // Only the ratios of the target weights matter, and inference is a handicap rather than a choice.
    static const char *const fixed[] = {"tuned.target_chance", "tuned.engine", "tuned.level",
                                        "tuned.trust_calls"};
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        tunable_lock(spec, fixed[i]);
}

static void algo_close(void *data) {
    AlgoGame *game = data;
    g_free(game->lineups);
    g_free(game);
}

static void *algo_open(const Json *settings, Inputs *inputs, Spec *spec, GError **error) {
    AlgoGame *game = g_new0(AlgoGame, 1);
    if (!algo_read_settings(game, settings, inputs, error)) {
        algo_close(game);
        return NULL;
    }
    declare_parameters(game, spec);
    for (const AlgoLineup *lineup = game->lineups; lineup < game->lineups + game->lineup_count; lineup++) {
        spec_add_scenario(spec, false, "%s", lineup->name);
        algo_declare_metrics(spec, game, lineup);
        if (algo_pool_find(&lineup->cast, game->tuned) == ALGO_NOBODY)
            for (int rule = game->first_rule; rule < game->first_weight; rule++)
                spec_depend_on(spec, rule);
    }
    return game;
}

static bool algo_export(const void *data, [[maybe_unused]] const Spec *spec, const Measured *individuals,
                        [[maybe_unused]] int count, GPtrArray *outputs, [[maybe_unused]] GError **error) {
    const AlgoGame *game = data;
    const double *values = individuals[0].values;
    tunable_write(algo_rule_fields, &values[game->first_rule], outputs_add(outputs, "rules.json"));
    if (game->tuned != ALGO_NOBODY)
        tunable_write(algo_player_fields, &values[game->first_weight], outputs_add(outputs, "player.json"));
    return true;
}

static void *algo_start(const void *game, [[maybe_unused]] int worker, [[maybe_unused]] GError **error) {
    AlgoMatch *match = g_new0(AlgoMatch, 1);
    match->game = game;
    algo_mind_init(&match->mind);
    return match;
}

static void algo_stop(void *table) {
    AlgoMatch *match = table;
    algo_mind_clear(&match->mind);
    g_free(match);
}

static const char *algo_prepare(void *table, const double *values, int scenario) {
    return algo_match_prepare(table, values, scenario) ? NULL : "the deal needs more cards than the deck has";
}

static bool algo_play(void *table, GameRange games, int64_t *tally, [[maybe_unused]] GError **error) {
    AlgoMatch *match = table;
    AlgoRound round;
    for (int64_t game = games.first; game < games.first + games.count; game++)
        for (int i = 0; i < algo_match_rounds(match); i++) {
            algo_match_seat(match, games.key, game, i);
            algo_play_round(&match->setup, &match->mind, &round);
            algo_count_round(match, &round, tally);
        }
    return true;
}

static bool algo_narrate(void *table, GameRange games, [[maybe_unused]] const char *format, GString *out,
                         [[maybe_unused]] GError **error) {
    AlgoMatch *match = table;
    AlgoRound round;
    int rounds = algo_match_rounds(match);
    for (int i = 0; i < rounds; i++) {
        if (rounds > 1)
            g_string_append_printf(out, "%sRound %d of %d on this deal\n", i ? "\n" : "", i + 1, rounds);
        algo_match_seat(match, games.key, games.first, i);
        algo_play_round(&match->setup, &match->mind, &round);
        algo_narrate_round(match, &round, out);
    }
    return true;
}

static const Command commands[] = {
    {"solve", "PUZZLE", "find the face-down cards of a puzzle, with exact odds", false, algo_solve_command},
    {},
};

const GameType algo_game = {
    .name = "algo",
    .summary = "the deduction game for 2 to 4 players: tune a player, or the rules",
    .rules_version = 1,
    .settings = algo_game_fields,
    .commands = commands,
    .open = algo_open,
    .close = algo_close,
    .export = algo_export,
    .figures = algo_figures,
    .start = algo_start,
    .stop = algo_stop,
    .prepare = algo_prepare,
    .play = algo_play,
    .narrate = algo_narrate,
};
