// Terminal play. Each record goes to the log as it happens, so closing the terminal loses nothing.
#include "worker/games/shanghai/commands.h"

#include "common/inputs.h"
#include "common/text.h"
#include "worker/games/shanghai/deal.h"
#include "worker/games/shanghai/drawing.h"
#include "worker/games/shanghai/memory_file.h"
#include "worker/games/shanghai/narrate.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    Match match;
    int survey_moves;
    const char *log_path;
    FILE *log;
    GString *record; // not yet written
    bool quit;
} Sitting;

static bool write_record(Sitting *sitting, GError **error) {
    if (fputs(sitting->record->str, sitting->log) == EOF || fflush(sitting->log) != 0)
        return fail_run(error, "cannot write to %s: %s", sitting->log_path, g_strerror(errno));
    g_string_truncate(sitting->record, 0);
    return true;
}

// The words of the player's answer; NULL once the player has quit.
static GStrv ask(Sitting *sitting, const char *question) {
    if (sitting->quit)
        return NULL;
    printf("%s ", question);
    fflush(stdout);
    g_autofree char *line = NULL;
    size_t capacity = 0;
    sitting->quit = getline(&line, &capacity, stdin) < 0 || !g_ascii_strcasecmp(g_strstrip(line), "q") ||
                    !g_ascii_strcasecmp(line, "quit");
    if (sitting->quit || !isatty(STDIN_FILENO))
        putchar('\n');
    if (sitting->quit)
        return NULL;
    GStrv words = g_strsplit_set(line, " \t,#", -1);
    int kept = 0;
    for (char **word = words; *word; word++) {
        if (**word)
            words[kept++] = *word;
        else
            g_free(*word);
    }
    words[kept] = NULL;
    return words;
}

// Earlier boards, scroll-back included, would answer the survey.
static void show_board(const Sitting *sitting) {
    g_autoptr(GString) screen = g_string_new(isatty(STDOUT_FILENO) ? "\033[H\033[2J\033[3J" : "\n");
    draw_match_text(&sitting->match, screen);
    printf("%s\n%d tiles left. Each shows its kind and level and, if it is free, its #number.\n", screen->str,
           sitting->match.board.left);
}

// From 1 to `most`, or else 0.
static int parse_number(const char *word, int most) {
    gint64 number = 0;
    return g_ascii_string_to_signed(word, 10, 1, most, &number, NULL) ? (int)number : 0;
}

static bool ask_move(Sitting *sitting, Move *move) {
    const Match *match = &sitting->match;
    for (;;) {
        g_auto(GStrv) words = ask(sitting, "Take which two tiles? (numbers, or q to quit)");
        if (!words)
            return false;
        int first = g_strv_length(words) == 2 ? parse_number(words[0], match->board.layout->tiles) : 0;
        int second = first ? parse_number(words[1], match->board.layout->tiles) : 0;
        *move = (Move){(Tile)(first - 1), (Tile)(second - 1)};
        // Freedom is judged before kinds, so that no answer tells of a hidden face.
        if (!second || first == second)
            puts("Type the numbers of two tiles, such as: 12 40");
        else if (!match_is_free(match, move->first) || !match_is_free(match, move->second))
            printf("Tile %d is not free.\n", match_is_free(match, move->first) ? second : first);
        else if (!match_is_legal(match, *move))
            puts("Those two are of different kinds.");
        else
            return true;
    }
}

static void survey(Sitting *sitting) {
    int kinds = sitting->match.board.layout->kinds;
    for (;;) {
        g_auto(GStrv) words =
            ask(sitting, "Of which kinds have you taken just one pair? (such as: C1 B3; Enter for none)");
        if (!words)
            return;
        bool ticked[MAX_KINDS] = {false};
        char **word = words;
        for (int kind = 0; *word && (kind = kind_find(*word, kinds)) >= 0; word++)
            ticked[kind] = true;
        if (!*word) {
            log_append_survey(sitting->record, ticked, kinds);
            return;
        }
        printf("There is no kind %s. The kinds are:", *word);
        for (int kind = 0; kind < kinds; kind++)
            printf(" %s", kind_name(kind, kinds).text);
        putchar('\n');
    }
}

static int ask_rating(Sitting *sitting, const char *question) {
    for (;;) {
        g_auto(GStrv) words = ask(sitting, question);
        if (!words || !words[0])
            return 0;
        if (!words[1] && parse_number(words[0], 5))
            return parse_number(words[0], 5);
    }
}

static bool play_game(Sitting *sitting, Solver *solver, GError **error) {
    Match *match = &sitting->match;
    show_board(sitting);
    for (Move move; match_outcome(match) == OUTCOME_QUIT && ask_move(sitting, &move);) {
        match_move(match, move);
        log_append_move(sitting->record, move);
        if (!write_record(sitting, error))
            return false;
        show_board(sitting);
        if (match->played % sitting->survey_moves == 0 && match->board.left > 0)
            survey(sitting);
        if (!write_record(sitting, error))
            return false;
    }
    g_autoptr(GString) outcome = g_string_new(NULL);
    shanghai_tell_outcome(match, solver, outcome);
    fputs(outcome->str, stdout);
    int difficulty = ask_rating(sitting, "How hard was it? (1 to 5; Enter to skip)");
    int load = ask_rating(sitting, "How much did it ask you to remember? (1 to 5; Enter to skip)");
    log_append_end(sitting->record, match_outcome(match), difficulty, load);
    return write_record(sitting, error);
}

// Adds only to a file that is a log, and starts on a line of its own.
static bool open_log(Sitting *sitting, GError **error) {
    if (g_file_test(sitting->log_path, G_FILE_TEST_EXISTS)) {
        size_t size = 0;
        g_autofree char *text = input_read_file(sitting->log_path, &size, error);
        g_autoptr(GPtrArray) games = logged_games_new();
        if (!text || !log_read(games, sitting->log_path, text, size, error)) {
            g_prefix_error(error, "--log must name a log or a new file: ");
            return false;
        }
        g_string_prepend(sitting->record, size && text[size - 1] != '\n' ? "\n" : "");
    }
    sitting->log = fopen(sitting->log_path, "a");
    if (!sitting->log)
        return fail_input(error, "cannot write to %s: %s", sitting->log_path, g_strerror(errno));
    // Two games written at once would be shuffled together.
    return lockf(fileno(sitting->log), F_TLOCK, 0) == 0 || (errno != EACCES && errno != EAGAIN) ||
           fail_input(error, "another game is being written to %s; give this one its own --log",
                      sitting->log_path);
}

bool shanghai_play_command([[maybe_unused]] Host *host, const char *const *arguments, GError **error) {
    g_auto(PuzzleOptions) what = {};
    g_autofree char *log_path = NULL;
    g_autofree char *player = NULL;
    gint64 seed = g_random_int();
    int survey_moves = DEFAULT_SURVEY_MOVES;
    const GOptionEntry options[] = {
        PUZZLE_OPTION_ENTRIES(what),
        {"log", 0, 0, G_OPTION_ARG_FILENAME, &log_path, "Add the game to this log (shanghai.jsonl)", "FILE"},
        {"player", 0, 0, G_OPTION_ARG_FILENAME, &player, "The name to log it under (anonymous)", "NAME"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "The same seed gives the same deal", "N"},
        {"survey-moves", 0, 0, G_OPTION_ARG_INT, &survey_moves, "Moves between two surveys (5)", "N"},
        {}};
    g_auto(GStrv) rest =
        command_parse(arguments,
                      "shanghai play [OPTION...]\nPlays one game in the terminal, with the memory survey. It "
                      "is logged as human if it is typed at a\nterminal, and as synthetic if it is piped in.",
                      options, 0, 0, error);
    g_auto(Puzzle) puzzle = {};
    if (!rest || !puzzle_options_load(&what, &puzzle, error))
        return false;
    if (survey_moves < 1)
        return fail_input(error, "--survey-moves must be at least 1");
    if (player && !g_utf8_validate(player, -1, NULL))
        return fail_input(error, "--player must be UTF-8 text");
    g_autofree Solver *solver = solver_new(puzzle.layout, DEFAULT_MAX_CONFLICTS);
    Rng rng = {rng_key((uint64_t)seed, "deal")};
    if (!what.deal && !deal_solvable(puzzle.layout, solver, DEFAULT_SHUFFLES, &rng, puzzle.deal, error))
        return false;
    g_autoptr(GString) record = g_string_new(NULL);
    Sitting sitting = {
        .survey_moves = survey_moves, .log_path = log_path ? log_path : "shanghai.jsonl", .record = record};
    match_start(&sitting.match, puzzle.layout, puzzle.deal, &built_in_memories[0], rng);
    log_append_header(record, player ? player : "anonymous", !isatty(STDIN_FILENO), &sitting.match.board);
    bool played = open_log(&sitting, error) && play_game(&sitting, solver, error);
    if (sitting.log)
        fclose(sitting.log);
    return played;
}
