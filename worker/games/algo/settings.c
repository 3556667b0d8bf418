#include "worker/games/algo/settings.h"

#include "common/text.h"

typedef struct {
    AlgoPlayer player; // first, so that its fields also serve a bare AlgoPlayer
    AlgoStyle style;
} PlayerSettings;

typedef struct {
    const Json *players;
    AlgoSeating seating;
    int deal, attacks;
} TableSettings;

typedef struct {
    const Json *rules, *players, *tables;
    AlgoEngine engine;
    int level;
    bool trust_calls;
} Settings;

static const char *const style_names[] = {"random", "lr", "mid", "agent", NULL};
static const char *const stake_names[] = {"any", "drawn", NULL};
static const char *const seating_names[] = {"shuffled", "rotated", "fixed", NULL};
static const char tuned_name[] = "tuned";

#define EXTRA(seat)                                                                                          \
    {"extra_" #seat, FIELD_INT, offsetof(AlgoRuleSettings, extra[(seat) - 1]),                               \
     "Cards dealt to seat " #seat " on top of `deal`.", .high = ALGO_MAX_NUMBERS}

const Field algo_rule_fields[] = {
    {FIELD(AlgoRuleSettings, numbers, FIELD_INT, "Cards of each colour, numbered from 0."), .low = 2,
     .high = ALGO_MAX_NUMBERS},
    {FIELD(AlgoRuleSettings, deal, FIELD_INT, "Cards dealt to each seat."), .low = 1,
     .high = ALGO_MAX_NUMBERS},
    {FIELD(AlgoRuleSettings, stake, FIELD_CHOICE, "Which card a miss may cost."), .choices = stake_names},
    {FIELD(AlgoRuleSettings, attacks, FIELD_INT, "The most attacks in a turn; 32 is no limit."), .low = 1,
     .high = ALGO_MAX_CARDS},
    {FIELD(AlgoRuleSettings, hide_colours, FIELD_BOOL,
           "Face-down cards hide their colour, which a call must then name too.")},
    EXTRA(1),
    EXTRA(2),
    EXTRA(3),
    EXTRA(4),
    {},
};

#define INFERENCE_FIELDS(Struct)                                                                             \
    {FIELD(Struct, engine, FIELD_CHOICE, "How candidates are inferred."), .choices = algo_engine_names},     \
        {FIELD(Struct, level, FIELD_INT, "1 infers from the cards alone, 2 also from misses."), .low = 1,    \
         .high = 2},                                                                                         \
    {                                                                                                        \
        FIELD(Struct, trust_calls, FIELD_BOOL, "Assume that nobody calls a card that they hold.")            \
    }

#define WEIGHT(name, weight, least, most, help_text)                                                         \
    {name, FIELD_REAL, offsetof(AlgoPlayer, weights[weight]), help_text, .low = (least), .high = (most)}

static const Field styled_player_fields[] = {
    {FIELD(PlayerSettings, style, FIELD_CHOICE, "The built-in player whose weights are the defaults."),
     .choices = style_names},
    WEIGHT("stake_given_away", ALGO_STAKE_GIVEN_AWAY, -1, 1,
           "Per own card that losing the stake gives away."),
    WEIGHT("stake_entropy", ALGO_STAKE_ENTROPY, -1, 1, "Per bit that the other own cards would keep."),
    WEIGHT("stake_distance", ALGO_STAKE_DISTANCE, -1, 1, "Per slot from the middle of the row."),
    WEIGHT("stake_secrecy", ALGO_STAKE_SECRECY, -1, 1, "Per bit that the stake itself hides."),
    WEIGHT("target_chance", ALGO_TARGET_CHANCE, 0, 1, "On the probability of a hit."),
    WEIGHT("target_victim_cards", ALGO_TARGET_VICTIM_CARDS, -3, 3, "Per ten face-down cards of the victim."),
    WEIGHT("target_victim_wait", ALGO_TARGET_VICTIM_WAIT, -1, 1,
           "Per ten seats that move before the victim."),
    WEIGHT("target_gain", ALGO_TARGET_GAIN, -3, 3, "Per ten bits that a hit tells about other targets."),
    WEIGHT("target_leak", ALGO_TARGET_LEAK, -1, 1, "Per ten bits that a hit tells about the own row."),
    WEIGHT("target_secrecy", ALGO_TARGET_SECRECY, -1, 1,
           "Per ten bits that the target hides from the table."),
    WEIGHT("again_threshold", ALGO_AGAIN_THRESHOLD, 0, 1.1, "The probability needed to attack again."),
    WEIGHT("again_caution", ALGO_AGAIN_CAUTION, -1, 1, "Added to it, divided by the own face-down cards."),
    WEIGHT("bluff", ALGO_BLUFF, 0, 1, "The probability of opening a turn by calling an own card."),
    INFERENCE_FIELDS(AlgoPlayer),
    {},
};

const Field *const algo_player_fields = &styled_player_fields[1];

static const Field table_fields[] = {
    {FIELD(TableSettings, players, FIELD_LIST, "2 to 4 places: a player's name, or a list to draw one from."),
     .required = true},
    {FIELD(TableSettings, seating, FIELD_CHOICE, "How players take their seats."), .choices = seating_names},
    {FIELD(TableSettings, deal, FIELD_INT, "Overrides the rule at this table."), .low = 1,
     .high = ALGO_MAX_NUMBERS},
    {FIELD(TableSettings, attacks, FIELD_INT, "Overrides the rule at this table."), .low = 1,
     .high = ALGO_MAX_CARDS},
    {},
};

const Field algo_game_fields[] = {
    {FIELD(Settings, rules, FIELD_ANY, "The rules, or a file that holds them."), .fields = algo_rule_fields},
    {FIELD(Settings, players, FIELD_MAP,
           "More players by name: each its settings, or a file that holds them.")},
    {FIELD(Settings, tables, FIELD_MAP, "The scenarios by name: who plays whom."), .fields = table_fields,
     .required = true},
    INFERENCE_FIELDS(Settings),
    {},
};

int algo_pool_find(const AlgoPool *pool, int player) {
    for (int i = 0; i < pool->count; i++)
        if (pool->players[i] == player)
            return i;
    return ALGO_NOBODY;
}

static void add_built_in_players(AlgoGame *game, const Settings *settings) {
    for (AlgoStyle style = 0; style <= ALGO_STYLE_COUNT; style++) {
        bool tuned = style == ALGO_STYLE_COUNT;
        game->names[style] = tuned ? tuned_name : style_names[style];
        game->players[style] = (AlgoPlayer){settings->engine, settings->level, settings->trust_calls};
        algo_player_set_style(&game->players[style], tuned ? ALGO_AGENT : style);
    }
    game->player_count = ALGO_STYLE_COUNT + 1;
}

static bool read_player(AlgoGame *game, const Json *json, Inputs *inputs, GError **error) {
    int index = text_find(json->key, game->names);
    if (index >= 0 && index < ALGO_STYLE_COUNT)
        return json_fail(json, error,
                         "that is a built-in player; choose another name, and set its \"style\"");
    if (index < 0 && game->player_count == ALGO_MAX_PLAYERS)
        return json_fail(json, error, "there can be at most %d players", ALGO_MAX_PLAYERS);
    if (index < 0) {
        index = game->player_count++;
        game->names[index] = json->key;
    }
    // The first reading finds the style, and the second lays the weights over it.
    PlayerSettings settings = {game->players[ALGO_AGENT], ALGO_AGENT};
    if (!tunable_read(json, inputs, styled_player_fields, &settings, error))
        return false;
    settings.player = game->players[settings.style];
    bool read = tunable_read(json, inputs, styled_player_fields, &settings, error);
    game->players[index] = settings.player;
    return read;
}

static bool add_to_place(const AlgoGame *game, const Json *name, AlgoPool *place, AlgoPool *cast,
                         GError **error) {
    int player = 0;
    if (!json_choice(name, game->names, &player, error))
        return false;
    if (algo_pool_find(place, player) != ALGO_NOBODY)
        return json_fail(name, error, "\"%s\" is in this list twice", name->string);
    place->players[place->count++] = player;
    if (algo_pool_find(cast, player) == ALGO_NOBODY)
        cast->players[cast->count++] = player;
    return true;
}

static bool read_place(const AlgoGame *game, const Json *json, AlgoPool *place, AlgoPool *cast,
                       GError **error) {
    if (json->type != JSON_ARRAY)
        return add_to_place(game, json, place, cast, error);
    JSON_EACH (name, json)
        if (!add_to_place(game, name, place, cast, error))
            return false;
    return place->count > 0 || json_fail(json, error, "the list is empty; name at least one player");
}

static bool read_lineup(AlgoGame *game, const Json *json, GError **error) {
    TableSettings table = {};
    if (!fields_read(json, table_fields, &table, error))
        return false;
    int seats = table.players->count;
    if (seats < 2 || seats > ALGO_MAX_SEATS)
        return json_fail(table.players, error, "found %d players; expected 2 to %d", seats, ALGO_MAX_SEATS);
    if (game->seats && game->seats != seats)
        return json_fail(table.players, error, "found %d players; every table needs as many as the first, %d",
                         seats, game->seats);
    game->seats = seats;
    AlgoLineup *lineup = &game->lineups[game->lineup_count++];
    *lineup = (AlgoLineup){json->key, table.seating, table.deal, table.attacks};
    AlgoPool *place = lineup->places;
    JSON_EACH (entry, table.players)
        if (!read_place(game, entry, place++, &lineup->cast, error))
            return false;
    int tuned = text_find(tuned_name, game->names);
    if (algo_pool_find(&lineup->cast, tuned) != ALGO_NOBODY)
        game->tuned = tuned;
    return true;
}

static bool is_entry(const Json *member) {
    return member->type != JSON_NULL && !fields_is_comment(member);
}

static bool read_lineups(AlgoGame *game, const Json *tables, GError **error) {
    if (tables->count > ALGO_MAX_TABLES)
        return json_fail(tables, error, "there can be at most %d tables", ALGO_MAX_TABLES);
    game->lineups = g_new(AlgoLineup, tables->count);
    game->tuned = ALGO_NOBODY;
    JSON_EACH (table, tables)
        if (is_entry(table) && !read_lineup(game, table, error))
            return false;
    return game->lineup_count > 0 || json_fail(tables, error, "there is no table; name at least one");
}

static bool read_rules(AlgoGame *game, const Settings *settings, Inputs *inputs, GError **error) {
    // The usual deal is 4, 3 or 2 cards for 2, 3 or 4 players.
    game->rules = (AlgoRuleSettings){
        .numbers = ALGO_STANDARD_NUMBERS, .deal = 6 - game->seats, .attacks = ALGO_MAX_CARDS};
    if (!tunable_read(settings->rules, inputs, algo_rule_fields, &game->rules, error))
        return false;
    for (int seat = game->seats; seat < ALGO_MAX_SEATS; seat++)
        if (game->rules.extra[seat])
            return json_fail(settings->rules, error, "extra_%d is set, but the tables have only %d seats",
                             seat + 1, game->seats);
    for (const AlgoLineup *lineup = game->lineups; lineup < game->lineups + game->lineup_count; lineup++) {
        AlgoRules rules = algo_rules_at(game, &game->rules, lineup);
        if (!algo_rules_fit(&rules))
            return json_fail(json_get(settings->tables, lineup->name), error,
                             "the deal needs more than the deck's %d cards; lower `deal` or raise `numbers`",
                             2 * rules.numbers);
    }
    return true;
}

bool algo_read_settings(AlgoGame *game, const Json *json, Inputs *inputs, GError **error) {
    Settings settings = {.engine = ALGO_POSTERIOR, .level = 2};
    if (!fields_read(json, algo_game_fields, &settings, error))
        return false;
    add_built_in_players(game, &settings);
    JSON_EACH (player, settings.players)
        if (is_entry(player) && !read_player(game, player, inputs, error))
            return false;
    return read_lineups(game, settings.tables, error) && read_rules(game, &settings, inputs, error);
}

AlgoRules algo_rules_at(const AlgoGame *game, const AlgoRuleSettings *settings, const AlgoLineup *lineup) {
    AlgoRules rules = {.seats = game->seats,
                       .numbers = settings->numbers,
                       .stake = settings->stake,
                       .hide_colours = settings->hide_colours,
                       .attack_limit = lineup->attacks ? lineup->attacks : settings->attacks};
    for (int seat = 0; seat < game->seats; seat++)
        rules.deal[seat] = (lineup->deal ? lineup->deal : settings->deal) + settings->extra[seat];
    return rules;
}

AlgoRules algo_tuned_rules(const AlgoGame *game, const double *values, const AlgoLineup *lineup) {
    AlgoRuleSettings settings = game->rules;
    tunable_apply(algo_rule_fields, &values[game->first_rule], &settings);
    return algo_rules_at(game, &settings, lineup);
}
