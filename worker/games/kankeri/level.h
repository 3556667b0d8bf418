// A kan-keri level: the map and the rules that it is played by.
#pragma once

#include <stdint.h>
#include <stdlib.h>

enum {
    KANKERI_MAX_SIDE = 32,
    KANKERI_MAX_PLAYERS = 4,
    KANKERI_MAX_VIEW_REACH = 2, // cells to either side; the whole view must fit 60 bits at 2 a cell
    KANKERI_MAX_VIEW_DEPTH = 6,
    KANKERI_MAX_STEPS = 10000,
};

typedef enum { KANKERI_FLOOR = '.', KANKERI_OBSTACLE = 'o', KANKERI_WALL = '#' } KankeriGround;

// Clockwise, with north at the top of the map.
typedef enum { KANKERI_NORTH, KANKERI_EAST, KANKERI_SOUTH, KANKERI_WEST, KANKERI_HEADINGS } KankeriHeading;

typedef enum { KANKERI_FORWARD, KANKERI_RIGHT, KANKERI_LEFT, KANKERI_WAIT, KANKERI_ACTIONS } KankeriAction;

typedef enum {
    KANKERI_CAPTURE_STAND, // the oni catches whenever it is on the can
    KANKERI_CAPTURE_ENTER, // only as it steps onto the can
} KankeriCapture;

typedef enum {
    KANKERI_DISTANCE_MANHATTAN,
    KANKERI_DISTANCE_PATH, // around walls and obstacles
} KankeriDistance;

typedef struct {
    int x;
    int y;
} KankeriPoint;

typedef struct {
    int width;
    int height;
    char ground[KANKERI_MAX_SIDE][KANKERI_MAX_SIDE]; // [y][x], a KankeriGround
    KankeriPoint can;
    KankeriPoint oni; // equal to `can` unless the map says otherwise
    KankeriPoint players[KANKERI_MAX_PLAYERS];
    int player_count;
} KankeriMap;

// How much a player favours an action; an action that none of these describes has weight 1.
typedef struct {
    int approach; // forward, nearer the can
    int aim;      // a turn toward an open cell that is nearer the can
    int lurk;     // waiting beside an obstacle
} KankeriHabits;

typedef struct {
    KankeriMap map;
    int view_reach;
    int view_depth;
    bool occlusion;
    KankeriCapture capture;
    KankeriHabits habits;
    int max_steps;
    KankeriDistance distance; // from the can, for the players and the oni alike
    bool blocking;            // nobody can step into an occupied cell
    int memory;               // steps for which a sighting counts; 0 for the whole game
} KankeriLevel;

static inline bool kankeri_same_point(KankeriPoint a, KankeriPoint b) {
    return a.x == b.x && a.y == b.y;
}

static inline int kankeri_distance(KankeriPoint a, KankeriPoint b) {
    return abs(a.x - b.x) + abs(a.y - b.y);
}

// The point some cells ahead of `from` and some to its right.
static inline KankeriPoint kankeri_offset(KankeriPoint from, int heading, int ahead, int right) {
    int dx = (heading == KANKERI_EAST) - (heading == KANKERI_WEST);
    int dy = (heading == KANKERI_SOUTH) - (heading == KANKERI_NORTH);
    return (KankeriPoint){from.x + ahead * dx - right * dy, from.y + ahead * dy + right * dx};
}

// Everything off the map is wall.
static inline KankeriGround kankeri_ground(const KankeriMap *map, KankeriPoint at) {
    bool inside = at.x >= 0 && at.x < map->width && at.y >= 0 && at.y < map->height;
    return inside ? (KankeriGround)map->ground[at.y][at.x] : KANKERI_WALL;
}

static inline bool kankeri_is_open(const KankeriMap *map, KankeriPoint at) {
    return kankeri_ground(map, at) == KANKERI_FLOOR;
}
