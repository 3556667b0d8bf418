// One game of kan-keri, from the start until the can is kicked, everyone is caught or time runs out.
#pragma once

#include "worker/games/kankeri/learner.h"
#include "worker/games/kankeri/world.h"

// A camper goes to its post (the can, or a cell beside it if it has to step onto the can to catch), leaves it
// only to catch, and otherwise acts by its heading alone. Every such rule ends in one of these ten cycles.
typedef struct {
    const char *name;
    uint8_t action[KANKERI_HEADINGS];
} KankeriCamper;

enum { KANKERI_CAMPERS = 10 };
extern const KankeriCamper kankeri_campers[KANKERI_CAMPERS];

typedef enum { KANKERI_ONI_LEARNER, KANKERI_ONI_RANDOM, KANKERI_ONI_CAMPER } KankeriOniKind;

typedef struct {
    KankeriOniKind kind;
    const KankeriCamper *camper;
    const KankeriLearner *learner;
    bool training;
    bool tethered; // a learner that moves as a camper does, and so learns only where to look
} KankeriOni;

typedef enum { KANKERI_ALL_CAUGHT, KANKERI_CAN_KICKED, KANKERI_TIME_OUT } KankeriEnd;

// Where everyone is.
typedef struct {
    uint16_t oni;
    uint16_t players[KANKERI_MAX_PLAYERS];
    uint8_t action;  // the oni's last
    uint8_t free;    // a bit for each player not yet caught
    uint8_t spotted; // and for each of those who have been seen
} KankeriFrame;

typedef struct {
    KankeriEnd end;
    int steps;
    int steps_away; // that the oni ended away from a camper's post
    KankeriStep record[KANKERI_MAX_STEPS];
    KankeriFrame frames[KANKERI_MAX_STEPS + 1]; // the start, then after each step
} KankeriChase;

// The oni and the players draw from separate streams, so that different onis meet the same walks.
void kankeri_chase(const KankeriWorld *world, const KankeriOni *oni, Rng *oni_rng, Rng *player_rng,
                   KankeriChase *chase);
