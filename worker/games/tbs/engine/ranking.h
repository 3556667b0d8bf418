// The order in which `military` ranks a unit's actions, best first.
//
// Equal scores are common: every move out of the enemy's reach has the same one. TUBSTAP leaves them to the
// unstable sort of .NET, under a comparison that calls the first of two equals the worse. Where its units go
// therefore depends on that very algorithm, a median-of-three quicksort that finishes short runs by
// insertion.
#pragma once

#include "worker/games/tbs/engine/state.h"

typedef struct {
    Action action;
    int score;
} Ranked;

static void ranked_swap(Ranked *a, Ranked *b) {
    Ranked first = *a;
    *a = *b;
    *b = first;
}

static void rank_two(Ranked *a, Ranked *b) {
    if (a->score <= b->score)
        ranked_swap(a, b);
}

static void rank_three(Ranked *a, Ranked *b, Ranked *c) {
    rank_two(a, b);
    rank_two(a, c);
    rank_two(b, c);
}

// Returns the place of the pivot.
static int rank_partition(Ranked *items, int count) {
    int last = count - 1;
    rank_three(&items[0], &items[last / 2], &items[last]);
    int pivot = items[last / 2].score;
    ranked_swap(&items[last / 2], &items[last - 1]);
    int left = 0;
    for (int right = last - 1; left < right;) {
        while (items[++left].score > pivot)
            continue;
        while (items[--right].score < pivot)
            continue;
        if (left < right)
            ranked_swap(&items[left], &items[right]);
    }
    ranked_swap(&items[left], &items[last - 1]);
    return left;
}

static void rank(Ranked *items, int count) {
    while (count > 16) {
        int pivot = rank_partition(items, count);
        rank(items + pivot + 1, count - pivot - 1);
        count = pivot;
    }
    if (count == 2)
        rank_two(&items[0], &items[1]);
    else if (count == 3)
        rank_three(&items[0], &items[1], &items[2]);
    else
        for (int i = 1; i < count; i++)
            for (int j = i; j > 0 && items[j].score > items[j - 1].score; j--)
                ranked_swap(&items[j], &items[j - 1]);
}
