// Whom an effect reaches, by how much, and whether it happens.
#pragma once

#include "worker/games/cards/engine/board.h"

// The circumstances of an effect.
typedef struct {
    const MatchCard *card;
    Side owner;
    Group self; // the minion or armed hero that the effect belongs to, if any
    Group it;
    int spell_damage;
} Cause;

OUTLINE Group filter_group(const Board *board, const Match *match, const Selection *selection, Group group) {
    Lanes fits = having(board->traits, selection->traits) &
                 greater(board->attack, splat(selection->least_attack - 1)) &
                 greater(splat(selection->most_attack + 1), board->attack);
    if (selection->wounds == WOUNDS_DAMAGED)
        fits &= greater(board->max_health, board->health);
    else if (selection->wounds == WOUNDS_UNDAMAGED)
        fits &= ~greater(board->max_health, board->health);
    else if (selection->wounds == WOUNDS_DEAD)
        group &= dying(board);
    group &= group_of(fits);
    if (!selection->armed && !selection->tribe && !selection->named)
        return group;
    group &= selection->armed ? ~group_of(board->card) : MINIONS;
    EACH_BIT (lane, group) {
        const MatchCard *card = &match->cards[board->card[lane]];
        if ((selection->tribe && card->card.tribe != selection->tribe) ||
            (selection->named && card->id + 1 != selection->named))
            group &= ~(1U << lane);
    }
    return group;
}

INLINE Group scope_of(Scope scope, const Cause *cause) {
    static const struct {
        Group self, it, inverted;
    } masks[] = {[SCOPE_ALL] = {0, 0, EVERYONE},
                 [SCOPE_SELF] = {EVERYONE, 0, 0},
                 [SCOPE_IT] = {0, EVERYONE, 0},
                 [SCOPE_NOT_SELF] = {EVERYONE, 0, EVERYONE},
                 [SCOPE_NOT_IT] = {0, EVERYONE, EVERYONE},
                 [SCOPE_ADJACENT] = {0, 0, EVERYONE}};
    return ((cause->self & masks[scope].self) | (cause->it & masks[scope].it)) ^ masks[scope].inverted;
}

INLINE Group select_group(const Board *board, const Match *match, const Selection *selection,
                          const Cause *cause) {
    Group lanes = !RICH || cause->owner == SIDE_OWN ? selection->lanes : mirrored(selection->lanes);
    Group group = lanes & board->present & scope_of(selection->scope, cause);
    if (RICH && selection->scope == SCOPE_ADJACENT)
        group &= cause->self ? neighbours(board, first_of(cause->self)) : 0;
    return RICH && selection->filtered ? filter_group(board, match, selection, group) : group;
}

INLINE int measure(const Board *board, const Match *match, const Quantity *quantity, const Cause *cause) {
    const Hand *hand = &board->hands[cause->owner];
    Group group = select_group(board, match, &quantity->of, cause);
    switch (quantity->measure) {
    case MEASURE_COUNT:
        return count_of(group);
    case MEASURE_ATTACK:
        return sum_over(board->attack, group);
    case MEASURE_HEALTH:
        return sum_over(board->health, group);
    case MEASURE_MAX_HEALTH:
        return sum_over(board->max_health, group);
    case MEASURE_CRYSTALS:
        return hand->mana > hand->crystals ? hand->mana : hand->crystals;
    case MEASURE_HAND:
        return count_of(cards_held(hand));
    default:
        return quantity->number;
    }
}

OUTLINE int measure_amount(const Board *board, const Match *match, const Quantity *quantity,
                           const Cause *cause) {
    int amount = measure(board, match, quantity, cause);
    if (amount > STAT_LIMIT)
        return STAT_LIMIT;
    return amount < 0 ? 0 : amount;
}

INLINE int amount_of(const Board *board, const Match *match, const Quantity *quantity, const Cause *cause) {
    return !RICH || quantity->measure == MEASURE_NUMBER ? quantity->number
                                                        : measure_amount(board, match, quantity, cause);
}

OUTLINE bool holds(const Board *board, const Match *match, int index, const Cause *cause) {
    const Test *test = &cause->card->card.tests[index];
    if (test->kind == TEST_RANGE) {
        int value = measure(board, match, &test->quantity, cause);
        return (value >= test->least && value <= test->most) != test->negated;
    }
    bool left = holds(board, match, test->left, cause);
    bool decided = left == (test->kind == TEST_ANY);
    return (decided ? left : holds(board, match, test->right, cause)) != test->negated;
}
