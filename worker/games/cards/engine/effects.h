// Effects, the triggers that they set off, auras and deaths.
#pragma once

#include "worker/games/cards/engine/select.h"

// Triggers that set each other off stop at these limits.
enum { TRIGGERS_PER_ACTION = 200, TRIGGER_NESTING = 16 };

OUTLINE void notify(Board *board, Table *table, const Board *hosts, Event event, int subject, int it);

// Tells the triggers in play that `subject` did `event`, to `it` if the event involves two characters.
INLINE void announce(Board *board, Table *table, Event event, int subject, int it) {
    if (hears(board, 1 << event))
        notify(board, table, board, event, subject, it);
}

// `source` is a lane, or NO_LANE.
INLINE void deal_damage(Board *board, Table *table, Lanes where, int amount, int source) {
    Lanes damage = where & most(splat(amount), splat(0));
    if (!RICH) {
        board->health = most(board->health - damage, splat(-STAT_LIMIT));
        return;
    }
    Lanes shielded = having(board->traits, TRAIT_SHIELD) & greater(damage, splat(0));
    board->traits &= ~(shielded & splat(TRAIT_SHIELD));
    damage &= ~shielded;
    Lanes absorbed = least(board->armour, damage);
    board->armour -= absorbed;
    board->health = most(board->health - damage + absorbed, splat(-STAT_LIMIT));
    if (!hears(board, 1 << EVENT_DEALS_DAMAGE | 1 << EVENT_TAKES_DAMAGE))
        return;
    EACH_BIT (lane, group_of(greater(damage, splat(0)))) {
        if (source != NO_LANE)
            announce(board, table, EVENT_DEALS_DAMAGE, source, lane);
        announce(board, table, EVENT_TAKES_DAMAGE, lane, lane);
    }
}

INLINE void heal(Board *board, Table *table, Group targets, int amount) {
    Lanes gain = least(board->max_health - board->health, splat(amount)) & lanes_of(targets);
    board->health += gain;
    if (hears(board, 1 << EVENT_HEALED))
        EACH_BIT (lane, group_of(greater(gain, splat(0))))
            announce(board, table, EVENT_HEALED, lane, lane);
}

INLINE void buff(Board *board, Lanes attack, Lanes health) {
    increase(&board->attack, attack);
    increase(&board->health, health);
    increase(&board->max_health, health);
}

INLINE void draw_card(Board *board, Table *table, Side side) {
    Hand *hand = &board->hands[side];
    if (cards_left(board, table, side) > 0) {
        deal_card(board, table, side, take_from_deck(board, table, side));
    } else {
        hand->fatigue = (int16_t)(hand->fatigue + (hand->fatigue < STAT_LIMIT));
        deal_damage(board, table, only_lane(hero_of(side)), hand->fatigue, NO_LANE);
    }
}

INLINE void give_traits(Board *board, Lanes where, int traits) {
    Lanes gained = where & splat(traits) & ~board->traits;
    board->attacks -= having(gained, TRAIT_WINDFURY);
    board->traits |= gained;
    board->aura_traits &= ~(where & splat(traits));
    board->auras_stale = true;
}

// Gives `lane` back the attack and health of its card, and nothing else but what auras give.
OUTLINE void silence(Board *board, const Match *match, int lane) {
    const Card *card = &match->cards[board->card[lane]].card;
    Lanes where = only_lane(lane);
    Lanes max_health = least(board->aura_health + card->health, splat(STAT_LIMIT));
    Lanes restored = most(max_health - board->max_health, splat(0));
    assign(&board->attack, where, board->aura_attack + card->attack);
    assign(&board->health, where, least(board->health + restored, max_health));
    assign(&board->max_health, where, max_health);
    assign(&board->traits, where, (board->traits & (TRAIT_ASLEEP | TRAIT_DOOMED)) | TRAIT_SILENCED);
    board->attacks += where & having(board->attacks, 2);
    board->spell_damage &= ~where;
    board->boost &= ~where;
    board->aura_traits &= ~where;
    board->listens &= ~where;
    board->marks &= ~where;
    board->auras_stale = true;
}

INLINE int end_of_row(const Board *board, Side side) {
    return rightmost(board, board->present & lanes_on(side));
}

OUTLINE void summon(Board *board, Table *table, Side side, Group beside, int card) {
    if (!has_room(board, table->match, side))
        return;
    beside &= board->present & MINIONS & lanes_on(side);
    int lane = make_room(board, beside ? first_of(beside) : end_of_row(board, side));
    embody(board, lane, table->match, card);
    announce(board, table, EVENT_SUMMONED, lane, lane);
    if (board->present >> lane & 1 && board->card[lane] == card)
        activate(board, lane, &table->match->cards[card]);
}

INLINE void summon_cards(Board *board, Table *table, const Effect *effect, Side side, Group self) {
    Group candidates = (1U << effect->card_count) - 1;
    if (effect->summon_mode == SUMMON_MISSING)
        for (int i = 0; i < effect->card_count; i++)
            if (group_of(equal(board->card, splat(effect->cards[i]))) & board->present & lanes_on(side))
                candidates &= ~(1U << i);
    if (effect->summon_mode != SUMMON_EACH && candidates)
        candidates = 1U << random_member(table, candidates);
    EACH_BIT (i, candidates)
        summon(board, table, side, effect->beside ? self : 0, effect->cards[i]);
}

OUTLINE void steal(Board *board, const Match *match, int from, Side thief) {
    if (side_of(from) == thief)
        return;
    if (!has_room(board, match, thief)) {
        doom(board, only_lane(from));
        return;
    }
    Lanes *kept[] = {&board->attack,      &board->health,      &board->max_health, &board->spell_damage,
                     &board->traits,      &board->card,        &board->boost,      &board->aura_attack,
                     &board->aura_health, &board->aura_traits, &board->listens,    &board->marks};
    Lanes where = lanes_of(1U << make_room(board, end_of_row(board, thief)));
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        assign(kept[i], where, splat((*kept[i])[from]));
    board->traits |= where & splat(TRAIT_ASLEEP);
    assign(&board->attacks, where, attack_allowance(board));
    remove_minions(board, 1U << from);
}

// The value player takes a removal card if there is one; other players take any.
OUTLINE void discover(Board *board, Table *table, Side side, int offers) {
    int seat = seat_of(board, side);
    const Match *match = table->match;
    bool picky = match->seats[seat].player.kind == PLAYER_VALUE;
    int chosen = NO_CARD;
    for (; offers > 0 && cards_left(board, table, side) > 0; offers--) {
        int card = take_from_deck(board, table, side);
        if (chosen == NO_CARD ||
            (picky && match->cards[card].card.removal > match->cards[chosen].card.removal))
            chosen = card;
    }
    if (chosen != NO_CARD)
        deal_card(board, table, side, chosen);
}

// The verbs whose target is a player, named by the hero.
INLINE void affect_player(Board *board, Table *table, const Effect *effect, const Cause *cause, Side side,
                          int amount) {
    const Match *match = table->match;
    Hand *hand = &board->hands[side];
    const Hand *other = &board->hands[(Side)!side];
    int limit = match->rules.mana_limit;
    switch (effect->verb) {
    case VERB_SUMMON:
        summon_cards(board, table, effect, side, cause->self);
        break;
    case VERB_EQUIP:
        equip(board, side, match, effect->cards[0]);
        break;
    case VERB_BUFF_WEAPON:
        increase(&board->attack, only_lane(hero_of(side)) & splat(amount));
        amount = hand->durability + amount_of(board, match, &effect->second, cause);
        hand->durability = (int16_t)(amount < STAT_LIMIT ? amount : STAT_LIMIT);
        if (hand->durability <= 0)
            equip(board, side, match, NO_CARD);
        break;
    case VERB_DESTROY_WEAPON:
        equip(board, side, match, NO_CARD);
        break;
    case VERB_RECEIVE:
        for (int i = 0; i < effect->card_count; i++)
            add_to_hand(hand, match, effect->cards[i], false);
        break;
    case VERB_COPY:
        table->rolls += cards_held(other) != 0; // a player can only guess even a lone card
        for (bool room = true; amount > 0 && room && cards_held(other); amount--)
            room = add_to_hand(hand, match, (uint8_t)other->cards[random_member(table, cards_held(other))],
                               false);
        break;
    case VERB_DISCARD:
        for (; amount > 0 && cards_held(hand); amount--)
            remove_from_hand(hand, random_member(table, cards_held(hand)));
        break;
    case VERB_DISCOVER:
        discover(board, table, side, amount);
        break;
    case VERB_MANA:
        hand->mana = (uint8_t)(hand->mana + amount < limit ? hand->mana + amount : limit);
        break;
    default:
        hand->crystals = (uint8_t)(hand->crystals + amount < limit ? hand->crystals + amount : limit);
    }
}

// The verbs that treat minions one at a time.
INLINE void affect_minion(Board *board, const Match *match, const Effect *effect, Side owner, int lane) {
    switch (effect->verb) {
    case VERB_SILENCE:
        silence(board, match, lane);
        break;
    case VERB_TRANSFORM:
        embody(board, lane, match, effect->cards[0]);
        activate(board, lane, &match->cards[effect->cards[0]]);
        break;
    case VERB_RETURN:
        if (add_to_hand(&board->hands[side_of(lane)], match, board->card[lane], false))
            remove_minions(board, 1U << lane);
        else
            doom(board, only_lane(lane));
        break;
    default:
        steal(board, match, lane, owner);
    }
}

OUTLINE void apply_rich_verb(Board *board, Table *table, const Effect *effect, const Cause *cause,
                             Group targets, int amount) {
    Lanes where = lanes_of(targets);
    switch (effect->verb) {
    case VERB_GIVE:
        give_traits(board, where, effect->traits);
        break;
    case VERB_BOOST:
        increase(&board->attack, where & splat(amount));
        increase(&board->boost, where & splat(amount));
        break;
    case VERB_ARMOUR:
        increase(&board->armour, where & splat(amount));
        break;
    case VERB_SET_ATTACK:
        assign(&board->attack, where, board->aura_attack + splat(amount));
        board->boost &= ~where;
        break;
    case VERB_SET_HEALTH:
        assign(&board->max_health, where, least(board->aura_health + splat(amount), splat(STAT_LIMIT)));
        assign(&board->health, where, board->max_health);
        break;
    case VERB_ATTACH:
        board->marks |= where & splat(1 << (2 * cause->card->mark + seat_of(board, cause->owner)));
        add_listeners(board, where, cause->card->attached_listens);
        break;
    case VERB_SILENCE:
    case VERB_TRANSFORM:
    case VERB_RETURN:
    case VERB_STEAL:
        EACH_BIT (lane, targets)
            affect_minion(board, table->match, effect, cause->owner, lane);
        break;
    default:
        EACH_BIT (hero, targets)
            affect_player(board, table, effect, cause, side_of(hero), amount);
    }
}

INLINE void scatter_damage(Board *board, Table *table, Group targets, int hits, int source) {
    for (; hits > 0; hits--) {
        targets &= board->present & (~dying(board) | HEROES);
        if (!targets)
            break;
        table->effort++;
        deal_damage(board, table, only_lane(random_member(table, targets)), 1, source);
    }
}

INLINE void apply_verb(Board *board, Table *table, const Effect *effect, const Cause *cause, Group targets) {
    int amount = amount_of(board, table->match, &effect->amount, cause);
    int source = first_of(cause->self | 1U << NO_LANE);
    if (effect->verb == VERB_DAMAGE) {
        deal_damage(board, table, lanes_of(targets), amount + cause->spell_damage, source);
    } else if (effect->verb == VERB_BUFF) {
        int health = amount_of(board, table->match, &effect->second, cause);
        buff(board, lanes_of(targets) & splat(amount), lanes_of(targets) & splat(health));
    } else if (effect->verb == VERB_DRAW) {
        table->effort += (unsigned)amount;
        EACH_BIT (hero, targets)
            for (int i = 0; i < amount; i++)
                draw_card(board, table, side_of(hero));
    } else if (effect->verb == VERB_HEAL) {
        heal(board, table, targets, amount);
    } else if (effect->verb == VERB_DESTROY) {
        doom(board, lanes_of(targets));
    } else if (effect->verb == VERB_SCATTER) {
        scatter_damage(board, table, targets, amount + cause->spell_damage, source);
    } else if (RICH) {
        apply_rich_verb(board, table, effect, cause, targets, amount);
    }
}

INLINE Group pick_at_random(const Board *board, Table *table, Group candidates, int count) {
    Group picked = 0;
    candidates &= ~dying(board);
    for (; count > 0 && candidates != picked; count--)
        picked |= 1U << random_member(table, candidates & ~picked);
    return picked;
}

// `held` carries the outcome of a condition from one effect of a card to the next.
INLINE void run_effect(Board *board, Table *table, const Effect *effect, const Cause *cause, bool *held) {
    if (RICH && effect->guard != GUARD_NONE) {
        if (effect->guard == GUARD_IF)
            *held = holds(board, table->match, effect->test, cause);
        if (*held == (effect->guard == GUARD_OTHERWISE))
            return;
    }
    int times = effect->times;
    table->effort += (unsigned)times;
    do {
        Group targets = select_group(board, table->match, &effect->target, cause);
        if (effect->random)
            targets = pick_at_random(board, table, targets, effect->random);
        apply_verb(board, table, effect, cause, targets);
    } while (--times > 0);
}

INLINE void run_play_effects(Board *board, Table *table, const Cause *cause) {
    const Card *card = &cause->card->card;
    bool held = false;
    for (int i = 0; i < card->effect_count; i++)
        if (!RICH || card->effects[i].event == EVENT_PLAY)
            run_effect(board, table, &card->effects[i], cause, &held);
}

// One event, as one host of triggers hears it.
typedef struct {
    const Board *hosts;
    Event event;
    int host;
    int subject;
    int it;
} Occasion;

OUTLINE void run_triggers(Board *board, Table *table, const Occasion *occasion, const MatchCard *card,
                          Side owner, bool attached) {
    Cause heard = {card, owner, 1U << occasion->host, 1U << occasion->it, 0};
    Cause cause = heard;
    if (occasion->event == EVENT_DIES) {
        // The lanes of the dead may be taken by what their triggers summon.
        cause.self &= ~dying(occasion->hosts);
        cause.it = 0;
    }
    bool held = false;
    for (int i = 0; i < card->card.effect_count && table->fuel > 0; i++) {
        const Effect *effect = &card->card.effects[i];
        if (effect->event != occasion->event || effect->attached != attached ||
            !(select_group(occasion->hosts, table->match, &effect->subject, &heard) >> occasion->subject & 1))
            continue;
        table->fuel -= effect->times;
        table->fired++;
        run_effect(board, table, effect, &cause, &held);
    }
}

// `hosts` is the board on which to look for triggers: `board`, or how it stood before some deaths.
OUTLINE void notify(Board *board, Table *table, const Board *hosts, Event event, int subject, int it) {
    const Match *match = table->match;
    if (table->nesting >= TRIGGER_NESTING || table->fuel <= 0)
        return;
    table->nesting++;
    EACH_BIT (host, group_with(hosts->listens, 1 << event)) {
        Occasion occasion = {hosts, event, host, subject, it};
        if (!(hosts->listens[host] >> event & 1))
            continue; // an earlier trigger has removed this one
        if (!(hosts->traits[host] & TRAIT_SILENCED))
            run_triggers(board, table, &occasion, &match->cards[hosts->card[host]], side_of(host), false);
        EACH_BIT (mark, (uint16_t)hosts->marks[host]) {
            Side owner = mark % 2 == board->mover ? SIDE_OWN : SIDE_ENEMY;
            run_triggers(board, table, &occasion, &match->cards[match->marks[mark / 2]], owner, true);
        }
    }
    table->nesting--;
}

// Sums what the auras with `verb` give: attack and health for VERB_BUFF, traits for VERB_GIVE.
INLINE void sum_auras(const Board *board, const Match *match, Verb verb, Lanes *first, Lanes *second) {
    EACH_BIT (host, group_with(board->listens, 1 << EVENT_AURA)) {
        Cause cause = {&match->cards[board->card[host]], side_of(host), 1U << host, 0, 0};
        for (int i = 0; i < cause.card->card.effect_count; i++) {
            const Effect *effect = &cause.card->card.effects[i];
            if (effect->event != EVENT_AURA || effect->verb != verb)
                continue;
            Lanes covered = lanes_of(select_group(board, match, &effect->target, &cause));
            if (verb == VERB_GIVE) {
                *first |= covered & splat(effect->traits);
            } else {
                increase(first, covered & splat(effect->amount.number));
                increase(second, covered & splat(effect->second.number));
            }
        }
    }
}

// Keywords come first, because a buff may go to the minions that have one.
OUTLINE void refresh_auras(Board *board, const Match *match) {
    Lanes traits = {};
    Lanes attack = {};
    Lanes health = {};
    board->traits &= ~board->aura_traits;
    sum_auras(board, match, VERB_GIVE, &traits, NULL);
    board->aura_traits = traits & ~board->traits;
    board->traits |= traits;
    sum_auras(board, match, VERB_BUFF, &attack, &health);
    increase(&board->attack, attack - board->aura_attack);
    increase(&board->max_health, health - board->aura_health);
    board->health = least(board->health + most(health - board->aura_health, splat(0)), board->max_health);
    board->aura_attack = attack;
    board->aura_health = health;
}

OUTLINE void mourn(Board *board, Table *table, Group dead) {
    Board before;
    copy_board(&before, board);
    remove_minions(board, dead);
    EACH_BIT (lane, dead)
        notify(board, table, &before, EVENT_DIES, lane, lane);
}

// The triggers and lost auras of the dead may kill others. Gives the heroes that have lost.
OUTLINE Group settle_in_waves(Board *board, Table *table, Group dead) {
    do {
        if (hears(board, 1 << EVENT_DIES) && (dead & MINIONS))
            mourn(board, table, dead & MINIONS);
        else
            remove_minions(board, dead & MINIONS);
        if (board->auras_stale && hears(board, 1 << EVENT_AURA))
            refresh_auras(board, table->match);
        board->auras_stale = false;
        dead = dying(board);
    } while (dead & MINIONS);
    return dead;
}

// Removes the dead, and notes the heroes that have lost.
INLINE void settle(Board *board, Table *table) {
    Group dead = dying(board);
    if (hears(board, 1 << EVENT_DIES | 1 << EVENT_AURA))
        dead = settle_in_waves(board, table, dead);
    else
        remove_minions(board, dead & MINIONS);
    board->fallen = dead & HEROES;
}
