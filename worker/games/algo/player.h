// A player scores its options by weighted features and takes the best, with ties broken at random. The
// paper's four players are four settings of the stake weights.
#pragma once

#include "worker/games/algo/inference.h"
#include "worker/games/algo/table.h"

typedef enum {
    // For each own face-down card, supposing that it is turned up:
    ALGO_STAKE_GIVEN_AWAY, // other own cards that everyone could then name
    ALGO_STAKE_ENTROPY,    // bits that the other own cards would keep
    ALGO_STAKE_DISTANCE,   // slots from the middle of the row
    ALGO_STAKE_SECRECY,    // bits that this card has now
    // For each rival face-down card and its likeliest numbers, supposing a hit:
    ALGO_TARGET_CHANCE,       // the probability of the hit
    ALGO_TARGET_VICTIM_CARDS, // the victim's face-down cards, in tens
    ALGO_TARGET_VICTIM_WAIT,  // seats that move before the victim, in tens
    ALGO_TARGET_GAIN,         // what the attacker learns of the rivals' other cards, in tens of bits
    ALGO_TARGET_LEAK,         // what everyone learns of the attacker's cards, in tens of bits
    ALGO_TARGET_SECRECY,      // what the target hides from the table, in tens of bits
    // After a hit, attack again if the probability reaches threshold + caution / own face-down cards.
    ALGO_AGAIN_THRESHOLD,
    ALGO_AGAIN_CAUTION,
    ALGO_BLUFF, // the probability of opening a turn by calling an own card
    ALGO_WEIGHT_COUNT,
} AlgoWeight;

typedef enum { ALGO_RANDOM, ALGO_LR, ALGO_MID, ALGO_AGENT, ALGO_STYLE_COUNT } AlgoStyle;

typedef struct {
    AlgoEngine engine;
    int level;        // of inference: 1 reads only the cards, 2 also the calls that missed
    bool trust_calls; // assume that nobody calls a card that they hold
    double weights[ALGO_WEIGHT_COUNT];
} AlgoPlayer;

// Scratch memory for decisions.
typedef struct {
    AlgoCounter counter;
    AlgoOdds odds;
} AlgoMind;

typedef struct {
    AlgoCall call;
    double chance; // of a hit, as the player believes
    bool blind;    // no call is likelier to hit than to miss
} AlgoAttack;

void algo_mind_init(AlgoMind *mind);
void algo_mind_clear(AlgoMind *mind);

// Sets the weights of one of the paper's players, which attack again only when sure of a hit.
void algo_player_set_style(AlgoPlayer *player, AlgoStyle style);

// Inference level 3: the candidates that follow from public facts alone.
void algo_public_rows(const AlgoBoard *board, int level, AlgoRows *rows);

// Inference levels 1 and 2: fills mind->odds with what the player believes about every slot.
void algo_believe(const AlgoPlayer *player, const AlgoView *view, AlgoMind *mind);

int algo_choose_stake(const AlgoPlayer *player, const AlgoView *view, Rng *rng);

// Returns false to stop, which a player may do only if `optional`.
bool algo_choose_attack(const AlgoPlayer *player, const AlgoView *view, bool optional, AlgoMind *mind,
                        Rng *rng, AlgoAttack *attack);
