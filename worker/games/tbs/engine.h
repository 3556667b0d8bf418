// The rules and the players, behind one table of functions.
//
// engine/engine.c is compiled several times, for small and large maps and for different instruction sets.
// Every build that fits a map plays exactly the same games on it; they differ only in speed.
#pragma once

#include "common/rng.h"
#include "worker/games/tbs/map.h"

typedef enum {
    TBS_SAMPLE,
    TBS_MUCT,
    TBS_MILITARY,
    TBS_M3LEE,
    TBS_MCTS,
    TBS_FLAT_MC,
    TBS_RUSH,
    TBS_PLAYERS
} TbsPlayerKind;

extern const char *const tbs_player_names[TBS_PLAYERS + 1];

enum {
    TBS_MAX_SIMULATIONS = 100000,
    // A unit has at most 181 destinations, and four ways to attack each enemy.
    TBS_MAX_UNIT_ACTIONS = 181 + TBS_WAYS * TBS_MAX_ARMY,
    TBS_MAX_ACTIONS = TBS_MAX_ARMY * TBS_MAX_UNIT_ACTIONS,
};

typedef struct {
    TbsPlayerKind kind;
    int simulations; // muct, mcts, flat-mc: for each action; m3lee: for each turn; military: for each win
                     // rate
} TbsPlayer;

// A player with its usual number of simulations.
TbsPlayer tbs_player(TbsPlayerKind kind);

// Units are named by id, and cells as in map files.
typedef struct {
    int unit, x, y, target;
} TbsAction;

typedef struct {
    int damage, counter;
} TbsBlow;

typedef struct {
    int64_t rewards[3]; // how many playouts gave 0, a half and 1
    int64_t actions;
} TbsPlayouts;

// One battle, and all the memory that its players need.
typedef struct TbsArena TbsArena;

typedef struct {
    const char *name;
    int size, army; // the largest board and army that it takes

    // Makes room for these players, with no more simulations than these.
    TbsArena *(*create)(const TbsPlayer *players, int count);
    void (*destroy)(TbsArena *arena);

    // Takes the terrain and limits from a map.
    void (*load)(TbsArena *arena, const TbsMap *map);
    // Puts units on the loaded board and sets the turn counter to 0.
    void (*begin)(TbsArena *arena, const TbsUnit *units, int count);
    // Lists the legal actions of the side to move in the standard order; there is room for TBS_MAX_ACTIONS.
    int (*legal_actions)(TbsArena *arena, TbsAction *actions);
    // Carries out a legal action.
    TbsBlow (*act)(TbsArena *arena, TbsAction action);
    void (*end_turn)(TbsArena *arena);
    // Asks a player for the rest of this turn: an action for each ready unit, or until a side is wiped out.
    int (*plan)(TbsArena *arena, TbsPlayer player, Rng *rng, TbsAction *actions);
    // Runs bare playouts of muct, military or m3lee from the present position.
    TbsPlayouts (*playouts)(TbsArena *arena, TbsPlayerKind kind, int count, Rng *rng);
} TbsEngine;

// The builds that fit a map and run on this processor, fastest first; NULL after the last.
const TbsEngine *tbs_engine(const TbsMap *map, int rank);
