// `playfarm cards chain`: balances the cards, builds a deck that breaks the balance, adds it, and so on. Each
// step is an ordinary run, on the files that the step before has exported.
#include "common/recipe.h"
#include "common/text.h"
#include "worker/games/cards/card_game.h"
#include "worker/games/cards/cards.h"

#include <math.h>
#include <stdio.h>

enum { MOST_ROUNDS = 100 };

typedef struct {
    char *folder, *database, *seed, *budget;
    char **sets, **build_sets;
    int rounds;
    double margin;
} Options;

typedef struct {
    Host *host;
    const Options *options;
    const char *config;
    GPtrArray *files;  // overrides that name the newest export
    GHashTable *decks; // the folded names that are taken
    char *strongest;   // the deck that won most in the last balancing run
    int step;
} Chain;

// A run of the chain.
typedef struct {
    Recipe *recipe;
    Json *config, *result;
    Game game;
} Link;

static void link_clear(Link *link) {
    game_clear(&link->game);
    json_free(link->result);
    json_free(link->config);
    recipe_free(link->recipe);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Link, link_clear)

static char *text_override(const char *path, const char *text) {
    GString *assignment = g_string_new(path);
    g_string_append_c(assignment, '=');
    text_append_json(assignment, text);
    return g_string_free(assignment, FALSE);
}

static void override_each(Recipe *recipe, char *const *assignments, guint most) {
    for (guint i = 0; i < most && assignments && assignments[i]; i++)
        recipe_override(recipe, "%s", assignments[i]);
}

// A building run keeps the config's rules and players, and seeks only the best mean win rate.
static void override_for_building(Recipe *recipe, const Chain *chain, int round) {
    static char *const resets[] = {
        "parameters=null",
        "scenarios=null",
        "constraints=null",
        "search=null",
        "start=null",
        "game.tune=null",
        "game.matchups=null",
        "game.build={}",
        "terms={\"wins\": {\"metrics\": \"*.win_rate\", \"pool\": \"mean\", \"scale\": 100}}"};
    override_each(recipe, resets, G_N_ELEMENTS(resets));
    for (int number = round; true; number++) {
        g_autofree char *name = g_strdup_printf("challenger%d", number);
        if (!g_hash_table_contains(chain->decks, name)) {
            recipe_override(recipe, "game.build.name=%s", name);
            break;
        }
    }
    if (chain->strongest)
        g_ptr_array_add(recipe->overrides, text_override("game.build.from", chain->strongest));
    override_each(recipe, chain->options->build_sets, G_MAXUINT);
}

// `round` is 0 for a balancing run.
static bool link_open(Link *link, const Chain *chain, int round, GError **error) {
    static const GameType *const types[] = {&cards_game, NULL};
    const Options *options = chain->options;
    link->recipe = recipe_read(chain->config, error);
    if (!link->recipe)
        return false;
    override_each(link->recipe, options->sets, G_MAXUINT);
    if (options->seed)
        g_ptr_array_add(link->recipe->overrides, text_override("seed", options->seed));
    if (options->budget)
        recipe_override(link->recipe, "budget=%s", options->budget);
    override_each(link->recipe, (char **)chain->files->pdata, chain->files->len);
    recipe_override(link->recipe, "name=step %d: %s", chain->step + 1, round ? "build" : "balance");
    if (round)
        override_for_building(link->recipe, chain, round);
    link->config = recipe_parse(link->recipe, error);
    return link->config && recipe_open_game(link->recipe, link->config, types, &link->game, error);
}

static bool link_run(Link *link, Chain *chain, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const char *start[] = {"run", chain->config, "--json", "--db", chain->options->database};
    for (size_t i = 0; i < G_N_ELEMENTS(start); i++)
        g_strv_builder_add(builder, start[i]);
    for (guint i = 0; i < link->recipe->overrides->len; i++) {
        g_strv_builder_add(builder, "--set");
        g_strv_builder_add(builder, link->recipe->overrides->pdata[i]);
    }
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GString) output = g_string_new(NULL);
    chain->step++;
    if (!chain->host->run(chain->host, (const char *const *)arguments, output, error))
        return false;
    link->result = json_parse(output->str, output->len, "the run's result", error);
    return link->result != NULL;
}

static double number_in(const Json *object, const char *key) {
    const Json *member = json_get(object, key);
    return member ? member->number : NAN;
}

// Prints the run's patch, and writes the cards with it for the next step.
static bool link_export(const Link *link, Chain *chain, const char *kind, GError **error) {
    const Space *space = &link->game.spec.space;
    g_autofree double *values = g_memdup2(space->original, sizeof(double) * (space->count + 1));
    JSON_EACH (value, json_get(json_get(link->result, "best"), "parameters"))
        values[space_find(space, value->key)] = value->number;
    g_autofree char *name = g_strdup_printf("%02d-%s", chain->step, kind);
    g_autofree char *folder = g_build_filename(chain->options->folder, name, NULL);
    g_autoptr(GPtrArray) outputs = outputs_new();
    if (!export_cards(link->game.state, &link->game.spec, &(Measured){values}, 1, outputs, error) ||
        !outputs_write(outputs, folder, false, error))
        return false;
    g_autoptr(GString) patch = g_string_new(NULL);
    space_describe_change(space, space->original, values, patch);
    printf("%sWritten to %s\n\n", patch->str, folder);
    bool one_file = outputs->len == 1;
    g_autofree char *cards =
        g_build_filename(folder, one_file ? ((Output *)outputs->pdata[0])->name : "cards", NULL);
    g_autofree char *decks = g_build_filename(folder, "decks", NULL);
    g_ptr_array_set_size(chain->files, 0);
    g_ptr_array_add(chain->files, text_override("game.cards", cards));
    g_ptr_array_add(chain->files,
                    one_file ? g_strdup("game.decks=null") : text_override("game.decks", decks));
    g_ptr_array_add(chain->files, g_strdup("game.matchups=null"));
    g_ptr_array_add(chain->files, g_strdup("start=null"));
    return true;
}

static void note_decks(const Link *link, Chain *chain) {
    const CardGame *game = link->game.state;
    double wins[SET_DECK_LIMIT] = {};
    double games[SET_DECK_LIMIT] = {};
    int scenario = 0;
    JSON_EACH (played, json_get(json_get(link->result, "best"), "scenarios")) {
        const Pairing *pairing = pairing_at(game, scenario++);
        for (int seat = 0; seat < 2; seat++) {
            wins[pairing->lineups[seat]] += number_in(played, seat ? "losses" : "wins");
            games[pairing->lineups[seat]] += number_in(played, "games");
        }
    }
    int best = 0;
    for (int deck = 0; deck < (int)game->lineups->len; deck++) {
        g_hash_table_add(chain->decks, text_fold(lineup_at(game, deck)->deck.name));
        if (wins[deck] / fmax(games[deck], 1) > wins[best] / fmax(games[best], 1))
            best = deck;
    }
    g_free(chain->strongest);
    chain->strongest = g_strdup(lineup_at(game, best)->deck.name);
}

static bool balance(Chain *chain, GError **error) {
    g_auto(Link) link = {};
    if (!link_open(&link, chain, 0, error) || !link_run(&link, chain, error))
        return false;
    note_decks(&link, chain);
    printf("Run %.0f balances the cards: fitness %.4g -> %.4g\n", number_in(link.result, "run"),
           number_in(json_get(json_get(link.result, "original"), "fitness"), "value"),
           number_in(json_get(json_get(link.result, "best"), "fitness"), "value"));
    return link_export(&link, chain, "balanced", error);
}

// Sets `*broken` if the new deck surely wins more than half its games by the margin, and is not the old one.
static bool challenge(Chain *chain, int round, bool *broken, GError **error) {
    g_auto(Link) link = {};
    if (!link_open(&link, chain, round, error) || !link_run(&link, chain, error))
        return false;
    const CardGame *game = link.game.state;
    const Json *wins = json_get(json_get(json_get(link.result, "best"), "terms"), "wins");
    *broken = number_in(wins, "low") > 50 + chain->options->margin &&
              number_in(json_get(link.result, "improvement"), "low") > 0;
    printf("Run %.0f builds %s, which wins %.1f%% (%.1f%% to %.1f%%) against the field\n",
           number_in(link.result, "run"), lineup_at(game, game->built)->deck.name, number_in(wins, "value"),
           number_in(wins, "low"), number_in(wins, "high"));
    if (!*broken)
        printf("No new deck breaks the balance, so the chain ends here.\n");
    return !*broken || link_export(&link, chain, "challenged", error);
}

// What would stop a later step is found before the first.
static bool check_chain(Chain *chain, GError **error) {
    const Options *options = chain->options;
    if (!options->folder)
        return fail_input(error, "name a folder for the steps' files with -o");
    if (options->rounds < 1 || options->rounds > MOST_ROUNDS ||
        !(options->margin >= 0 && options->margin <= 50))
        return fail_input(error, "--rounds is from 1 to %d, and --margin from 0 to 50", MOST_ROUNDS);
    g_autoptr(GDir) folder = g_dir_open(options->folder, 0, NULL);
    if (folder ? g_dir_read_name(folder) != NULL : g_file_test(options->folder, G_FILE_TEST_EXISTS))
        return fail_input(error, "%s is in use; name a new or empty folder", options->folder);
    g_auto(Link) balancing = {};
    g_auto(Link) building = {};
    if (!link_open(&balancing, chain, 0, error))
        return false;
    const CardGame *game = balancing.game.state;
    if (game->built >= 0 || game->coached >= 0)
        return fail_input(error, "%s: a chain starts from a config that balances cards", chain->config);
    for (int deck = 0; deck < (int)game->lineups->len; deck++)
        g_hash_table_add(chain->decks, text_fold(lineup_at(game, deck)->deck.name));
    return link_open(&building, chain, 1, error);
}

static bool run_chain(Chain *chain, GError **error) {
    bool broken = true;
    if (!check_chain(chain, error) || !balance(chain, error))
        return false;
    for (int round = 1; broken && round <= chain->options->rounds; round++)
        if (!challenge(chain, round, &broken, error) || (broken && !balance(chain, error)))
            return false;
    return true;
}

static bool command_chain(Host *host, const char *const *arguments, GError **error) {
    Options options = {.rounds = 3, .margin = 5};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.folder, "A new folder for each step's files",
         "DIR"},
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &options.database,
         "The database for the runs (default: playfarm.db)", "FILE"},
        {"rounds", 0, 0, G_OPTION_ARG_INT, &options.rounds, "The most decks to add (default: 3)", "N"},
        {"margin", 0, 0, G_OPTION_ARG_DOUBLE, &options.margin,
         "How far above 50% a deck breaks the balance (default: 5)", "POINTS"},
        {"budget", 0, 0, G_OPTION_ARG_FILENAME, &options.budget, "The most games for each run", "GAMES"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &options.seed, "The seed of every run", "N"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.sets, "Override the config", "PATH=VALUE"},
        {"build-set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.build_sets,
         "The same, for the building runs alone", "PATH=VALUE"},
        {},
    };
    g_auto(GStrv) configs =
        command_parse(arguments,
                      "cards chain CONFIG -o DIR [-j N]\nBalance the cards, build a deck that "
                      "breaks the balance, add it to the field, and balance again.",
                      entries, 1, 1, error);
    options.database = options.database ? options.database : g_strdup("playfarm.db");
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) decks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Chain chain = {host, &options, configs ? configs[0] : NULL, files, decks};
    bool done = configs && run_chain(&chain, error);
    char *texts[] = {chain.strongest, options.folder, options.database, options.seed, options.budget};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(options.sets);
    g_strfreev(options.build_sets);
    return done;
}

const Command card_commands[] = {
    {"chain", "CONFIG -o DIR", "balance cards and build decks against them, in turn", true, command_chain},
    {},
};
