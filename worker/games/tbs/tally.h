// What is counted of a match's games.
#pragma once

#include "common/spec.h"
#include "worker/games/tbs/setup.h"

enum {
    TBS_COUNT_RED_WINS = TALLY_STANDARD,
    TBS_COUNT_BLUE_WINS,
    TBS_COUNT_AT_LIMIT,
    TBS_COUNT_TURNS,
    TBS_COUNT_ACTIONS,
    TBS_COUNT_HP_LEAD,
    TBS_COUNT_FIRST_STRIKE_HP,
    TBS_COUNT_DECISIVE_STRIKES,
    TBS_COUNT_LENGTHS, // the first bin of the games' lengths
};

// Bin i holds the games of from i * width + 1 to (i + 1) * width turns.
typedef struct {
    int count, width;
} TbsLengthBins;

TbsLengthBins tbs_length_bins(const TbsMap *map);

void tbs_declare_scenarios(const TbsSetup *setup, Spec *spec);
// Plays a game that has just begun, and adds it to its match's tally.
void tbs_play_and_count(const TbsSetup *setup, TbsGame *game, int64_t *tally);
