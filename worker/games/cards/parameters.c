// The parameters: numbers on cards, copies in decks, and the value player's weights.
#include "worker/games/cards/card_game.h"

#include <string.h>

static const char *const amount_names[] = {[VERB_DAMAGE] = "damage",
                                           [VERB_SCATTER] = "damage",
                                           [VERB_HEAL] = "heal",
                                           [VERB_BUFF] = "buff_attack",
                                           [VERB_DRAW] = "draw",
                                           [VERB_BOOST] = "boost",
                                           [VERB_ARMOUR] = "armour",
                                           [VERB_SET_ATTACK] = "set_attack",
                                           [VERB_SET_HEALTH] = "set_health",
                                           [VERB_BUFF_WEAPON] = "buff_attack",
                                           [VERB_COPY] = "copy",
                                           [VERB_DISCARD] = "discard",
                                           [VERB_DISCOVER] = "discover",
                                           [VERB_MANA] = "mana",
                                           [VERB_CRYSTALS] = "crystals"};

static const char *knob_name(const Knob *knob, const Card *card) {
    static const char *const names[] = {[KNOB_COST] = "cost",          [KNOB_ATTACK] = "attack",
                                        [KNOB_HEALTH] = "health",      [KNOB_SPELL_DAMAGE] = "spell_damage",
                                        [KNOB_SECOND] = "buff_health", [KNOB_BOTH] = "buff",
                                        [KNOB_TIMES] = "times"};
    if (knob->kind == KNOB_HEALTH && card->type == CARD_WEAPON)
        return "durability";
    return knob->kind == KNOB_AMOUNT ? amount_names[card->effects[knob->effect].verb] : names[knob->kind];
}

// A reach of 1 gives the thesis's ranges: a step either way, and two steps up from an attack or health of 3
// or more.
static Parameter knob_parameter(const Knob *knob, const Card *card, int reach) {
    int value = knob_value(knob, card);
    bool stat = knob->kind == KNOB_ATTACK || knob->kind == KNOB_HEALTH;
    Parameter parameter = {.kind = PARAMETER_INTEGER, .original = value, .most = STAT_LIMIT};
    if (knob->kind == KNOB_HEALTH || knob->kind == KNOB_TIMES)
        parameter.least = 1;
    if (knob->kind == KNOB_COST || knob->kind == KNOB_TIMES)
        parameter.most = MIN(COST_LIMIT, REPEAT_LIMIT);
    if (value < 0)
        parameter.least = -STAT_LIMIT;
    int floor = knob->kind == KNOB_COST || value <= 0 ? (int)parameter.least : 1;
    parameter.low = MAX(value - reach, floor);
    parameter.high = MIN(value + (stat && value >= 3 ? MAX(reach, 2) : reach), parameter.most);
    return parameter;
}

// Heroes, powers, the Coin and the costs of tokens start out locked.
static void declare_card(CardGame *game, int card, Spec *spec) {
    Entry *entry = entry_at(game->set, card);
    for (guint i = 0; i < entry->knobs->len; i++) {
        Knob *knob = &g_array_index(entry->knobs, Knob, i);
        if (!game->tuned[MIN((int)knob->kind, TUNE_EFFECTS)])
            continue;
        const char *name = knob_name(knob, &entry->card);
        int namesakes = 0;
        for (guint j = 0; j < i; j++)
            namesakes += strcmp(name, knob_name(&g_array_index(entry->knobs, Knob, j), &entry->card)) == 0;
        g_autofree char *suffix = namesakes ? g_strdup_printf("%d", namesakes + 1) : g_strdup("");
        Parameter parameter = knob_parameter(knob, &entry->card, game->reach);
        parameter.group = entry->name;
        parameter.locked = entry->card.type >= CARD_HERO || card == game->rules.coin ||
                           (entry->token && knob->kind == KNOB_COST);
        knob->parameter = spec_add_parameter(spec, parameter, "%s.%s%s", entry->name, name, suffix);
    }
}

static void declare_copies(const CardGame *game, const Deck *deck, bool built, Spec *spec) {
    for (guint i = 0; i < deck->copies->len; i++) {
        Copies *copies = copies_at(deck->copies, i);
        const Entry *entry = entry_at(game->set, copies->card);
        Parameter parameter = {.kind = PARAMETER_INTEGER, .original = copies->count, .group = entry->name};
        parameter.most = built ? game->most_copies : DECK_LIMIT;
        if (entry->unique)
            parameter.most = MAX(1, copies->count);
        parameter.low = built ? 0 : copies->count - 1;
        parameter.high = built ? parameter.most : MIN(copies->count + 1, parameter.most);
        copies->parameter = spec_add_parameter(spec, parameter, "%s.%s.copies", deck->name, entry->name);
    }
}

static void declare_weights(Lineup *lineup, Spec *spec) {
    lineup->first_weight = spec->space.count;
    for (int i = 0; i < WEIGHT_COUNT; i++) {
        double weight = lineup->weights[i];
        Parameter parameter = {.kind = PARAMETER_REAL,
                               .original = weight,
                               .high = MIN(weight_limit(i), MAX(3 * weight, 3)),
                               .most = weight_limit(i)};
        spec_add_parameter(spec, parameter, "%s.player.%s", lineup->deck.name, weight_names[i]);
    }
}

static void append_deck_cards(const Deck *deck, GArray *cards) {
    g_array_append_val(cards, deck->hero);
    for (guint i = 0; i < deck->copies->len; i++)
        g_array_append_val(cards, copies_at(deck->copies, i)->card);
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

bool declare_parameters(CardGame *game, Spec *spec, GError **error) {
    g_autoptr(GArray) cards = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree bool *plays = g_new0(bool, game->lineups->len);
    for (int i = 0; i < (int)game->pairings->len; i++)
        plays[pairing_at(game, i)->lineups[0]] = plays[pairing_at(game, i)->lineups[1]] = true;
    g_array_append_val(cards, game->rules.coin);
    for (int i = 0; i < (int)game->lineups->len; i++)
        if (plays[i])
            append_deck_cards(&lineup_at(game, i)->deck, cards);
    if (!card_set_close_over(game->set, cards, error))
        return false;
    g_array_sort(cards, compare_ints);
    for (guint i = 0; i < cards->len; i++)
        declare_card(game, g_array_index(cards, int, i), spec);
    for (int i = 0; i < (int)game->lineups->len; i++)
        if (i == game->built || (plays[i] && game->tuned[TUNE_COPIES]))
            declare_copies(game, &lineup_at(game, i)->deck, i == game->built, spec);
    if (game->coached >= 0)
        declare_weights(lineup_at(game, game->coached), spec);
    if (game->built >= 0)
        spec->space.genome = &deck_genome;
    return true;
}

static void depend_on(Spec *spec, int parameter) {
    if (parameter != NO_PARAMETER)
        spec_depend_on(spec, parameter);
}

void declare_dependencies(const CardGame *game, const Pairing *pairing, Spec *spec) {
    if (game->built >= 0)
        return;
    g_autoptr(GArray) cards = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_val(cards, game->rules.coin);
    for (int seat = 0; seat < 2; seat++)
        append_deck_cards(&lineup_at(game, pairing->lineups[seat])->deck, cards);
    card_set_close_over(game->set, cards, NULL);
    g_array_sort(cards, compare_ints);
    for (guint i = 0; i < cards->len; i++) {
        const GArray *knobs = entry_at(game->set, g_array_index(cards, int, i))->knobs;
        for (guint k = 0; k < knobs->len; k++)
            depend_on(spec, g_array_index(knobs, Knob, k).parameter);
    }
    for (int seat = 0; seat < 2; seat++) {
        const Lineup *lineup = lineup_at(game, pairing->lineups[seat]);
        for (guint i = 0; i < lineup->deck.copies->len; i++)
            depend_on(spec, copies_at(lineup->deck.copies, i)->parameter);
        for (int i = 0; lineup->first_weight != NO_PARAMETER && i < WEIGHT_COUNT; i++)
            depend_on(spec, lineup->first_weight + i);
    }
}
