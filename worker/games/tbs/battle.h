// The referee: it sets up a battle, has the players take turns, and says who won.
#pragma once

#include "worker/games/tbs/engine.h"

// TUBSTAP's two ways of varying the start.
typedef struct {
    bool position; // each unit steps one cell in a random direction, if it can
    bool hp;       // and gains or loses 1 HP, if it can
} TbsDisturbances;

void tbs_disturb(TbsMap *map, TbsDisturbances disturbances, Rng *rng);

// A battle in progress.
typedef struct {
    const TbsEngine *engine;
    TbsArena *arena;
    const TbsMap *map;
    TbsUnit units[TBS_MAX_UNITS];
    int hp[TBS_SIDES]; // the armies' totals
    int turn, actions;
} TbsBattle;

enum { TBS_DRAW = TBS_SIDES };

// The arena must have loaded the map's terrain.
void tbs_battle_begin(TbsBattle *battle, const TbsEngine *engine, TbsArena *arena, const TbsMap *map);
TbsBlow tbs_battle_act(TbsBattle *battle, TbsAction action);
void tbs_battle_end_turn(TbsBattle *battle);
// Has a player choose this turn's actions, without making them. There must be room for TBS_MAX_ARMY.
int tbs_battle_plan(TbsBattle *battle, TbsPlayer player, Rng *rng, TbsAction *actions);
// Plans, makes and ends a turn.
void tbs_battle_play_turn(TbsBattle *battle, TbsPlayer player, Rng *rng);

bool tbs_battle_wiped_out(const TbsBattle *battle);
// Ask between turns.
bool tbs_battle_over(const TbsBattle *battle);
// A side, or TBS_DRAW.
int tbs_battle_winner(const TbsBattle *battle);
