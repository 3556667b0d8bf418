#include "worker/games/kankeri/learner.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum {
    INDEX_SLACK = 4, // places in the index for each situation; collisions cost mispredicted branches
    FIRST_INDEX_BITS = 12,
    TABLE_SHIFT = 24, // where a key's state says which module it belongs to
    ALL_ACTIONS = 0xf,
    ALL_MODULES = 0x7,
    TIE_SIDES = 12, // a die that splits evenly between 1, 2, 3 or 4 options
};

struct KankeriSituation {
    uint64_t view;
    uint32_t state;
    uint8_t best;     // a bit for each option that shares the best score
    uint8_t tried;    // that has an entry
    uint8_t credited; // that was rewarded in game `last_game`
    uint32_t last_game;
    double scores[KANKERI_ACTIONS];
};

void kankeri_learner_init(KankeriLearner *learner) {
    // Pages are touched only as the learner grows.
    *learner = (KankeriLearner){.situations = g_new(KankeriSituation, KANKERI_MAX_SITUATIONS),
                                .index = g_new(uint32_t, (size_t)INDEX_SLACK *KANKERI_MAX_SITUATIONS)};
}

void kankeri_learner_clear(KankeriLearner *learner) {
    g_free(learner->situations);
    g_free(learner->index);
}

// The place of a situation in the index, or the empty place where it belongs.
static inline uint32_t *locate(const KankeriLearner *learner, uint64_t view, uint32_t state) {
    uint64_t hash = (view * UINT64_C(0x9e3779b97f4a7c15) >> 32 ^ view ^ (uint64_t)state << 32) *
                    UINT64_C(0xd6e8feb86659fd93);
    uint64_t last = (UINT64_C(1) << learner->index_bits) - 1;
    for (uint64_t place = hash >> (64 - learner->index_bits);; place = (place + 1) & last) {
        uint32_t found = learner->index[place];
        const KankeriSituation *situation = &learner->situations[found];
        if (found == 0 || (situation->view == view && situation->state == state))
            return &learner->index[place];
    }
}

static void rebuild_index(KankeriLearner *learner, int bits) {
    learner->index_bits = bits;
    memset(learner->index, 0, sizeof *learner->index << bits);
    for (uint32_t i = 1; i < learner->situation_count; i++)
        *locate(learner, learner->situations[i].view, learner->situations[i].state) = i;
}

static uint32_t state_mask(const KankeriSenses *senses) {
    return senses->distance * KANKERI_STATE_DISTANCE | senses->players * KANKERI_STATE_PLAYERS |
           senses->spotted * KANKERI_STATE_SPOTTED | senses->bearing * KANKERI_STATE_BEARING |
           senses->heading * KANKERI_STATE_HEADING;
}

void kankeri_learner_reset(KankeriLearner *learner, const KankeriLearning *learning) {
    *learner = (KankeriLearner){.learning = *learning,
                                .situations = learner->situations,
                                .situation_count = 1,
                                .index = learner->index};
    for (int module = 0; module < KANKERI_MODULES; module++)
        learner->state_masks[module] = state_mask(&learning->senses[module]);
    learner->situations[0] = (KankeriSituation){.best = ALL_ACTIONS};
    rebuild_index(learner, FIRST_INDEX_BITS);
}

static uint32_t table_state(const KankeriLearner *learner, int table, uint32_t state) {
    return (state & learner->state_masks[table]) | (uint32_t)table << TABLE_SHIFT;
}

static inline unsigned best_options(const KankeriLearner *learner, int table, const KankeriStep *step) {
    return learner->situations[*locate(learner, step->view, table_state(learner, table, step->state))].best;
}

// Rolls the next die out of `dice`, a uniform fraction of 2^64 whose leading digits it uses up.
static inline uint8_t break_tie(unsigned options, uint64_t *dice) {
    static const char choices[ALL_ACTIONS + 1][TIE_SIDES + 1] = {
        "000000000000", "000000000000", "111111111111", "010101010101", "222222222222", "020202020202",
        "121212121212", "012012012012", "333333333333", "030303030303", "131313131313", "013013013013",
        "232323232323", "023023023023", "123123123123", "012301230123"};
    uint64_t roll = (*dice >> 4) * TIE_SIDES;
    *dice = roll << 4;
    return (uint8_t)(choices[options][roll >> 60] - '0');
}

void kankeri_learner_decide(const KankeriLearner *learner, bool training, Rng *rng, KankeriStep *step) {
    uint64_t dice = rng_next(rng);
    step->followed = KANKERI_NO_MODULE;
    if (training && learner->learning.exploration > 0 && rng_unit(rng) < learner->learning.exploration) {
        step->action = break_tie(ALL_ACTIONS, &dice);
        return;
    }
    uint8_t proposals[KANKERI_MODULES];
    for (int module = 0; module < KANKERI_MODULES; module++)
        proposals[module] = break_tie(best_options(learner, module, step), &dice);
    step->action = proposals[proposals[1] == proposals[2]];
    if (step->action == proposals[1] || step->action == proposals[2])
        return;
    step->followed = break_tie(best_options(learner, KANKERI_TRUST, step) & ALL_MODULES, &dice);
    step->action = proposals[step->followed];
}

// Returns NULL if the situation is new and there is no room for it.
static KankeriSituation *find_or_add(KankeriLearner *learner, int table, const KankeriStep *step) {
    uint32_t state = table_state(learner, table, step->state);
    uint32_t *place = locate(learner, step->view, state);
    if (*place != 0)
        return &learner->situations[*place];
    if (kankeri_learner_is_full(learner))
        return NULL;
    *place = learner->situation_count++;
    KankeriSituation *situation = &learner->situations[*place];
    *situation = (KankeriSituation){.view = step->view, .state = state};
    learner->trust_rows += table == KANKERI_TRUST;
    if (learner->situation_count * INDEX_SLACK > UINT32_C(1) << learner->index_bits)
        rebuild_index(learner, learner->index_bits + 1);
    return situation;
}

static uint8_t find_best(const KankeriSituation *situation, unsigned options) {
    static const double handicaps[] = {-INFINITY, 0};
    double scores[KANKERI_ACTIONS];
    double top = -INFINITY;
    for (int option = 0; option < KANKERI_ACTIONS; option++) {
        scores[option] = situation->scores[option] + handicaps[options >> option & 1];
        top = MAX(top, scores[option]);
    }
    unsigned best = 0;
    for (int option = 0; option < KANKERI_ACTIONS; option++)
        best |= (unsigned)(scores[option] >= top) << option;
    return (uint8_t)best;
}

static void credit(KankeriLearner *learner, int table, const KankeriStep *step, double reward) {
    KankeriSituation *situation = find_or_add(learner, table, step);
    if (!situation)
        return;
    int option = table == KANKERI_TRUST ? step->followed : step->action;
    uint8_t bit = (uint8_t)(1U << option);
    uint8_t credited = situation->last_game == learner->games ? situation->credited : 0;
    if ((credited & bit) && learner->learning.credit == KANKERI_CREDIT_ONCE)
        return;
    situation->credited = credited | bit;
    situation->last_game = learner->games;
    situation->scores[option] += reward;
    if (table == KANKERI_TRUST) {
        situation->best = find_best(situation, ALL_MODULES);
        return;
    }
    learner->entries[table] += !(situation->tried & bit);
    situation->tried |= bit;
    bool only_tried = learner->learning.untried == KANKERI_UNTRIED_IGNORE;
    situation->best = find_best(situation, only_tried ? situation->tried : ALL_ACTIONS);
}

void kankeri_learner_learn(KankeriLearner *learner, const KankeriStep *record, int steps, bool won) {
    double reward = won ? learner->learning.win_reward : learner->learning.loss_reward;
    learner->games++;
    for (int i = steps - 1; i >= 0; i--) {
        for (int module = 0; module < KANKERI_MODULES; module++)
            credit(learner, module, &record[i], reward);
        if (record[i].followed != KANKERI_NO_MODULE)
            credit(learner, KANKERI_TRUST, &record[i], reward);
        reward *= learner->learning.discount;
    }
}
