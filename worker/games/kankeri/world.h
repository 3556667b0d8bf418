// A level compiled to tables, so that a step of play is a few look-ups.
//
// A pose is 4 * cell + heading. Cells are numbered in rows twice as wide as the widest map, so that the
// difference of two cells says where one lies from the other.
#pragma once

#include "worker/games/kankeri/level.h"

enum {
    KANKERI_ROW = 2 * KANKERI_MAX_SIDE,
    KANKERI_CELLS = KANKERI_ROW * KANKERI_MAX_SIDE,
    KANKERI_POSES = KANKERI_HEADINGS * KANKERI_CELLS,
};

// What the oni knows besides its view, packed into one word. A module sees the word through a mask.
typedef enum {
    KANKERI_STATE_DISTANCE = 0x3f,   // from the can; 63 stands for any more
    KANKERI_STATE_BEARING = 0xf00,   // of the can: ahead or behind, left or right
    KANKERI_STATE_HEADING = 0x3000,  // the oni's own
    KANKERI_STATE_PLAYERS = 0x70000, // how many are left
    KANKERI_STATE_SPOTTED = 0x80000, // whether one is spotted and not yet caught
} KankeriState;

// One unit of a field of the state word.
static inline uint32_t kankeri_state_unit(KankeriState field) {
    return (uint32_t)field & -(uint32_t)field;
}

typedef struct {
    uint64_t scene;   // the view with nobody in it, 2 bits a cell: 0 floor, 1 blocked or hidden, 2 the can
    uint64_t visible; // both bits of each cell of the view that is not hidden
    uint32_t state;   // the fields of KankeriState that depend only on the pose
    uint32_t odds[KANKERI_ACTIONS - 1]; // a player's action is the number of these that 31 random bits reach
    uint16_t next[KANKERI_ACTIONS];
    uint8_t to_can;  // the first action of the quickest way to catch
    uint8_t to_post; // and of the quickest way to where a camper waits; KANKERI_WAIT once there
} KankeriPose;

typedef struct {
    KankeriLevel level;
    int can;
    int oni_start;
    int oni_heading; // KANKERI_HEADINGS for a random one
    uint16_t
        walk[KANKERI_CELLS]; // cells on the shortest way to the can, both ends counted; 0 if there is none
    KankeriPose poses[KANKERI_POSES];
    // By heading and the difference of cells: where in the view a cell's 2 bits are, or past them all.
    uint8_t view_shift[KANKERI_HEADINGS][2 * KANKERI_CELLS];
} KankeriWorld;

static inline int kankeri_cell(KankeriPoint at) {
    return at.y * KANKERI_ROW + at.x;
}

static inline int kankeri_pose(int cell, int heading) {
    return cell * KANKERI_HEADINGS + heading;
}

static inline int kankeri_cell_of(int pose) {
    return (int)((unsigned)pose / KANKERI_HEADINGS);
}

static inline int kankeri_heading_of(int pose) {
    return (int)((unsigned)pose % KANKERI_HEADINGS);
}

static inline KankeriPoint kankeri_point_of(int pose) {
    return (KankeriPoint){kankeri_cell_of(pose) % KANKERI_ROW, kankeri_cell_of(pose) / KANKERI_ROW};
}

// What someone in `cell` adds to the view from `pose`: the value 3, or nothing if out of sight.
static inline uint64_t kankeri_sighting(const KankeriWorld *world, int pose, int cell) {
    int shift = world->view_shift[kankeri_heading_of(pose)][KANKERI_CELLS + cell - kankeri_cell_of(pose)];
    return (UINT64_C(3) << shift) & world->poses[pose].visible;
}

// Returns NULL if the map can be played, and otherwise what is wrong with it.
const char *kankeri_map_fault(const KankeriMap *map);

// The map must have no fault.
void kankeri_world_build(KankeriWorld *world, const KankeriLevel *level);
