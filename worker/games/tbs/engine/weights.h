// The numbers in the judgement of `mcts`, tuned by self-play on 18 battle maps. Values are in points, of
// which one HP is worth about 100.
#pragma once

enum {
    // The worth of one HP.
    WORTH_BASE = 21,
    WORTH_OFFENCE = 61, // for a mean power of 100 against the enemy's army
    WORTH_RARITY = 40,  // for being one of few that can hurt some enemy
    WORTH_CANNON = -20,

    // The worth of a cell.
    APPROACH = 3, // for each step towards the enemy
    URGENCY = 45, // more, by the turn limit, for a side that would not win there
    COVER = 3,
    WORST_BLOW_PERCENT = 72, // of the hardest blow that could fall there
    OTHER_BLOWS_PERCENT = 21,
    CANNON_DISTANCE = 3, // near enough
    PREY_DETOUR = 3,     // steps that are worth taking for 100 more power
    PLACE_NOISE = 14,

    // The tree search.
    SHORTLIST = 14, // destinations for each unit, with the fewest simulations
    WIDENING = 19,  // a node has tried the square root of this times its visits
    EXPLORATION = 174,
    ATTACK_PRIOR_PERCENT = 32,
    PRIOR_NOISE = 410,
    ATTACK_NOISE = 65,
    FOLLOW_PERCENT = 31, // of simulations follow the best line
    RIPOSTE_PERCENT = 31,
    PRESSURE_PERCENT = 69,
    MOOD_EAGERNESS = 10, // moods are drawn from below these two
    MOOD_RIPOSTE_PERCENT = 52,

    // The race.
    PLAYOUT_TURNS = 12,
    DISCOUNT_PERCENT = 92,
    PLAYOUT_VICTORY = 1000,
    FIRST_IMPRESSION_PERCENT = 15,

    // How the simulations are shared out.
    SEARCHES_PERCENT = 36, // the square of the number of searches
    TREE_PERCENT = 72,
    ROUND_PERCENT = 36,
};
