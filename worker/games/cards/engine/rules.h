// Turns, the legal actions, and what they do.
#pragma once

#include "worker/games/cards/engine/effects.h"

#include <glib.h>

// Whom the mover can attack with, and which cards it can pay for.
typedef struct {
    Group attackers;
    Group hesitant; // attackers that must leave the hero alone
    Group defenders;
    Group slots;
    Group occupied; // who is present, and the openings
    Group openings; // the same without those who cannot be chosen
} Options;

INLINE Group hidden_enemies(const Board *board) {
    return RICH ? group_with(board->traits, TRAIT_STEALTH) & ENEMY_MINIONS : 0;
}

INLINE Options find_options(const Board *board, const Match *match) {
    const Hand *hand = &board->hands[SIDE_OWN];
    Lanes resting = bit_as_sign(board->traits, TRAIT_ASLEEP) & ~bit_as_sign(board->traits, TRAIT_CHARGE);
    if (RICH)
        resting |= bit_as_sign(board->traits, TRAIT_FROZEN);
    Group able = group_of(greater(least(board->attack, board->attacks), splat(0)) & ~resting);
    Group enemies = board->present & ENEMY_SIDE & ~hidden_enemies(board);
    Group taunts = enemies & group_with(board->traits, TRAIT_TAUNT);
    Group occupied = board->present | OPENING_ALWAYS | has_room(board, match, SIDE_OWN) * OPENING_ROOM;
    return (Options){
        .occupied = occupied,
        .openings = occupied & ~hidden_enemies(board),
        .attackers = able & board->present & OWN_SIDE,
        .hesitant = RICH ? group_of(bit_as_sign(board->traits, TRAIT_ASLEEP) &
                                    bit_as_sign(board->traits, TRAIT_HESITANT))
                         : 0,
        .defenders = taunts ? taunts : enemies,
        .slots = hand->held & ~slots_of(hand->costs > (int8_t)hand->mana),
    };
}

INLINE Group defenders_for(const Options *options, int attacker) {
    return options->defenders & ~((options->hesitant >> attacker & 1) << ENEMY_HERO_LANE);
}

// Whom the mover may choose for `card`. A battlecry never has its own minion to choose.
INLINE Group choices_for(const Board *board, const Match *match, const MatchCard *card) {
    Cause cause = {card, SIDE_OWN, 0, 0, 0};
    return select_group(board, match, &card->card.choice, &cause) & ~hidden_enemies(board);
}

OUTLINE Group check_ways(const Board *board, const Match *match, const MatchCard *card, Group ways) {
    Cause cause = {card, SIDE_OWN, 0, 0, 0};
    if (card->card.needs != NO_TEST && !holds(board, match, card->card.needs, &cause))
        return 0;
    return card->card.chooses && card->card.type != CARD_MINION ? ways & choices_for(board, match, card)
                                                                : ways;
}

// The ways to play an affordable card: for a minion the lanes that it can stand to the right of, for a card
// with a choice its candidates, and otherwise NO_LANE alone. Empty if it cannot be played.
INLINE Group ways_to_play(const Board *board, const Match *match, const Options *options,
                          const MatchCard *card) {
    Group ways = options->openings & card->ways & -(Group)((options->occupied & card->gate) != 0);
    return card->fussy ? check_ways(board, match, card, ways) : ways;
}

INLINE void attack(Board *board, Table *table, int attacker, int defender) {
    Lanes lane = only_lane(attacker);
    board->attacks += lane;
    if (RICH) {
        table->fuel = TRIGGERS_PER_ACTION;
        board->traits &= ~(lane & splat(TRAIT_STEALTH));
        announce(board, table, EVENT_ATTACKS, attacker, defender);
    }
    if (!RICH || (board->present >> attacker & board->present >> defender & 1)) {
        bool minion = defender != ENEMY_HERO_LANE;
        int blow = board->attack[attacker];
        int answer = board->attack[defender] & -minion;
        if (board->traits[attacker] & TRAIT_LETHAL && minion)
            doom(board, only_lane(defender));
        deal_damage(board, table, only_lane(defender), blow, attacker);
        deal_damage(board, table, lane, answer, defender);
    }
    if (RICH && attacker == OWN_HERO_LANE && board->hands[SIDE_OWN].durability > 0 &&
        --board->hands[SIDE_OWN].durability == 0)
        equip(board, SIDE_OWN, table->match, NO_CARD);
    settle(board, table);
}

// Pays for a card and runs its effects, without settling deaths. Gives a minion's lane, or NO_LANE.
INLINE int begin_card(Board *board, Table *table, Action action, const MatchCard *card) {
    const Match *match = table->match;
    Hand *hand = &board->hands[SIDE_OWN];
    int number = card->number;
    Cause cause = {card, SIDE_OWN, 0, 1U << action.target, 0};
    CardType type = cause.card->card.type;
    int lane = NO_LANE;
    hand->mana = (uint8_t)(hand->mana - card->card.cost);
    remove_from_hand(hand, action.source);
    table->fuel = TRIGGERS_PER_ACTION;
    if (type == CARD_MINION) {
        lane = make_room(board, action.after);
        embody(board, lane, match, number);
        cause.self = 1U << lane;
    } else if (type == CARD_SPELL) {
        cause.spell_damage = own_spell_damage(board);
    } else if (RICH && type == CARD_WEAPON) {
        equip(board, SIDE_OWN, match, number);
        cause.self = OWN_HERO;
    }
    run_play_effects(board, table, &cause);
    if (RICH && type == CARD_SPELL)
        announce(board, table, EVENT_CASTS, OWN_HERO_LANE, action.target);
    return lane;
}

// A minion is announced, and its triggers and aura start, only after its battlecry.
OUTLINE void finish_summon(Board *board, Table *table, int lane) {
    if (dying(board) & MINIONS & ~(1U << lane)) {
        if (dying(board) >> lane & 1)
            activate(board, lane, &table->match->cards[board->card[lane]]);
        settle(board, table);
    }
    if (board->present >> lane & 1)
        announce(board, table, EVENT_SUMMONED, lane, lane);
    if (board->present >> lane & 1 && !(board->traits[lane] & TRAIT_SILENCED))
        activate(board, lane, &table->match->cards[board->card[lane]]);
}

INLINE void finish_card(Board *board, Table *table, int lane) {
    if (RICH && lane != NO_LANE)
        finish_summon(board, table, lane);
    settle(board, table);
}

INLINE void play_card(Board *board, Table *table, Action action, const MatchCard *card) {
    finish_card(board, table, begin_card(board, table, action, card));
}

INLINE void begin_turn(Board *board, Table *table) {
    const Match *match = table->match;
    Hand *hand = &board->hands[SIDE_OWN];
    Lanes own = lanes_of(OWN_SIDE);
    hand->crystals = (uint8_t)(hand->crystals + (hand->crystals < match->rules.mana_limit));
    hand->mana = hand->crystals;
    hand->held |= (match->seats[board->mover].power != NO_CARD) << POWER_SLOT;
    board->traits &= ~(own & splat(TRAIT_ASLEEP));
    assign(&board->attacks, own, attack_allowance(board));
    table->fuel = TRIGGERS_PER_ACTION;
    announce(board, table, EVENT_TURN_STARTS, OWN_HERO_LANE, OWN_HERO_LANE);
    draw_card(board, table, SIDE_OWN);
    settle(board, table);
    if (RICH)
        board->heard = bits_in(board->listens);
}

INLINE void end_turn(Board *board, Table *table) {
    if (!RICH)
        return;
    Lanes rested = lanes_of(OWN_SIDE) & ~greater(attack_allowance(board), board->attacks);
    increase(&board->attack, -board->boost);
    board->boost = splat(0);
    board->traits &= ~(rested & splat(TRAIT_FROZEN));
    table->fuel = TRIGGERS_PER_ACTION;
    if (hears(board, 1 << EVENT_TURN_ENDS)) {
        notify(board, table, board, EVENT_TURN_ENDS, OWN_HERO_LANE, OWN_HERO_LANE);
        settle(board, table);
    }
}

INLINE void perform(Board *board, Table *table, Action action) {
    if (action.kind == ACTION_ATTACK)
        attack(board, table, action.source, action.target);
    else if (action.kind == ACTION_PLAY)
        play_card(board, table, action, card_in_slot(table->match, &board->hands[SIDE_OWN], action.source));
    else
        end_turn(board, table);
}

INLINE Action attack_action(int attacker, int defender) {
    return (Action){ACTION_ATTACK, (uint8_t)attacker, (uint8_t)defender, 0};
}

// `way` is a member of ways_to_play. A battlecry is left without a target.
INLINE Action card_action(const MatchCard *card, int slot, int way) {
    int target = MAX(way, NO_LANE * (card->card.type == CARD_MINION));
    return (Action){ACTION_PLAY, (uint8_t)slot, (uint8_t)target, (uint8_t)way};
}

INLINE Action end_action(void) {
    return (Action){.kind = ACTION_END};
}

// The characters that the battlecry of `card` can be aimed at.
INLINE Group battlecry_choices(const Board *board, const Match *match, const MatchCard *card) {
    return card->aims ? choices_for(board, match, card) : 0;
}
