// Logs of a simulated player whose memory is known, for trying out the fit.
#include "worker/games/shanghai/commands.h"

#include "common/outputs.h"
#include "common/text.h"
#include "worker/games/shanghai/deal.h"
#include "worker/games/shanghai/memory_file.h"
#include "worker/games/shanghai/player.h"

enum { MOST_GAMES = 10000 };

static bool load_memory(const char *name, int kinds, MemoryModel *model, GError **error) {
    int built_in = text_find(name, built_in_memory_names);
    if (built_in >= 0) {
        *model = built_in_memories[built_in];
        return true;
    }
    size_t size = 0;
    g_autofree char *text = input_read_file(name, &size, error);
    return text && memory_read(model, name, text, size, kinds, error);
}

typedef struct {
    const char *name;
    Style style;
    const MemoryModel *memory;
    bool keeps_deal;
    uint64_t key;
} Subject;

static bool append_games(const Subject *subject, Puzzle *puzzle, int games, GString *log, GError **error) {
    g_autofree Solver *solver = solver_new(puzzle->layout, DEFAULT_MAX_CONFLICTS);
    g_autofree Lookahead *lookahead = lookahead_new(DEFAULT_FILLINGS, DEFAULT_NOISE);
    g_autofree Match *match = g_new(Match, 1);
    for (int game = 0; game < games; game++) {
        Rng rng = rng_for_game(subject->key, game, 0);
        Rng memory_rng = rng_for_game(subject->key, game, 1);
        if (!subject->keeps_deal &&
            !deal_solvable(puzzle->layout, solver, DEFAULT_SHUFFLES, &rng, puzzle->deal, error))
            return false;
        match_start(match, puzzle->layout, puzzle->deal, subject->memory, memory_rng);
        shanghai_play_out(subject->style, match, lookahead, rng);
        log_append_simulated(log, subject->name, match, memory_rng, DEFAULT_SURVEY_MOVES);
        if (log->len > INPUT_LARGEST)
            return fail_input(error, "a log may have %d MiB, which is %d of these games", INPUT_LARGEST >> 20,
                              game);
    }
    return true;
}

bool shanghai_synthesise_command([[maybe_unused]] Host *host, const char *const *arguments, GError **error) {
    g_auto(PuzzleOptions) what = {};
    g_autofree char *output = NULL;
    g_autofree char *solver = NULL;
    g_autofree char *memory = NULL;
    int games = 100;
    gint64 seed = 1;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The log to write", "FILE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace it if it exists", NULL},
        {"games", 0, 0, G_OPTION_ARG_INT, &games, "How many games (100)", "N"},
        {"solver", 0, 0, G_OPTION_ARG_FILENAME, &solver, "random, weak, greedy (the default) or strong",
         "NAME"},
        {"memory", 0, 0, G_OPTION_ARG_FILENAME, &memory, "perfect, good (the default), poor, none or a file",
         "MEMORY"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "The same seed gives the same log (1)", "N"},
        PUZZLE_OPTION_ENTRIES(what),
        {}};
    g_auto(GStrv) rest = command_parse(
        arguments, "shanghai synthesise -o FILE [OPTION...]\nWrites the synthetic log of a simulated player.",
        options, 0, 0, error);
    if (!rest)
        return false;
    int style = text_find(solver ? solver : "greedy", solver_style_names);
    if (style < 0) {
        g_autofree char *suggestion = text_suggest(solver, solver_style_names);
        return fail_input(error, "--solver: no solver is named \"%s\"; %s", solver, suggestion);
    }
    if (!output)
        return fail_input(error, "name the log to write with -o FILE");
    if (games < 1 || games > MOST_GAMES)
        return fail_input(error, "--games must be from 1 to %d", MOST_GAMES);
    g_auto(Puzzle) puzzle = {};
    g_auto(MemoryModel) model = {};
    const char *memory_name = memory ? memory : "good";
    if (!puzzle_options_load(&what, &puzzle, error) ||
        !load_memory(memory_name, puzzle.layout->kinds, &model, error))
        return false;
    g_autofree char *shown = g_filename_display_basename(memory_name);
    g_autofree char *name = g_strconcat(solver_style_names[style], "-", shown, NULL);
    Subject subject = {name, (Style)style, &model, what.deal != NULL, rng_key((uint64_t)seed, "synthesise")};
    g_autoptr(GString) log = g_string_new(NULL);
    return append_games(&subject, &puzzle, games, log, error) && output_write_file(output, log, force, error);
}
