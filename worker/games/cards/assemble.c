// From an individual and a scenario to a match that the engine can play.
#include "worker/games/cards/card_game.h"

#include <math.h>
#include <string.h>

Assembly *assembly_new(const CardGame *game) {
    Assembly *assembly = g_new0(Assembly, 1);
    assembly->numbers = g_new(int, game->set->entries->len);
    for (guint i = 0; i < game->set->entries->len; i++)
        assembly->numbers[i] = NO_CARD;
    return assembly;
}

void assembly_free(Assembly *assembly) {
    g_free(assembly->numbers);
    g_free(assembly);
}

// The card's number in the match, which it joins if it is new. Sets `*full` if there is no room.
static int enlist(Assembly *assembly, int card, bool *full) {
    Match *match = &assembly->match;
    if (card == NO_CARD)
        return NO_CARD;
    if (assembly->numbers[card] == NO_CARD) {
        *full |= match->card_count == MATCH_CARD_LIMIT;
        if (*full)
            return 0;
        match->cards[match->card_count].id = card;
        match->cards[match->card_count].number = match->card_count;
        assembly->numbers[card] = match->card_count++;
    }
    return assembly->numbers[card];
}

// `effects` is room for the card's own copy of them.
static Card tuned_card(const Entry *entry, const double *values, Effect *effects) {
    Card card = entry->card;
    for (int i = 0; i < card.effect_count; i++)
        effects[i] = card.effects[i];
    card.effects = effects;
    for (guint i = 0; values && i < entry->knobs->len; i++) {
        const Knob *knob = &g_array_index(entry->knobs, Knob, i);
        if (knob->parameter != NO_PARAMETER)
            knob_set(knob, &card, (int)values[knob->parameter]);
    }
    return card;
}

static Player player_for(const CardGame *game, const Lineup *lineup, PlayerKind kind, const double *values) {
    Player player = {kind, game->playouts, game->aims_before_deaths};
    const double *weights =
        values && lineup->first_weight != NO_PARAMETER ? values + lineup->first_weight : lineup->weights;
    for (int i = 0; i < WEIGHT_COUNT; i++)
        player.weights[i] = (int32_t)lround(weights[i] * 1000);
    return player;
}

static const char *seat_deck(Assembly *assembly, const CardGame *game, const Deck *deck, const double *values,
                             Seat *seat, bool *full) {
    seat->health = game->rules.health;
    seat->power = NO_CARD;
    if (deck->hero != NO_CARD) {
        Effect effects[CARD_EFFECT_LIMIT];
        Card hero = tuned_card(entry_at(game->set, deck->hero), values, effects);
        seat->health = hero.health;
        seat->power = enlist(assembly, hero.power, full);
    }
    seat->deck_size = 0;
    for (guint i = 0; i < deck->copies->len; i++) {
        const Copies *copies = copies_at(deck->copies, i);
        int count = copies_in(copies, values);
        if (seat->deck_size + count > DECK_LIMIT)
            return "a deck passes the limit of 128 cards";
        if (count > 0)
            memset(seat->deck + seat->deck_size, enlist(assembly, copies->card, full), (size_t)count);
        seat->deck_size += count;
    }
    return seat->deck_size ? NULL : "a deck has no cards";
}

// Copies the enlisted cards into the match, and enlists those that they name.
static const char *copy_cards(Assembly *assembly, const CardSet *set, const double *values, bool *full) {
    Match *match = &assembly->match;
    Effect *effects = match->effects;
    match->mark_count = 0;
    for (int number = 0; number < match->card_count; number++) {
        MatchCard *card = &match->cards[number];
        card->card = tuned_card(entry_at(set, card->id), values, effects);
        for (int i = 0; i < card->card.effect_count; i++, effects++) {
            for (int c = 0; c < effects->card_count; c++)
                effects->cards[c] = enlist(assembly, effects->cards[c], full);
            if (effects->verb != VERB_ATTACH)
                continue;
            if (match->mark_count == MARK_LIMIT)
                return "the two decks pass the limit of 8 different cards that attach effects";
            card->mark = (uint8_t)match->mark_count;
            match->marks[match->mark_count++] = (uint8_t)number;
        }
    }
    return *full ? "the two decks and their tokens pass the limit of 256 different cards" : NULL;
}

const char *assemble(Assembly *assembly, const CardGame *game, const Pairing *pairing, const double *values) {
    Match *match = &assembly->match;
    bool full = false;
    while (match->card_count > 0)
        assembly->numbers[match->cards[--match->card_count].id] = NO_CARD;
    match->rules = game->rules;
    for (int s = 0; s < 2; s++) {
        const Lineup *lineup = lineup_at(game, pairing->lineups[s]);
        Seat *seat = &match->seats[s];
        seat->player = player_for(game, lineup, pairing->players[s], values);
        const char *fault = seat_deck(assembly, game, &lineup->deck, values, seat, &full);
        if (fault)
            return fault;
        if (pairing->lineups[s] == game->built && seat->deck_size != deck_size(lineup->deck.copies))
            return "the new deck is not the size of the one that it started from";
    }
    match->rules.coin = enlist(assembly, game->rules.coin, &full);
    const char *fault = copy_cards(assembly, game->set, values, &full);
    if (!fault)
        match_analyse(match);
    return fault;
}

PlayGame *engine_for(const Match *match) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return match->rich ? cards_play_rich_avx2 : cards_play_plain_avx2;
#endif
    return match->rich ? cards_play_rich_generic : cards_play_plain_generic;
}

// The decks take turns at starting.
Dice dice_for(uint64_t key, int64_t game) {
    return (Dice){{rng_for_game(key, game, 0), rng_for_game(key, game, 1)},
                  rng_for_game(key, game, 2),
                  rng_for_game(key, game, 3),
                  (int)(game & 1)};
}
