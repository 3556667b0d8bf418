// Compares the engine with statistics measured on MetaStone. An argument multiplies the number of games.
#include "tests/support/cards_support.h"
#include "worker/games/cards/card_game.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Thousands of figures are compared, hence four standard errors. The slack is for merged search paths.
#define STANDARD_ERRORS 4.0
#define SLACK 0.015

typedef struct {
    int multiplier;
    int figures, misses;
    double squared_errors; // in standard errors
    double worst_win_rate;
} Comparison;

// Ours, of one matchup. The arrays are by seat and card number.
typedef struct {
    double games, wins, starter_wins, flawless, turns, actions, short_games, long_games;
    double played[2][MATCH_CARD_LIMIT], plays[2][MATCH_CARD_LIMIT], squared_plays[2][MATCH_CARD_LIMIT];
} Sums;

typedef struct {
    Comparison *comparison;
    const CardGame *game;
    const Json *theirs;
    Assembly *assembly;
    Sums ours;
    double their_games;
    const char *decks[2];
} Matchup;

static double number_at(const Json *object, const char *key) {
    const Json *member = json_get(object, key);
    assert_non_null(member);
    return member ? member->number : NAN;
}

static double sum_of(const Json *object, int least_key, int most_key) {
    double sum = 0;
    JSON_EACH (member, object) {
        long key = strtol(member->key, NULL, 10);
        sum += key >= least_key && key <= most_key ? member->number : 0;
    }
    return sum;
}

static void compare_mean(Matchup *matchup, const char *what, double ours, double theirs, double variance) {
    Comparison *comparison = matchup->comparison;
    double error = sqrt(variance * (1 / matchup->ours.games + 1 / matchup->their_games));
    double difference = ours / matchup->ours.games - theirs;
    comparison->figures++;
    comparison->squared_errors += error > 0 ? pow(difference / error, 2) : 0;
    bool miss = fabs(difference) > STANDARD_ERRORS * error + SLACK * fmax(theirs, 1);
    comparison->misses += miss;
    if (miss || (comparison->multiplier > 1 && fabs(difference) > 3 * error))
        print_message("%s-%s %s: %.3f, MetaStone %.3f (%.1f standard errors)%s\n", matchup->decks[0],
                      matchup->decks[1], what, theirs + difference, theirs, difference / error,
                      miss ? " MISS" : "");
}

static void compare_share(Matchup *matchup, const char *what, double ours, double theirs) {
    double pooled = (ours + theirs) / (matchup->ours.games + matchup->their_games);
    compare_mean(matchup, what, ours, theirs / matchup->their_games, pooled * (1 - pooled));
}

static void add_game(Sums *sums, const Match *match, const Record *record, const Thresholds *thresholds) {
    sums->games++;
    sums->wins += record->winner == 0;
    sums->starter_wins += record->winner == record->starter;
    sums->flawless += record->flawless;
    sums->turns += record->turns;
    sums->actions += record->actions;
    sums->short_games += record->turns <= thresholds->short_turns;
    sums->long_games += record->turns >= thresholds->long_turns;
    for (int seat = 0; seat < 2; seat++)
        for (int card = 0; card < match->card_count; card++) {
            int plays = record->plays[seat][card];
            sums->played[seat][card] += plays > 0;
            sums->plays[seat][card] += plays;
            sums->squared_plays[seat][card] += plays * plays;
        }
}

// Plays the decks that `theirs` names, and compares who wins.
static Matchup *matchup_play(Comparison *comparison, const Rig *rig, const double *values, const Json *theirs,
                             int games) {
    Matchup *matchup = g_new0(Matchup, 1);
    const CardGame *game = rig->game.state;
    const Json *decks = json_get(theirs, "decks");
    *matchup = (Matchup){comparison,
                         game,
                         theirs,
                         assembly_new(game),
                         .their_games = number_at(theirs, "games"),
                         .decks = {decks->first->string, decks->first->next->string}};
    Pairing pairing = *pairing_at(game, 0);
    for (int seat = 0; seat < 2; seat++)
        pairing.lineups[seat] = card_set_find_deck(game->set, matchup->decks[seat], NULL);
    assert_null(assemble(matchup->assembly, game, &pairing, values));
    const Match *match = &matchup->assembly->match;
    uint64_t key = rng_key((uint64_t)comparison->figures, "conformance");
    for (int i = 0; i < affordable(games) * comparison->multiplier; i++) {
        Dice dice = dice_for(key, i);
        Record record;
        engine_for(match)(match, &dice, NULL, &record);
        add_game(&matchup->ours, match, &record, &game->thresholds);
    }
    double apart =
        matchup->ours.wins / matchup->ours.games - number_at(theirs, "wins") / matchup->their_games;
    comparison->worst_win_rate = fmax(comparison->worst_win_rate, fabs(apart));
    compare_share(matchup, "wins", matchup->ours.wins, number_at(theirs, "wins"));
    compare_share(matchup, "first player", matchup->ours.starter_wins,
                  number_at(theirs, "first_player_wins"));
    return matchup;
}

static void matchup_free(Matchup *matchup) {
    assembly_free(matchup->assembly);
    g_free(matchup);
}

static int number_in_match(const Matchup *matchup, const char *name) {
    int card = card_set_find_card(matchup->game->set, name, NULL);
    assert_true(card != NO_CARD && matchup->assembly->numbers[card] != NO_CARD);
    return matchup->assembly->numbers[card];
}

static void conclude(Comparison *comparison) {
    print_message("%d figures, %.2f standard errors apart (root mean square); win rates at most %.3f apart\n",
                  comparison->figures, sqrt(comparison->squared_errors / comparison->figures),
                  comparison->worst_win_rate);
    Comparison result = *comparison;
    *comparison = (Comparison){.multiplier = result.multiplier};
    assert_true(result.figures > 0);
    assert_int_equal(result.misses, 0);
}

static void compare_lengths(Matchup *matchup) {
    const Json *histogram = json_get(matchup->theirs, "turn_histogram");
    double mean = 0;
    double square = 0;
    JSON_EACH (bin, histogram) {
        double turns = strtod(bin->key, NULL);
        mean += turns * bin->number / matchup->their_games;
        square += turns * turns * bin->number / matchup->their_games;
    }
    compare_mean(matchup, "turns", matchup->ours.turns, mean, square - mean * mean);
    compare_share(matchup, "short", matchup->ours.short_games, sum_of(histogram, 0, 6));
    compare_share(matchup, "long", matchup->ours.long_games, sum_of(histogram, 23, TURN_LIMIT));
}

static void compare_vector(Comparison *comparison, const Json *vector) {
    bool literal = strcmp(json_get(vector, "sniper")->string, "literal") == 0;
    g_autoptr(Rig) rig = rig_open(
        &cards_game, "{\"cards\": \"cards/thesis%s.json\", \"rules\": {\"health\": 10, \"mulligan\": 0}}",
        literal ? "-literal-sniper" : "");
    const Space *space = &rig->game.spec.space;
    g_autofree double *values = g_new0(double, space->count);
    assert_int_equal(space->count, 38);
    JSON_EACH (card, json_get(vector, "parameters"))
        JSON_EACH (number, card) {
            g_autofree char *name = g_strconcat(card->key, ".", number->key, NULL);
            values[space_find(space, name)] = number->number;
        }
    JSON_EACH (theirs, json_get(vector, "matchups")) {
        Matchup *matchup = matchup_play(comparison, rig, values, theirs, 2000);
        compare_lengths(matchup);
        compare_share(matchup, "flawless", matchup->ours.flawless,
                      sum_of(json_get(theirs, "flawless_wins"), 0, 0));
        for (int seat = 0; seat < 2; seat++)
            JSON_EACH (card, json_get(json_get(theirs, "cards"), matchup->decks[seat]))
                compare_share(matchup, card->key,
                              matchup->ours.played[seat][number_in_match(matchup, card->key)],
                              matchup->their_games - number_at(card, "unused"));
        matchup_free(matchup);
    }
}

static void sixteen_cards_agree(void **state) {
    g_autofree char *path = reference_path("cards/metastone.json");
    g_autoptr(Json) reference = read_json_file(path);
    JSON_EACH (vector, json_get(reference, "vectors"))
        compare_vector(*state, vector);
    conclude(*state);
}

static void compare_plays(Matchup *matchup, int seat, const Json *card) {
    int number = number_in_match(matchup, card->key);
    const Sums *ours = &matchup->ours;
    double games = ours->games + matchup->their_games;
    double mean = (ours->plays[seat][number] + card->first->number) / games;
    double square = (ours->squared_plays[seat][number] + card->first->next->number) / games;
    compare_mean(matchup, card->key, ours->plays[seat][number], card->first->number / matchup->their_games,
                 square - mean * mean);
}

// Under the settings of configs/cards-metastone.json.
static void compare_basic_set(Comparison *comparison, const char *player, const char *list, int games) {
    g_autofree char *folder = reference_path("cards/basic");
    g_autofree char *config_path = source_path("configs/cards-metastone.json");
    g_autofree char *text = input_read_file(config_path, &(size_t){}, NULL);
    g_autoptr(Json) config = read_json_file(config_path);
    const Json *quirks = json_get(json_get(config, "game"), "metastone");
    g_autoptr(Rig) rig =
        rig_open(&cards_game,
                 "{\"cards\": \"%s/cards\", \"decks\": \"%s/decks\", \"player\": \"%s\", "
                 "\"rules\": {\"coin\": \"spell_the_coin\"}, \"metastone\": %.*s}",
                 folder, folder, player, (int)(quirks->end - quirks->start), text + quirks->start);
    g_autofree char *path = reference_path("cards/basic/metastone.json");
    g_autoptr(Json) reference = read_json_file(path);
    JSON_EACH (theirs, json_get(reference, list)) {
        Matchup *matchup = matchup_play(comparison, rig, NULL, theirs, games);
        compare_mean(matchup, "turns", matchup->ours.turns, number_at(theirs, "turns_mean"),
                     pow(number_at(theirs, "turns_sd"), 2));
        compare_mean(matchup, "actions", matchup->ours.actions, number_at(theirs, "actions_mean"),
                     pow(number_at(theirs, "actions_sd"), 2));
        for (int seat = 0; seat < 2; seat++)
            JSON_EACH (card, json_get(json_get(theirs, "cards"), matchup->decks[seat]))
                compare_plays(matchup, seat, card);
        matchup_free(matchup);
    }
    conclude(comparison);
}

static void basic_set_agrees_under_random(void **state) {
    compare_basic_set(*state, "random", "random", 1000);
}

static void basic_set_agrees_under_value(void **state) {
    compare_basic_set(*state, "value", "state_value", 300);
}

int main(int argc, char **argv) {
    g_autofree char *reference = reference_path("cards");
    if (!reference)
        return EXIT_SKIPPED;
    Comparison comparison = {.multiplier = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(sixteen_cards_agree, &comparison),
        cmocka_unit_test_prestate(basic_set_agrees_under_random, &comparison),
        cmocka_unit_test_prestate(basic_set_agrees_under_value, &comparison),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
