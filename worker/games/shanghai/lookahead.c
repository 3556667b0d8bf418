#include "worker/games/shanghai/lookahead.h"

#include <math.h>

// Play-outs are nearly all of the strong solver's time, and mispredicted branches would be most of theirs.
// So each kind has a state, which a table turns into an offer, and a move is just the greatest offer.
//
// State: kind << 5 | HALF | its members (tiles 0 to 3) that are free.
// Offer: SAFE | noisy weight << 13 | FATAL | kind << 4 | the two members to take; 0 if it has no move.
// A FATAL move leaves the kind's other two tiles one over the other, so there is no need to play on.
enum { MEMBERS = 15, HALF = 16, STATES = 32, FATAL = 1 << 12, NOISE_STEPS = 32, SAFE = 1 << 30, LANES = 4 };

// Positions that play-outs have passed through, by hash. The bits that pick the entry are free to hold a
// move.
enum { FOOTPRINTS = 2048 };
G_STATIC_ASSERT((int)MAX_MOVES <= (int)FOOTPRINTS);

// All that a filling may depend on.
typedef struct {
    const Layout *layout;
    const Pile *pile;
    int hidden_count, suspect_count, tiles_left;
    int forgotten; // half kinds that are not recalled; the number of tiles gives it away
    Tile hidden[MAX_TILES];
    Kind suspects[MAX_KINDS];    // the kinds that might be among them
    uint16_t left[MAX_KINDS];    // tiles of each kind, if it is not among them
    uint16_t visible[MAX_KINDS]; // these are a kind's first members
    uint16_t state[MAX_KINDS];
    uint16_t slot_of[MAX_TILES]; // 4 x kind + member
    Tile tile_in[MAX_TILES];     // by slot
} View;

// One guess at the truth. Its noise is drawn once for each pair, so a position always plays out the same way.
typedef struct {
    uint64_t hash;
    bool hopeless; // the last two tiles of some kind are stacked
    uint16_t state[MAX_KINDS];
    uint16_t slot_of[MAX_TILES];
    Tile tile_in[MAX_TILES];
    bool cleared[MAX_MOVES];
    uint32_t offers[MAX_KINDS * STATES];
} Filling;

struct Lookahead {
    int count;
    uint32_t noise; // in NOISE_STEPS
    View view;
    Rng hashes; // not the game's stream, which other deals share: no two fillings may ever get the same
    uint64_t tile_hash[MAX_TILES];
    uint64_t footprints[FOOTPRINTS];
    Filling fillings[];
};

static const unsigned MEMBER_BIT[4] = {1, 2, 4, 8};
// Pair p and pair 5 - p make up a kind.
static const uint8_t PAIRS[6][2] = {{0, 1}, {0, 2}, {1, 2}, {0, 3}, {1, 3}, {2, 3}};

static uint32_t members_of(int pair) {
    return 1U << PAIRS[pair][0] | 1U << PAIRS[pair][1];
}

Lookahead *lookahead_new(int fillings, double noise) {
    Lookahead *lookahead = g_malloc0(sizeof(Lookahead) + (size_t)fillings * sizeof(Filling));
    lookahead->count = fillings;
    lookahead->noise = (uint32_t)round(noise * NOISE_STEPS);
    for (int tile = 0; tile < MAX_TILES; tile++)
        lookahead->tile_hash[tile] = rng_next(&lookahead->hashes);
    for (int i = 0; i < fillings; i++)
        for (uint32_t kind = 0; kind < MAX_KINDS; kind++) {
            uint32_t *offers = &lookahead->fillings[i].offers[kind * STATES];
            offers[MEMBERS] = SAFE | kind << 4 | members_of(0);
            for (int pair = 0; pair < 6; pair++)
                offers[HALF | members_of(pair)] = SAFE | kind << 4 | members_of(pair);
        }
    return lookahead;
}

static void observe_tiles(View *view, const Match *match) {
    for (int tile = 0; tile < view->layout->tiles; tile++) {
        if (!match->present[tile])
            continue;
        Kind face = match_face(match, (Tile)tile);
        if (face == HIDDEN_FACE) {
            view->hidden[view->hidden_count++] = (Tile)tile;
            continue;
        }
        int member = view->visible[face]++;
        view->state[face] |= blocks_leave_free(view->pile->blocks[tile]) << member;
        view->slot_of[tile] = (uint16_t)(4 * face + member);
        view->tile_in[4 * face + member] = (Tile)tile;
    }
}

// Nothing else here reads the real game.
static void observe(View *view, const Match *match) {
    view->layout = match->board.layout;
    view->pile = &match->board.pile;
    view->tiles_left = match->board.left;
    view->hidden_count = view->suspect_count = 0;
    for (int kind = 0; kind < view->layout->kinds; kind++) {
        view->visible[kind] = 0;
        view->state[kind] = (uint16_t)(kind * STATES);
    }
    observe_tiles(view, match);
    int believed = 0;
    for (int kind = 0; kind < view->layout->kinds; kind++) {
        bool finished = match->board.kinds[kind].left == 0;
        view->left[kind] = finished ? 0 : match_knows_last_pair(match, kind) ? 2 : 4;
        believed += view->left[kind];
        if (view->left[kind] < 4)
            view->state[kind] |= HALF;
        else if (view->visible[kind] <= 2)
            view->suspects[view->suspect_count++] = (Kind)kind;
    }
    view->forgotten = (believed - view->tiles_left) / 2;
}

// Draws without replacement from the `count` items of `pool`, and leaves the draw at its end.
static uint16_t draw(uint16_t *pool, int count, Rng *rng) {
    int index = rng_below(rng, count);
    uint16_t drawn = pool[index];
    pool[index] = pool[count - 1];
    pool[count - 1] = drawn;
    return drawn;
}

static void guess_faces(Filling *filling, View *view, Rng *rng) {
    const Layout *layout = view->layout;
    memcpy(filling->state, view->state, (size_t)layout->kinds * sizeof(uint16_t));
    memcpy(filling->slot_of, view->slot_of, (size_t)layout->tiles * sizeof(uint16_t));
    memcpy(filling->tile_in, view->tile_in, (size_t)layout->tiles * sizeof(Tile));
    for (int i = 0; i < view->forgotten; i++)
        filling->state[draw(view->suspects, view->suspect_count - i, rng)] |= HALF;
    uint16_t unseen[MAX_TILES + 4];
    int count = 0;
    for (int kind = 0; kind < layout->kinds; kind++) {
        for (int i = 0; i < 4; i++)
            unseen[count + i] = (uint16_t)(4 * kind + view->visible[kind] + i);
        count += MIN(view->left[kind], filling->state[kind] & HALF ? 2 : 4) - view->visible[kind];
    }
    for (; count > 0; count--) {
        uint16_t slot = draw(unseen, count, rng);
        filling->slot_of[view->hidden[count - 1]] = slot;
        filling->tile_in[slot] = view->hidden[count - 1];
    }
}

static uint32_t fatality(const Layout *layout, const Tile *tiles, int pair_left) {
    return layout_stacked(layout, tiles[PAIRS[pair_left][0]], tiles[PAIRS[pair_left][1]]) ? FATAL : 0;
}

// What a whole kind offers when two or three of its tiles are free.
static void price_pairs(Filling *filling, const Layout *layout, uint32_t kind, uint32_t noise, Rng *rng) {
    const Tile *tiles = &filling->tile_in[4 * kind];
    uint32_t *offers = &filling->offers[kind * STATES];
    uint64_t bits = rng_next(rng);
#pragma GCC unroll 6
    for (int pair = 0; pair < 6; pair++, bits >>= 10) {
        uint32_t weight = (uint32_t)move_weight(layout, (Move){tiles[PAIRS[pair][0]], tiles[PAIRS[pair][1]]});
        uint32_t score = weight * NOISE_STEPS + ((uint32_t)(bits & 1023) * noise >> 10);
        offers[members_of(pair)] =
            score << 13 | fatality(layout, tiles, 5 - pair) | kind << 4 | members_of(pair);
    }
    for (unsigned missing = 1; missing <= 8; missing <<= 1) {
        unsigned three = MEMBERS ^ missing;
        uint32_t best = 0;
        for (int pair = 0; pair < 6; pair++)
            if (!(members_of(pair) & missing))
                best = MAX(best, offers[members_of(pair)]);
        offers[three] = best;
    }
}

static void guess(Lookahead *lookahead, Filling *filling, Rng *rng) {
    const Layout *layout = lookahead->view.layout;
    guess_faces(filling, &lookahead->view, rng);
    filling->hopeless = false;
    for (int kind = 0; kind < layout->kinds; kind++) {
        if (!(filling->state[kind] & HALF))
            price_pairs(filling, layout, (uint32_t)kind, lookahead->noise, rng);
        else if (lookahead->view.left[kind] > 0)
            filling->hopeless |= fatality(layout, &filling->tile_in[4 * kind], 0) != 0;
    }
    filling->hash = rng_next(&lookahead->hashes);
}

typedef struct {
    uint16_t blocks[MAX_TILES];
    uint16_t state[MAX_KINDS];
    uint32_t offer[MAX_KINDS];
} Playout;

// Follows one group of links of each tile of a pair. All addresses are read before anything is written, as
// processors that may not let a load overtake a store would else take the links one at a time.
static inline void follow_links(Playout *playout, const Filling *filling, const Link *first,
                                const Link *second) {
    Link links[2 * LINK_GROUP];
    unsigned slots[2 * LINK_GROUP];
#pragma GCC unroll 6
    for (int i = 0; i < 2 * LINK_GROUP; i++) {
        links[i] = i < LINK_GROUP ? first[i] : second[i - LINK_GROUP];
        slots[i] = filling->slot_of[links[i].tile];
    }
#pragma GCC unroll 6
    for (int i = 0; i < 2 * LINK_GROUP; i++) {
        unsigned kind = slots[i] / 4;
        unsigned state = playout->state[kind] |
                         (-(unsigned)link_release(links[i], playout->blocks) & MEMBER_BIT[slots[i] % 4]);
        playout->state[kind] = (uint16_t)state;
        playout->offer[kind] = filling->offers[state];
    }
}

static inline uint32_t best_offer(const Playout *playout, int kinds) {
    uint32_t best[LANES] = {};
    for (int kind = 0; kind < kinds; kind += LANES)
        for (int lane = 0; lane < LANES; lane++)
            best[lane] = MAX(best[lane], playout->offer[kind + lane]);
    return MAX(MAX(best[0], best[1]), MAX(best[2], best[3]));
}

// Plays greedily on from `offer`, the move numbered `index`. Different first moves often lead to the same
// position, and then the outcome is already known.
static bool clears(Lookahead *lookahead, const Filling *filling, uint32_t offer, int index) {
    const Layout *layout = lookahead->view.layout;
    int kinds = layout->kinds;
    Playout playout;
    memcpy(playout.blocks, lookahead->view.pile->blocks, (size_t)layout->tiles * sizeof(uint16_t));
    memset(&playout.offer[(kinds - 1) / LANES * LANES], 0, LANES * sizeof(uint32_t));
    for (int kind = 0; kind < kinds; kind++) {
        playout.state[kind] = filling->state[kind];
        playout.offer[kind] = filling->offers[filling->state[kind]];
    }
    uint64_t hash = filling->hash;
    int left = lookahead->view.tiles_left;
    for (; offer && !(offer & FATAL); offer = best_offer(&playout, kinds), left -= 2) {
        unsigned kind = offer >> 4 & (MAX_KINDS - 1);
        Tile first = filling->tile_in[4 * kind + (unsigned)__builtin_ctz(offer)];
        Tile second = filling->tile_in[4 * kind + (unsigned)__builtin_ctz(offer & (offer - 1))];
        hash ^= lookahead->tile_hash[first] ^ lookahead->tile_hash[second];
        uint64_t *footprint = &lookahead->footprints[hash % FOOTPRINTS];
        if ((*footprint ^ hash) < FOOTPRINTS)
            return filling->cleared[*footprint % FOOTPRINTS];
        playout.state[kind] = (uint16_t)((playout.state[kind] ^ (offer & MEMBERS)) | HALF);
        playout.offer[kind] = filling->offers[playout.state[kind]];
        int links = MAX(layout->link_count[first], layout->link_count[second]);
        for (int i = 0; i < links; i += LINK_GROUP)
            follow_links(&playout, filling, &layout->links[first][i], &layout->links[second][i]);
        *footprint = hash - hash % FOOTPRINTS + (uint64_t)index;
    }
    return left == 0;
}

static uint32_t offer_of(const View *view, Move move) {
    unsigned first = view->slot_of[move.first];
    return first / 4 << 4 | 1U << first % 4 | 1U << view->slot_of[move.second] % 4;
}

// Stops at `enough`. Fillings that fail move to the front of `order`: they are the likeliest to stop the next
// move early as well.
static int count_failures(Lookahead *lookahead, Filling **order, Move move, int index, int enough) {
    uint32_t offer = offer_of(&lookahead->view, move);
    int failures = 0;
    for (int i = 0; i < lookahead->count && failures < enough; i++) {
        Filling *filling = order[i];
        filling->cleared[index] = !filling->hopeless && clears(lookahead, filling, offer, index);
        if (!filling->cleared[index]) {
            order[i] = order[failures];
            order[failures++] = filling;
        }
    }
    return failures;
}

int lookahead_best(Lookahead *lookahead, const Match *match, const Move *moves, int count, Rng *rng) {
    observe(&lookahead->view, match);
    Filling *order[MAX_FILLINGS];
    for (int i = 0; i < lookahead->count; i++) {
        order[i] = &lookahead->fillings[i];
        guess(lookahead, order[i], rng);
    }
    // A move is dropped as soon as it has failed as often as the best one, since it can no longer win.
    int best = 0;
    int fewest_failures = lookahead->count + 1;
    for (int index = 0; index < count; index++) {
        int failures = count_failures(lookahead, order, moves[index], index, fewest_failures);
        if (failures < fewest_failures) {
            fewest_failures = failures;
            best = index;
        }
    }
    return best;
}
