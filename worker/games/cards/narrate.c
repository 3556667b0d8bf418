// One game as text. What an action did is told by comparing the board before and after it.
#include "worker/games/cards/card_game.h"

typedef struct {
    const CardGame *game;
    const Match *match;
    const char *names[2]; // by seat
    int turn;
    GString *out;
} Narrator;

static const char *card_name(const Narrator *narrator, int number) {
    return entry_at(narrator->game->set, narrator->match->cards[number].id)->name;
}

static int seat_in(const Board *board, int lane) {
    return lane >= SIDE_LANES ? board->mover : !board->mover;
}

static bool is_present(const Board *board, int lane) {
    return board->present >> lane & 1;
}

static bool is_hero(int lane) {
    return lane % SIDE_LANES == 0;
}

static void append_name(const Narrator *narrator, const Board *board, int lane, GString *out) {
    g_string_append_printf(out, "%s's %s", narrator->names[seat_in(board, lane)],
                           is_hero(lane) ? "hero" : card_name(narrator, board->card[lane]));
}

static char *state_of(const Narrator *narrator, const Board *board, int lane) {
    static const char *const traits[] = {"taunt",  "windfury", "shield",  "charge",
                                         "lethal", "hesitant", "stealth", "frozen"};
    GString *out = g_string_new(NULL);
    if (!is_hero(lane)) {
        g_string_append_printf(out, "%d/%d", board->attack[lane], board->health[lane]);
    } else {
        g_string_append_printf(out, "%d health", board->health[lane]);
        if (board->armour[lane])
            g_string_append_printf(out, ", %d armour", board->armour[lane]);
        if (board->card[lane] != NO_CARD)
            g_string_append_printf(out, ", %s %d/%d", card_name(narrator, board->card[lane]),
                                   board->attack[lane], board->hands[lane / SIDE_LANES].durability);
        else if (board->attack[lane])
            g_string_append_printf(out, ", %d attack", board->attack[lane]);
    }
    for (size_t bit = 0; bit < G_N_ELEMENTS(traits); bit++)
        if (board->traits[lane] >> bit & 1)
            g_string_append_printf(out, " %s", traits[bit]);
    if (board->traits[lane] & TRAIT_SILENCED)
        g_string_append(out, " silenced");
    return g_string_free(out, FALSE);
}

static void tell_lane(const Narrator *narrator, const Board *board, int lane, const char *verb,
                      const char *state) {
    g_string_append(narrator->out, "      ");
    append_name(narrator, board, lane, narrator->out);
    g_string_append_printf(narrator->out, "%s%s\n", verb, state);
}

static void tell_changes(const Narrator *narrator, const Board *before, const Board *after) {
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        bool was = is_present(before, lane);
        bool stays =
            was && is_present(after, lane) && (is_hero(lane) || before->card[lane] == after->card[lane]);
        if (was && !stays)
            tell_lane(narrator, before, lane, " is gone", "");
        if (!is_present(after, lane))
            continue;
        g_autofree char *now = state_of(narrator, after, lane);
        g_autofree char *then = stays ? state_of(narrator, before, lane) : NULL;
        if (g_strcmp0(now, then) != 0)
            tell_lane(narrator, after, lane, stays ? ": " : " enters: ", now);
    }
}

static void tell_new_cards(const Narrator *narrator, const Board *before, const Board *after,
                           const Action *action) {
    for (int seat = 0; seat < 2; seat++) {
        int gained[MATCH_CARD_LIMIT] = {};
        const Hand *then = &before->hands[seat == before->mover];
        const Hand *now = &after->hands[seat == after->mover];
        for (int slot = POWER_SLOT + 1; slot < SLOT_COUNT; slot++) {
            bool played =
                action && action->kind == ACTION_PLAY && seat == before->mover && slot == action->source;
            gained[(uint8_t)then->cards[slot]] -= (then->held >> slot & 1) && !played;
            gained[(uint8_t)now->cards[slot]] += now->held >> slot & 1;
        }
        for (int card = 0; card < narrator->match->card_count; card++)
            for (int i = 0; i < abs(gained[card]); i++)
                g_string_append_printf(narrator->out, "      %s %s %s\n", narrator->names[seat],
                                       gained[card] > 0 ? "gets" : "loses", card_name(narrator, card));
    }
}

static void draw_side(const Narrator *narrator, const Board *board, int hero) {
    GString *out = narrator->out;
    int seat = seat_in(board, hero);
    const Hand *hand = &board->hands[hero / SIDE_LANES];
    g_autofree char *state = state_of(narrator, board, hero);
    g_string_append_printf(out, "  | %s: %s, %d in deck, hand:", narrator->names[seat], state,
                           narrator->match->seats[seat].deck_size - hand->drawn);
    const char *separator = " ";
    for (int slot = POWER_SLOT + 1; slot < SLOT_COUNT; slot++)
        if (hand->held >> slot & 1) {
            g_string_append_printf(out, "%s%s", separator, card_name(narrator, (uint8_t)hand->cards[slot]));
            separator = ", ";
        }
    g_string_append(out, *separator == ' ' ? " empty\n  |  " : "\n  |  ");
    for (Group left = board->present & (Group)ENEMY_MINIONS << hero; left;) {
        int leftmost = __builtin_ctz(left);
        for (int lane = leftmost; lane < LANE_COUNT; lane++)
            if ((left >> lane & 1) && board->place[lane] < board->place[leftmost])
                leftmost = lane;
        g_autofree char *minion = state_of(narrator, board, leftmost);
        g_string_append_printf(out, " [%s %s]", card_name(narrator, board->card[leftmost]), minion);
        left &= ~(1U << leftmost);
    }
    g_string_append(out, board->present & (Group)ENEMY_MINIONS << hero ? "\n" : " no minions\n");
}

static void tell_action(const Narrator *narrator, const Board *board, const Action *action) {
    GString *out = narrator->out;
    g_string_append(out, "  ");
    if (action->kind == ACTION_ATTACK) {
        append_name(narrator, board, action->source, out);
        g_string_append(out, " attacks ");
    } else if (action->kind == ACTION_PLAY) {
        const Hand *hand = &board->hands[SIDE_OWN];
        g_string_append_printf(out, "%s %s %s (%d mana)%s", narrator->names[board->mover],
                               action->source == POWER_SLOT ? "uses" : "plays",
                               card_name(narrator, (uint8_t)hand->cards[action->source]),
                               hand->costs[action->source], action->target == NO_LANE ? "" : " on ");
    } else {
        g_string_append_printf(out, "%s ends the turn", narrator->names[board->mover]);
    }
    if (action->kind != ACTION_END && action->target != NO_LANE)
        append_name(narrator, board, action->target, out);
    g_string_append_c(out, '\n');
}

static void see(void *data, const Board *before, const Action *action, const Board *after) {
    Narrator *narrator = data;
    if (action)
        tell_action(narrator, before, action);
    else
        g_string_append_printf(narrator->out, "\nTurn %d: %s, %d mana\n", ++narrator->turn,
                               narrator->names[after->mover], after->hands[SIDE_OWN].mana);
    tell_changes(narrator, before, after);
    tell_new_cards(narrator, before, after, action);
    for (int seat = 0; !action && seat < 2; seat++)
        draw_side(narrator, after, seat == after->mover ? OWN_HERO_LANE : ENEMY_HERO_LANE);
}

void narrate_game(const CardGame *game, const Pairing *pairing, const Match *match, const Dice *dice,
                  GString *out) {
    const char *first = lineup_at(game, pairing->lineups[0])->deck.name;
    g_autofree char *second = g_strconcat(lineup_at(game, pairing->lineups[1])->deck.name,
                                          pairing->lineups[0] == pairing->lineups[1] ? "'" : "", NULL);
    Narrator narrator = {game, match, {first, second}, 0, out};
    Record record;
    g_string_append_printf(out, "%s (%s) against %s (%s); %s starts.\n", first,
                           player_names[pairing->players[0]], second, player_names[pairing->players[1]],
                           narrator.names[dice->starter]);
    engine_for(match)(match, dice, &(Spectator){see, &narrator}, &record);
    if (record.winner == DRAWN_GAME)
        g_string_append_printf(out, "\nThe game is drawn on turn %d.\n", record.turns);
    else
        g_string_append_printf(out, "\n%s wins on turn %d%s.\n", narrator.names[record.winner], record.turns,
                               record.flawless ? ", at full health" : "");
}
