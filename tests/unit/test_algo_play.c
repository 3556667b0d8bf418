#include "tests/support/support.h"

#include "worker/games/algo/algo.h"
#include "worker/games/algo/round.h"

#include <string.h>

// A round between random players under random rules.
typedef struct {
    AlgoRules rules;
    AlgoPlayer players[ALGO_MAX_SEATS];
    AlgoSetup setup;
    AlgoRound round;
} Sample;

static void draw_player(AlgoPlayer *player, Rng *rng) {
    player->engine = rng_below(rng, ALGO_ENGINE_COUNT);
    player->level = 1 + rng_below(rng, 2);
    player->trust_calls = rng_below(rng, 2);
    algo_player_set_style(player, rng_below(rng, ALGO_STYLE_COUNT));
    if (rng_below(rng, 2))
        return;
    for (int i = 0; i < ALGO_WEIGHT_COUNT; i++)
        player->weights[i] = 2 * rng_unit(rng) - 1;
}

static void play_sample(Sample *sample, AlgoMind *mind, Rng *rng) {
    AlgoRules *rules = &sample->rules;
    *rules = (AlgoRules){.seats = 2 + rng_below(rng, 3)};
    rules->numbers = 2 + rng_below(rng, ALGO_MAX_NUMBERS - 1);
    rules->hide_colours = rng_below(rng, 8) == 0;
    rules->stake = rng_below(rng, 2);
    rules->attack_limit = rng_below(rng, 2) ? ALGO_MAX_CARDS : 1 + rng_below(rng, 2);
    sample->setup = (AlgoSetup){.rules = rules};
    for (int seat = 0; seat < rules->seats; seat++) {
        rules->deal[seat] = 1 + rng_below(rng, 2 * rules->numbers / rules->seats);
        draw_player(&sample->players[seat], rng);
        sample->setup.players[seat] = &sample->players[seat];
    }
    algo_shuffle(sample->setup.deck, rules->numbers, rng);
    sample->setup.attack_rng.state = rng_next(rng);
    sample->setup.stake_rng.state = rng_next(rng);
    algo_play_round(&sample->setup, mind, &sample->round);
}

static void assert_legal_move(AlgoTable *table, const AlgoMove *move, int forced_stake) {
    AlgoBoard *board = &table->board;
    AlgoCall call = move->attack.call;
    AlgoSlots own = algo_hidden_of(board, move->seat);
    int hidden = algo_size(board->hidden);
    assert_true(own && (board->hidden & ~own & algo_bit(call.slot)));
    assert_true(board->rows.candidates[call.slot] & algo_bit(call.card));
    assert_int_equal(algo_attack(table, move->seat, call), move->lost_stake == ALGO_NO_SLOT);
    if (move->lost_stake != ALGO_NO_SLOT) {
        assert_true(own & algo_bit(move->lost_stake));
        assert_true(forced_stake == ALGO_NO_SLOT || move->lost_stake == forced_stake);
        algo_reveal(table, move->lost_stake);
    }
    assert_int_equal(algo_size(board->hidden), hidden - 1);
}

static void assert_legal_round(const Sample *sample) {
    AlgoTable table;
    algo_deal(&table, &sample->rules, sample->setup.deck);
    int seat = sample->rules.seats - 1;
    int drawn = ALGO_NO_SLOT;
    int made = 0;
    for (int i = 0; i < sample->round.move_count; i++) {
        const AlgoMove *move = &sample->round.moves[i];
        if (move->opens_turn) {
            seat = algo_next_seat(&table.board, seat);
            drawn = algo_draw(&table, seat);
            made = 0;
        } else {
            assert_int_equal(move[-1].lost_stake, ALGO_NO_SLOT);
        }
        assert_int_equal(move->seat, seat);
        assert_true(++made <= sample->rules.attack_limit);
        assert_legal_move(&table, move, sample->rules.stake == ALGO_STAKE_DRAWN ? drawn : ALGO_NO_SLOT);
    }
    assert_true(table.board.hidden && algo_has_won(&table.board, sample->round.winner));
}

static void rounds_keep_the_rules(void **mind) {
    Rng rng = {1};
    for (int i = 0; i < 1500; i++) {
        Sample sample;
        play_sample(&sample, *mind, &rng);
        assert_legal_round(&sample);
    }
}

// What someone at the table has seen, noted from the true cards rather than from the board.
typedef struct {
    int count;
    int facts[6 * ALGO_MAX_CARDS];
} Seen;

static void note_card(Seen *seen, const AlgoTable *table, int slot, bool face_up, int viewer) {
    int card = algo_card_at(table, slot);
    bool readable = face_up || algo_row_of(&table->board.rows, slot) == viewer;
    seen->facts[seen->count++] = slot;
    seen->facts[seen->count++] = readable ? card : -1 - (algo_is_white(card) && !table->hide_colours);
}

// Makes the sample's moves on a deck, up to the decision of move `last`, as its mover sees them.
static Seen replay(const Sample *sample, const uint8_t *deck, int last, AlgoTable *table) {
    Seen seen = {};
    int viewer = sample->round.moves[last].seat;
    algo_deal(table, &sample->rules, deck);
    for (int slot = 0; slot < algo_slot_count(&table->board.rows); slot++)
        note_card(&seen, table, slot, false, viewer);
    for (int i = 0;; i++) {
        const AlgoMove *move = &sample->round.moves[i];
        int drawn = move->opens_turn ? algo_draw(table, move->seat) : ALGO_NO_SLOT;
        if (drawn != ALGO_NO_SLOT)
            note_card(&seen, table, drawn, false, viewer);
        if (i == last)
            return seen;
        bool hit = algo_attack(table, move->seat, move->attack.call);
        int shown = hit || move->lost_stake == ALGO_NO_SLOT ? move->attack.call.slot : move->lost_stake;
        algo_reveal(table, shown);
        note_card(&seen, table, shown, true, viewer);
    }
}

// Swaps cards for as long as the mover could not tell.
static void reshuffle(const Sample *sample, int last, Rng *rng, AlgoTable *twin) {
    uint8_t deck[ALGO_MAX_CARDS];
    memcpy(deck, sample->setup.deck, sizeof deck);
    Seen truth = replay(sample, deck, last, twin);
    for (int tries = 0; tries < 150; tries++) {
        int a = rng_below(rng, 2 * sample->rules.numbers);
        int b = rng_below(rng, 2 * sample->rules.numbers);
        uint8_t swapped[ALGO_MAX_CARDS];
        memcpy(swapped, deck, sizeof deck);
        swapped[a] = deck[b];
        swapped[b] = deck[a];
        Seen seen = replay(sample, swapped, last, twin);
        if (memcmp(&seen, &truth, sizeof seen) == 0)
            memcpy(deck, swapped, sizeof deck);
    }
    replay(sample, deck, last, twin);
}

typedef struct {
    int stake, attacks, slot, card;
} Decision;

static Decision decide(const Sample *sample, const AlgoTable *table, const AlgoMove *move, AlgoMind *mind) {
    const AlgoPlayer *player = &sample->players[move->seat];
    Rng rng = sample->setup.attack_rng;
    AlgoView view;
    algo_view(table, move->seat, &view);
    AlgoAttack attack;
    int stake = algo_choose_stake(player, &view, &rng);
    bool attacks = algo_choose_attack(player, &view, !move->opens_turn, mind, &rng, &attack);
    return (Decision){stake, attacks, attack.call.slot, attack.call.card};
}

static void no_decision_depends_on_a_hidden_card(void **mind) {
    Rng rng = {2};
    int changed = 0;
    for (int i = 0; i < 1000; i++) {
        Sample sample;
        play_sample(&sample, *mind, &rng);
        int last = rng_below(&rng, sample.round.move_count);
        AlgoTable table;
        AlgoTable twin;
        replay(&sample, sample.setup.deck, last, &table);
        reshuffle(&sample, last, &rng, &twin);
        changed += memcmp(table.hands, twin.hands, sizeof table.hands) != 0;
        Decision real = decide(&sample, &table, &sample.round.moves[last], *mind);
        Decision other = decide(&sample, &twin, &sample.round.moves[last], *mind);
        assert_memory_equal(&real, &other, sizeof real);
    }
    assert_true(changed > 400);
}

// The slots that a style ever stakes from the row B0 W0 B1 B6 W9, all face down.
static AlgoSlots stakes_of(AlgoStyle style) {
    AlgoTable table;
    algo_deal(&table, &(AlgoRules){.seats = 2, .numbers = 12, .deal = {5, 1}},
              (uint8_t[ALGO_MAX_CARDS]){0, 1, 2, 12, 19, 7});
    AlgoView view;
    algo_view(&table, 0, &view);
    AlgoPlayer player = {.level = 2};
    algo_player_set_style(&player, style);
    Rng rng = {3};
    AlgoSlots slots = 0;
    for (int i = 0; i < 100; i++)
        slots |= algo_bit(algo_choose_stake(&player, &view, &rng));
    return slots;
}

static void the_four_players_stake_as_the_paper_says([[maybe_unused]] void **mind) {
    assert_int_equal(stakes_of(ALGO_RANDOM), 0x1f);
    assert_int_equal(stakes_of(ALGO_LR), 0x11);
    assert_int_equal(stakes_of(ALGO_MID), 0x04);
    assert_int_equal(stakes_of(ALGO_AGENT), 0x01); // W0 or B1 would give away the cards to their left
}

static void a_miss_stays_with_its_card_as_the_row_grows([[maybe_unused]] void **mind) {
    AlgoTable table;
    algo_deal(&table, &(AlgoRules){.seats = 2, .numbers = 12, .deal = {1, 1}},
              (uint8_t[ALGO_MAX_CARDS]){9, 12, 1});
    assert_false(algo_attack(&table, 0, (AlgoCall){1, 10}));
    assert_int_equal(algo_draw(&table, 1), 1);
    AlgoRows rows;
    algo_public_rows(&table.board, 2, &rows);
    assert_false(rows.candidates[2] & algo_bit(10));
    algo_public_rows(&table.board, 1, &rows);
    assert_true(rows.candidates[2] & algo_bit(10));
}

static void tallies_repeat_under_every_seating([[maybe_unused]] void **mind) {
    g_autoptr(Rig) rig =
        rig_open(&algo_game, "{\"tables\": {"
                             "\"a\": {\"players\": [\"tuned\", [\"lr\", \"mid\"], \"agent\"]},"
                             "\"b\": {\"players\": [\"tuned\", \"lr\", \"lr\"], \"seating\": \"rotated\"},"
                             "\"c\": {\"players\": [\"mid\", \"lr\", \"lr\"], \"seating\": \"fixed\"}}}");
    assert_repeatable(rig, 10);
    g_autofree int64_t *tally = rig_play(rig, NULL, -1, 1, 50);
    assert_true(rig_metric(rig, tally, "c.mid.win_rate") == rig_metric(rig, tally, "c.seat1.win_rate"));
    assert_float_equal(
        rig_metric(rig, tally, "b.tuned.win_rate") + 2 * rig_metric(rig, tally, "b.lr.win_rate"), 1, 1e-6);
}

static void bad_settings_name_the_key([[maybe_unused]] void **mind) {
    static const char *const cases[][2] = {
        {"{'tables': {}}", "there is no table"},
        {"{'tables': {'t': {'players': ['lr']}}}", "tables.t.players: found 1 players"},
        {"{'tables': {'t': {'players': ['lr', 'agnet']}}}", "did you mean \"agent\""},
        {"{'tables': {'t': {'players': ['lr', []]}}}", "the list is empty"},
        {"{'tables': {'t': {'players': ['lr', ['mid', 'MID']]}}}", "twice"},
        {"{'tables': {'t': {'players': ['lr', 'lr'], 'deal': 13}}}", "tables.t: the deal needs more"},
        {"{'tables': {'t': {'players': ['lr', 'lr']}, 'u': {'players': ['lr', 'lr', 'lr']}}}",
         "as many as the first"},
        {"{'rules': {'extra_3': 1}, 'tables': {'t': {'players': ['lr', 'lr']}}}", "only 2 seats"},
        {"{'players': {'Mid': {}}, 'tables': {}}", "built-in player"},
        {"{'players': {'x': {'bluff': 2}}, 'tables': {}}", "players.x.bluff"},
        {"{'players': {'x': 'absent.json'}, 'tables': {}}", "cannot read"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *settings = g_strdelimit(g_strdup(cases[i][0]), "'", '"');
        GError *error = NULL;
        assert_null(rig_try(&algo_game, settings, &error));
        assert_refused(&error, cases[i][1]);
    }
}

int main(void) {
    AlgoMind mind;
    algo_mind_init(&mind);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(rounds_keep_the_rules, &mind),
        cmocka_unit_test_prestate(no_decision_depends_on_a_hidden_card, &mind),
        cmocka_unit_test(the_four_players_stake_as_the_paper_says),
        cmocka_unit_test(a_miss_stays_with_its_card_as_the_row_grows),
        cmocka_unit_test(tallies_repeat_under_every_seating),
        cmocka_unit_test(bad_settings_name_the_key),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    algo_mind_clear(&mind);
    return failures;
}
