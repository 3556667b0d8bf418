#include "worker/games/algo/round.h"

#include <string.h>

typedef struct {
    AlgoSetup setup;
    AlgoTable table;
    AlgoMind *mind;
    AlgoRound *round;
} Play;

static double public_entropy(const AlgoBoard *board, int seat) {
    AlgoRows rows;
    algo_public_rows(board, 2, &rows);
    return algo_entropy(&rows, algo_hidden_of(board, seat));
}

// The stake is chosen before the first attack, but only a miss shows it. So the player is asked only then,
// and is handed the view that it had at the start of the turn.
static int lose_stake(Play *play, const AlgoView *opening, int drawn) {
    int stake = drawn;
    if (play->setup.rules->stake == ALGO_STAKE_ANY || drawn == ALGO_NO_SLOT)
        stake = algo_choose_stake(play->setup.players[opening->seat], opening, &play->setup.stake_rng);
    algo_reveal(&play->table, stake);
    return stake;
}

static void make_attacks(Play *play, const AlgoView *opening, int drawn) {
    const int seat = opening->seat;
    AlgoView view;
    for (int made = 0; made < play->setup.rules->attack_limit; made++) {
        AlgoMove *move = &play->round->moves[play->round->move_count];
        *move = (AlgoMove){.seat = seat, .lost_stake = ALGO_NO_SLOT, .opens_turn = made == 0};
        algo_view(&play->table, seat, &view);
        if (!algo_choose_attack(play->setup.players[seat], &view, made > 0, play->mind,
                                &play->setup.attack_rng, &move->attack))
            return;
        play->round->move_count++;
        move->victim = algo_row_of(&view.board.rows, move->attack.call.slot);
        if (!algo_attack(&play->table, seat, move->attack.call)) {
            move->lost_stake = lose_stake(play, opening, drawn);
            return;
        }
        if (algo_has_won(&play->table.board, seat))
            return;
    }
}

static void play_turn(Play *play, int seat) {
    int drawn = algo_draw(&play->table, seat);
    AlgoView opening;
    algo_view(&play->table, seat, &opening);
    double secret = public_entropy(&play->table.board, seat);
    make_attacks(play, &opening, drawn);
    if (secret > 0)
        play->round->bits_leaked[seat] += secret - public_entropy(&play->table.board, seat);
}

void algo_play_round(const AlgoSetup *setup, AlgoMind *mind, AlgoRound *round) {
    Play play = {.setup = *setup, .mind = mind, .round = round};
    algo_deal(&play.table, setup->rules, setup->deck);
    round->move_count = 0;
    memset(round->bits_leaked, 0, sizeof round->bits_leaked);
    int seat = 0;
    for (; !algo_has_won(&play.table.board, seat); seat = algo_next_seat(&play.table.board, seat))
        play_turn(&play, seat);
    round->winner = seat;
}
