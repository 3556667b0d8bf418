// An opened game: the map and the matches that the config asks for.
#pragma once

#include "common/fields.h"
#include "worker/games/tbs/battle.h"
#include "worker/games/tbs/map_file.h"

// A scenario.
typedef struct {
    const char *name;
    TbsPlayer players[TBS_SIDES]; // the first-named one first
    bool swap;                    // the players exchange armies in odd-numbered games
    TbsDisturbances disturbances;
} TbsMatch;

typedef enum { TBS_TUNE_HP, TBS_TUNE_TYPE, TBS_TUNE_POSITION, TBS_TUNE_TERRAIN, TBS_TUNABLES } TbsTunable;

typedef struct {
    TbsMapFile *file;
    TbsMatch *matches;
    int match_count;
    bool tune[TBS_TUNABLES];
    bool twins;                // mirrored armies keep the same types
    double first_strike_share; // of an army's HP, from which a first strike counts as heavy
} TbsSetup;

extern const Field tbs_settings_fields[];

TbsSetup *tbs_setup_read(const Json *json, Inputs *inputs, GError **error);
void tbs_setup_free(TbsSetup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TbsSetup, tbs_setup_free)

// One game of a match, ready to be played.
typedef struct {
    TbsMap map; // disturbed
    TbsBattle battle;
    int first_side;               // the army of the first-named player
    TbsPlayer players[TBS_SIDES]; // by army, like the streams
    Rng streams[TBS_SIDES];
} TbsGame;

// `game->map` must hold the map, and the arena must have loaded it.
void tbs_game_begin(TbsGame *game, const TbsMatch *match, const TbsEngine *engine, TbsArena *arena,
                    uint64_t key, int64_t index);
