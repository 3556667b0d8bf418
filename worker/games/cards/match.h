// A match is everything that the engine needs to play two decks against each other: the rules, the players,
// and a private copy of just the cards that can turn up. A game's cost is thus independent of the card pool.
#pragma once

#include "worker/games/cards/card.h"

enum {
    HAND_LIMIT = 14,
    MATCH_CARD_LIMIT = 256,
    MARK_LIMIT = 8, // cards with VERB_ATTACH in one match
    TURN_LIMIT = 999,
    ACTION_LIMIT = 99, // in one turn
    DANGER_LEVELS = 3,
};

typedef struct {
    int health;           // of a deck without a hero
    int opening_hands[2]; // the starter's, then the other's
    int hand_limit;
    int board_limit;
    int mana_limit;
    int turn_limit;
    int mulligan_cost; // players who think exchange opening cards of this cost or more; 0 for no mulligan
    int coin;          // the card that the second player gets, or NO_CARD
} Rules;

// The terms of the value player's score. Those of a danger level are in the order danger, wary, safe.
typedef enum {
    WEIGHT_OWN_HEALTH,
    WEIGHT_ENEMY_HEALTH,
    WEIGHT_CARD,
    WEIGHT_REMOVAL,
    WEIGHT_MINION,
    WEIGHT_ATTACK,
    WEIGHT_HEALTH,
    WEIGHT_WINDFURY,
    WEIGHT_SHIELD,
    WEIGHT_STEALTH,
    WEIGHT_SPELL_DAMAGE,
    WEIGHT_TAUNT,
    WEIGHT_PENALTY = WEIGHT_TAUNT + DANGER_LEVELS,
    WEIGHT_COUNT = WEIGHT_PENALTY + DANGER_LEVELS,
} Weight;

typedef enum { PLAYER_VALUE, PLAYER_RANDOM, PLAYER_FLAT_MC, PLAYER_KIND_COUNT } PlayerKind;

typedef struct {
    PlayerKind kind;
    int playouts;                  // for each action, by the flat Monte Carlo player
    bool aims_before_deaths;       // MetaStone's value player does not see what a battlecry kills
    int32_t weights[WEIGHT_COUNT]; // in thousandths, never negative
} Player;

enum {
    DEADLY = 2 * STAT_LIMIT, // more damage than anything survives
    GAIN_UNKNOWN = 1 << 27,  // more than any action gains short of winning
};

// The most that playing a card can add to the value player's score, apart from what it damages. The search
// uses it to skip last actions that cannot beat the best line so far.
typedef struct {
    int32_t fixed;      // GAIN_UNKNOWN if no bound is known
    int32_t per_friend; // for each own minion
    int32_t boon;       // if the chosen character is a friend
    int32_t leaves;     // what stays with the enemy when its chosen minion is replaced
    int32_t aimed;      // damage to one of `aimed_lanes`
    int32_t swept;      // damage to all of `swept_lanes`, which are enemies
    Group aimed_lanes;
    Group swept_lanes;
    Group blind_lanes;  // the lanes that it can harm without a choice
    int16_t mend;       // the health that it restores to the chosen friend, or to all
    int16_t life;       // gained by the own hero
    int16_t face;       // of the damage, what can reach the enemy hero
    int16_t worthwhile; // with less of that, and no minion harmed, it only loses
    uint16_t events;    // what it can set off: Event bits, but LISTENS_WIDELY for harm
    uint8_t bodies;     // minions that may come under an aura
    uint8_t face_hits;
    uint8_t hits; // how many times spell damage is added
    bool mends_all;
    bool replaces; // a chosen friend's own worth is lost
    bool repeats;  // it can set off an event more than once
    bool blind;    // it has no choice
} Promise;

// What the search may assume about a card.
typedef struct {
    uint16_t sensible; // the lanes worth choosing, unless a trigger changes the picture
    uint16_t reach;    // the lanes that it may change or depend on, apart from the chosen one
    int16_t face;      // the most that it adds to the damage that the enemy hero takes in a short line
    bool reads;        // its outcome depends on the board or on chance
    bool draws;        // what it brings to the hand is up to chance
    bool enables;      // it can make actions possible or better that do not involve the lanes it changes
    bool extends;      // it can add to the number of actions left in the turn
    bool hastens;      // it only adds attack for the turn to the chosen character
    bool only_mends;   // it only heals the chosen character
    bool summons;
    bool positional; // it cares where minions stand
} Habits;

// Beyond the lanes, a group of openings says whether a minion has room, and has a bit that is always set.
enum { NO_LANE = LANE_COUNT, OPENING_ALWAYS = 1 << NO_LANE, OPENING_ROOM = OPENING_ALWAYS << 1 };

typedef struct {
    Group ways;       // the openings that are ways to play it
    Group gate;       // it needs one of these openings
    bool fussy;       // and its choice's filter or its condition must be looked at too
    bool aims;        // it is a minion whose battlecry has a choice
    Card card;        // with the cards that it names renumbered for the match
    int32_t number;   // its index in the match
    int32_t id;       // its index in the card set
    uint16_t listens; // the Event bits of its own triggers and auras, and the LISTENS bits
    uint16_t attached_listens;
    uint8_t mark; // its index in Match.marks, if it attaches effects
    Habits habits;
} MatchCard;

enum {
    LISTENS_KEENLY = 1 << EVENT_COUNT, // a trigger for damage, attacks or deaths can change the score
    LISTENS_WIDELY = 2 << EVENT_COUNT, // and hears of others than its host
    LISTENS_WILDLY = 4 << EVENT_COUNT, // a trigger that actions set off does more than reward its owner
    LISTENS_TO_ACTIONS = LISTENS_KEENLY | 1 << EVENT_SUMMONED | 1 << EVENT_HEALED | 1 << EVENT_CASTS,
};

typedef struct {
    Player player;
    int health;
    int power;         // or NO_CARD
    int threat;        // the damage that the power can deal to the enemy hero
    int32_t aura_gain; // the most that one aura adds to one minion's worth
    int deck_size;
    uint8_t deck[DECK_LIMIT];
    int32_t
        rewards[MATCH_CARD_LIMIT]; // by card, the most that its mild triggers gain when each goes off once
    Promise promises[MATCH_CARD_LIMIT][DANGER_LEVELS];
} Seat;

typedef struct {
    Rules rules; // with the Coin renumbered
    Seat seats[2];
    bool rich; // needs the rich class of the engine
    bool has_removal;
    bool spies;      // some card looks into the enemy's hand
    bool positional; // some card cares where minions stand
    int card_count;
    int mark_count;
    uint8_t marks[MARK_LIMIT];
    MatchCard cards[MATCH_CARD_LIMIT];
    Effect effects[MATCH_CARD_LIMIT * CARD_EFFECT_LIMIT];
} Match;

// Fills in all that follows from the cards, rules and players of `match`.
void match_analyse(Match *match);
