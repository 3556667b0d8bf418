#include "master/cli/commands.h"

#include "build_config.h"
#include "common/text.h"
#include "master/report/table.h"

#include <string.h>

static const Command commands[] = {
    {"init", "GAME DIR", "write an experiment to start from", false, command_init},
    {"run", "CONFIG...", "search for a better game", true, command_run},
    {"resume", "DB", "go on with an unfinished run", true, command_resume},
    {"simulate", "CONFIG", "measure one individual", true, command_simulate},
    {"compare", "DB[:RUNS]...", "compare runs, or groups of runs", false, command_compare},
    {"rescore", "DB", "score a run under other weights, without playing", false, command_rescore},
    {"check", "CONFIG", "validate a config; list its parameters, metrics and likely cost", false,
     command_check},
    {"show", "DB", "print a run's patch and its evidence", false, command_show},
    {"report", "DB -o FILE", "write a run's report as one HTML file", false, command_report},
    {"explain", "DB", "measure what each change of the patch contributes", true, command_explain},
    {"sweep", "DB PARAMETER...", "measure other values of one or two parameters", true, command_sweep},
    {"replay", "DB", "tell one game, turn by turn", false, command_replay},
    {"export", "DB -o DIR", "write the tuned game's files, and tables as CSV", false, command_export},
    {"query", "DB [SQL]", "answer a SELECT over the views", false, command_query},
    {"schema", "", "print the JSON Schema of configs", false, command_schema},
    {},
};

static const Command *find_in(const Command *table, const char *name) {
    for (; name && table && table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

static bool asks_for_help(const char *const *arguments) {
    return g_strv_contains(arguments, "--help") || g_strv_contains(arguments, "-h");
}

// Moves the arguments on to the command's name, which for a game's command is the second word.
static const Command *find_command(const GameType *const *games, const char *const **arguments) {
    const Command *command = find_in(commands, **arguments);
    const GameType *game = command || !**arguments ? NULL : game_find(games, **arguments, NULL);
    if (game && (command = find_in(game->commands, (*arguments)[1])))
        ++*arguments;
    return command;
}

bool commands_need_farm(const GameType *const *games, const char *const *arguments) {
    const Command *command = find_command(games, &arguments);
    return command && command->plays_games && !asks_for_help(arguments);
}

static void list_commands(TextTable *table, const char *game, const Command *list) {
    for (const Command *command = list; command && command->name; command++) {
        table_add(table, "%s%s%s %s", game, *game ? " " : "", command->name, command->arguments);
        table_add(table, "%s", command->summary);
    }
}

static bool print_help(Session *session, GError **error) {
    g_autoptr(GString) out = g_string_new("playfarm balances games by playing them.\n\n"
                                          "Usage: playfarm COMMAND [OPTION...]\n\nCommands:\n");
    g_autoptr(TextTable) table = table_new("ll");
    g_autoptr(TextTable) games = table_new("ll");
    list_commands(table, "", commands);
    for (const GameType *const *game = session->games; *game; game++) {
        list_commands(table, (*game)->name, (*game)->commands);
        table_add(games, "%s", (*game)->name);
        table_add(games, "%s", (*game)->summary);
    }
    table_append(table, "  ", out);
    table_append(games, "  ", g_string_append(out, "\nGames:\n"));
    g_string_append(out,
                    "\nCommands that play games use every core, or N workers with -j N, or the ranks of\n"
                    "`mpirun -n N playfarm ...`. `playfarm COMMAND --help` lists a command's options.\n");
    return session_print(session, out->str, error);
}

static bool fail_unknown(const Session *session, const char *const *arguments, GError **error) {
    const GameType *game = game_find(session->games, arguments[0], NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Command *command = game ? game->commands : commands; command && command->name; command++)
        g_ptr_array_add(names, (char *)command->name);
    g_ptr_array_add(names, NULL);
    const char *name = !game ? arguments[0] : arguments[1] ? arguments[1] : "";
    g_autofree char *suggestion = text_suggest(name, (const char *const *)names->pdata);
    return fail_input(error, "%s has no command \"%s\"; %s", game ? game->name : "playfarm", name,
                      suggestion);
}

static bool run_for_game(Host *host, const char *const *arguments, GString *output, GError **error) {
    Session inner = *session_of(host);
    inner.captured = output ? output : inner.captured;
    return commands_run(&inner, arguments, error);
}

bool commands_run(Session *session, const char *const *arguments, GError **error) {
    session->host.run = run_for_game;
    if (!arguments[0])
        return fail_input(error, "expected a command; `playfarm --help` lists them");
    if (strcmp(arguments[0], "--version") == 0)
        return session_print(session, "playfarm " PLAYFARM_VERSION "\n", error);
    const Command *command = find_command(session->games, &arguments);
    if (command)
        return command->run(&session->host, arguments, error);
    if (asks_for_help(arguments) || strcmp(arguments[0], "help") == 0)
        return print_help(session, error);
    return fail_unknown(session, arguments, error);
}
