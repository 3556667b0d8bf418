// What a card is, whichever file it came from.
//
// The sixteen places of a board are called lanes. A player sees them in this order: the enemy hero, seven
// enemy minions, the own hero, seven own minions. A Group has one bit for each.
#pragma once

#include <stdint.h>

typedef uint32_t Group;

enum {
    LANE_COUNT = 16,
    SIDE_LANES = 8,
    ENEMY_HERO_LANE = 0,
    OWN_HERO_LANE = 8,

    ENEMY_HERO = 0x0001,
    ENEMY_MINIONS = 0x00fe,
    OWN_HERO = 0x0100,
    OWN_MINIONS = 0xfe00,
    ENEMY_SIDE = ENEMY_HERO | ENEMY_MINIONS,
    OWN_SIDE = OWN_HERO | OWN_MINIONS,
    HEROES = ENEMY_HERO | OWN_HERO,
    MINIONS = ENEMY_MINIONS | OWN_MINIONS,
    EVERYONE = ENEMY_SIDE | OWN_SIDE,
};

enum {
    STAT_LIMIT = 999, // attack, health, armour and amounts stop here, which keeps sums inside their types
    COST_LIMIT = 99,
    DECK_LIMIT = 128,
    REPEAT_LIMIT = 99,
    CARD_EFFECT_LIMIT = 16,
    CARD_TEST_LIMIT = 24,
    EFFECT_CARD_LIMIT = 8,
    NO_CARD = -1,
    NO_TEST = -1,
};

// Keywords, and the passing states that are kept with them.
enum {
    TRAIT_TAUNT = 1 << 0,
    TRAIT_WINDFURY = 1 << 1,
    TRAIT_SHIELD = 1 << 2,
    TRAIT_CHARGE = 1 << 3,
    TRAIT_LETHAL = 1 << 4,
    TRAIT_HESITANT = 1 << 5, // may not attack a hero while asleep
    TRAIT_STEALTH = 1 << 6,
    TRAIT_FROZEN = 1 << 7,
    TRAIT_ASLEEP = 1 << 8,
    TRAIT_DOOMED = 1 << 9, // destroyed, and leaves when deaths are next settled
    TRAIT_SILENCED = 1 << 10,
};

typedef enum { CARD_MINION, CARD_SPELL, CARD_WEAPON, CARD_HERO, CARD_POWER, CARD_TYPE_COUNT } CardType;

typedef enum {
    EVENT_PLAY,
    EVENT_AURA,
    EVENT_TURN_STARTS,
    EVENT_TURN_ENDS,
    EVENT_SUMMONED,
    EVENT_HEALED,
    EVENT_TAKES_DAMAGE,
    EVENT_DEALS_DAMAGE,
    EVENT_ATTACKS,
    EVENT_CASTS,
    EVENT_DIES,
    EVENT_COUNT,
} Event;

typedef enum {
    VERB_DAMAGE,
    VERB_SCATTER,
    VERB_DESTROY,
    VERB_HEAL,
    VERB_BUFF,
    VERB_DRAW,
    // From here on a verb needs the rich class of the engine.
    VERB_GIVE,
    VERB_BOOST,
    VERB_ARMOUR,
    VERB_SET_ATTACK,
    VERB_SET_HEALTH,
    VERB_SILENCE,
    VERB_SUMMON,
    VERB_TRANSFORM,
    VERB_RETURN,
    VERB_STEAL,
    VERB_ATTACH,
    VERB_EQUIP,
    VERB_BUFF_WEAPON,
    VERB_DESTROY_WEAPON,
    VERB_RECEIVE,
    VERB_COPY,
    VERB_DISCARD,
    VERB_DISCOVER,
    VERB_MANA,
    VERB_CRYSTALS,
} Verb;

// "It" is the character that the player chose or, in a trigger, the one that the event happened to.
typedef enum { SCOPE_ALL, SCOPE_SELF, SCOPE_IT, SCOPE_NOT_SELF, SCOPE_NOT_IT, SCOPE_ADJACENT } Scope;
typedef enum { WOUNDS_ANY, WOUNDS_DAMAGED, WOUNDS_UNDAMAGED, WOUNDS_DEAD } Wounds;

typedef struct {
    uint16_t lanes; // as the card's owner sees them
    uint8_t scope;
    bool filtered; // whether any of the fields below narrows the group
    bool armed;    // heroes with a weapon, which stand for that weapon
    uint8_t wounds;
    uint16_t traits;
    int16_t least_attack;
    int16_t most_attack;
    int32_t tribe; // 0 for any
    int32_t named; // 0 for any, else 1 + the card's index in its set; -1 matches nothing
} Selection;

typedef enum {
    MEASURE_NUMBER,
    MEASURE_COUNT,
    MEASURE_ATTACK,
    MEASURE_HEALTH,
    MEASURE_MAX_HEALTH,
    MEASURE_CRYSTALS,
    MEASURE_HAND,
} Measure;

typedef struct {
    uint8_t measure;
    int16_t number;
    Selection of;
} Quantity;

typedef enum { TEST_RANGE, TEST_ALL, TEST_ANY } TestKind;

// A node of a condition. The operands of TEST_ALL and TEST_ANY are earlier nodes of the same card.
typedef struct {
    uint8_t kind;
    bool negated;
    int8_t left;
    int8_t right;
    int16_t least;
    int16_t most;
    Quantity quantity;
} Test;

// GUARD_LIKEWISE and GUARD_OTHERWISE go by the outcome of the last GUARD_IF, without testing again.
typedef enum { GUARD_NONE, GUARD_IF, GUARD_LIKEWISE, GUARD_OTHERWISE } Guard;
typedef enum { SUMMON_EACH, SUMMON_RANDOM, SUMMON_MISSING } SummonMode;

typedef struct {
    uint8_t event;
    uint8_t verb;
    uint8_t guard;
    int8_t test;
    uint8_t random; // how many different members of the target are picked at random; 0 takes them all
    int16_t times;
    uint8_t summon_mode;
    bool beside;   // summons next to the source, not at the right end
    bool attached; // works for the minions that VERB_ATTACH marked, not for this card
    uint8_t card_count;
    uint16_t traits;
    Selection subject; // whose events set it off
    Selection target;
    Quantity amount;
    Quantity second; // the health of a buff
    int32_t cards[EFFECT_CARD_LIMIT];
} Effect;

typedef struct {
    uint8_t type;
    bool removal; // the value player likes to hold it
    bool chooses; // whether the player picks a member of `choice`
    int8_t needs; // the test that must hold for the card to be played
    uint8_t effect_count;
    uint8_t test_count;
    int16_t cost;
    int16_t attack;
    int16_t health; // a weapon's durability
    int16_t spell_damage;
    uint16_t traits;
    int32_t tribe;
    int32_t power; // a hero's
    Selection choice;
    Effect *effects;
    Test *tests;
} Card;
