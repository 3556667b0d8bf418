// The engine plays games of a match.
//
// Its source is engine.c and the headers beside it, which Meson compiles for two classes (plain, with
// triggers, auras and weapons compiled out, and rich) and for each instruction set. All builds play the same
// games.
//
// A board holds each property of its sixteen characters in one vector, so an effect is a few vector
// instructions whatever its targets. The side to move always has the upper eight lanes. A minion keeps its
// lane for life, and its position in the row is just another property.
#pragma once

#include "common/rng.h"
#include "worker/games/cards/match.h"

typedef int16_t Lanes __attribute__((vector_size(32), aligned(32)));
typedef int8_t Slots __attribute__((vector_size(16), aligned(16)));

typedef enum { SIDE_ENEMY, SIDE_OWN } Side;

enum { SLOT_COUNT = 16, POWER_SLOT = 0 };

// A player's cards and mana. Cards fill the slots in order of arrival; the hero power has the first.
typedef struct {
    Slots cards;
    Slots costs;
    uint16_t held;    // bits by slot
    uint16_t unseen;  // the held cards that the opponent does not know
    uint16_t removal; // the held cards that count as removal
    int16_t fatigue;
    int16_t durability; // of the weapon; 0 without one
    uint8_t mana;
    uint8_t crystals;
    uint8_t drawn; // how many cards have left the deck
} Hand;

typedef struct {
    Lanes attack; // In all. A hero's includes its weapon.
    Lanes health;
    Lanes max_health;
    Lanes attacks; // left this turn
    Lanes spell_damage;
    Lanes traits;
    Lanes card;     // a hero's is its weapon
    Lanes place;    // rises from left to right, with gaps; a hero's is 0
    Hand hands[2];  // by side
    Group present;  // the other lanes hold leftovers
    Group fallen;   // the heroes that have lost
    int mover;      // the seat to move
    unsigned heard; // every bit of `listens`, and those that have gone from it in this turn
    bool auras_stale;

    // The plain class leaves the rest at 0 and does not copy it.
    Lanes boost; // attack until the end of the turn
    Lanes armour;
    Lanes aura_attack;
    Lanes aura_health;
    Lanes aura_traits; // those that only an aura gives
    Lanes listens;     // as MatchCard.listens, with the attached effects; 0 in empty lanes
    Lanes marks;       // bit 2m + s: seat s attached the effects of Match.marks[m]
} Board;

typedef enum { ACTION_ATTACK, ACTION_PLAY, ACTION_END } ActionKind;

typedef struct {
    uint8_t kind;
    uint8_t source; // the attacker's lane, or the card's slot
    uint8_t target; // a lane, or NO_LANE
    uint8_t after;  // a minion goes to the right of this lane
} Action;

enum { NEVER_DRAWN = -1, DRAWN_GAME = -1 };

// What happened in one game. The arrays are by seat and by the card's number in the match.
typedef struct {
    int winner; // a seat, or DRAWN_GAME
    int starter;
    int turns;
    int actions;
    bool flawless;
    int16_t first_drawn[2][MATCH_CARD_LIMIT]; // the turn; 0 for the opening hand
    uint16_t plays[2][MATCH_CARD_LIMIT];
} Record;

// Is shown the board when a turn has begun (`action` is NULL) and after each action.
typedef struct {
    void (*see)(void *data, const Board *before, const Action *action, const Board *after);
    void *data;
} Spectator;

// The random streams of one game.
typedef struct {
    Rng decks[2];
    Rng chance;
    Rng thought;
    int starter;
} Dice;

// `spectator` may be NULL.
typedef void PlayGame(const Match *match, const Dice *dice, const Spectator *spectator, Record *record);

PlayGame cards_play_plain_generic;
PlayGame cards_play_rich_generic;
PlayGame cards_play_plain_avx2;
PlayGame cards_play_rich_avx2;
