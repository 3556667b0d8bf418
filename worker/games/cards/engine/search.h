// The value player: of all lines of up to three actions, it begins the first that scores best.
//
// Four things make this quick without changing what the best line is worth:
// - Actions that differ only in which of two alike minions, cards or places they use are tried once.
// - Of two actions that do not affect each other, only one order opens a line.
// - A last action is tried only if its bound (bounds.h) beats the best line so far.
// - A line that leaves nothing more to find is followed without searching again.
// It also never harms its own side or helps the other, unless a trigger is there to reward that.
//
// Chance is sampled, not averaged, so the best line is a lucky one, and the more so the more paths lead to
// it. An action with chance in it is therefore sampled again for the paths that were merged into its own.
#pragma once

#include "worker/games/cards/engine/bounds.h"
#include "worker/games/cards/engine/imagine.h"
#include "worker/games/cards/engine/shortcuts.h"

#include <glib.h>

enum { SEARCH_DEPTH = 3, SAMPLE_LIMIT = 4 };
// Only a card set that loops comes near this much of Table.effort for one decision.
enum { SEARCH_EFFORT = 1 << 19 };

typedef struct {
    Action actions[SEARCH_DEPTH];
    int length;
    int certain; // how many of the actions come before any chance
    int32_t score;
} Line;

typedef struct {
    Table table;
    const Seat *seat;
    Action path[SEARCH_DEPTH];
    Line best;
    int face; // the most that one action adds to the damage to the enemy hero
} Search;

// How a board was reached.
typedef struct {
    int paths;
    int certain;
} Route;

OUTLINE void explore_second(Search *search, const Board *board, Route route, const Covered *covered);
OUTLINE void explore_third(Search *search, const Board *board, Route route);

// Third actions are the first to be given up, and first actions the last.
INLINE bool can_afford(const Search *search, int ply) {
    return search->table.effort < (unsigned)(SEARCH_EFFORT - ply * (SEARCH_EFFORT / 4));
}

INLINE void offer_line(Search *search, int32_t score, int length, Route route) {
    if (score <= search->best.score)
        return;
    memcpy(search->best.actions, search->path, sizeof search->path);
    search->best.length = length;
    search->best.certain = route.certain;
    search->best.score = score;
}

OUTLINE int32_t score_board(const Search *search, const Board *board) {
    if (board->fallen)
        return final_score(board->fallen);
    return appraise(board, search->table.match, search->seat->player.weights).score;
}

// The battlecry target that scores best straight away, the leftmost of its row on a tie.
OUTLINE int aim_battlecry(Search *search, const Board *board, Action action, const MatchCard *card,
                          Group choices) {
    int best = first_of(choices);
    int32_t best_score = INT32_MIN;
    if (count_of(choices) == 1)
        return best;
    while (choices && can_afford(search, 0)) {
        Group twins = take_twins(board, search->table.match, &choices);
        int target = first_of(twins);
        EACH_BIT (twin, twins)
            target = board->place[twin] < board->place[target] ? twin : target;
        Board after;
        copy_board(&after, board);
        action.target = (uint8_t)target;
        int lane = begin_card(&after, &search->table, action, card);
        if (search->seat->player.aims_before_deaths)
            after.fallen = dying(&after) & HEROES;
        else
            finish_card(&after, &search->table, lane);
        int32_t score = score_board(search, &after);
        if (score > best_score || (score == best_score && side_of(target) == side_of(best) &&
                                   board->place[target] < board->place[best])) {
            best = target;
            best_score = score;
        }
    }
    return best;
}

OUTLINE void copy_and_play(Board *restrict after, const Board *restrict board, Table *restrict table,
                           Action action, const MatchCard *restrict card) {
    copy_board(after, board);
    play_card(after, table, action, card);
}

// Tries `action` as number `ply` of a line, and whatever can follow it. `card` is NULL for an attack.
INLINE void try_action(Search *search, const Board *board, int ply, Action action, const MatchCard *card,
                       Route route, const Covered *tried) {
    Table *table = &search->table;
    int samples = CLAMP(route.paths, 1, SAMPLE_LIMIT);
    if (!can_afford(search, ply) || search->best.score == SCORE_WIN)
        return;
    table->effort++;
    search->path[ply] = action;
    bool chance;
    do {
        unsigned rolls = table->rolls;
        unsigned fired = table->fired;
        Board after;
        if (card) {
            copy_and_play(&after, board, table, action, card);
        } else {
            copy_board(&after, board);
            attack(&after, table, action.source, action.target);
        }
        chance = table->rolls != rolls;
        Route next = {chance ? 1 : route.paths, route.certain + (!chance && route.certain == ply)};
        if (ply == SEARCH_DEPTH - 1 || after.fallen) {
            offer_line(search, score_board(search, &after), ply + 1, next);
        } else if (ply == 0) {
            Covered covered = {};
            if (table->fired == fired && !hears(&after, LISTENS_WIDELY))
                covered = find_covered(board, &after, action, card, *tried);
            explore_second(search, &after, next, &covered);
        } else {
            explore_third(search, &after, next);
        }
        samples = chance ? samples - 1 : 0;
    } while (samples > 0);
}

// One board of the search.
typedef struct {
    const Board *board;
    int ply;
    Route route;
    Options options;
    Covered covered; // at the first ply, what has been tried so far
    Appraisal appraisal;
    Prospects prospects; // only at the last ply
    int32_t ending;      // the score for ending the turn
} Node;

// What a last action must gain, and more. Ending the turn comes last, so it loses ties.
INLINE int32_t gain_needed(const Search *search, const Node *node) {
    int32_t bar = search->best.score >= node->ending ? search->best.score : node->ending - 1;
    return capped(bar - node->appraisal.score);
}

INLINE const Promise *promise_of(const Search *search, const Node *node, const MatchCard *card) {
    return &search->seat->promises[card->number][node->appraisal.level];
}

INLINE Route widened_route(Route route, int paths) {
    return (Route){route.paths * paths, route.certain};
}

// The defenders that the search has reason to try.
INLINE Group open_defenders(const Search *search, const Node *node, int attacker) {
    const Board *board = node->board;
    const Covered *covered = &node->covered;
    Group open = defenders_for(&node->options, attacker);
    int32_t need = gain_needed(search, node);
    if (node->ply == SEARCH_DEPTH - 1)
        return open & promising_defenders(board, &node->appraisal, &node->prospects, attacker, need);
    if (node->ply > 0 && (covered->attackers & ~covered->touched) >> attacker & 1)
        open &= ~covered->defenders | covered->touched;
    return open;
}

INLINE void explore_attacks(Search *search, Node *node) {
    const Board *board = node->board;
    const Match *match = search->table.match;
    Covered *covered = &node->covered;
    for (Group attackers = node->options.attackers; attackers;) {
        int attacker = first_of(attackers);
        Group defenders = open_defenders(search, node, attacker);
        if (!defenders) {
            attackers &= attackers - 1;
            continue;
        }
        Group alike = take_twins(board, match, &attackers);
        while (defenders) {
            Group targets = take_twins(board, match, &defenders);
            try_action(search, board, node->ply, attack_action(attacker, first_of(targets)), NULL,
                       widened_route(node->route, count_of(alike) * count_of(targets)), covered);
            if (node->ply == SEARCH_DEPTH - 1 && defenders)
                defenders &= open_defenders(search, node, attacker);
        }
        if (node->ply == 0)
            covered->attackers |= alike;
    }
}

// A card that harms no minion, and loses more than its damage to the hero gains, is only good for a win.
INLINE Group wasted_targets(const Search *search, const Node *node, const MatchCard *card) {
    const Board *board = node->board;
    const Promise *promise = promise_of(search, node, card);
    int face = promise->face + promise->face_hits * node->appraisal.spell_damage;
    int lethal = life_of(board, ENEMY_HERO_LANE) - (SEARCH_DEPTH - 1 - node->ply) * search->face;
    bool wasted =
        (face < MIN(promise->worthwhile, lethal)) & !(promise->blind_lanes & board->present & ENEMY_MINIONS);
    if (hears(board, LISTENS_WIDELY | 1 << EVENT_CASTS))
        return 0;
    return -(Group)wasted & (ENEMY_HERO | 1U << NO_LANE);
}

// The targets of a card that the search has reason to try, NO_LANE among them for a card without any.
INLINE Group open_targets(const Search *search, const Node *node, const MatchCard *card, int slot) {
    const Board *board = node->board;
    int32_t need = gain_needed(search, node);
    if (node->ply == SEARCH_DEPTH - 1)
        return promising_targets(board, &node->appraisal, &node->prospects, promise_of(search, node, card),
                                 need);
    Group open = ANY_TARGET & ~wasted_targets(search, node, card);
    return node->ply == 0 ? open : open & uncovered_targets(&node->covered, card, slot);
}

INLINE void explore_card(Search *search, Node *node, const MatchCard *card, int slot, Route route) {
    const Board *board = node->board;
    const Match *match = search->table.match;
    Group open = open_targets(search, node, card, slot);
    if (!open)
        return;
    if (node->ply == SEARCH_DEPTH - 1 && !card->habits.reads)
        route.paths = 0; // which card is drawn last hardly matters
    Group ways = ways_to_play(board, match, &node->options, card);
    bool minion = card->card.type == CARD_MINION;
    Group choices = battlecry_choices(board, match, card);
    if (!minion) {
        ways = sensible(board, card, ways);
        ways = open & (RICH && match->rich ? effective(board, &node->options, &node->appraisal, card,
                                                       promise_of(search, node, card), ways)
                                           : ways);
    } else if (!places_matter(board, match)) {
        route = widened_route(route, count_of(ways));
        ways &= OWN_HERO;
    }
    while (ways) {
        Group alike = minion ? ways & -ways : take_twins(board, match, &ways);
        Action action = card_action(card, slot, first_of(alike));
        ways &= ~alike;
        if (choices)
            action.target =
                (uint8_t)aim_battlecry(search, board, action, card, sensible(board, card, choices));
        try_action(search, board, node->ply, action, card, widened_route(route, count_of(alike)),
                   &node->covered);
        if (node->ply == 0)
            node->covered.aimed |= alike;
        if (node->ply == SEARCH_DEPTH - 1 && ways && !minion)
            ways &= open_targets(search, node, card, slot);
    }
}

INLINE void explore_cards(Search *search, Node *node) {
    const Hand *hand = &node->board->hands[SIDE_OWN];
    for (Group slots = node->options.slots; slots;) {
        int slot = first_of(slots);
        Group copies = slots & slots_of(hand->cards == hand->cards[slot]);
        slots &= ~copies;
        if (node->ply == 0) {
            node->covered.copies = copies;
            node->covered.aimed = 0;
        }
        explore_card(search, node, card_in_slot(search->table.match, hand, slot), slot,
                     widened_route(node->route, count_of(copies)));
        if (node->ply == 0)
            node->covered.slots |= copies;
    }
}

OUTLINE int32_t score_after_turn(Search *search, const Board *board) {
    Board after;
    copy_board(&after, board);
    end_turn(&after, &search->table);
    return score_board(search, &after);
}

INLINE void explore(Search *search, const Board *board, int ply, Route route, const Covered *covered) {
    const int32_t *weights = search->seat->player.weights;
    Node node;
    node.board = board;
    node.ply = ply;
    node.route = route;
    node.options = find_options(board, search->table.match);
    node.covered = ply == 1 ? *covered : (Covered){.defenders = node.options.defenders};
    node.appraisal = appraise(board, search->table.match, weights);
    node.ending = node.appraisal.score;
    if (hears(board, 1 << EVENT_TURN_ENDS))
        node.ending = score_after_turn(search, board);
    if (node.options.attackers | node.options.slots) {
        if (ply == SEARCH_DEPTH - 1)
            node.prospects = find_prospects(board, &search->table, &node.appraisal, weights);
        explore_attacks(search, &node);
        explore_cards(search, &node);
    }
    search->path[ply] = end_action();
    offer_line(search, node.ending, ply + 1, (Route){1, route.certain + (route.certain == ply)});
}

OUTLINE void explore_third(Search *search, const Board *board, Route route) {
    explore(search, board, 2, route, NULL);
}

OUTLINE void explore_second(Search *search, const Board *board, Route route, const Covered *covered) {
    explore(search, board, 1, route, covered);
}

// Looks for a line that scores `floor` or more. Its length is 0 if there is none.
OUTLINE void search_line(const Board *board, const Table *table, const Options *options, Rng *rng,
                         int32_t floor, Line *line) {
    Search search;
    Board guessed;
    imagine_table(&search.table, table, rng);
    search.seat = &table->match->seats[board->mover];
    search.best = (Line){.score = floor - 1};
    search.face = most_face_damage(board, table->match, options);
    memset(search.path, 0, sizeof search.path);
    if (RICH && table->match->spies) {
        guessed = *board;
        guess_enemy_hand(&guessed, &search.table);
        board = &guessed;
    }
    explore(&search, board, 0, (Route){1, 0}, NULL);
    *line = search.best;
}

// What the player remembers between the actions of a turn.
typedef struct {
    Line line;
    int done; // how many actions of the line have been made
} Plan;

INLINE Action value_action(const Board *board, const Table *table, Rng *rng, Plan *plan) {
    Options options = find_options(board, table->match);
    if (!(options.attackers | options.slots))
        return end_action();
    const Line *line = &plan->line;
    bool certain = plan->done > 0 && line->certain == line->length;
    if (certain && plan->done < line->length &&
        most_actions_left(board, table->match, &options) <= SEARCH_DEPTH - plan->done)
        return line->actions[plan->done++];
    // The last line's score is a floor for the next, though a trigger at the turn's end can take it away.
    search_line(board, table, &options, rng, certain ? line->score : SCORE_LOSS, &plan->line);
    if (line->length == 0)
        search_line(board, table, &options, rng, SCORE_LOSS, &plan->line);
    plan->done = 1;
    return line->actions[0];
}
