#include "worker/games/algo/puzzle.h"

#include "common/inputs.h"
#include "common/text.h"

#include <stdio.h>

enum { DECK = 2 * ALGO_STANDARD_NUMBERS, LARGEST_FILE = 1 << 20 };

// The card of a colour that some digits name, or none.
static AlgoCards named_card(const char *digits, bool white) {
    guint64 number = 0;
    bool valid = g_ascii_string_to_unsigned(digits, 10, 0, ALGO_STANDARD_NUMBERS - 1, &number, NULL);
    return valid ? algo_bit(2 * (int)number + white) : 0;
}

// Returns no candidates if the token is not a card.
static AlgoCards parse_token(const char *token, bool *hidden) {
    char colour = g_ascii_toupper(token[0]);
    bool white = colour == 'W';
    if (!white && colour != 'B')
        return 0;
    *hidden = token[1] == '?';
    if (!*hidden)
        return named_card(&token[1], white);
    g_auto(GStrv) misses = g_strsplit(&token[1], "!", -1);
    AlgoCards cards = g_str_equal(misses[0], "?") ? algo_colour_cards(white, ALGO_STANDARD_NUMBERS) : 0;
    for (char **miss = &misses[1]; *miss; miss++) {
        AlgoCards card = named_card(*miss, white);
        cards = card ? cards & ~card : 0;
    }
    return cards;
}

static bool add_card(AlgoPuzzle *puzzle, int slot, const char *token, GError **error) {
    bool hidden = false;
    AlgoCards cards = parse_token(token, &hidden);
    if (!cards)
        return fail_input(
            error, "\"%s\" is not a card; expected B or W, then 0 to %d, ? or ?!MISS, as in B3 W? B?!4",
            token, ALGO_STANDARD_NUMBERS - 1);
    if (slot == DECK)
        return fail_input(error, "there are more than the deck's %d cards", DECK);
    for (int other = 0; other < slot && !hidden; other++)
        if (puzzle->rows.candidates[other] == cards && !(puzzle->hidden & algo_bit(other)))
            return fail_input(error, "%s is face up twice", token);
    puzzle->rows.candidates[slot] = cards;
    puzzle->hidden |= (AlgoSlots)hidden << slot;
    return true;
}

static bool add_row(AlgoPuzzle *puzzle, char *line, GError **error) {
    AlgoRows *rows = &puzzle->rows;
    g_strdelimit(line, "#", '\0');
    g_auto(GStrv) tokens = g_strsplit_set(line, " \t,;", -1);
    int slot = algo_slot_count(rows);
    for (char **token = tokens; *token; token++)
        if (**token && !add_card(puzzle, slot++, *token, error))
            return false;
    if (slot == algo_slot_count(rows))
        return true;
    if (rows->count == ALGO_MAX_ROWS)
        return fail_input(error, "there are more than %d rows", ALGO_MAX_ROWS);
    rows->start[++rows->count] = (uint8_t)slot;
    return true;
}

bool algo_puzzle_parse(const char *text, size_t size, const char *path, AlgoPuzzle *puzzle, GError **error) {
    *puzzle = (AlgoPuzzle){};
    if (size > LARGEST_FILE)
        return fail_input(error, "%s is over the limit of 1 MiB for a puzzle", path);
    g_auto(GStrv) lines = input_lines(text, size, path, error);
    if (!lines)
        return false;
    for (int i = 0; lines[i]; i++)
        if (!add_row(puzzle, lines[i], error)) {
            g_prefix_error(error, "%s:%d: ", path, i + 1);
            return false;
        }
    return puzzle->rows.count > 0 ||
           fail_input(error, "%s holds no cards; write one row a line, as in B3 W? B?", path);
}

AlgoEngine algo_puzzle_solve(const AlgoPuzzle *puzzle, AlgoOdds *odds) {
    AlgoCounter counter;
    algo_counter_init(&counter, ALGO_MAX_ROWS, DECK);
    bool unique = algo_infer(ALGO_POSTERIOR, &puzzle->rows, &counter, odds) && odds->assignments == 1;
    algo_counter_clear(&counter);
    if (!unique)
        return ALGO_ENGINE_COUNT;
    AlgoRows narrowed = puzzle->rows;
    algo_propagate(&narrowed);
    return algo_entropy(&narrowed, puzzle->hidden) == 0 ? ALGO_PROPAGATE : ALGO_SUPPORT;
}

static void append_slot(GString *out, const AlgoOdds *odds, int slot, bool json) {
    int row = algo_row_of(&odds->rows, slot);
    g_string_append_printf(out,
                           json ? "{\"row\": %d, \"position\": %d, \"odds\": {" : "row %d, card %d:", row + 1,
                           slot - odds->rows.start[row] + 1);
    AlgoCards candidates = odds->rows.candidates[slot];
    for (AlgoCards cards = candidates; cards; cards &= cards - 1) {
        int card = algo_lowest(cards);
        double chance = algo_chance(odds, slot, card);
        g_string_append_printf(out, json ? "\"%c%d\": " : " %c%d", algo_colour_letter(card),
                               algo_number(card));
        if (json)
            text_append_number(out, chance);
        else if (algo_several(candidates))
            g_string_append_printf(out, " %.3g%%", 100 * chance);
        if (algo_several(cards))
            g_string_append_c(out, ',');
    }
    g_string_append(out, json ? "}}" : "\n");
}

static void append_text(GString *out, const AlgoOdds *odds, AlgoSlots slots, AlgoEngine grade) {
    for (; slots; slots &= slots - 1)
        append_slot(out, odds, algo_lowest(slots), false);
    if (grade == ALGO_ENGINE_COUNT)
        g_string_append_printf(out, "%" G_GUINT64_FORMAT " solutions\n", odds->assignments);
    else
        g_string_append_printf(out, "1 solution; the weakest engine that finds it is %s\n",
                               algo_engine_names[grade]);
}

static void append_json(GString *out, const AlgoOdds *odds, AlgoSlots slots, AlgoEngine grade) {
    g_string_append_printf(out,
                           "{\"solutions\": %" G_GUINT64_FORMAT ", \"weakest_engine\": ", odds->assignments);
    if (grade == ALGO_ENGINE_COUNT)
        g_string_append(out, "null");
    else
        text_append_json(out, algo_engine_names[grade]);
    g_string_append(out, ", \"cards\": [");
    for (; slots; slots &= slots - 1) {
        append_slot(out, odds, algo_lowest(slots), true);
        g_string_append(out, algo_several(slots) ? ", " : "");
    }
    g_string_append(out, "]}\n");
}

bool algo_solve_command([[maybe_unused]] Host *host, const char *const *arguments, GError **error) {
    gboolean json = FALSE;
    const GOptionEntry options[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL}, {}};
    g_auto(GStrv) paths =
        command_parse(arguments,
                      "algo solve PUZZLE\n"
                      "Prints the candidates of every face-down card, and counts the solutions.\n"
                      "PUZZLE has one row a line, as in: B0 W? B?!4 W11",
                      options, 1, 1, error);
    size_t size = 0;
    g_autofree char *text = paths ? input_read_file(paths[0], &size, error) : NULL;
    AlgoPuzzle puzzle;
    if (!text || !algo_puzzle_parse(text, size, paths[0], &puzzle, error))
        return false;
    AlgoOdds odds;
    AlgoEngine grade = algo_puzzle_solve(&puzzle, &odds);
    g_autoptr(GString) out = g_string_new(NULL);
    (json ? append_json : append_text)(out, &odds, odds.assignments ? puzzle.hidden : 0, grade);
    (void)fputs(out->str, stdout);
    return true;
}
