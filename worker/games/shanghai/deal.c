#include "worker/games/shanghai/deal.h"

#include "common/error.h"
#include "worker/games/shanghai/pile.h"

enum { BUILD_ATTEMPTS = 400, ATTEMPTS_PER_RIVAL = 10 };

void shuffle_kinds(Kind *kinds, int count, Rng *rng) {
    for (int i = 1; i < count; i++) {
        int other = rng_below(rng, i + 1);
        Kind kind = kinds[i];
        kinds[i] = kinds[other];
        kinds[other] = kind;
    }
}

void deal_shuffled(const Layout *layout, Rng *rng, Kind *deal) {
    for (int tile = 0; tile < layout->tiles; tile++)
        deal[tile] = (Kind)(tile / 4);
    shuffle_kinds(deal, layout->tiles, rng);
}

// Takes a random tile out of the pile's queue: the heaviest of it and its random rivals.
static Tile pick_free(Pile *pile, const Layout *layout, int rivals, Rng *rng) {
    Tile *free = &pile->freed[pile->head];
    int count = pile->tail - pile->head;
    int chosen = rng_below(rng, count);
    for (int i = 0; i < rivals; i++) {
        int rival = rng_below(rng, count);
        if (layout->weight[free[rival]] > layout->weight[free[chosen]])
            chosen = rival;
    }
    Tile tile = free[chosen];
    free[chosen] = pile_next_freed(pile);
    return tile;
}

bool deal_built(const Layout *layout, Rng *rng, Kind *deal) {
    Kind labels[MAX_TILES / 2];
    int pairs = layout->tiles / 2;
    for (int pair = 0; pair < pairs; pair++)
        labels[pair] = (Kind)(pair / 2);
    shuffle_kinds(labels, pairs, rng);
    // Dead ends come from leaving a tall stack to the end, so later attempts lean towards heavy tiles.
    for (int attempt = 0; attempt < BUILD_ATTEMPTS; attempt++) {
        Pile pile;
        pile_start(&pile, layout);
        int pair = 0;
        for (; pair < pairs && pile.tail - pile.head >= 2; pair++) {
            Tile first = pick_free(&pile, layout, attempt / ATTEMPTS_PER_RIVAL, rng);
            Tile second = pick_free(&pile, layout, attempt / ATTEMPTS_PER_RIVAL, rng);
            deal[first] = deal[second] = labels[pair];
            pile_lift(&pile, layout, first);
            pile_lift(&pile, layout, second);
        }
        if (pair == pairs)
            return true;
    }
    return false;
}

bool deal_solvable(const Layout *layout, Solver *solver, int shuffles, Rng *rng, Kind *deal, GError **error) {
    // Where the solver cannot decide, more shuffles would only be slow.
    Verdict verdict = UNSOLVABLE;
    for (int i = 0; i < shuffles && verdict == UNSOLVABLE; i++) {
        deal_shuffled(layout, rng, deal);
        verdict = solver_solve(solver, deal, NULL, 0);
    }
    return verdict == SOLVABLE || deal_built(layout, rng, deal) ||
           fail_input(error,
                      "no solvable deal was found for this layout: even if any two free tiles matched, %d "
                      "attempts to clear it got stuck",
                      BUILD_ATTEMPTS);
}

int deal_miscounted_kind(const Layout *layout, const Kind *deal) {
    int counts[MAX_KINDS] = {};
    for (int tile = 0; tile < layout->tiles; tile++)
        counts[deal[tile]]++;
    for (int kind = 0; kind < layout->kinds; kind++)
        if (counts[kind] != layout_kind_size(layout, kind))
            return kind;
    return -1;
}
