// What a player remembers about half kinds (those with one pair gone), after Sagara, Hsueh and Ikeda.
//
// A kind that becomes half may be stored in a slot of strength 1. After every move each slot q weakens each
// other slot p by c * strength(q) / |move(p) - move(q)|, where c is the proactive constant if q is older and
// the retroactive one if not.
#pragma once

#include "worker/games/shanghai/forest.h"

enum { CATEGORIES = 4 };

typedef struct {
    double proactive, retroactive;
    double store;    // the chance that a kind is stored at all
    double crowding; // taken off that chance for each recalled kind of the same category
    Forest *forest;  // if there is one, it gives that chance instead
    int slots;       // the most kinds stored at once, or 0 for any number; a new one pushes out the oldest
} MemoryModel;

typedef struct {
    Kind kind;
    int move;
    double strength;
    double threshold; // the kind is recalled while its strength is above this
    double presence;  // 1 in play; when fitting, the chance that the slot exists
} MemorySlot;

typedef struct {
    const MemoryModel *model;
    int kinds, count;
    bool recalled[MAX_KINDS];
    MemorySlot slots[MAX_KINDS]; // oldest first
} Memory;

static inline int kind_category(int kind, int kinds) {
    return kind * CATEGORIES / kinds;
}

// The input of the "does not memorise" forest, for storing `kind` while `recalled` are in mind.
ForestInput memory_situation(const bool *recalled, int kinds, Kind kind);

double memory_store_chance(const MemoryModel *model, ForestInput situation, int kinds);

void memory_start(Memory *memory, const MemoryModel *model, int kinds);
void memory_store(Memory *memory, Kind kind, int move, double threshold, double presence);
void memory_drop(Memory *memory, Kind kind);

// One move's interference.
void memory_fade(Memory *memory);

int memory_count_recalled(const Memory *memory);
