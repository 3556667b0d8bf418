// An algo experiment as the config describes it: rules, players, and tables to seat them at.
#pragma once

#include "common/tunable.h"
#include "worker/games/algo/player.h"

enum { ALGO_MAX_PLAYERS = 64, ALGO_MAX_TABLES = 256, ALGO_NOBODY = -1 };

typedef enum {
    ALGO_SHUFFLED, // a new order for every deal
    ALGO_ROTATED,  // and each deal is played once from every seat
    ALGO_FIXED,    // as listed
} AlgoSeating;

// AlgoRules as a user writes them.
typedef struct {
    int numbers;
    int deal;
    int extra[ALGO_MAX_SEATS];
    AlgoStakeRule stake;
    int attacks;
    bool hide_colours;
} AlgoRuleSettings;

// Those who may take one place at a table; one is drawn for each deal.
typedef struct {
    int players[ALGO_MAX_PLAYERS];
    int count;
} AlgoPool;

// One scenario.
typedef struct {
    const char *name;
    AlgoSeating seating;
    int deal, attacks; // 0 unless the table overrides the rules
    AlgoPool places[ALGO_MAX_SEATS];
    AlgoPool cast; // everyone in `places`, once, in order of mention
} AlgoLineup;

typedef struct {
    int seats;
    AlgoRuleSettings rules;
    const char *names[ALGO_MAX_PLAYERS + 1];
    AlgoPlayer players[ALGO_MAX_PLAYERS];
    int player_count;
    int tuned; // the player whose settings are parameters, or ALGO_NOBODY
    AlgoLineup *lineups;
    int lineup_count;
    int first_rule, first_weight; // parameters
} AlgoGame;

extern const Field algo_game_fields[];
extern const Field algo_rule_fields[];
extern const Field *const algo_player_fields;

// Fills a zeroed game, except for the indices of parameters.
bool algo_read_settings(AlgoGame *game, const Json *json, Inputs *inputs, GError **error);

AlgoRules algo_rules_at(const AlgoGame *game, const AlgoRuleSettings *settings, const AlgoLineup *lineup);
// The same under an individual's parameters.
AlgoRules algo_tuned_rules(const AlgoGame *game, const double *values, const AlgoLineup *lineup);

// A player's index in a pool, or ALGO_NOBODY.
int algo_pool_find(const AlgoPool *pool, int player);
