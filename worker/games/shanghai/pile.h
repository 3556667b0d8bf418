// The one statement of when a tile is free. Games, the dealer and the exact solver all take
// tiles from a Pile. It queues tiles as they come free, so that none of them scans the layout.
#pragma once

#include "worker/games/shanghai/layout.h"

#include <string.h>

typedef struct {
    int head, tail;
    uint16_t blocks[MAX_TILES];
    Tile freed[MAX_TILES + 1]; // one spare: pile_lift writes before it knows whether the tile is free
} Pile;

// Nothing above, and at least one open side.
static inline int blocks_leave_free(unsigned blocks) {
    static const uint8_t is_free[5 * BLOCK_ABOVE] = {
        [0] = 1, [BLOCK_RIGHT] = 1, [2 * BLOCK_RIGHT] = 1, [BLOCK_LEFT] = 1, [2 * BLOCK_LEFT] = 1};
    return is_free[blocks];
}

// Follows one link of a tile that has been taken. 1 if that frees the tile at its other end, else 0.
static inline int link_release(Link link, uint16_t *blocks) {
    unsigned before = blocks[link.tile];
    unsigned after = before - link.amount;
    blocks[link.tile] = (uint16_t)after;
    return blocks_leave_free(after) - blocks_leave_free(before);
}

static inline void pile_start(Pile *pile, const Layout *layout) {
    memcpy(pile->blocks, layout->blocks, (size_t)layout->tiles * sizeof *pile->blocks);
    pile->head = pile->tail = 0;
    for (int tile = 0; tile < layout->tiles; tile++) {
        pile->freed[pile->tail] = (Tile)tile;
        pile->tail += blocks_leave_free(pile->blocks[tile]);
    }
}

// The queue of `from` must be empty.
static inline void pile_copy(Pile *to, const Pile *from, const Layout *layout) {
    memcpy(to->blocks, from->blocks, (size_t)layout->tiles * sizeof *to->blocks);
    to->head = to->tail = 0;
}

// Takes a free tile away and queues those that it frees. Whether it frees one is a coin toss to the
// processor, so there is no branch on it.
static inline void pile_lift(Pile *pile, const Layout *layout, Tile tile) {
    const Link *link = layout->links[tile];
    const Link *end = link + layout->link_count[tile];
    int tail = pile->tail;
    while (link < end) {
#pragma GCC unroll 3
        for (int i = 0; i < LINK_GROUP; i++, link++) {
            pile->freed[tail] = link->tile;
            tail += link_release(*link, pile->blocks);
        }
    }
    pile->tail = tail;
}

static inline bool pile_has_freed(const Pile *pile) {
    return pile->head < pile->tail;
}

// Every tile is reported once, when it first is free.
static inline Tile pile_next_freed(Pile *pile) {
    return pile->freed[pile->head++];
}
