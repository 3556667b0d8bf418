// The rules and the exact solver, against definitions spelled out naively on random layouts.
#include "tests/support/support.h"

#include "worker/games/shanghai/deal.h"
#include "worker/games/shanghai/memory_file.h"
#include "worker/games/shanghai/player.h"

#include <stdlib.h>

// A dense heap with half steps, overhangs and tiles that float.
static Layout *random_layout(int tiles, int width, Rng *rng) {
    Position positions[MAX_TILES];
    for (int count = 0; count < tiles;) {
        Position next = {rng_below(rng, width), rng_below(rng, width / 2), rng_below(rng, 4)};
        bool fits = true;
        for (int i = 0; i < count; i++)
            fits &= positions[i].z != next.z || abs(positions[i].x - next.x) > 1 ||
                    abs(positions[i].y - next.y) > 1;
        if (fits)
            positions[count++] = next;
    }
    return layout_new(positions, tiles, NULL);
}

static bool naive_free(const Layout *layout, const bool *present, int tile) {
    Position a = layout->position[tile];
    bool left = false;
    bool right = false;
    for (int other = 0; other < layout->tiles; other++) {
        Position b = layout->position[other];
        if (!present[other] || abs(b.y - a.y) > 1)
            continue;
        if (b.z > a.z && abs(b.x - a.x) < 2)
            return false;
        left |= b.z == a.z && b.x == a.x - 2;
        right |= b.z == a.z && b.x == a.x + 2;
    }
    return present[tile] && !(left && right);
}

static bool naive_hidden(const Layout *layout, const bool *present, int tile) {
    Position a = layout->position[tile];
    unsigned covered = 0;
    for (int other = 0; other < layout->tiles; other++)
        for (int cell = 0; cell < 4; cell++) {
            Position b = layout->position[other];
            int dx = a.x + cell % 2 - b.x;
            int dy = a.y + cell / 2 - b.y;
            if (present[other] && b.z > a.z && (dx == 0 || dx == 1) && (dy == 0 || dy == 1))
                covered |= 1U << cell;
        }
    return covered == 15;
}

static bool naive_legal(const Layout *layout, const Kind *deal, const bool *present, int a, int b) {
    return a != b && deal[a] == deal[b] && naive_free(layout, present, a) && naive_free(layout, present, b);
}

// Tries every order of moves, on at most 22 tiles.
static bool naive_solvable(const Layout *layout, const Kind *deal, bool *present, GHashTable *lost) {
    int position = 0;
    for (int tile = 0; tile < layout->tiles; tile++)
        position |= present[tile] << tile;
    if (position == 0 || !g_hash_table_add(lost, g_memdup2(&position, sizeof position)))
        return position == 0;
    for (int a = 0; a < layout->tiles; a++)
        for (int b = 0; b < a; b++) {
            if (!naive_legal(layout, deal, present, a, b))
                continue;
            present[a] = present[b] = false;
            bool won = naive_solvable(layout, deal, present, lost);
            present[a] = present[b] = true;
            if (won)
                return true;
        }
    return false;
}

static bool can_be_won(const Match *match) {
    g_autoptr(GHashTable) lost = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, NULL);
    bool present[MAX_TILES];
    memcpy(present, match->present, sizeof present);
    return naive_solvable(match->board.layout, match->board.deal, present, lost);
}

static void assert_clears(const Layout *layout, const Kind *deal, const Move *moves) {
    bool present[MAX_TILES];
    memset(present, true, sizeof present);
    for (int i = 0; i < layout->tiles / 2; i++) {
        assert_true(naive_legal(layout, deal, present, moves[i].first, moves[i].second));
        present[moves[i].first] = present[moves[i].second] = false;
    }
}

static void the_study_layout_has_its_counts_and_weights(void **) {
    g_autofree Layout *layout = layout_built_in("study80");
    Kind deal[MAX_TILES];
    deal_shuffled(layout, &(Rng){1}, deal);
    Match match;
    match_start(&match, layout, deal, built_in_memories, (Rng){});
    int free = 0;
    int hidden = 0;
    for (int tile = 0; tile < layout->tiles; tile++) {
        free += match_is_free(&match, (Tile)tile);
        hidden += match_face(&match, (Tile)tile) == HIDDEN_FACE;
    }
    assert_int_equal(layout->kinds, 20);
    assert_int_equal(free, 24);
    assert_int_equal(hidden, 32);
    assert_int_equal(layout->weight[layout_find(layout, (Position){0, 0, 0})], 7);
    assert_int_equal(layout->weight[layout_find(layout, (Position){6, 4, 2})], 2 * 2 + 2);
}

static void games_follow_the_definitions(void **) {
    Rng rng = {2};
    for (int round = 0; round < 100; round++) {
        g_autofree Layout *layout = random_layout(40 + 2 * (round % 2), 16, &rng);
        Kind deal[MAX_TILES];
        deal_shuffled(layout, &rng, deal);
        Match match;
        match_start(&match, layout, deal, built_in_memories, rng);
        for (int count = 1; count > 0;) {
            int legal = 0;
            for (int a = 0; a < layout->tiles; a++) {
                assert_int_equal(match_is_free(&match, (Tile)a), naive_free(layout, match.present, a));
                if (match.present[a])
                    assert_int_equal(match_face(&match, (Tile)a) == HIDDEN_FACE,
                                     naive_hidden(layout, match.present, a));
                for (int b = 0; b < a; b++)
                    legal += naive_legal(layout, deal, match.present, a, b);
            }
            Move moves[MAX_MOVES];
            count = match_legal_moves(&match, moves);
            assert_int_equal(count, legal);
            if (count > 0)
                match_move(&match, moves[rng_below(&rng, count)]);
        }
    }
}

static void the_solver_agrees_with_trying_every_order(void **) {
    Rng rng = {3};
    int solvable = 0;
    int thrown_away = 0;
    for (int round = 0; round < 1500; round++) {
        g_autofree Layout *layout = random_layout(20 + 2 * (round % 2), 12, &rng);
        g_autofree Solver *solver = solver_new(layout, DEFAULT_MAX_CONFLICTS);
        Kind deal[MAX_TILES];
        deal_shuffled(layout, &rng, deal);
        Match match;
        match_start(&match, layout, deal, built_in_memories, rng);
        int fatal = can_be_won(&match) ? -1 : 0;
        assert_int_equal(solver_solve(solver, deal, NULL, 0), fatal ? SOLVABLE : UNSOLVABLE);
        if (fatal == 0)
            continue;
        solvable++;
        assert_clears(layout, deal, solver_solution(solver));
        for (Move move; shanghai_choose_move(STYLE_RANDOM, &match, NULL, &rng, &move);) {
            match_move(&match, move);
            fatal = fatal < 0 && !can_be_won(&match) ? match.played : fatal;
        }
        assert_int_equal(solver_fatal_move(solver, deal, match.moves, match.played), fatal);
        thrown_away += fatal > 0;
    }
    assert_in_range(solvable, 200, 1300);
    assert_true(thrown_away > 50);
}

// Small layouts need no learning. A built deal is solvable, so "unsolvable" here would be a wrong clause.
static void hard_solvable_deals_are_solved_or_left_undecided(void **) {
    Rng rng = {4};
    int undecided = 0;
    for (int round = 0; round < 60; round++) {
        g_autofree Layout *layout = round % 2 ? layout_built_in("turtle") : random_layout(130, 24, &rng);
        g_autofree Solver *patient = solver_new(layout, DEFAULT_MAX_CONFLICTS);
        g_autofree Solver *hasty = solver_new(layout, 1);
        Kind deal[MAX_TILES];
        assert_true(deal_built(layout, &rng, deal));
        assert_int_equal(deal_miscounted_kind(layout, deal), -1);
        assert_int_equal(solver_solve(patient, deal, NULL, 0), SOLVABLE);
        assert_clears(layout, deal, solver_solution(patient));
        Verdict verdict = solver_solve(hasty, deal, NULL, 0);
        assert_int_not_equal(verdict, UNSOLVABLE);
        undecided += verdict == UNDECIDED;
    }
    assert_true(undecided > 10);
}

// Fixing a kind's split sends the search another way. A deal is solvable just if one of the three ways is.
static void verdicts_agree_with_those_after_each_split(void **) {
    g_autofree Layout *layout = layout_built_in("turtle");
    g_autofree Solver *solver = solver_new(layout, DEFAULT_MAX_CONFLICTS);
    Rng rng = {8};
    int checked = 0;
    for (int round = 0; round < 1500; round++) {
        Kind deal[MAX_TILES];
        deal_shuffled(layout, &rng, deal);
        Verdict verdict = solver_solve(solver, deal, NULL, 0);
        if (verdict == SOLVABLE) {
            assert_clears(layout, deal, solver_solution(solver));
            continue;
        }
        Tile top = (Tile)(layout->tiles - 1);
        for (Tile other = 0; other < top; other++)
            if (deal[other] == deal[top])
                assert_int_equal(solver_solve(solver, deal, &(Move){top, other}, 1), UNSOLVABLE);
        checked++;
    }
    assert_true(checked > 20);
}

static void twin_towers_are_dealt_and_a_lone_one_is_refused(void **) {
    Position positions[80];
    for (int i = 0; i < 80; i++)
        positions[i] = i < 60 ? (Position){i / 30 * 4, 0, i % 30} : (Position){0, 2 * (i - 59), 0};
    g_autofree Layout *twins = layout_new(positions, 80, NULL);
    g_autofree Layout *lone = layout_new(positions, 30, NULL);
    Kind deal[MAX_TILES];
    assert_true(deal_built(twins, &(Rng){5}, deal));
    g_autofree Solver *solver = solver_new(lone, DEFAULT_MAX_CONFLICTS);
    g_autoptr(GError) error = NULL;
    assert_false(deal_solvable(lone, solver, DEFAULT_SHUFFLES, &(Rng){5}, deal, &error));
    assert_refused(&error, "no solvable deal");
}

// Replays the match on a deal whose hidden faces are permuted, and asks for the next move there.
static Move choice_on_other_faces(const Match *match, Style style, Lookahead *lookahead, Rng memory,
                                  Rng choice) {
    const Layout *layout = match->board.layout;
    Kind deal[MAX_TILES];
    Kind hidden[MAX_TILES];
    int count = 0;
    for (int tile = 0; tile < layout->tiles; tile++)
        if (match->present[tile] && match_face(match, (Tile)tile) == HIDDEN_FACE)
            hidden[count++] = match->board.deal[tile];
    shuffle_kinds(hidden, count, &(Rng){choice.state + 1});
    for (int tile = 0; tile < layout->tiles; tile++)
        deal[tile] = match->present[tile] && match_face(match, (Tile)tile) == HIDDEN_FACE
                         ? hidden[--count]
                         : match->board.deal[tile];
    Match other;
    match_start(&other, layout, deal, match->memory.model, memory);
    for (int i = 0; i < match->played; i++)
        match_move(&other, match->moves[i]);
    Move move = {};
    assert_true(shanghai_choose_move(style, &other, lookahead, &choice, &move));
    return move;
}

static void no_decision_depends_on_a_hidden_face(void **) {
    Rng rng = {6};
    g_autofree Lookahead *lookahead = lookahead_new(DEFAULT_FILLINGS, DEFAULT_NOISE);
    g_autofree Lookahead *second = lookahead_new(DEFAULT_FILLINGS, DEFAULT_NOISE);
    for (int round = 0; round < 96; round++) {
        g_autofree Layout *layout = round < 48 ? layout_built_in("study80") : random_layout(70, 18, &rng);
        Style style = (Style)(round % STYLE_COUNT);
        Kind deal[MAX_TILES];
        deal_shuffled(layout, &rng, deal);
        Match match;
        Rng memory = {rng_next(&rng)};
        match_start(&match, layout, deal, &built_in_memories[round / 4 % 4], memory);
        Move move;
        for (Rng before = rng; shanghai_choose_move(style, &match, lookahead, &rng, &move); before = rng) {
            Move other = choice_on_other_faces(&match, style, second, memory, before);
            assert_memory_equal(&move, &other, sizeof move);
            assert_true(naive_legal(layout, deal, match.present, move.first, move.second));
            match_move(&match, move);
        }
    }
}

// Tile 6 lies on tile 0, of its own kind, so any first pair of that kind without tile 6 loses.
static void looking_ahead_takes_the_first_move_that_wins(void **) {
    const Position positions[] = {{0, 0, 0},  {4, 0, 0},  {8, 0, 0}, {12, 0, 0},
                                  {16, 0, 0}, {20, 0, 0}, {0, 1, 1}, {4, 1, 1}};
    const Kind deal[] = {0, 1, 0, 1, 1, 1, 0, 0};
    g_autofree Layout *layout = layout_new(positions, 8, NULL);
    g_autofree Lookahead *lookahead = lookahead_new(DEFAULT_FILLINGS, DEFAULT_NOISE);
    Match match;
    match_start(&match, layout, deal, built_in_memories, (Rng){});
    assert_int_equal(lookahead_best(lookahead, &match, (Move[]){{2, 7}, {2, 6}, {6, 7}}, 3, &(Rng){7}), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_study_layout_has_its_counts_and_weights),
        cmocka_unit_test(games_follow_the_definitions),
        cmocka_unit_test(the_solver_agrees_with_trying_every_order),
        cmocka_unit_test(hard_solvable_deals_are_solved_or_left_undecided),
        cmocka_unit_test(verdicts_agree_with_those_after_each_split),
        cmocka_unit_test(twin_towers_are_dealt_and_a_lone_one_is_refused),
        cmocka_unit_test(no_decision_depends_on_a_hidden_face),
        cmocka_unit_test(looking_ahead_takes_the_first_move_that_wins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
