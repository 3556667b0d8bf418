#include "worker/games/algo/match.h"

enum { STREAM_DECK, STREAM_SEATS, STREAM_ATTACKS, STREAM_STAKES = STREAM_ATTACKS + ALGO_MAX_SEATS };

bool algo_match_prepare(AlgoMatch *match, const double *values, int scenario) {
    const AlgoGame *game = match->game;
    match->lineup = &game->lineups[scenario];
    match->rules = algo_tuned_rules(game, values, match->lineup);
    if (game->tuned != ALGO_NOBODY)
        tunable_apply(algo_player_fields, &values[game->first_weight], &match->tuned);
    return algo_rules_fit(&match->rules);
}

int algo_match_rounds(const AlgoMatch *match) {
    return match->lineup->seating == ALGO_ROTATED ? match->rules.seats : 1;
}

static void draw_order(const AlgoMatch *match, Rng rng, int order[ALGO_MAX_SEATS]) {
    for (int i = 0; i < match->rules.seats; i++) {
        const AlgoPool *place = &match->lineup->places[i];
        int seat = match->lineup->seating == ALGO_FIXED ? i : rng_below(&rng, i + 1);
        order[i] = order[seat];
        order[seat] = place->players[rng_below(&rng, place->count)];
    }
}

void algo_match_seat(AlgoMatch *match, uint64_t key, int64_t game, int round) {
    int order[ALGO_MAX_SEATS] = {};
    draw_order(match, rng_for_game(key, game, STREAM_SEATS), order);
    AlgoSetup *setup = &match->setup;
    *setup = (AlgoSetup){.rules = &match->rules,
                         .attack_rng = rng_for_game(key, game, STREAM_ATTACKS + round),
                         .stake_rng = rng_for_game(key, game, STREAM_STAKES + round)};
    Rng deck_rng = rng_for_game(key, game, STREAM_DECK);
    algo_shuffle(setup->deck, match->rules.numbers, &deck_rng);
    for (int seat = 0; seat < match->rules.seats; seat++) {
        int player = match->seated[seat] = order[(seat + round) % match->rules.seats];
        setup->players[seat] = player == match->game->tuned ? &match->tuned : &match->game->players[player];
    }
}
