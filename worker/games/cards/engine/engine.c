// One game from start to end. Meson names the function and sets RICH for each build of this file.
#include "worker/games/cards/engine/random.h"
#include "worker/games/cards/engine/search.h"
#include "worker/games/cards/engine/setup.h"

INLINE Action choose_action(const Board *board, const Table *table, PlayerKind kind, Rng *rng, Plan *plan) {
    if (kind == PLAYER_RANDOM)
        return random_action(board, table->match, rng);
    return kind == PLAYER_VALUE ? value_action(board, table, rng, plan) : flat_mc_action(board, table, rng);
}

INLINE void play_turn(Board *board, Table *table, Rng *thought, const Spectator *spectator) {
    Record *record = table->record;
    PlayerKind kind = table->match->seats[board->mover].player.kind;
    Plan plan;
    Board before;
    plan.done = 0;
    record->turns++;
    if (spectator)
        before = *board;
    begin_turn(board, table);
    if (spectator)
        spectator->see(spectator->data, &before, NULL, board);
    for (int actions = 0; !board->fallen; actions++) {
        Action action =
            actions < ACTION_LIMIT ? choose_action(board, table, kind, thought, &plan) : end_action();
        record->actions++;
        if (action.kind == ACTION_PLAY)
            record->plays[board->mover][(uint8_t)board->hands[SIDE_OWN].cards[action.source]] += 1;
        if (spectator)
            before = *board;
        perform(board, table, action);
        if (spectator)
            spectator->see(spectator->data, &before, &action, board);
        if (action.kind == ACTION_END)
            break;
    }
}

void PLAY_GAME(const Match *match, const Dice *dice, const Spectator *spectator, Record *record) {
    Dice own = *dice;
    Table table;
    Board board;
    table.match = match;
    table.draws[0] = &own.decks[0];
    table.draws[1] = &own.decks[1];
    table.chance = &own.chance;
    table.record = record;
    table.rolls = table.fired = table.effort = 0;
    table.nesting = 0;
    set_up(&board, &table, dice->starter);
    for (;;) {
        play_turn(&board, &table, &own.thought, spectator);
        if (board.fallen || record->turns >= match->rules.turn_limit)
            break;
        change_mover(&board);
    }
    Side winner = board.fallen == ENEMY_HERO ? SIDE_OWN : SIDE_ENEMY;
    bool decided = count_of(board.fallen) == 1;
    record->winner = decided ? seat_of(&board, winner) : DRAWN_GAME;
    record->flawless = decided && board.health[hero_of(winner)] >= match->seats[record->winner].health;
}
