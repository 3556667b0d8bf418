// What lets the value player's search leave actions out: they are alike, pointless, or covered by another
// order.
#pragma once

#include "worker/games/cards/engine/appraise.h"

// Leaves out the choices that only harm the own side or help the other, if any others remain.
INLINE Group sensible(const Board *board, const MatchCard *card, Group choices) {
    Group kept = card->habits.sensible | 1U << NO_LANE;
    if (hears(board, LISTENS_TO_ACTIONS)) {
        kept |= hears(board, LISTENS_WIDELY | 1 << EVENT_HEALED) ? EVERYONE : 0;
        kept |= group_with(board->listens, LISTENS_KEENLY);
    }
    return choices & kept ? choices & kept : choices;
}

// Leaves out the friends that a card would do nothing for, if any others remain; else all but one.
INLINE Group effective(const Board *board, const Options *options, const Appraisal *appraisal,
                       const MatchCard *card, const Promise *promise, Group choices) {
    Group useless = 0;
    if (card->habits.only_mends)
        useless = ~group_of(greater(board->max_health, board->health));
    else if (promise->replaces && !hears(board, LISTENS_KEENLY))
        useless = ~(scores_above(promise->boon - appraisal->worth[SIDE_OWN], 0) << SIDE_LANES) & OWN_MINIONS;
    else if (card->habits.hastens)
        useless = OWN_MINIONS & ~options->attackers & group_of(greater(board->attack, splat(0)));
    return choices & ~useless ? choices & ~useless : choices & -choices;
}

// Whether a lane's position can come to matter in this turn.
INLINE bool places_matter(const Board *board, const Match *match) {
    if (!RICH || !match->positional)
        return false;
    const Hand *hand = &board->hands[SIDE_OWN];
    bool matter = false;
    EACH_BIT (lane, group_with(board->listens, -1) & OWN_MINIONS)
        matter |= match->cards[board->card[lane]].habits.positional;
    EACH_BIT (slot, cards_held(hand))
        matter |= card_in_slot(match, hand, slot)->habits.positional;
    return matter;
}

// The minions that are as good as the one in `lane` for any purpose, itself included.
INLINE Group twins_of(const Board *board, const Match *match, int lane) {
    Lanes differences = (board->attack ^ board->attack[lane]) | (board->health ^ board->health[lane]) |
                        (board->traits ^ board->traits[lane]) | (board->attacks ^ board->attacks[lane]) |
                        (board->spell_damage ^ board->spell_damage[lane]) |
                        (board->max_health ^ board->max_health[lane]);
    if (RICH && match->rich)
        differences |= (board->card ^ board->card[lane]) | (board->marks ^ board->marks[lane]) |
                       (board->boost ^ board->boost[lane]);
    Group row = 1U << lane & MINIONS ? lanes_on(side_of(lane)) & MINIONS : 0;
    return (group_of(equal(differences, splat(0))) & row) | 1U << lane;
}

// Takes the first of `*group` and its twins out of it, and gives them.
INLINE Group take_twins(const Board *board, const Match *match, Group *group) {
    Group twins = *group & (*group - 1) ? twins_of(board, match, first_of(*group)) & *group : *group;
    *group &= ~twins;
    return twins;
}

// What the first action of a line makes needless as the second, because the other order was tried.
typedef struct {
    Group attackers;
    Group defenders;
    Group slots;
    Group copies;      // the slots of the first action's own card
    Group aimed;       // and its targets
    Group touched;     // actions that involve these lanes are tried all the same
    bool wants_bodies; // so are cards that bring minions
} Covered;

INLINE Group changed_lanes(const Board *before, const Board *after) {
    Lanes differences = (before->attack ^ after->attack) | (before->health ^ after->health) |
                        (before->traits ^ after->traits);
    return (group_of(equal(differences, splat(0))) ^ EVERYONE) | (before->present ^ after->present);
}

// Of the first actions `tried` before `action`, those that commute with it.
INLINE Covered find_covered(const Board *before, const Board *after, Action action, const MatchCard *card,
                            Covered tried) {
    if (!card) {
        // Two attacks on one defender commute, unless the first only takes its shield.
        Group shared = before->traits[action.target] & TRAIT_SHIELD ? 0 : 1U << action.target;
        tried.touched = (changed_lanes(before, after) & ~shared) | 1U << action.source;
        return tried;
    }
    const Hand *hand = &before->hands[SIDE_OWN];
    const Habits *habits = &card->habits;
    if (habits->reads)
        return (Covered){};
    if (habits->enables)
        tried.slots = tried.copies = 0;
    tried.touched = changed_lanes(before, after) | (habits->reach & MINIONS & before->present);
    tried.slots &= after->hands[SIDE_OWN].held & hand->held & ~(1U << action.source);
    tried.slots &= slots_of(after->hands[SIDE_OWN].cards == hand->cards);
    tried.copies &= ~(1U << action.source);
    tried.wants_bodies = (habits->reach & OWN_MINIONS) != 0;
    return tried;
}

INLINE Group uncovered_targets(const Covered *covered, const MatchCard *card, int slot) {
    const Habits *habits = &card->habits;
    if (!((covered->slots | covered->copies) >> slot & 1) || habits->reads || habits->draws ||
        (habits->reach & covered->touched) || (habits->summons && covered->wants_bodies))
        return ANY_TARGET;
    if (covered->copies >> slot & 1)
        return card->card.type == CARD_MINION ? ANY_TARGET : ~covered->aimed | covered->touched;
    return card->card.type == CARD_MINION ? 0 : covered->touched;
}

// No turn from here has more actions than this.
INLINE int most_actions_left(const Board *board, const Match *match, const Options *options) {
    const Hand *hand = &board->hands[SIDE_OWN];
    if (RICH && hears(board, ~0U))
        return ACTION_LIMIT;
    bool extends = false;
    EACH_BIT (slot, options->slots)
        extends |= card_in_slot(match, hand, slot)->habits.extends;
    Group cheap = options->slots & ~slots_of(hand->costs > (int8_t)(hand->mana / 2));
    int cards = cheap ? count_of(options->slots) : options->slots != 0;
    Group awaiting_buff = board->present & OWN_MINIONS & ~group_of(greater(board->attack, splat(0)));
    return extends ? ACTION_LIMIT : cards + sum_over(board->attacks, options->attackers | awaiting_buff);
}

INLINE int most_face_damage(const Board *board, const Match *match, const Options *options) {
    const Hand *hand = &board->hands[SIDE_OWN];
    int most = 0;
    EACH_BIT (slot, options->slots)
        most = MAX(most, card_in_slot(match, hand, slot)->habits.face);
    most += own_spell_damage(board);
    return MAX(most, most_of(board->attack & lanes_of(options->attackers), SIDE_OWN));
}
