#include "worker/games/algo/tally.h"

#include <math.h>

constexpr double resolution = 1e-4; // of probabilities and bits

static double win_rate(const int64_t *tally, int member) {
    return (double)tally[algo_counter(member, ALGO_WINS)] / (double)tally[algo_counter(member, ALGO_SEATED)];
}

static double lead([[maybe_unused]] const void *game, const int64_t *tally, int rival) {
    return win_rate(tally, 0) - win_rate(tally, rival);
}

static void declare_player(Spec *spec, const char *name, int member) {
    static const char *const counters[] = {"seated", "wins",     "turns",    "attacks",
                                           "hits",   "attacked", "defended", "leaked"};
    int first = algo_counter(member, 0);
    for (int i = 0; i < ALGO_PLAYER_COUNTERS; i++)
        spec_add_counter(spec, "%s.%s", name, counters[i]);
    spec_add_mean(spec, first + ALGO_WINS, first + ALGO_SEATED, 1, "%s.win_rate", name);
    for (int i = ALGO_ATTACKS; i <= ALGO_DEFENDED; i++)
        spec_add_mean(spec, first + i, first + ALGO_SEATED, 1, "%s.%s", name, counters[i]);
    spec_add_mean(spec, first + ALGO_HITS, first + ALGO_ATTACKS, 1, "%s.success", name);
    spec_add_mean(spec, first + ALGO_DEFENDED, first + ALGO_ATTACKED, 1, "%s.defence", name);
    spec_add_mean(spec, first + ALGO_LEAKED, first + ALGO_TURNS, resolution, "%s.leak", name);
}

void algo_declare_metrics(Spec *spec, const AlgoGame *game, const AlgoLineup *lineup) {
    static const char *const counters[] = {"rounds", "attacks", "hits", "predicted", "blind"};
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
        spec_add_counter(spec, "%s", counters[i]);
    if (lineup->cast.count > 1)
        spec_add_derived(spec, lead, 1, "lead");
    spec_add_mean(spec, ALGO_ALL_ATTACKS, ALGO_ROUNDS, 1, "length");
    spec_add_mean(spec, ALGO_ALL_HITS, ALGO_ALL_ATTACKS, 1, "success");
    spec_add_mean(spec, ALGO_PREDICTED, ALGO_ALL_ATTACKS, resolution, "predicted_success");
    spec_add_mean(spec, ALGO_BLIND, ALGO_ALL_ATTACKS, 1, "blind");
    for (int seat = 0; seat < ALGO_MAX_SEATS; seat++) {
        int wins = spec_add_counter(spec, "seat%d.wins", seat + 1);
        if (seat < game->seats)
            spec_add_mean(spec, wins, ALGO_ROUNDS, 1, "seat%d.win_rate", seat + 1);
    }
    for (int member = 0; member < lineup->cast.count; member++)
        declare_player(spec, game->names[lineup->cast.players[member]], member);
}

void algo_count_round(const AlgoMatch *match, const AlgoRound *round, int64_t *tally) {
    int64_t *of_seat[ALGO_MAX_SEATS] = {};
    for (int seat = 0; seat < match->rules.seats; seat++) {
        of_seat[seat] = &tally[algo_counter(algo_pool_find(&match->lineup->cast, match->seated[seat]), 0)];
        of_seat[seat][ALGO_SEATED]++;
        of_seat[seat][ALGO_WINS] += seat == round->winner;
        of_seat[seat][ALGO_LEAKED] += llrint(round->bits_leaked[seat] / resolution);
    }
    tally[ALGO_ROUNDS]++;
    tally[ALGO_SEAT_WINS + round->winner]++;
    for (const AlgoMove *move = round->moves; move < round->moves + round->move_count; move++) {
        bool hit = move->lost_stake == ALGO_NO_SLOT;
        tally[ALGO_ALL_ATTACKS]++;
        tally[ALGO_ALL_HITS] += hit;
        tally[ALGO_PREDICTED] += llrint(move->attack.chance / resolution);
        tally[ALGO_BLIND] += move->attack.blind;
        of_seat[move->seat][ALGO_TURNS] += move->opens_turn;
        of_seat[move->seat][ALGO_ATTACKS]++;
        of_seat[move->seat][ALGO_HITS] += hit;
        of_seat[move->victim][ALGO_ATTACKED]++;
        of_seat[move->victim][ALGO_DEFENDED] += !hit;
    }
}
