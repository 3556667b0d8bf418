// The random player, and the flat Monte Carlo player that is made of it.
#pragma once

#include "worker/games/cards/engine/imagine.h"

// Picks uniformly among all legal actions: every place of a minion and every copy of a card counts.
INLINE Action random_action(const Board *board, const Match *match, Rng *rng) {
    const Hand *hand = &board->hands[SIDE_OWN];
    Options options = find_options(board, match);
    Group ways[SLOT_COUNT];
    // Attacks on the hero are counted apart, since not every attacker may make them.
    Group at_hero = options.defenders & ENEMY_HERO ? options.attackers & ~options.hesitant : 0;
    Group minions = options.defenders & ENEMY_MINIONS;
    unsigned on_hero = (unsigned)count_of(at_hero);
    unsigned attacks = on_hero + (unsigned)(count_of(options.attackers) * count_of(minions));
    unsigned count = attacks;
    EACH_BIT (slot, options.slots) {
        ways[slot] = ways_to_play(board, match, &options, card_in_slot(match, hand, slot));
        count += (unsigned)count_of(ways[slot]);
    }
    unsigned pick = (unsigned)rng_below(rng, (int)count + 1);
    if (pick == count)
        return end_action();
    if (pick < on_hero)
        return attack_action(nth_of(at_hero, pick), ENEMY_HERO_LANE);
    if (pick < attacks) {
        unsigned targets = (unsigned)count_of(minions);
        pick -= on_hero;
        return attack_action(nth_of(options.attackers, pick / targets), nth_of(minions, pick % targets));
    }
    pick -= attacks;
    EACH_BIT (slot, options.slots) {
        if (pick < (unsigned)count_of(ways[slot])) {
            const MatchCard *card = card_in_slot(match, hand, slot);
            Action action = card_action(card, slot, nth_of(ways[slot], pick));
            Group choices = battlecry_choices(board, match, card);
            if (choices)
                action.target = (uint8_t)nth_of(choices, (unsigned)rng_below(rng, count_of(choices)));
            return action;
        }
        pick -= (unsigned)count_of(ways[slot]);
    }
    return end_action();
}

// A game that has taken this much of Table.effort is caught in a loop, and counts as drawn.
enum { PLAYOUT_EFFORT = 10000 };

// Plays on at random after `action`. Gives the mover 2 for a win and 1 for a draw.
OUTLINE int play_out(Board *board, Table *table, Action action, int turns_left) {
    int seat = board->mover;
    for (int actions = 1;; actions++) {
        perform(board, table, action);
        if (action.kind == ACTION_END && !board->fallen) {
            if (turns_left-- == 0)
                return 1;
            change_mover(board);
            begin_turn(board, table);
            actions = 0;
        }
        if (board->fallen)
            break;
        if (++table->effort > PLAYOUT_EFFORT)
            return 1;
        action = actions < ACTION_LIMIT ? random_action(board, table->match, table->chance) : end_action();
    }
    if (board->fallen == HEROES)
        return 1;
    return (board->fallen == ENEMY_HERO) == (board->mover == seat) ? 2 : 0;
}

typedef struct {
    const Board *board;
    const Table *table;
    Rng dice;
    int best_points;
    Action best;
} Trial;

// Every action is tried on the same guesses and dice, so that luck favours none.
OUTLINE void try_by_playouts(Trial *trial, Action action) {
    const Match *match = trial->table->match;
    int playouts = match->seats[trial->board->mover].player.playouts;
    int turns_left = match->rules.turn_limit - trial->table->record->turns;
    int points = 0;
    Rng seeds = trial->dice;
    for (int i = 0; i < playouts && points + 2 * (playouts - i) > trial->best_points; i++) {
        Rng rng = {rng_next(&seeds)};
        Table table;
        Board board;
        copy_board(&board, trial->board);
        imagine_table(&table, trial->table, &rng);
        guess_enemy_hand(&board, &table);
        points += play_out(&board, &table, action, turns_left);
    }
    if (points > trial->best_points) {
        trial->best_points = points;
        trial->best = action;
    }
}

INLINE void try_card_by_playouts(Trial *trial, const Options *options, const MatchCard *card, int slot) {
    const Match *match = trial->table->match;
    Group ways = ways_to_play(trial->board, match, options, card);
    Group choices = battlecry_choices(trial->board, match, card);
    if (card->card.type == CARD_MINION && !match->positional)
        ways &= OWN_HERO;
    EACH_BIT (way, ways) {
        Action action = card_action(card, slot, way);
        EACH_BIT (target, choices ? choices : 1U << action.target) {
            action.target = (uint8_t)target;
            try_by_playouts(trial, action);
        }
    }
}

OUTLINE Action flat_mc_action(const Board *board, const Table *table, Rng *rng) {
    const Hand *hand = &board->hands[SIDE_OWN];
    Options options = find_options(board, table->match);
    Trial trial = {board, table, {rng_next(rng)}, -1, end_action()};
    EACH_BIT (attacker, options.attackers)
        EACH_BIT (defender, defenders_for(&options, attacker))
            try_by_playouts(&trial, attack_action(attacker, defender));
    for (Group slots = options.slots; slots;) {
        int slot = first_of(slots);
        slots &= ~slots_of(hand->cards == hand->cards[slot]);
        try_card_by_playouts(&trial, &options, card_in_slot(table->match, hand, slot), slot);
    }
    if (trial.best_points >= 0)
        try_by_playouts(&trial, end_action());
    return trial.best;
}
