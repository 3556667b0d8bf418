// playfarm replay
#include "master/cli/commands.h"

#include "master/cli/choice.h"
#include "master/experiment/outcome.h"
#include "master/report/progress.h"
#include "master/report/table.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Choice choice;
    GStrv scenarios;
    char *game, *find, *games, *format, *output;
    gboolean search_games, force;
} Options;

static void options_clear(Options *options) {
    choice_clear(&options->choice);
    g_strfreev(options->scenarios);
    g_free(options->game);
    g_free(options->find);
    g_free(options->games);
    g_free(options->format);
    g_free(options->output);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

// The games are played in this process, one at a time.
typedef struct {
    const Chosen *chosen;
    const GameType *type;
    const Spec *spec;
    void *table;
    Purpose purpose;
    int64_t first, count; // the games to look through
    int scenario;         // and the one that was found
    GameRange game;
} Replay;

static bool choose_format(const GameType *type, const char *name, const char **format, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "text");
    for (const char *const *record = type->record_formats; record && *record; record++)
        g_strv_builder_add(builder, *record);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    int index = 0;
    bool known = option_choice("--format", name, (const char *const *)names, &index, error);
    *format = index > 0 && type->record_formats ? type->record_formats[index - 1] : NULL;
    return known;
}

static bool prepare(Replay *replay, int scenario, GError **error) {
    const char *name = replay->spec->scenarios[scenario].name;
    const char *infeasible = replay->type->prepare(replay->table, replay->chosen->values, scenario);
    replay->scenario = scenario;
    replay->game = (GameRange){
        rng_scenario_key(replay->chosen->experiment->problem.seed, replay->purpose, name), replay->first, 1};
    return !infeasible || fail_input(error, "this individual cannot be played: %s", infeasible);
}

// False, with no error, if none of the scenario's games has the outcome.
static bool look_through(Replay *replay, const Outcome *outcome, GError **error) {
    const Scenario *scenario = &replay->spec->scenarios[replay->scenario];
    g_autofree int64_t *whole_tally = g_new0(int64_t, replay->spec->counter_count);
    int64_t *tally = whole_tally + scenario->first_counter;
    Progress progress = progress_start("looking", 0, replay->count);
    bool found = false;
    for (; progress.games < replay->count && !found; progress.games++) {
        replay->game.first = replay->first + progress.games;
        if (!replay->type->play(replay->table, replay->game,
                                memset(tally, 0, sizeof(int64_t) * scenario->counter_count), error))
            break;
        tally[TALLY_GAMES] = 1;
        found = outcome_holds(outcome, whole_tally);
        progress_update(&progress);
    }
    if (progress.shown > progress.started)
        progress_end(&progress);
    return found;
}

// Scenarios that lack a name in the outcome, such as a card's, are passed over.
static bool find_game(Replay *replay, const bool *skipped, const char *wanted, GError **error) {
    g_autoptr(GError) unknown = NULL;
    bool looked = false;
    for (int scenario = 0; scenario < replay->spec->scenario_count && !*error; scenario++) {
        if (skipped[scenario])
            continue;
        if (!wanted)
            return prepare(replay, scenario, error);
        g_autoptr(Outcome) outcome = outcome_read(wanted, replay->spec, scenario, unknown ? NULL : &unknown);
        looked |= outcome != NULL;
        if (outcome && prepare(replay, scenario, error) && look_through(replay, outcome, error))
            return true;
    }
    if (!looked && unknown)
        return fail_input(error, "--find: %s", unknown->message);
    return !*error &&
           fail_run(error, "none of %" PRId64 " games in each scenario is \"%s\"; --games looks further",
                    replay->count, wanted);
}

// A card's name must not be able to send commands to the terminal.
static void append_lines(GString *out, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        table_append_text(g_string_append(out, line > lines ? "\n" : ""), *line);
}

static bool tell(Session *session, const Replay *replay, const char *format, const Options *options,
                 GError **error) {
    g_autoptr(GString) story = g_string_new(NULL);
    if (!replay->type->narrate(replay->table, replay->game, format, story, error))
        return false;
    const char *origin = replay->chosen->origin;
    g_autofree char *heading =
        g_strdup_printf("Game %" PRId64 " of %s%s%s%s%s\n", replay->game.first,
                        replay->spec->scenarios[replay->scenario].name,
                        options->search_games ? " in the search" : "", origin ? ", with " : "",
                        origin ? origin : "", origin && options->choice.parameters ? ", changed" : "");
    g_autoptr(GString) text = g_string_new(NULL);
    append_lines(text, heading);
    if (format)
        g_printerr("%s", text->str);
    else
        append_lines(g_string_append_c(text, '\n'), story->str);
    const GString *out = format ? story : text;
    return options->output ? write_output(options->output, out, options->force, error)
                           : session_print(session, out->str, error);
}

static bool replay_chosen(Session *session, const Chosen *chosen, const Options *options, GError **error) {
    const Game *game = &chosen->experiment->game;
    Replay replay = {chosen, game->type, &game->spec,
                     .purpose = options->search_games ? PURPOSE_SEARCH : PURPOSE_MEASURE,
                     .count = chosen->experiment->config.measure.games};
    if (!game->type->narrate)
        return fail_input(error, "the game \"%s\" cannot tell its games turn by turn", game->type->name);
    if (game->type->starts_programs && !chosen->experiment->recipe->inputs->from_disk)
        return fail_input(error, "replay does not run a command that is stored in a database; name the "
                                 "simulator's config: playfarm replay CONFIG --from DB");
    const char *format = NULL;
    g_autofree bool *skipped = choose_scenarios(&game->spec, options->scenarios, error);
    if (!skipped || !choose_format(game->type, options->format, &format, error) ||
        !option_number("--game", options->game, 0, (int64_t)1e18, &replay.first, error) ||
        !option_number("--games", options->games, 1, (int64_t)1e12, &replay.count, error) ||
        !(replay.table = game->type->start(game->state, 0, error)))
        return false;
    bool told =
        find_game(&replay, skipped, options->find, error) && tell(session, &replay, format, options, error);
    game->type->stop(replay.table);
    return told;
}

bool command_replay(Host *host, const char *const *arguments, GError **error) {
    Session *session = session_of(host);
    g_auto(Options) options = {};
    const GOptionEntry entries[] = {
        LIST_OPTION("scenario", &options.scenarios, "Which scenario (default: the first; for --find, each)",
                    "NAME"),
        TEXT_OPTION("game", &options.game, "The game's number, or where --find begins (default: 0)", "N"),
        TEXT_OPTION("find", &options.find,
                    "Take the first game like \"a flawless win\" or \"draw, turns > 30\"", "OUTCOME"),
        TEXT_OPTION("games", &options.games,
                    "How many games --find tries in each scenario (default: measure.games)", "N"),
        FLAG_OPTION("search-games", &options.search_games,
                    "Play the search's seeds, not those of measurements"),
        CHOICE_OPTIONS(&options.choice),
        TEXT_OPTION("format", &options.format, "text (the default), or a record format of the game's",
                    "NAME"),
        OUTPUT_OPTIONS(&options.output, &options.force, "Write to a file", "FILE"),
        {},
    };
    g_auto(GStrv) files = command_parse(
        arguments, "replay DB|CONFIG\nTell one game, turn by turn, of a run's best or a config's original.",
        entries, 1, 1, error);
    g_auto(Chosen) chosen = {};
    return files && choose(session, files[0], &options.choice, &chosen, error) &&
           replay_chosen(session, &chosen, &options, error);
}
