#include "worker/games/tbs/setup.h"

#include "common/text.h"

#include <string.h>

enum { MOST_MATCHES = 100 };

// In this order, so that an index has a bit for each disturbance.
static const char *const disturbance_names[] = {"none", "position", "hp", "both", NULL};
static const char *const tunable_names[TBS_TUNABLES + 1] = {"hp", "type", "position", "terrain", NULL};

// The top level's values of a match's keys are the defaults of every match.
typedef struct {
    const Json *red, *blue;
    bool swap;
    int disturb;
    const Json *map, *matches, *tune;
    bool twins;
    double first_strike_share;
} Settings;

#define MATCH_FIELDS                                                                                         \
    {FIELD(                                                                                                  \
        Settings, red, FIELD_STRING,                                                                         \
        "Red's player: mcts, flat-mc, rush, sample, muct, military or m3lee; mcts:500 sets simulations.")},  \
        {FIELD(Settings, blue, FIELD_STRING, "Blue's player.")},                                             \
        {FIELD(Settings, swap, FIELD_BOOL, "The players exchange armies in every other game.")}, {           \
        FIELD(Settings, disturb, FIELD_CHOICE, "What is varied at random before each game."),                \
            .choices = disturbance_names                                                                     \
    }

static const Field match_fields[] = {MATCH_FIELDS, {}};

const Field tbs_settings_fields[] = {
    {FIELD(Settings, map, FIELD_STRING, "A .tbsmap file."), .required = true},
    MATCH_FIELDS,
    {FIELD(Settings, matches, FIELD_MAP,
           "By name: the scenarios, each with what it changes of red, blue, swap and disturb."),
     .fields = match_fields},
    {FIELD(Settings, tune, FIELD_LIST, "What the search may change: any of hp, type, position and terrain.")},
    {FIELD(Settings, twins, FIELD_BOOL,
           "In armies that mirror each other, a unit changes type with its twin.")},
    {FIELD(Settings, first_strike_share, FIELD_REAL,
           "The share of an army's HP that a decisive first strike takes."),
     .high = 1},
    {},
};

static bool read_player(const Json *json, TbsPlayer *player, GError **error) {
    g_auto(GStrv) parts = g_strsplit(json && *json->string ? json->string : " ", ":", 2);
    int kind = json ? text_find(g_strstrip(parts[0]), tbs_player_names) : TBS_MCTS;
    if (kind < 0) {
        g_autofree char *suggestion = text_suggest(parts[0], tbs_player_names);
        return json_fail(json, error, "unknown player \"%s\"; %s", parts[0], suggestion);
    }
    *player = tbs_player(kind);
    if (!parts[1])
        return true;
    if (player->simulations == 0)
        return json_fail(json, error, "%s makes no simulations, so it takes no number",
                         tbs_player_names[kind]);
    gint64 simulations = 0;
    if (!g_ascii_string_to_signed(g_strstrip(parts[1]), 10, 1, TBS_MAX_SIMULATIONS, &simulations, NULL))
        return json_fail(json, error, "expected from 1 to %d simulations after the colon, found \"%s\"",
                         TBS_MAX_SIMULATIONS, parts[1]);
    player->simulations = (int)simulations;
    return true;
}

static bool read_match(const Settings *settings, const char *name, TbsMatch *match, GError **error) {
    *match = (TbsMatch){
        .name = name, .swap = settings->swap, .disturbances = {settings->disturb & 1, settings->disturb & 2}};
    return read_player(settings->red, &match->players[0], error) &&
           read_player(settings->blue, &match->players[1], error);
}

static bool read_matches(const Settings *settings, TbsSetup *setup, GError **error) {
    setup->matches = g_new(TbsMatch, MOST_MATCHES);
    if (!read_match(settings, "match", setup->matches, error))
        return false;
    setup->match_count = !settings->matches;
    JSON_EACH (json, settings->matches) {
        if (fields_is_comment(json) || json->type == JSON_NULL)
            continue;
        if (setup->match_count == MOST_MATCHES)
            return json_fail(json, error, "too many matches; the limit is %d", MOST_MATCHES);
        Settings own = *settings;
        if (!fields_read(json, match_fields, &own, error) ||
            !read_match(&own, json->key, &setup->matches[setup->match_count++], error))
            return false;
    }
    return setup->match_count > 0 || json_fail(settings->matches, error, "expected at least one match");
}

static bool read_tunables(const Json *list, TbsSetup *setup, GError **error) {
    setup->tune[TBS_TUNE_HP] = setup->tune[TBS_TUNE_TYPE] = setup->tune[TBS_TUNE_POSITION] = !list;
    JSON_EACH (json, list) {
        int tunable = 0;
        if (!json_choice(json, tunable_names, &tunable, error))
            return false;
        setup->tune[tunable] = true;
    }
    return true;
}

TbsSetup *tbs_setup_read(const Json *json, Inputs *inputs, GError **error) {
    Settings settings = {.twins = true, .first_strike_share = 0.25};
    g_autoptr(TbsSetup) setup = g_new0(TbsSetup, 1);
    if (!fields_read(json, tbs_settings_fields, &settings, error) || !read_matches(&settings, setup, error) ||
        !read_tunables(settings.tune, setup, error))
        return NULL;
    setup->twins = settings.twins;
    setup->first_strike_share = settings.first_strike_share;
    const Input *input = inputs_read(inputs, settings.map, error);
    setup->file = input ? tbs_map_read(input, error) : NULL;
    return setup->file ? g_steal_pointer(&setup) : NULL;
}

void tbs_setup_free(TbsSetup *setup) {
    g_free(setup->file);
    g_free(setup->matches);
    g_free(setup);
}

void tbs_game_begin(TbsGame *game, const TbsMatch *match, const TbsEngine *engine, TbsArena *arena,
                    uint64_t key, int64_t index) {
    Rng start = rng_for_game(key, index, TBS_SIDES);
    tbs_disturb(&game->map, match->disturbances, &start);
    game->first_side = match->swap && index % 2 == 1;
    for (int side = 0; side < TBS_SIDES; side++) {
        game->players[side] = match->players[side ^ game->first_side];
        game->streams[side] = rng_for_game(key, index, side);
    }
    tbs_battle_begin(&game->battle, engine, arena, &game->map);
}
