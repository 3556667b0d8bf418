// The config's "game" object.
#include "common/text.h"
#include "worker/games/cards/card_game.h"
#include "worker/games/cards/formats/formats.h"
#include "worker/games/cards/formats/language.h"

#include <string.h>

const char *const player_names[] = {"value", "random", "flat-mc", NULL};
const char *const weight_names[] = {
    "own_health", "enemy_health", "card",           "removal",      "minion",       "attack",
    "health",     "windfury",     "shield",         "stealth",      "spell_damage", "taunt_danger",
    "taunt_wary", "taunt_safe",   "penalty_danger", "penalty_wary", "penalty_safe", NULL};
// Those that MetaStone's player uses for a deck that it has not been trained on.
static const double default_weights[WEIGHT_COUNT] = {0.214, 1.115, 3.572, 2,   1.181, 2.419, 3,  15.71, 6.1,
                                                     1.281, 3.841, 10.1,  7.1, 0.671, 43,    17, 0};
static const char *const tunable_names[] = {"cost", "attack", "health", "effects", "copies", NULL};

typedef struct {
    int health, first_hand, second_hand, hand_limit, board_limit, mana_limit, turn_limit, mulligan;
    const Json *coin;
} RuleKeys;

static const Field rule_fields[] = {
    {FIELD(RuleKeys, health, FIELD_INT, "The health of a deck that has no hero card."), .low = 1,
     .high = STAT_LIMIT},
    {FIELD(RuleKeys, first_hand, FIELD_INT, "The cards dealt to the player who starts."), .high = HAND_LIMIT},
    {FIELD(RuleKeys, second_hand, FIELD_INT, "The cards dealt to the other player."), .high = HAND_LIMIT},
    {FIELD(RuleKeys, hand_limit, FIELD_INT, "The most cards in a hand."), .low = 1, .high = HAND_LIMIT},
    {FIELD(RuleKeys, board_limit, FIELD_INT, "The most minions a side."), .low = 1, .high = SIDE_LANES - 1},
    {FIELD(RuleKeys, mana_limit, FIELD_INT, "The most mana."), .low = 1, .high = COST_LIMIT},
    {FIELD(RuleKeys, turn_limit, FIELD_INT, "The turn after which a game is drawn."), .low = 1,
     .high = TURN_LIMIT},
    {FIELD(RuleKeys, mulligan, FIELD_INT,
           "Opening cards of this cost or more are exchanged; 0 for no mulligan."),
     .high = COST_LIMIT},
    {FIELD(RuleKeys, coin, FIELD_ANY,
           "The second player's extra card: true for one that gives 1 mana, or a name.")},
    {},
};

static const Field threshold_fields[] = {
    {FIELD(Thresholds, short_turns, FIELD_INT, "A game of at most this many turns is short."),
     .high = TURN_LIMIT},
    {FIELD(Thresholds, long_turns, FIELD_INT, "A game of at least this many turns is long."), .low = 1,
     .high = TURN_LIMIT + 1},
    {FIELD(Thresholds, undrawn_turn, FIELD_INT,
           "In a card's gap, the turn that counts if it is never drawn."),
     .high = TURN_LIMIT},
    {},
};

typedef struct {
    const Json *removal;
    bool blind_battlecries;
} MetastoneKeys;

static const Field metastone_fields[] = {
    {FIELD(MetastoneKeys, removal, FIELD_LIST,
           "Patterns for the cards that the value player likes to hold.")},
    {FIELD(MetastoneKeys, blind_battlecries, FIELD_BOOL,
           "As in MetaStone, the value player does not see what a battlecry kills.")},
    {},
};

typedef struct {
    const Json *cards, *decks, *matchups, *player, *opponent, *weights, *tune, *tune_player, *build;
    int playouts, reach;
    bool card_metrics;
    RuleKeys rules;
    Thresholds thresholds;
    MetastoneKeys metastone;
} Settings;

const Field card_game_fields[] = {
    {FIELD(Settings, cards, FIELD_STRING,
           "A JSON or CSV file of cards and decks, or a folder of MetaStone's cards."),
     .required = true},
    {FIELD(Settings, decks, FIELD_STRING, "A folder of MetaStone's decks.")},
    {FIELD(Settings, matchups, FIELD_LIST,
           "The pairs of decks to play; otherwise the file's, or every pair.")},
    {FIELD(Settings, player, FIELD_ANY, "value, random or flat-mc, or a list of them to balance for each.")},
    {FIELD(Settings, opponent, FIELD_STRING, "Who plays the second-named deck, if not the same player.")},
    {FIELD(Settings, playouts, FIELD_INT, "The flat-mc player's games for each action."), .low = 1,
     .high = 100000},
    {FIELD(Settings, weights, FIELD_ANY,
           "By deck, or \"*\", the value player's weights; or a file of them.")},
    {FIELD(Settings, tune, FIELD_LIST, "What becomes parameters: cost, attack, health, effects, copies.")},
    {FIELD(Settings, reach, FIELD_INT, "How many steps either way a number on a card may move."), .low = 1,
     .high = STAT_LIMIT},
    {FIELD(Settings, tune_player, FIELD_STRING,
           "Tunes the value player's weights for this deck, against the others.")},
    {FIELD(Settings, build, FIELD_ANY, "Builds a deck against the others."), .fields = build_fields},
    {FIELD(Settings, card_metrics, FIELD_BOOL, "Whether each card of each deck gets metrics.")},
    {FIELD(Settings, rules, FIELD_OBJECT, "The rules of the game."), .fields = rule_fields},
    {FIELD(Settings, thresholds, FIELD_OBJECT, "The turns that some metrics go by."),
     .fields = threshold_fields},
    {FIELD(Settings, metastone, FIELD_OBJECT, "How MetaStone's files are read."), .fields = metastone_fields},
    {},
};

static bool read_metastone_folders(CardGame *game, const Settings *settings, const GPtrArray *cards,
                                   Inputs *inputs, GError **error) {
    const GPtrArray *decks = inputs_read_all(inputs, settings->decks, ".json", error);
    if (!decks || !read_metastone(game->set, cards, decks, error))
        return false;
    JSON_EACH (pattern, settings->metastone.removal)
        if (!json_expect(pattern, JSON_STRING, error))
            return false;
    for (int i = 0; i < (int)game->set->entries->len; i++)
        entry_at(game->set, i)->card.removal =
            name_matches(settings->metastone.removal, entry_at(game->set, i)->name);
    game->aims_before_deaths = settings->metastone.blind_battlecries;
    return true;
}

static bool read_card_set(CardGame *game, const Settings *settings, Inputs *inputs, GError **error) {
    const GPtrArray *files = inputs_read_all(inputs, settings->cards, ".json", error);
    if (!files)
        return false;
    const Input *file = files->pdata[0];
    g_autofree char *named = g_path_get_basename(settings->cards->string);
    bool folder = files->len > 1 || strcmp(named, file->name) != 0;
    if (folder != (settings->decks != NULL))
        return json_fail(settings->cards, error,
                         folder ? "a folder of MetaStone's cards needs \"decks\" beside it"
                                : "\"decks\" goes with a folder of MetaStone's cards, but this is one file");
    if (folder)
        return read_metastone_folders(game, settings, files, inputs, error);
    g_autofree char *lower = g_ascii_strdown(file->name, -1);
    return (g_str_has_suffix(lower, ".json") ? read_card_json : read_card_sheet)(game->set, file, error);
}

static int add_coin(CardSet *set) {
    Draft draft;
    if (!card_set_add_card(set, "[Coin]", "the rules", NULL))
        return card_set_find_card(set, "[Coin]", NULL);
    draft_begin(&draft, set, (int)set->entries->len - 1);
    draft.card->type = CARD_SPELL;
    draft.entry->token = true;
    read_text(&draft, read_effects, (Text){"mana 1"}, NULL);
    draft_finish(&draft, NULL);
    return (int)set->entries->len - 1;
}

static bool read_rules(CardGame *game, const Json *json, const RuleKeys *keys, GError **error) {
    game->rules = (Rules){keys->health,     {keys->first_hand, keys->second_hand},
                          keys->hand_limit, keys->board_limit,
                          keys->mana_limit, keys->turn_limit,
                          keys->mulligan,   NO_CARD};
    if (MAX(keys->first_hand, keys->second_hand) > keys->hand_limit)
        return json_fail(json, error, "an opening hand is larger than the hand limit of %d",
                         keys->hand_limit);
    if (!keys->coin || keys->coin->type == JSON_BOOL) {
        game->rules.coin = keys->coin && keys->coin->number != 0 ? add_coin(game->set) : NO_CARD;
        return true;
    }
    if (!json_expect(keys->coin, JSON_STRING, error))
        return false;
    game->rules.coin = card_set_find_card(game->set, keys->coin->string, error);
    if (game->rules.coin == NO_CARD)
        return json_locate_error(keys->coin, error);
    return entry_at(game->set, game->rules.coin)->card.type < CARD_HERO ||
           json_fail(keys->coin, error, "a hero or a power cannot be held in the hand");
}

static bool read_deck_weights(const Json *json, double *weights, GError **error) {
    Field fields[WEIGHT_COUNT + 1] = {};
    for (int i = 0; i < WEIGHT_COUNT; i++)
        fields[i] = (Field){weight_names[i], FIELD_REAL, i * sizeof(double), .high = weight_limit(i)};
    return fields_read(json, fields, weights, error);
}

// A deck's own weights are laid over those of "*", whichever come first in the file.
static bool read_weights(CardGame *game, const Json *json, Inputs *inputs, GError **error) {
    g_autoptr(Json) parsed = NULL;
    if (json && json->type == JSON_STRING) {
        const Input *file = inputs_read(inputs, json, error);
        parsed = file ? json_parse(file->bytes, file->size, file->path, error) : NULL;
        if (!parsed)
            return false;
        json = parsed;
    }
    if (json && !json_expect(json, JSON_OBJECT, error))
        return false;
    JSON_EACH (member, json) {
        bool built = game->built >= 0 && text_same(member->key, lineup_at(game, game->built)->deck.name);
        if (!built && strcmp(member->key, "*") != 0 && !fields_is_comment(member) &&
            card_set_find_deck(game->set, member->key, error) < 0)
            return json_locate_error(member, error);
    }
    for (int i = 0; i < (int)game->lineups->len; i++) {
        Lineup *lineup = lineup_at(game, i);
        if (!read_deck_weights(json_get(json, "*"), lineup->weights, error) ||
            !read_deck_weights(json_get(json, lineup->deck.name), lineup->weights, error))
            return false;
    }
    return true;
}

void add_lineup(CardGame *game, Deck deck) {
    Lineup lineup = {deck, .first_weight = NO_PARAMETER};
    memcpy(lineup.weights, default_weights, sizeof default_weights);
    g_array_append_val(game->lineups, lineup);
}

static bool read_lineups(CardGame *game, const Settings *settings, GError **error) {
    const CardSet *set = game->set;
    for (int i = 0; i < (int)set->decks->len; i++) {
        Deck deck = *deck_at(set, i);
        if (!deck.copies->len)
            return fail_input(error, "%s: the deck %s has no cards", deck.place, deck.name);
        g_array_ref(deck.copies);
        add_lineup(game, deck);
    }
    if (set->decks->len < (settings->build || set->pairs->len ? 1 : 2))
        return json_fail(settings->cards, error, "there are too few decks to play a game");
    if (settings->build && (settings->tune_player || settings->tune))
        return json_fail(settings->build, error, "a run that builds a deck tunes nothing else");
    if (settings->build)
        return build_read(game, settings->build, error);
    if (settings->tune_player)
        game->coached = card_set_find_deck(set, settings->tune_player->string, error);
    return !settings->tune_player || game->coached >= 0 || json_locate_error(settings->tune_player, error);
}

static bool read_tunables(CardGame *game, const Settings *settings, GError **error) {
    bool stats = !settings->tune && !settings->build && !settings->tune_player;
    game->tuned[TUNE_COST] = game->tuned[TUNE_ATTACK] = game->tuned[TUNE_HEALTH] = stats;
    JSON_EACH (item, settings->tune) {
        int tunable = 0;
        if (!json_choice(item, tunable_names, &tunable, error))
            return false;
        game->tuned[tunable] = true;
    }
    return true;
}

static void add_pairing(CardGame *game, Pairing pairing, int first, int second) {
    pairing.lineups[0] = first;
    pairing.lineups[1] = second;
    g_array_append_val(game->pairings, pairing);
}

// A deck that is built, or whose player is tuned, meets each of the others and is named first.
static bool add_pairings(CardGame *game, const Json *player, const Settings *settings, GError **error) {
    const GArray *pairs = game->set->pairs;
    int kinds[2] = {PLAYER_VALUE};
    if (player && !json_choice(player, player_names, &kinds[0], error))
        return false;
    kinds[1] = kinds[0];
    if (settings->opponent && !json_choice(settings->opponent, player_names, &kinds[1], error))
        return false;
    if (game->coached >= 0 && kinds[0] != PLAYER_VALUE)
        return json_fail(player, error, "only the value player has weights to tune");
    Pairing pairing = {.players = {kinds[0], kinds[1]}};
    int focus = MAX(game->built, game->coached);
    int decks = (int)game->set->decks->len;
    for (int other = 0; focus >= 0 && other < decks; other++)
        if (other != focus)
            add_pairing(game, pairing, focus, other);
    for (guint i = 0; focus < 0 && i < pairs->len; i++)
        add_pairing(game, pairing, g_array_index(pairs, int, 2 * i), g_array_index(pairs, int, 2 * i + 1));
    for (int first = 0; focus < 0 && !pairs->len && first < decks; first++)
        for (int second = first + 1; second < decks; second++)
            add_pairing(game, pairing, first, second);
    return true;
}

static bool read_pairings(CardGame *game, const Settings *settings, GError **error) {
    if (settings->matchups && (game->built >= 0 || game->coached >= 0))
        return json_fail(settings->matchups, error, "a deck that is built or tuned for meets all the others");
    if (!settings->player || settings->player->type != JSON_ARRAY)
        return add_pairings(game, settings->player, settings, error);
    if (settings->player->count > PLAYER_KIND_COUNT)
        return json_fail(settings->player, error, "a player is listed twice");
    game->names_players = settings->player->count > 1;
    JSON_EACH (player, settings->player)
        if (!add_pairings(game, player, settings, error))
            return false;
    return true;
}

bool card_game_read(CardGame *game, const Json *json, Inputs *inputs, GError **error) {
    Settings settings = {.playouts = 100,
                         .reach = 1,
                         .card_metrics = true,
                         .rules = {30, 3, 4, 10, 7, 10, 101, 4},
                         .thresholds = {6, 23, 12}};
    if (!fields_read(json, card_game_fields, &settings, error))
        return false;
    game->playouts = settings.playouts;
    game->reach = settings.reach;
    game->thresholds = settings.thresholds;
    game->card_metrics = settings.card_metrics && !settings.build;
    return read_card_set(game, &settings, inputs, error) &&
           card_set_read_pairs(game->set, settings.matchups, error) &&
           read_rules(game, json, &settings.rules, error) && read_lineups(game, &settings, error) &&
           read_tunables(game, &settings, error) && read_weights(game, settings.weights, inputs, error) &&
           read_pairings(game, &settings, error);
}
