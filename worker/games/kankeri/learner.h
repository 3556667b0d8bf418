// The learning oni: three modules that each score actions by view and state, a coordinator that takes the
// majority's action, and a trust table that says whom to follow when all three differ.
#pragma once

#include "common/rng.h"
#include "worker/games/kankeri/world.h"

enum {
    KANKERI_MODULES = 3,
    KANKERI_TRUST = KANKERI_MODULES, // the trust table is kept like a fourth module whose actions are modules
    KANKERI_NO_MODULE = KANKERI_MODULES,
    KANKERI_MAX_SITUATIONS = 1 << 19, // (view, state) pairs of all modules, and trust rows
};

typedef enum {
    KANKERI_UNTRIED_ZERO,   // an action without an entry competes with a score of 0
    KANKERI_UNTRIED_IGNORE, // only actions with an entry compete
} KankeriUntried;

typedef enum {
    KANKERI_CREDIT_ONCE,  // an entry is rewarded at most once a game
    KANKERI_CREDIT_EVERY, // for every step that used it
} KankeriCredit;

// The variables that a module sees besides the view.
typedef struct {
    bool distance, players, spotted, bearing, heading;
} KankeriSenses;

typedef struct {
    double win_reward;
    double loss_reward;
    double discount;    // on the reward, for each step back from the end
    double exploration; // the share of training steps that take a random action
    KankeriUntried untried;
    KankeriCredit credit;
    KankeriSenses senses[KANKERI_MODULES];
} KankeriLearning;

// One step of the record of a game.
typedef struct {
    uint64_t view;
    uint32_t state;
    uint8_t action;
    uint8_t followed; // the module that the trust table chose, or KANKERI_NO_MODULE
} KankeriStep;

typedef struct KankeriSituation KankeriSituation;

typedef struct {
    KankeriLearning learning;
    uint32_t state_masks[KANKERI_MODULES + 1]; // unions of KankeriState
    KankeriSituation *situations;              // the first stands for every situation never met
    uint32_t situation_count;
    uint32_t *index; // open addressing into `situations`; only the first 2^index_bits places are in use
    int index_bits;
    uint32_t games;
    int64_t entries[KANKERI_MODULES]; // (view, state, action)
    int64_t trust_rows;
} KankeriLearner;

void kankeri_learner_init(KankeriLearner *learner);
void kankeri_learner_clear(KankeriLearner *learner);

// Forgets everything.
void kankeri_learner_reset(KankeriLearner *learner, const KankeriLearning *learning);

// A full learner goes on learning about the situations it knows, but stores no new ones.
static inline bool kankeri_learner_is_full(const KankeriLearner *learner) {
    return learner->situation_count == KANKERI_MAX_SITUATIONS;
}

// Fills in the action and the module followed, from the step's view and state.
void kankeri_learner_decide(const KankeriLearner *learner, bool training, Rng *rng, KankeriStep *step);

void kankeri_learner_learn(KankeriLearner *learner, const KankeriStep *record, int steps, bool won);
