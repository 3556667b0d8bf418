// Each rule on a board set up for it. The cards are written in the short effect language.
#define RICH 1
#include "tests/support/cards_support.h"
#include "worker/games/cards/card_game.h"
#include "worker/games/cards/engine/setup.h"

typedef struct {
    Rig *rig;
    Assembly *assembly;
    Rng rng;
    Record record;
    Table table;
    Board board;
} Duel;

static Duel *duel_of(void **state) {
    Duel *duel = *state;
    duel->table = (Table){&duel->assembly->match, {&duel->rng, &duel->rng}, &duel->rng, &duel->record};
    set_up(&duel->board, &duel->table, 0);
    return duel;
}

static int number_of(const Duel *duel, const char *name) {
    int card = card_set_find_card(((const CardGame *)duel->rig->game.state)->set, name, NULL);
    assert_true(card != NO_CARD);
    return duel->assembly->numbers[card];
}

static Hand *own_hand(Duel *duel) {
    return &duel->board.hands[SIDE_OWN];
}

static Group ways_of(Duel *duel, const char *name) {
    Options options = find_options(&duel->board, duel->table.match);
    return ways_to_play(&duel->board, duel->table.match, &options,
                        &duel->table.match->cards[number_of(duel, name)]);
}

// Gives the lane of a minion that it brings, which goes to the right end.
static int play(Duel *duel, const char *name, int target) {
    Board *board = &duel->board;
    Group before = board->present;
    assert_true(add_to_hand(own_hand(duel), duel->table.match, number_of(duel, name), false));
    perform(board, &duel->table,
            (Action){ACTION_PLAY, last_of(own_hand(duel)->held), target, end_of_row(board, SIDE_OWN)});
    return last_of((board->present & ~before) | 1);
}

static int put(Duel *duel, const char *name) {
    return play(duel, name, NO_LANE);
}

static void pass_turn(Duel *duel) {
    end_turn(&duel->board, &duel->table);
    change_mover(&duel->board);
    begin_turn(&duel->board, &duel->table);
}

// A minion of the enemy's.
static int face(Duel *duel, const char *name) {
    change_mover(&duel->board);
    int lane = put(duel, name);
    change_mover(&duel->board);
    return lane - SIDE_LANES;
}

static bool stands(const Duel *duel, int lane) {
    return duel->board.present >> lane & 1;
}

static Group defenders(const Duel *duel, int attacker) {
    Options options = find_options(&duel->board, duel->table.match);
    return options.attackers >> attacker & 1 ? defenders_for(&options, attacker) : 0;
}

#define assert_stats(duel, lane, expected_attack, expected_health)                                           \
    do {                                                                                                     \
        assert_true(stands(duel, lane));                                                                     \
        assert_int_equal((duel)->board.attack[lane], expected_attack);                                       \
        assert_int_equal((duel)->board.health[lane], expected_health);                                       \
    } while (false)

static void a_deathrattle_summons_into_a_full_row(void **state) {
    Duel *duel = duel_of(state);
    int egg = put(duel, "Egg");
    for (int i = 0; i < 6; i++)
        put(duel, "Ox");
    assert_int_equal(ways_of(duel, "Ox"), 0);
    play(duel, "Kill", egg);
    assert_stats(duel, egg, 4, 5);
    assert_int_equal(count_of(duel->board.present & OWN_MINIONS), 7);
}

static void deathrattles_set_each_other_off(void **state) {
    Duel *duel = duel_of(state);
    int first = put(duel, "Keg");
    face(duel, "Keg");
    int ox = face(duel, "Ox");
    play(duel, "Kill", first);
    assert_stats(duel, ox, 4, 1);
    assert_int_equal(count_of(duel->board.present & MINIONS), 1);
}

static void silence_takes_buffs_and_abilities_but_not_auras(void **state) {
    Duel *duel = duel_of(state);
    int egg = put(duel, "Egg");
    int captain = put(duel, "Captain");
    play(duel, "Bless", egg);
    assert_stats(duel, egg, 3, 4);
    play(duel, "Hush", egg);
    assert_stats(duel, egg, 1, 2);
    assert_false(duel->board.traits[egg] & TRAIT_TAUNT);
    play(duel, "Hush", captain);
    assert_stats(duel, egg, 0, 1);
    play(duel, "Kill", egg);
    assert_int_equal(duel->board.present & MINIONS, 1U << captain);
}

static void stealth_hides_a_minion_until_it_attacks(void **state) {
    Duel *duel = duel_of(state);
    int spy = face(duel, "Spy");
    int runner = put(duel, "Runner");
    assert_int_equal(defenders(duel, runner), ENEMY_HERO); // even its taunt does not count
    assert_false(ways_of(duel, "Kill") >> spy & 1);
    pass_turn(duel);
    assert_true(ways_of(duel, "Kill") >> (spy + SIDE_LANES) & 1);
    attack(&duel->board, &duel->table, spy + SIDE_LANES, ENEMY_HERO_LANE);
    pass_turn(duel);
    assert_int_equal(defenders(duel, runner), 1U << spy);
}

static void a_shield_stops_one_hit_and_its_trigger(void **state) {
    Duel *duel = duel_of(state);
    int golem = put(duel, "Golem");
    play(duel, "Zap", golem);
    assert_stats(duel, golem, 2, 6);
    put(duel, "Scholar");
    play(duel, "Zap", golem);
    assert_stats(duel, golem, 4, 3);
}

static void a_frozen_minion_misses_one_turn(void **state) {
    Duel *duel = duel_of(state);
    int crab = face(duel, "Crab");
    int runner = put(duel, "Runner");
    attack(&duel->board, &duel->table, runner, crab);
    for (int turn = 1; turn <= 2; turn++) {
        pass_turn(duel);
        pass_turn(duel);
        assert_int_equal(defenders(duel, runner) != 0, turn == 2);
    }
}

static void losing_an_aura_never_kills_or_takes_a_minion_s_own_keyword(void **state) {
    Duel *duel = duel_of(state);
    int captain = put(duel, "Captain");
    int ox = put(duel, "Ox");
    int runner = put(duel, "Runner");
    int herder = put(duel, "Herder");
    assert_true(defenders(duel, ox));
    play(duel, "Zap", ox);
    play(duel, "Zap", ox);
    assert_stats(duel, ox, 5, 2);
    play(duel, "Kill", captain);
    play(duel, "Kill", herder);
    assert_stats(duel, ox, 4, 2);
    assert_false(defenders(duel, ox));
    assert_true(defenders(duel, runner));
}

static void neighbours_change_when_the_row_closes_up(void **state) {
    Duel *duel = duel_of(state);
    int far = put(duel, "Ox");
    int near = put(duel, "Ox");
    put(duel, "Drummer");
    assert_stats(duel, far, 4, 5);
    assert_stats(duel, near, 6, 5);
    play(duel, "Kill", near);
    assert_stats(duel, far, 6, 5);
}

static void a_weapon_wears_out_and_armour_absorbs_the_answer(void **state) {
    Duel *duel = duel_of(state);
    int ox = face(duel, "Ox");
    put(duel, "Axe");
    put(duel, "Brace");
    attack(&duel->board, &duel->table, OWN_HERO_LANE, ox);
    assert_stats(duel, ox, 4, 1);
    assert_stats(duel, OWN_HERO_LANE, 4, 29);
    pass_turn(duel);
    pass_turn(duel);
    assert_stats(duel, OWN_HERO_LANE, 3, 29);
    attack(&duel->board, &duel->table, OWN_HERO_LANE, ENEMY_HERO_LANE);
    assert_stats(duel, OWN_HERO_LANE, 0, 29);
    assert_int_equal(duel->board.health[ENEMY_HERO_LANE], 27);
}

static void an_attached_effect_works_for_its_caster(void **state) {
    Duel *duel = duel_of(state);
    int ox = face(duel, "Ox");
    play(duel, "Rot", ox);
    pass_turn(duel);
    assert_true(stands(duel, ox + SIDE_LANES));
    pass_turn(duel);
    assert_false(stands(duel, ox));
}

static void a_stolen_minion_brings_its_aura(void **state) {
    Duel *duel = duel_of(state);
    int theirs = face(duel, "Ox");
    int ours = put(duel, "Ox");
    int captain = play(duel, "Lure", face(duel, "Captain"));
    assert_stats(duel, theirs, 4, 5);
    assert_stats(duel, ours, 5, 6);
    assert_false(defenders(duel, captain));
}

static void conditions_and_amounts_read_the_board(void **state) {
    Duel *duel = duel_of(state);
    play(duel, "Hunt", ENEMY_HERO_LANE);
    assert_int_equal(duel->board.health[ENEMY_HERO_LANE], 29);
    assert_int_equal(ways_of(duel, "Volley"), 0);
    put(duel, "Ox");
    put(duel, "Ox");
    play(duel, "Hunt", ENEMY_HERO_LANE);
    assert_int_equal(duel->board.health[ENEMY_HERO_LANE], 21);
    assert_int_equal(count_of(cards_held(own_hand(duel))), 1);
}

static void random_targets_differ(void **state) {
    for (int trial = 0; trial < 20; trial++) {
        Duel *duel = duel_of(state);
        int oxen[] = {face(duel, "Ox"), face(duel, "Ox")};
        assert_int_not_equal(ways_of(duel, "Volley"), 0);
        put(duel, "Volley");
        assert_stats(duel, oxen[0], 4, 3);
        assert_stats(duel, oxen[1], 4, 3);
    }
}

static void endless_triggers_stop(void **state) {
    Duel *duel = duel_of(state);
    int phoenix = put(duel, "Phoenix");
    put(duel, "Reaper");
    play(duel, "Kill", phoenix);
    assert_int_equal(duel->table.fuel, 0);
}

// Each new minion stands to the right of the last, and the oldest leaves.
static void a_row_keeps_its_order_through_any_number_of_summonings(void **state) {
    Duel *duel = duel_of(state);
    int row[3] = {put(duel, "Ox"), put(duel, "Ox")};
    for (int i = 0; i < 2 * STAT_LIMIT; i++) {
        row[2] = put(duel, "Ox");
        assert_int_equal(neighbours(&duel->board, row[1]), 1U << row[0] | 1U << row[2]);
        play(duel, "Kill", row[0]);
        row[0] = row[1];
        row[1] = row[2];
    }
}

static void killing_both_heroes_is_a_draw(void **state) {
    Duel *duel = duel_of(state);
    put(duel, "Doom");
    assert_int_equal(duel->board.fallen, HEROES);
}

static int open_duel(void **state) {
    Duel *duel = aligned_alloc(_Alignof(Duel), sizeof(Duel));
    *duel = (Duel){rig_open(&cards_game,
                            "{\"cards\": \"../tests/data/cards-rules.csv\", \"matchups\": [[\"All\", "
                            "\"All\"]], \"rules\": {\"first_hand\": 0, \"second_hand\": 0}}")};
    const CardGame *game = duel->rig->game.state;
    duel->assembly = assembly_new(game);
    *state = duel;
    return assemble(duel->assembly, game, pairing_at(game, 0), NULL) != NULL;
}

static int close_duel(void **state) {
    Duel *duel = *state;
    assembly_free(duel->assembly);
    rig_free(duel->rig);
    free(duel);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deathrattle_summons_into_a_full_row),
        cmocka_unit_test(deathrattles_set_each_other_off),
        cmocka_unit_test(silence_takes_buffs_and_abilities_but_not_auras),
        cmocka_unit_test(stealth_hides_a_minion_until_it_attacks),
        cmocka_unit_test(a_shield_stops_one_hit_and_its_trigger),
        cmocka_unit_test(a_frozen_minion_misses_one_turn),
        cmocka_unit_test(losing_an_aura_never_kills_or_takes_a_minion_s_own_keyword),
        cmocka_unit_test(neighbours_change_when_the_row_closes_up),
        cmocka_unit_test(a_weapon_wears_out_and_armour_absorbs_the_answer),
        cmocka_unit_test(an_attached_effect_works_for_its_caster),
        cmocka_unit_test(a_stolen_minion_brings_its_aura),
        cmocka_unit_test(conditions_and_amounts_read_the_board),
        cmocka_unit_test(random_targets_differ),
        cmocka_unit_test(endless_triggers_stop),
        cmocka_unit_test(a_row_keeps_its_order_through_any_number_of_summonings),
        cmocka_unit_test(killing_both_heroes_is_a_draw),
    };
    return cmocka_run_group_tests(tests, open_duel, close_duel);
}
