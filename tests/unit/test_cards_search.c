// The engine from inside: the value player's shortcuts against a search without any, hidden cards, and the
// agreement of the engine's builds.
#define RICH 1
#include "tests/support/cards_support.h"
#include "worker/games/cards/card_game.h"
#include "worker/games/cards/engine/random.h"
#include "worker/games/cards/engine/search.h"

static const char thesis[] = THESIS_SETTINGS;
static const char fenland[] = "\"cards\": \"cards/fenland.csv\", \"rules\": {\"coin\": true}";

typedef void Visit(const Match *match, const Dice *dice, void *data);

static void for_each_game(const char *settings, const char *player, int games, Visit *visit, void *data) {
    g_autoptr(Rig) rig = rig_open(&cards_game, "{%s, \"player\": \"%s\"}", settings, player);
    const CardGame *game = rig->game.state;
    Assembly *assembly = assembly_new(game);
    for (int i = 0; i < affordable(games); i++) {
        assert_null(assemble(assembly, game, pairing_at(game, i % rig->game.spec.scenario_count), NULL));
        Dice dice = dice_for(7, i);
        visit(&assembly->match, &dice, data);
    }
    assembly_free(assembly);
}

static int32_t best_of_all_lines(Search *search, const Board *board, int depth);

static int32_t worth_of(Search *search, const Board *board, Action action, int depth) {
    Board after = *board;
    perform(&after, &search->table, action);
    if (depth == 1 || after.fallen || action.kind == ACTION_END)
        return score_board(search, &after);
    return best_of_all_lines(search, &after, depth - 1);
}

// Gives up, with any result, once it meets chance.
static int32_t best_of_all_lines(Search *search, const Board *board, int depth) {
    const Match *match = search->table.match;
    Options options = find_options(board, match);
    int32_t best = SCORE_LOSS;
    Action actions[SIDE_LANES * SIDE_LANES + SLOT_COUNT * (LANE_COUNT + 1)] = {end_action()};
    int count = 1;
    EACH_BIT (attacker, options.attackers)
        EACH_BIT (defender, defenders_for(&options, attacker))
            actions[count++] = attack_action(attacker, defender);
    EACH_BIT (slot, options.slots) {
        const MatchCard *card = card_in_slot(match, &board->hands[SIDE_OWN], slot);
        Group choices = battlecry_choices(board, match, card);
        EACH_BIT (way, ways_to_play(board, match, &options, card)) {
            actions[count] = card_action(card, slot, way);
            if (choices)
                actions[count].target = aim_battlecry(search, board, actions[count], card, choices);
            count++;
        }
    }
    while (count-- > 0 && !search->table.rolls) {
        int32_t worth = worth_of(search, board, actions[count], depth);
        best = MAX(best, worth);
    }
    return best;
}

typedef struct {
    const Match *match;
    int positions, worse, better;
} Audit;

static void audit_position(void *data, const Board *board, const Action *action,
                           [[maybe_unused]] const Board *after) {
    Audit *audit = data;
    if (!action)
        return;
    Rng rng = {1};
    Table table = {.match = audit->match};
    for (int seat = 0; seat < 2; seat++)
        memcpy(table.decks[seat], audit->match->seats[seat].deck, DECK_LIMIT);
    Search plain = {.seat = &audit->match->seats[board->mover]};
    imagine_table(&plain.table, &table, &rng);
    int32_t best = best_of_all_lines(&plain, board, SEARCH_DEPTH);
    if (plain.table.rolls)
        return;
    Options options = find_options(board, audit->match);
    Line line;
    search_line(board, &table, &options, &rng, SCORE_LOSS, &line);
    audit->positions++;
    audit->worse += line.score < best;
    audit->better += line.score > best;
}

static void audit_game(const Match *match, const Dice *dice, void *data) {
    Record record;
    ((Audit *)data)->match = match;
    engine_for(match)(match, dice, &(Spectator){audit_position, data}, &record);
}

// The shortcuts may miss the rare line that gains by a self-inflicted loss, or by where a minion stands.
static void audit_search(const char *settings, int games) {
    Audit audit = {};
    for_each_game(settings, "value", games, audit_game, &audit);
    print_message("%d positions without chance: %d worse, %d better\n", audit.positions, audit.worse,
                  audit.better);
    assert_true(audit.positions > 10 * affordable(games));
    assert_true(audit.worse + audit.better <= 1 + audit.positions / 400);
}

static void shortcuts_keep_the_best_score(void **) {
    audit_search(thesis, 300);
    audit_search(fenland, 56);
    g_autofree char *folder = reference_path("cards/basic");
    if (folder) {
        g_autofree char *basic =
            g_strdup_printf("\"cards\": \"%s/cards\", \"decks\": \"%s/decks\"", folder, folder);
        audit_search(basic, 66);
    }
}

static void compare_builds(const Match *match, const Dice *dice, [[maybe_unused]] void *data) {
    PlayGame *builds[] = {cards_play_rich_generic, match->rich ? NULL : cards_play_plain_generic};
    Record expected = {};
    engine_for(match)(match, dice, NULL, &expected);
    for (size_t i = 0; i < G_N_ELEMENTS(builds) && builds[i]; i++) {
        Record record = {};
        builds[i](match, dice, NULL, &record);
        assert_int_equal(record.winner, expected.winner);
        assert_int_equal(record.actions, expected.actions);
        assert_memory_equal(record.plays, expected.plays, sizeof record.plays);
        assert_memory_equal(record.first_drawn, expected.first_drawn, sizeof record.first_drawn);
    }
}

static void builds_play_the_same_games(void **) {
    for_each_game(thesis, "value", 600, compare_builds, NULL);
    for_each_game(thesis, "random", 600, compare_builds, NULL);
    for_each_game(fenland, "value", 56, compare_builds, NULL);
    for_each_game(fenland, "random", 560, compare_builds, NULL);
}

typedef struct {
    const Match *match;
    int exchanges;
} Peek;

// Gives the mover's choices by playouts and by search, when the enemy's unseen cards are `offset` on in its
// deck.
static void choose_against(const Match *match, Board board, int offset, Action *choices) {
    Record record = {};
    Table table = {.match = match, .record = &record};
    Hand *enemy = &board.hands[SIDE_ENEMY];
    const Seat *seat = &match->seats[!board.mover];
    memcpy(table.decks[board.mover], match->seats[board.mover].deck, DECK_LIMIT);
    enemy->drawn = 0;
    for (int i = 0; i < seat->deck_size; i++)
        table.decks[!board.mover][i] = seat->deck[(i + offset) % seat->deck_size];
    EACH_BIT (slot, cards_held(enemy) & enemy->unseen)
        put_in_slot(enemy, slot, match, table.decks[!board.mover][enemy->drawn++], true);
    choices[0] = flat_mc_action(&board, &table, &(Rng){1});
    choices[1] = value_action(&board, &table, &(Rng){1}, &(Plan){});
}

static void peek_position(void *data, [[maybe_unused]] const Board *before, const Action *action,
                          const Board *board) {
    Peek *peek = data;
    Action choices[2][2];
    if (action || board->fallen)
        return;
    choose_against(peek->match, *board, 0, choices[0]);
    choose_against(peek->match, *board, 7, choices[1]);
    assert_memory_equal(choices[0], choices[1], sizeof choices[0]);
    peek->exchanges++;
}

static void peek_game(const Match *match, const Dice *dice, void *data) {
    Record record;
    ((Peek *)data)->match = match;
    engine_for(match)(match, dice, &(Spectator){peek_position, data}, &record);
}

static void players_do_not_see_hidden_cards(void **) {
    Peek peek = {};
    g_autofree char *settings = g_strconcat(thesis, ", \"playouts\": 5", NULL);
    for_each_game(settings, "value", 9, peek_game, &peek);
    for_each_game("\"cards\": \"../tests/data/cards-spies.csv\", \"playouts\": 2", "value", 6, peek_game,
                  &peek);
    assert_true(peek.exchanges > 10);
}

static void check_action(void *data, const Board *before, const Action *action, const Board *) {
    const Match *match = data;
    if (!action || action->kind == ACTION_END)
        return;
    Options options = find_options(before, match);
    if (action->kind == ACTION_ATTACK) {
        assert_true(options.attackers >> action->source & 1);
        assert_true(defenders_for(&options, action->source) >> action->target & 1);
        return;
    }
    assert_true(options.slots >> action->source & 1);
    const MatchCard *card = card_in_slot(match, &before->hands[SIDE_OWN], action->source);
    int way = card->card.type == CARD_MINION ? action->after : action->target;
    assert_true(ways_to_play(before, match, &options, card) >> way & 1);
}

static void check_game(const Match *match, const Dice *dice, void *) {
    Record record;
    engine_for(match)(match, dice, &(Spectator){check_action, (void *)match}, &record);
}

// With small hands a spy often copies the only card there is, which the player has merely guessed.
static void a_plan_is_followed_only_while_it_is_legal(void **) {
    const char *spies =
        "\"cards\": \"../tests/data/cards-spies.csv\", \"rules\": {\"first_hand\": 1, \"second_hand\": 1}";
    for_each_game(spies, "value", 400, check_game, NULL);
    for_each_game(thesis, "value", 300, check_game, NULL);
    for_each_game(fenland, "value", 112, check_game, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_is_followed_only_while_it_is_legal),
        cmocka_unit_test(shortcuts_keep_the_best_score),
        cmocka_unit_test(builds_play_the_same_games),
        cmocka_unit_test(players_do_not_see_hidden_cards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
