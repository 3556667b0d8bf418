#include "worker/games/tbs/tally.h"

#include <math.h>

enum { MOST_LENGTH_BINS = 20 };

TbsLengthBins tbs_length_bins(const TbsMap *map) {
    int width = (map->turn_limit + MOST_LENGTH_BINS - 1) / MOST_LENGTH_BINS;
    return (TbsLengthBins){(map->turn_limit + width - 1) / width, width};
}

// A counter less the one after it, as a share of the games.
static double margin([[maybe_unused]] const void *game, const int64_t *tally, int counter) {
    return tally[TALLY_GAMES] ? (double)(tally[counter] - tally[counter + 1]) / (double)tally[TALLY_GAMES]
                              : NAN;
}

static void declare_match(const TbsMap *map, const TbsMatch *match, Spec *spec) {
    spec_add_scenario(spec, true, "%s", match->name);
    spec_add_derived(spec, margin, TALLY_WINS, "score");
    // The counters, in the order of their enum.
    spec_add_share(spec, spec_add_counter(spec, "red_wins"), TALLY_GAMES, "red_win_rate");
    spec_add_share(spec, spec_add_counter(spec, "blue_wins"), TALLY_GAMES, "blue_win_rate");
    spec_add_derived(spec, margin, TBS_COUNT_RED_WINS, "red_edge");
    spec_add_share(spec, spec_add_counter(spec, "at_limit"), TALLY_GAMES, "limit_rate");
    spec_add_mean(spec, spec_add_counter(spec, "turns"), TALLY_GAMES, 1, "turns");
    spec_add_mean(spec, spec_add_counter(spec, "actions"), TALLY_GAMES, 1, "actions");
    spec_add_mean(spec, spec_add_counter(spec, "red_hp_lead"), TALLY_GAMES, 1, "red_hp_lead");
    spec_add_mean(spec, spec_add_counter(spec, "first_strike_hp"), TALLY_GAMES, 1, "first_strike_hp");
    spec_add_share(spec, spec_add_counter(spec, "decisive_strikes"), TALLY_GAMES, "decisive_strike_rate");
    TbsLengthBins bins = tbs_length_bins(map);
    for (int bin = 0; bin < bins.count; bin++)
        spec_add_counter(spec, "ended_by_turn_%d", MIN((bin + 1) * bins.width, map->turn_limit));
}

void tbs_declare_scenarios(const TbsSetup *setup, Spec *spec) {
    for (int i = 0; i < setup->match_count; i++)
        declare_match(&setup->file->map, &setup->matches[i], spec);
}

// The first turn in which a side does damage by attacking.
typedef struct {
    int side, damage;
    bool heavy;
} FirstStrike;

static FirstStrike play_out(const TbsSetup *setup, TbsGame *game) {
    TbsBattle *battle = &game->battle;
    FirstStrike first = {};
    while (!tbs_battle_over(battle)) {
        int side = battle->turn % 2;
        int enemy_hp = battle->hp[!side];
        tbs_battle_play_turn(battle, game->players[side], &game->streams[side]);
        int damage = enemy_hp - battle->hp[!side];
        if (first.damage == 0 && damage > 0)
            first = (FirstStrike){side, damage, damage >= setup->first_strike_share * enemy_hp};
    }
    return first;
}

void tbs_play_and_count(const TbsSetup *setup, TbsGame *game, int64_t *tally) {
    FirstStrike first = play_out(setup, game);
    const TbsBattle *battle = &game->battle;
    int winner = tbs_battle_winner(battle);
    if (winner == TBS_DRAW) {
        tally[TALLY_DRAWS]++;
    } else {
        tally[winner == game->first_side ? TALLY_WINS : TALLY_LOSSES]++;
        tally[TBS_COUNT_RED_WINS + winner]++;
    }
    tally[TBS_COUNT_AT_LIMIT] += !tbs_battle_wiped_out(battle);
    tally[TBS_COUNT_TURNS] += battle->turn;
    tally[TBS_COUNT_ACTIONS] += battle->actions;
    tally[TBS_COUNT_HP_LEAD] += battle->hp[TBS_RED] - battle->hp[TBS_BLUE];
    tally[TBS_COUNT_FIRST_STRIKE_HP] += first.damage;
    tally[TBS_COUNT_DECISIVE_STRIKES] += first.heavy && first.side == winner;
    tally[TBS_COUNT_LENGTHS + (battle->turn - 1) / tbs_length_bins(&game->map).width]++;
}
