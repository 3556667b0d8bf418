#include "tests/support/support.h"

#include "worker/games/algo/puzzle.h"
#include "worker/games/algo/table.h"

#include <string.h>

typedef struct {
    uint64_t total;
    uint64_t ways[ALGO_MAX_CARDS][ALGO_MAX_CARDS];
} Census;

// Tries every card in every slot from `slot` on, and returns the number of full assignments.
static uint64_t enumerate(const AlgoRows *rows, int slot, int left, AlgoCards used, Census *census) {
    if (slot == algo_slot_count(rows))
        return 1;
    bool starts_row = slot == rows->start[algo_row_of(rows, slot)];
    uint64_t total = 0;
    for (int card = starts_row ? 0 : left + 1; card < ALGO_MAX_CARDS; card++) {
        if (!(rows->candidates[slot] & ~used & algo_bit(card)))
            continue;
        uint64_t ways = enumerate(rows, slot + 1, card, used | algo_bit(card), census);
        census->ways[slot][card] += ways;
        total += ways;
    }
    return total;
}

static void assert_matches_census(const AlgoRows *rows, const Census *census, AlgoEngine engine,
                                  const AlgoOdds *odds) {
    for (int slot = 0; slot < algo_slot_count(rows); slot++) {
        AlgoCards support = 0;
        uint64_t most = 0;
        for (int card = 0; card < ALGO_MAX_CARDS; card++) {
            support |= (AlgoCards)(census->ways[slot][card] > 0) << card;
            most = MAX(most, census->ways[slot][card]);
        }
        AlgoCards candidates = odds->rows.candidates[slot];
        assert_int_equal(engine == ALGO_PROPAGATE ? candidates & support : candidates, support);
        for (int card = 0; card < ALGO_MAX_CARDS && engine == ALGO_POSTERIOR; card++) {
            uint64_t ways = census->ways[slot][card];
            assert_true(algo_chance(odds, slot, card) == (double)ways / (double)census->total);
            assert_int_equal(algo_likeliest(odds, slot) >> card & 1, ways == most);
        }
    }
}

// Returns the number of assignments.
static uint64_t assert_equals_brute_force(const AlgoRows *rows, AlgoCounter *counter) {
    Census census = {};
    census.total = enumerate(rows, 0, 0, 0, &census);
    for (AlgoEngine engine = 0; engine < ALGO_ENGINE_COUNT; engine++) {
        AlgoOdds odds;
        bool possible = algo_infer(engine, rows, counter, &odds);
        if (engine != ALGO_PROPAGATE)
            assert_int_equal(odds.assignments, census.total);
        if (engine != ALGO_PROPAGATE || census.total > 0)
            assert_int_equal(possible, census.total > 0);
        if (census.total > 0)
            assert_matches_census(rows, &census, engine, &odds);
    }
    return census.total;
}

// Deals some rows, hides up to `most_hidden` cards, and rules out random candidates: at times the true one.
static AlgoRows random_rows(Rng *rng, int numbers, int count, int most_hidden) {
    uint8_t deck[ALGO_MAX_CARDS];
    algo_shuffle(deck, numbers, rng);
    AlgoRows rows = {.count = (uint8_t)count};
    int slot = 0;
    int longest = 2 * numbers / count;
    for (int row = 0; row < count; row++) {
        AlgoCards hand = 0;
        for (int i = rng_below(rng, 2) ? longest : 1 + rng_below(rng, longest); i > 0; i--)
            hand |= algo_bit(deck[slot + i - 1]);
        for (; hand; hand &= hand - 1)
            rows.candidates[slot++] = hand & -hand;
        rows.start[row + 1] = (uint8_t)slot;
    }
    for (int i = 0; i < most_hidden; i++) {
        AlgoCards *cards = &rows.candidates[rng_below(rng, slot)];
        AlgoCards colour = algo_colour_cards(algo_is_white(algo_lowest(*cards)), numbers);
        AlgoCards missed = colour & ~algo_bit(rng_below(rng, 2 * numbers));
        *cards = missed ? missed : colour;
    }
    return rows;
}

static void engines_equal_brute_force(void **) {
    Rng rng = {1};
    int impossible = 0;
    int unique = 0;
    int ambiguous = 0;
    for (int i = 0; i < 3000; i++) {
        int numbers = 4 + rng_below(&rng, ALGO_MAX_NUMBERS - 3);
        int count = 1 + rng_below(&rng, numbers <= ALGO_STANDARD_NUMBERS ? ALGO_MAX_ROWS : ALGO_MAX_SEATS);
        AlgoRows rows = random_rows(&rng, numbers, count, 1 + rng_below(&rng, 12));
        AlgoCounter counter;
        algo_counter_init(&counter, count, 2 * numbers);
        uint64_t total = assert_equals_brute_force(&rows, &counter);
        algo_counter_clear(&counter);
        impossible += total == 0;
        unique += total == 1;
        ambiguous += total > 10;
    }
    assert_true(impossible > 100 && unique > 100 && ambiguous > 100);
}

static AlgoEngine solve(const char *text, AlgoOdds *odds) {
    AlgoPuzzle puzzle;
    g_autoptr(GError) error = NULL;
    algo_puzzle_parse(text, strlen(text), "puzzle", &puzzle, &error);
    assert_no_error(error);
    return algo_puzzle_solve(&puzzle, odds);
}

static void a_lone_pair_has_the_known_counts(void **) {
    AlgoOdds odds;
    solve("B? W?", &odds);
    assert_int_equal(odds.assignments, 78);
    assert_true(algo_chance(&odds, 0, 0) == 12.0 / 78);
    solve("W? B?", &odds);
    assert_int_equal(odds.assignments, 66);
}

static void the_widest_puzzle_does_not_overflow(void **) {
    AlgoOdds odds;
    solve("B? B? B?\nB? B? B?\nB? B? B?\nB? B? B?\nW? W? W?\nW? W? W?\nW? W? W?\nW? W? W?", &odds);
    assert_int_equal(odds.assignments, UINT64_C(369600) * 369600); // 12! / 3!^4 for each colour
}

static void puzzles_are_graded_by_the_weakest_engine(void **) {
    AlgoOdds odds;
    assert_int_equal(solve("B3 W? B4", &odds), ALGO_PROPAGATE);
    assert_int_equal(solve("B3 W?!3 B5", &odds), ALGO_PROPAGATE);
    assert_int_equal(solve("B3 W? B5", &odds), ALGO_ENGINE_COUNT);
    assert_int_equal(
        solve("B? B3 W6 W? W8 B10\nW? W? B? B? B8 W9\nB0 W0 W2 W? B? B?\nW? B2 B9 W10 B? W?", &odds),
        ALGO_SUPPORT);
    assert_int_equal(solve("B4 W? B3", &odds), ALGO_ENGINE_COUNT);
    assert_int_equal(odds.assignments, 0);
}

static char *puzzle_text(const AlgoRows *rows) {
    GString *text = g_string_new(NULL);
    for (int slot = 0; slot < algo_slot_count(rows); slot++) {
        AlgoCards cards = rows->candidates[slot];
        int card = algo_lowest(cards);
        g_string_append_c(text, slot == rows->start[algo_row_of(rows, slot)] ? '\n' : ' ');
        g_string_append_c(text, algo_colour_letter(card));
        g_string_append_printf(text, algo_several(cards) ? "?" : "%d", algo_number(card));
        AlgoCards missed = algo_colour_cards(algo_is_white(card), ALGO_STANDARD_NUMBERS) & ~cards;
        if (algo_several(cards) && missed)
            g_string_append_printf(text, "!%d", algo_number(algo_lowest(missed)));
    }
    return g_string_free(text, FALSE);
}

static void generated_puzzles_equal_brute_force(void **) {
    Rng rng = {2};
    int grades[ALGO_ENGINE_COUNT + 1] = {};
    for (int i = 0; i < 400; i++) {
        AlgoRows rows = random_rows(&rng, ALGO_STANDARD_NUMBERS, 2 + rng_below(&rng, 3), 20);
        g_autofree char *text = puzzle_text(&rows);
        AlgoOdds odds;
        AlgoEngine grade = solve(text, &odds);
        grades[grade]++;
        if (odds.assignments > 2000)
            continue;
        Census census = {};
        census.total = enumerate(&rows, 0, 0, 0, &census);
        assert_int_equal(odds.assignments, census.total);
        assert_int_equal(grade != ALGO_ENGINE_COUNT, census.total == 1);
        if (census.total > 0)
            assert_matches_census(&rows, &census, ALGO_POSTERIOR, &odds);
    }
    assert_true(grades[ALGO_PROPAGATE] > 0 && grades[ALGO_ENGINE_COUNT] > 0);
}

static void bad_puzzles_name_the_line(void **) {
    static const char *const cases[][2] = {
        {"B1\n\nW12", "puzzle:3: \"W12\" is not a card"},
        {"R3", "\"R3\" is not a card"},
        {"B", "\"B\" is not a card"},
        {"B?3", "\"B?3\" is not a card"},
        {"B?!", "\"B?!\" is not a card"},
        {"B1\r\nb1", "puzzle:2: b1 is face up twice"},
        {"B?\nB?\nB?\nB?\nB?\nB?\nB?\nB?\nB?", "puzzle:9: there are more than 8 rows"},
        {"B? B? B? B? B? B? B? B? B? B? B? B? W? W? W? W? W? W? W? W? W? W? W? W? W?", "deck's 24 cards"},
        {"# nothing\n", "holds no cards"},
        {"B1 \xff", "not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        AlgoPuzzle puzzle;
        GError *error = NULL;
        assert_false(algo_puzzle_parse(cases[i][0], strlen(cases[i][0]), "puzzle", &puzzle, &error));
        assert_refused(&error, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_equal_brute_force),
        cmocka_unit_test(a_lone_pair_has_the_known_counts),
        cmocka_unit_test(the_widest_puzzle_does_not_overflow),
        cmocka_unit_test(puzzles_are_graded_by_the_weakest_engine),
        cmocka_unit_test(generated_puzzles_equal_brute_force),
        cmocka_unit_test(bad_puzzles_name_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
