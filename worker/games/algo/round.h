// One round of algo, from the deal to the last player with a face-down card.
#pragma once

#include "worker/games/algo/player.h"

// One attack, with all that is needed to count it or to play it again.
typedef struct {
    AlgoAttack attack;
    int seat;
    int victim;
    int lost_stake; // a slot, or ALGO_NO_SLOT after a hit
    bool opens_turn;
} AlgoMove;

typedef struct {
    AlgoMove moves[ALGO_MAX_CARDS]; // every attack turns up one card
    int move_count;
    int winner;
    double bits_leaked[ALGO_MAX_SEATS]; // what a seat's own turns told the table about its row
} AlgoRound;

typedef struct {
    const AlgoRules *rules;
    const AlgoPlayer *players[ALGO_MAX_SEATS];
    uint8_t deck[ALGO_MAX_CARDS];
    Rng attack_rng;
    Rng stake_rng;
} AlgoSetup;

void algo_play_round(const AlgoSetup *setup, AlgoMind *mind, AlgoRound *round);
