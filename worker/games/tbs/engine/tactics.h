// The first half of `mcts`: a tree search for one good turn. For every action it grows a tree over the rest
// of the turn, trying the most promising actions first, and more of them as visits mount.
//
// A simulation finishes the turn, along the best line so far or by rule of thumb. The enemy then makes its
// best attacks, we make ours, and the losses are added up. No chance enters into that value, so a node keeps
// the best value below it rather than the mean.
#pragma once

#include "common/maths.h"
#include "worker/games/tbs/engine/outlook.h"

enum {
    TACTICS_VICTORY = 1 << 24,
    TACTICS_MOST_FAVOURITES = 48,
    TACTICS_MOST_NODES = 1 << 20, // a full tree stops growing
    TACTICS_MOST_CHILDREN = TBS_ARMY * (SLOT_COUNT + TACTICS_MOST_FAVOURITES),
};

// How bold one search is. Searches in different moods find different turns.
typedef struct {
    int eagerness;       // points for a step towards the enemy
    int riposte_percent; // how much our own next attacks count
} Mood;

typedef struct {
    Action action;
    int prior;
    int visits, value;
    int first, count, tried; // its children, of which the tried ones come first
} TacticsNode;

// A unit's best destinations, best first.
typedef struct {
    Cell cell[TACTICS_MOST_FAVOURITES];
    int regret[TACTICS_MOST_FAVOURITES]; // how much worse than the first
    int count, best_value;
} Favourites;

// A turn in the making.
typedef struct {
    State state;
    Turn turn;
    Plan plan;
} Line;

typedef struct {
    Outlook outlook;
    Mood mood;
    Favourites favourites[TBS_ARMY];
    Plan best;
    int best_value;
    Rng rng;
    int node_count;
    TacticsNode nodes[TACTICS_MOST_NODES];
} Tactics;

HOT int place_value(Tactics *tactics, int unit, int cell) {
    return -tactics->mood.eagerness * way_to_go(&tactics->outlook, unit, cell) -
           danger_at(&tactics->outlook, unit, cell);
}

static void choose_favourites(Tactics *tactics, const Line *line, int unit, int wanted) {
    Favourites *favourites = &tactics->favourites[unit];
    int from = line->state.cell[tactics->outlook.side][unit];
    int here = place_value(tactics, unit, from);
    int keys[TBS_MAX_UNIT_ACTIONS];
    int count = 0;
    // A little noise settles ties. The cell rides in the low bits.
    EACH_CELL (cell, line->turn.reach[unit], from)
        keys[count++] =
            (place_value(tactics, unit, cell) - here + rng_below(&tactics->rng, PLACE_NOISE)) * CELL_COUNT +
            cell;
    for (; count % 8 != 0; count++)
        keys[count] = INT32_MIN;
    int ceiling = INT32_MAX;
    for (favourites->count = 0; favourites->count < wanted; favourites->count++) {
        int best = INT32_MIN;
        for (int i = 0; i < count; i++) {
            int key = keys[i] < ceiling ? keys[i] : INT32_MIN;
            best = MAX(best, key);
        }
        if (best == INT32_MIN)
            break;
        ceiling = best;
        int cell = (int)((unsigned)best % CELL_COUNT);
        if (favourites->count == 0)
            favourites->best_value = place_value(tactics, unit, cell);
        favourites->cell[favourites->count] = (Cell)cell;
        favourites->regret[favourites->count] = favourites->best_value - place_value(tactics, unit, cell);
    }
}

HOT bool is_free_for(const State *state, int side, int unit, int cell) {
    return !field_has(&state->occupied[side], cell) || cell == state->cell[side][unit];
}

static Action favourite_move(const Tactics *tactics, const State *state, int unit) {
    int side = tactics->outlook.side;
    const Favourites *favourites = &tactics->favourites[unit];
    for (int rank = 0; rank < favourites->count; rank++)
        if (is_free_for(state, side, unit, favourites->cell[rank]))
            return move_to(unit, favourites->cell[rank]);
    return move_to(unit, state->cell[side][unit]);
}

static void line_add(Line *line, const Outlook *outlook, Action action) {
    turn_act(&line->turn, outlook->board, &line->state, outlook->side, action);
    line->plan.actions[line->plan.length++] = action;
}

// How much better an attack looks than its unit's favourite move.
HOT int attack_value(Tactics *tactics, const State *state, Action attack) {
    int regret = tactics->favourites[attack.unit].best_value - place_value(tactics, attack.unit, attack.cell);
    return attack_gain(&tactics->outlook, state, tactics->outlook.side, attack) - regret;
}

// Finds the attack that looks best, with noise, if any looks better than moving.
static bool pick_attack(Tactics *tactics, const Line *line, Action *best) {
    const Board *board = tactics->outlook.board;
    int side = tactics->outlook.side;
    int best_value = 0;
    Attacks attacks;
    side_attacks(&attacks, &line->turn, board, side);
    for (int i = 0; i < attacks.length; i++)
        EACH_BIT (place, attacks.word[i]) {
            Action attack = attack_from_place(board, &line->state, side, 64 * i + place);
            int value = attack_value(tactics, &line->state, attack);
            value += rng_below(&tactics->rng, ATTACK_NOISE) & -(value > 0);
            *best = value > best_value ? attack : *best;
            best_value = MAX(best_value, value);
        }
    return best_value > 0;
}

static void line_finish(Tactics *tactics, Line *line) {
    const Outlook *outlook = &tactics->outlook;
    int side = outlook->side;
    if (rng_below(&tactics->rng, 100) < FOLLOW_PERCENT)
        for (int i = 0; i < tactics->best.length && can_act(&line->state, side); i++)
            if (is_legal(&line->turn, outlook->board, &line->state, side, tactics->best.actions[i]))
                line_add(line, outlook, tactics->best.actions[i]);
    for (Action attack = {}; pick_attack(tactics, line, &attack);)
        line_add(line, outlook, attack);
    while (can_act(&line->state, side)) {
        Action move =
            favourite_move(tactics, &line->state, random_unit(line->state.ready[side], &tactics->rng));
        apply_move(&line->state, side, move);
        line->plan.actions[line->plan.length++] = move;
    }
}

// A later turn: the most gainful attack, again and again, and no moves. Returns the whole gain.
static int strike(const Outlook *outlook, State *state, int side) {
    Turn turn;
    turn_begin(&turn, outlook->board, state, side);
    int total = 0;
    for (;;) {
        Action best = {};
        int best_gain = 0;
        EACH_BIT (unit, attackers(&turn, state, side)) {
            Action attack;
            int gain = best_attack(outlook, &turn, state, side, unit, &attack);
            best = gain > best_gain ? attack : best;
            best_gain = MAX(best_gain, gain);
        }
        if (best_gain == 0)
            break;
        total += best_gain;
        turn_attack(&turn, outlook->board, state, side, best);
    }
    end_turn(state, side);
    return total;
}

// What a finished game is worth. At the limit HP is all that counts, whoever has it.
HOT int final_value(const Outlook *outlook, const State *state) {
    return TACTICS_VICTORY * outcome(outlook->board, state, outlook->side) * (1 + wiped_out(state)) +
           1000 * hp_lead(state, outlook->side);
}

// The value of a turn that has been made. An end that is merely foreseen counts for less than a certain one.
static int judge_turn(const Outlook *outlook, Mood mood, State *state) {
    int side = outlook->side;
    int value = net_gain(outlook, state);
    EACH_BIT (unit, outlook->start.ready[side])
        value += mood.eagerness * (way_to_go(outlook, unit, outlook->start.cell[side][unit]) -
                                   way_to_go(outlook, unit, state->cell[side][unit]));
    end_turn(state, side);
    if (game_over(outlook->board, state))
        return value + final_value(outlook, state);
    int blow = strike(outlook, state, !side);
    if (game_over(outlook->board, state))
        return value - blow + final_value(outlook, state) / 2;
    // An exchange that would go well for us counts for less, since the enemy can decline it.
    int exchange = strike(outlook, state, side) * mood.riposte_percent / 100 - blow;
    value += exchange > 0 ? exchange * PRESSURE_PERCENT / 100 : exchange;
    return value + (game_over(outlook->board, state) ? final_value(outlook, state) / 16384 : 0);
}

static void tactics_add_child(Tactics *tactics, Action action, int prior) {
    prior += rng_below(&tactics->rng, PRIOR_NOISE);
    tactics->nodes[tactics->node_count++] =
        (TacticsNode){.action = action, .prior = prior, .value = INT32_MIN};
}

static void tactics_expand(Tactics *tactics, TacticsNode *node, const Line *line) {
    int side = tactics->outlook.side;
    node->first = tactics->node_count;
    EACH_BIT (unit, line->state.ready[side]) {
        Action attacks[SLOT_COUNT];
        const Action *end =
            list_attacks(attacks, &line->turn, tactics->outlook.board, &line->state, side, unit);
        for (const Action *attack = attacks; attack < end; attack++)
            tactics_add_child(tactics, *attack,
                              attack_value(tactics, &line->state, *attack) * ATTACK_PRIOR_PERCENT / 100);
        const Favourites *favourites = &tactics->favourites[unit];
        for (int rank = 0; rank < favourites->count; rank++)
            if (is_free_for(&line->state, side, unit, favourites->cell[rank]))
                tactics_add_child(tactics, move_to(unit, favourites->cell[rank]), -favourites->regret[rank]);
    }
    node->count = tactics->node_count - node->first;
}

static TacticsNode *tactics_choose_child(Tactics *tactics, TacticsNode *node) {
    TacticsNode *children = &tactics->nodes[node->first];
    TacticsNode *best = children;
    if (node->tried < node->count && node->tried * node->tried <= WIDENING * node->visits) {
        TacticsNode *next = best = &children[node->tried++];
        int best_prior = best->prior;
        for (TacticsNode *child = next + 1; child < children + node->count; child++) {
            best = child->prior > best_prior ? child : best;
            best_prior = MAX(best_prior, child->prior);
        }
        TacticsNode chosen = *best;
        *best = *next;
        *next = chosen;
        return next;
    }
    double exploration = maths_log(node->visits);
    double best_bound = -INFINITY;
    for (TacticsNode *child = children; child < children + node->tried; child++) {
        double bound = child->value + EXPLORATION * sqrt(exploration / child->visits);
        best = bound > best_bound ? child : best;
        best_bound = MAX(best_bound, bound);
    }
    return best;
}

static void tactics_simulate(Tactics *tactics, const Line *root) {
    Line line = *root;
    TacticsNode *path[TBS_ARMY + 1];
    int depth = 0;
    TacticsNode *node = path[0] = tactics->nodes;
    while (node->visits > 0 && can_act(&line.state, tactics->outlook.side)) {
        if (node->count == 0 && tactics->node_count + TACTICS_MOST_CHILDREN <= TACTICS_MOST_NODES)
            tactics_expand(tactics, node, &line);
        if (node->count == 0)
            break;
        node = path[++depth] = tactics_choose_child(tactics, node);
        line_add(&line, &tactics->outlook, node->action);
    }
    line_finish(tactics, &line);
    int value = judge_turn(&tactics->outlook, tactics->mood, &line.state);
    if (value > tactics->best_value) {
        tactics->best_value = value;
        tactics->best = line.plan;
    }
    for (; depth >= 0; depth--) {
        path[depth]->visits++;
        path[depth]->value = MAX(path[depth]->value, value);
    }
}

// Makes a whole turn from the Outlook's position, with this many simulations for each action.
static void tactics_search(Tactics *tactics, Mood mood, int simulations, Line *line) {
    const Outlook *outlook = &tactics->outlook;
    int side = outlook->side;
    tactics->mood = mood;
    tactics->best.length = 0;
    tactics->best_value = INT32_MIN;
    line->state = outlook->start;
    line->plan.length = 0;
    turn_refresh(&line->turn, outlook->board, &line->state, side);
    EACH_BIT (unit, line->state.ready[side])
        choose_favourites(tactics, line, unit, MIN(SHORTLIST + simulations / 8, TACTICS_MOST_FAVOURITES));
    while (can_act(&line->state, side)) {
        TacticsNode *root = tactics->nodes;
        *root = (TacticsNode){.visits = tactics->best.length > 0, .value = tactics->best_value};
        tactics->node_count = 1;
        bool last_unit = bit_count(line->state.ready[side]) == 1;
        for (int done = 0; done < simulations; done++) {
            tactics_simulate(tactics, line);
            if (last_unit && root->count > 0 && root->tried == root->count)
                break;
        }
        line_add(line, outlook, tactics->best.actions[line->plan.length]);
    }
}
