#include "worker/games/algo/player.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Counts and bits are scaled to weigh about as much as a probability.
constexpr double target_scale = 0.1;

// The options that share the best score so far.
typedef struct {
    double score;
    int count;
    uint16_t options[ALGO_MAX_CARDS * ALGO_MAX_CARDS];
} Best;

// What scoring a target needs.
typedef struct {
    const double *weights;
    const AlgoOdds *odds;
    const AlgoView *view;
    AlgoSlots own;
    AlgoSlots rivals;
    AlgoRows public_rows; // only if a weight needs them
} Targets;

static void best_start(Best *best) {
    best->score = -INFINITY;
    best->count = 0;
    best->options[0] = 0;
}

static void best_offer(Best *best, int option, double score) {
    int place = score > best->score ? 0 : best->count;
    best->options[place] = (uint16_t)option;
    best->count = place + (score >= best->score);
    best->score = score > best->score ? score : best->score;
}

static int best_pick(const Best *best, Rng *rng) {
    return best->options[rng_below(rng, best->count)];
}

void algo_mind_init(AlgoMind *mind) {
    algo_counter_init(&mind->counter, ALGO_MAX_SEATS - 1, ALGO_MAX_CARDS);
}

void algo_mind_clear(AlgoMind *mind) {
    algo_counter_clear(&mind->counter);
}

void algo_player_set_style(AlgoPlayer *player, AlgoStyle style) {
    static const double stake_weights[ALGO_STYLE_COUNT][ALGO_WEIGHT_COUNT] = {
        [ALGO_LR] = {[ALGO_STAKE_DISTANCE] = 1},
        [ALGO_MID] = {[ALGO_STAKE_DISTANCE] = -1},
        // A row holds under 100 bits, so entropy only breaks ties.
        [ALGO_AGENT] = {[ALGO_STAKE_GIVEN_AWAY] = -1, [ALGO_STAKE_ENTROPY] = 0.01},
    };
    memcpy(player->weights, stake_weights[style], sizeof player->weights);
    player->weights[ALGO_TARGET_CHANCE] = 1;
    player->weights[ALGO_AGAIN_THRESHOLD] = 1;
}

static void remove_cards(AlgoRows *rows, const AlgoCards *cards) {
    for (int slot = 0; slot < ALGO_MAX_CARDS; slot++)
        rows->candidates[slot] &= ~cards[slot];
}

static void read_board(const AlgoBoard *board, int level, AlgoRows *rows) {
    *rows = board->rows;
    if (level >= 2)
        remove_cards(rows, board->missed);
}

static void show_hand(const AlgoView *view, AlgoRows *rows) {
    int slot = rows->start[view->seat];
    for (AlgoCards hand = view->hand; hand; hand &= hand - 1)
        rows->candidates[slot++] = hand & -hand;
}

void algo_public_rows(const AlgoBoard *board, int level, AlgoRows *rows) {
    read_board(board, level, rows);
    algo_propagate(rows);
}

void algo_believe(const AlgoPlayer *player, const AlgoView *view, AlgoMind *mind) {
    AlgoRows rows;
    read_board(&view->board, player->level, &rows);
    if (player->trust_calls) {
        AlgoRows trusted = rows;
        remove_cards(&trusted, view->board.disowned);
        show_hand(view, &trusted);
        if (algo_infer(player->engine, &trusted, &mind->counter, &mind->odds))
            return;
    }
    show_hand(view, &rows);
    algo_infer(player->engine, &rows, &mind->counter, &mind->odds);
}

// Returns false if the card cannot be there.
static bool suppose(const AlgoRows *rows, AlgoCall call, AlgoRows *supposed) {
    *supposed = *rows;
    supposed->candidates[call.slot] = algo_bit(call.card);
    return !algo_several(rows->candidates[call.slot]) || algo_propagate(supposed);
}

static double exposure_score(const double *weights, const AlgoRows *public_rows, AlgoSlots own,
                             AlgoCall stake) {
    AlgoRows exposed;
    suppose(public_rows, stake, &exposed);
    AlgoSlots others = own & ~algo_bit(stake.slot);
    int given_away = 0;
    for (AlgoSlots slots = others; slots; slots &= slots - 1)
        given_away += !algo_several(exposed.candidates[algo_lowest(slots)]);
    return weights[ALGO_STAKE_GIVEN_AWAY] * given_away +
           weights[ALGO_STAKE_ENTROPY] * algo_entropy(&exposed, others) +
           weights[ALGO_STAKE_SECRECY] * algo_entropy(public_rows, algo_bit(stake.slot));
}

int algo_choose_stake(const AlgoPlayer *player, const AlgoView *view, Rng *rng) {
    const double *weights = player->weights;
    const AlgoBoard *board = &view->board;
    AlgoSlots own = algo_hidden_of(board, view->seat);
    bool minds_exposure = weights[ALGO_STAKE_GIVEN_AWAY] != 0 || weights[ALGO_STAKE_ENTROPY] != 0 ||
                          weights[ALGO_STAKE_SECRECY] != 0;
    AlgoRows public_rows;
    if (minds_exposure)
        algo_public_rows(board, player->level, &public_rows);
    int slot = board->rows.start[view->seat];
    int twice_middle = slot + board->rows.start[view->seat + 1] - 1;
    Best best;
    best_start(&best);
    for (AlgoCards hand = view->hand; hand; hand &= hand - 1, slot++) {
        if (!(own & algo_bit(slot)))
            continue;
        double score = weights[ALGO_STAKE_DISTANCE] * abs(2 * slot - twice_middle) / 2;
        if (minds_exposure)
            score += exposure_score(weights, &public_rows, own, (AlgoCall){slot, algo_lowest(hand)});
        best_offer(&best, slot, score);
    }
    return best_pick(&best, rng);
}

// The bits that `slots` lose if the call hits.
static double bits_told(const AlgoRows *rows, AlgoCall call, AlgoSlots slots) {
    AlgoRows supposed;
    if (!algo_several(rows->candidates[call.slot]) || !suppose(rows, call, &supposed))
        return 0;
    return algo_entropy(rows, slots) - algo_entropy(&supposed, slots);
}

static double information_score(const Targets *targets, AlgoCall call) {
    const double *weights = targets->weights;
    AlgoSlots target = algo_bit(call.slot);
    double score = 0;
    if (weights[ALGO_TARGET_GAIN] != 0)
        score += weights[ALGO_TARGET_GAIN] * bits_told(&targets->odds->rows, call, targets->rivals & ~target);
    if (weights[ALGO_TARGET_LEAK] != 0)
        score += weights[ALGO_TARGET_LEAK] * bits_told(&targets->public_rows, call, targets->own);
    if (weights[ALGO_TARGET_SECRECY] != 0)
        score += weights[ALGO_TARGET_SECRECY] * algo_entropy(&targets->public_rows, target);
    return score;
}

// Offers the likeliest calls on one rival's cards, and returns the highest probability among them.
static double offer_row(const Targets *targets, int victim, int wait, Best *best) {
    const double *weights = targets->weights;
    AlgoSlots slots = algo_hidden_of(&targets->view->board, victim);
    double victim_score =
        weights[ALGO_TARGET_VICTIM_CARDS] * algo_size(slots) + weights[ALGO_TARGET_VICTIM_WAIT] * wait;
    double highest = 0;
    for (; slots; slots &= slots - 1) {
        int slot = algo_lowest(slots);
        AlgoCards cards = algo_likeliest(targets->odds, slot);
        double chance = algo_chance(targets->odds, slot, algo_lowest(cards));
        highest = chance > highest ? chance : highest;
        for (; cards; cards &= cards - 1) {
            AlgoCall call = {slot, algo_lowest(cards)};
            double extra = victim_score + information_score(targets, call);
            best_offer(best, slot * ALGO_MAX_CARDS + call.card,
                       weights[ALGO_TARGET_CHANCE] * chance + target_scale * extra);
        }
    }
    return highest;
}

static AlgoAttack best_attack(const AlgoPlayer *player, const AlgoView *view, const AlgoOdds *odds,
                              Rng *rng) {
    const AlgoBoard *board = &view->board;
    AlgoSlots own = algo_hidden_of(board, view->seat);
    Targets targets = {
        .weights = player->weights, .odds = odds, .view = view, .own = own, .rivals = board->hidden & ~own};
    if (player->weights[ALGO_TARGET_LEAK] != 0 || player->weights[ALGO_TARGET_SECRECY] != 0)
        algo_public_rows(board, player->level, &targets.public_rows);
    Best best;
    best_start(&best);
    bool blind = true;
    int victim = algo_next_seat(board, view->seat);
    for (int wait = 0; victim != view->seat; wait++, victim = algo_next_seat(board, victim))
        if (offer_row(&targets, victim, wait, &best) > 0.5)
            blind = false;
    int option = best_pick(&best, rng);
    AlgoCall call = {option / ALGO_MAX_CARDS, option % ALGO_MAX_CARDS};
    return (AlgoAttack){call, algo_chance(odds, call.slot, call.card), blind};
}

// Swaps the number for that of an own face-down card, if there is one that the table could believe.
static void bluff(const AlgoView *view, Rng *rng, AlgoAttack *attack) {
    AlgoRows public_rows;
    algo_public_rows(&view->board, 2, &public_rows);
    AlgoCards cards = public_rows.candidates[attack->call.slot] & view->hand;
    if (!cards)
        return;
    for (int skip = rng_below(rng, algo_size(cards)); skip > 0; skip--)
        cards &= cards - 1;
    attack->call.card = algo_lowest(cards);
    attack->chance = 0;
}

bool algo_choose_attack(const AlgoPlayer *player, const AlgoView *view, bool optional, AlgoMind *mind,
                        Rng *rng, AlgoAttack *attack) {
    const double *weights = player->weights;
    algo_believe(player, view, mind);
    *attack = best_attack(player, view, &mind->odds, rng);
    if (optional) {
        int own_cards = algo_size(algo_hidden_of(&view->board, view->seat));
        return attack->chance >= weights[ALGO_AGAIN_THRESHOLD] + weights[ALGO_AGAIN_CAUTION] / own_cards;
    }
    if (rng_unit(rng) < weights[ALGO_BLUFF])
        bluff(view, rng, attack);
    return true;
}
