#include "worker/games/cards/cards.h"

#include "worker/games/cards/card_game.h"

static void lineup_clear(void *lineup) {
    g_array_unref(((Lineup *)lineup)->deck.copies);
}

static void cards_close(void *state) {
    CardGame *game = state;
    g_array_unref(game->lineups);
    g_array_unref(game->pairings);
    card_set_free(game->set);
    g_free(game);
}

static bool declare_scenarios(CardGame *game, Spec *spec, GError **error) {
    Assembly *assembly = assembly_new(game);
    const char *fault = NULL;
    // Past the limit on counters, the spec's own check refuses the game.
    for (guint i = 0; i < game->pairings->len && !fault && spec->counter_count <= SPEC_MOST_COUNTERS; i++) {
        Pairing *pairing = &g_array_index(game->pairings, Pairing, i);
        declare_scenario(game, pairing, spec);
        declare_dependencies(game, pairing, spec);
        fault = assemble(assembly, game, pairing, NULL);
    }
    assembly_free(assembly);
    return !fault ||
           fail_input(error, "cannot play %s: %s", spec->scenarios[spec->scenario_count - 1].name, fault);
}

static void *cards_open(const Json *settings, Inputs *inputs, Spec *spec, GError **error) {
    CardGame *game = g_new(CardGame, 1);
    *game = (CardGame){.set = card_set_new(),
                       .lineups = g_array_new(FALSE, FALSE, sizeof(Lineup)),
                       .pairings = g_array_new(FALSE, FALSE, sizeof(Pairing)),
                       .built = -1,
                       .coached = -1};
    g_array_set_clear_func(game->lineups, lineup_clear);
    if (card_game_read(game, settings, inputs, error) && declare_parameters(game, spec, error) &&
        declare_scenarios(game, spec, error))
        return game;
    cards_close(game);
    return NULL;
}

// A worker's scratch memory.
typedef struct {
    const CardGame *game;
    Assembly *assembly;
    Counting counting;
    Record record;
} Parlour;

static void *cards_start(const void *game, [[maybe_unused]] int worker, [[maybe_unused]] GError **error) {
    Parlour *parlour = g_new0(Parlour, 1);
    parlour->game = game;
    parlour->assembly = assembly_new(game);
    return parlour;
}

static void cards_stop(void *table) {
    assembly_free(((Parlour *)table)->assembly);
    g_free(table);
}

static const char *cards_prepare(void *table, const double *values, int scenario) {
    Parlour *parlour = table;
    const Pairing *pairing = pairing_at(parlour->game, scenario);
    const char *fault = assemble(parlour->assembly, parlour->game, pairing, values);
    if (!fault)
        counting_prepare(&parlour->counting, parlour->game, pairing, parlour->assembly);
    return fault;
}

static bool cards_play(void *table, GameRange games, int64_t *tally, [[maybe_unused]] GError **error) {
    Parlour *parlour = table;
    const Match *match = &parlour->assembly->match;
    PlayGame *play = engine_for(match);
    for (int64_t i = games.first; i < games.first + games.count; i++) {
        Dice dice = dice_for(games.key, i);
        play(match, &dice, NULL, &parlour->record);
        count_game(&parlour->counting, &parlour->record, tally);
    }
    return true;
}

static bool cards_narrate(void *table, GameRange games, [[maybe_unused]] const char *format, GString *out,
                          [[maybe_unused]] GError **error) {
    Parlour *parlour = table;
    Dice dice = dice_for(games.key, games.first);
    narrate_game(parlour->game, parlour->counting.pairing, &parlour->assembly->match, &dice, out);
    return true;
}

const GameType cards_game = {
    .name = "cards",
    .summary = "a collectible card game in the manner of HearthStone: balance cards, or build decks",
    .rules_version = 2,
    .settings = card_game_fields,
    .commands = card_commands,
    .open = cards_open,
    .close = cards_close,
    .export = export_cards,
    .figures = draw_figures,
    .advise = advise_thresholds,
    .start = cards_start,
    .stop = cards_stop,
    .prepare = cards_prepare,
    .play = cards_play,
    .narrate = cards_narrate,
};
