// A scenario's counters and metrics, and what a game adds to them.
#include "worker/games/cards/card_game.h"

#include <math.h>

// Lengths are counted singly, then in twos, then in eights; the last bin is open.
enum { SINGLE_BINS = 32, DOUBLE_BINS = 8, WIDE_START = SINGLE_BINS + 2 * DOUBLE_BINS, WIDE_BIN = 8 };
// A deck that is being built is described by sums over its cards, which every game adds again.
enum { COUNTER_DECK_CARDS = COUNTER_END, COUNTER_DECK_COSTS, COUNTER_DECK_SQUARES, COUNTER_DECK_MINIONS };

int length_bin_start(int bin) {
    if (bin < SINGLE_BINS + DOUBLE_BINS)
        return 1 + bin + MAX(bin - SINGLE_BINS, 0);
    return 1 + WIDE_START + (bin - SINGLE_BINS - DOUBLE_BINS) * WIDE_BIN;
}

static int length_bin(int turns) {
    int past = turns - 1;
    if (past < WIDE_START)
        return past < SINGLE_BINS ? past : SINGLE_BINS + (past - SINGLE_BINS) / 2;
    return MIN(SINGLE_BINS + DOUBLE_BINS + (past - WIDE_START) / WIDE_BIN, LENGTH_BINS - 1);
}

double card_gap(const int64_t *tally, int counter, int seat) {
    int64_t won = tally[seat ? TALLY_LOSSES : TALLY_WINS];
    int64_t lost = tally[seat ? TALLY_WINS : TALLY_LOSSES];
    if (!won || !lost)
        return NAN;
    return (double)tally[counter + CARD_TURN_LOST] / (double)lost -
           (double)tally[counter + CARD_TURN_WON] / (double)won;
}

static double gap_metric([[maybe_unused]] const void *game, const int64_t *tally, int counter_and_seat) {
    return card_gap(tally, counter_and_seat / 2, counter_and_seat % 2);
}

static double cost_variance([[maybe_unused]] const void *game, const int64_t *tally,
                            [[maybe_unused]] int argument) {
    double cards = (double)tally[COUNTER_DECK_CARDS];
    double mean = (double)tally[COUNTER_DECK_COSTS] / cards;
    return (double)tally[COUNTER_DECK_SQUARES] / cards - mean * mean;
}

static void declare_card_metrics(const CardGame *game, Pairing *pairing, int seat, Spec *spec) {
    static const char *const counters[] = {"played",    "played_won", "drawn",
                                           "drawn_won", "turn_won",   "turn_lost"};
    const Deck *deck = &lineup_at(game, pairing->lineups[seat])->deck;
    bool mirror = seat == 1 && pairing->lineups[0] == pairing->lineups[1];
    pairing->card_counters[seat] = spec->scenarios[spec->scenario_count - 1].counter_count;
    for (guint i = 0; i < deck->copies->len; i++) {
        const char *card = entry_at(game->set, copies_at(deck->copies, i)->card)->name;
        g_autofree char *name = g_strconcat(deck->name, mirror ? "'." : ".", card, NULL);
        int first = pairing->card_counters[seat] + (int)i * CARD_COUNTERS;
        for (int c = 0; c < CARD_COUNTERS; c++)
            spec_add_counter(spec, "%s.%s", name, counters[c]);
        spec_add_share(spec, first + CARD_PLAYED, TALLY_GAMES, "%s.play_rate", name);
        spec_add_share(spec, first + CARD_DRAWN_WON, first + CARD_DRAWN, "%s.win_rate_drawn", name);
        spec_add_share(spec, first + CARD_PLAYED_WON, first + CARD_PLAYED, "%s.win_rate_played", name);
        spec_add_derived(spec, gap_metric, 2 * first + seat, "%s.gap", name);
    }
}

static void declare_deck_metrics(Spec *spec) {
    static const char *const counters[] = {"deck_cards", "deck_costs", "deck_squared_costs", "deck_minions"};
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
        spec_add_counter(spec, "%s", counters[i]);
    spec_add_mean(spec, COUNTER_DECK_COSTS, COUNTER_DECK_CARDS, 1, "deck_cost");
    spec_add_derived(spec, cost_variance, 0, "deck_cost_variance");
    spec_add_mean(spec, COUNTER_DECK_MINIONS, COUNTER_DECK_CARDS, 1, "deck_minion_share");
}

void declare_scenario(const CardGame *game, Pairing *pairing, Spec *spec) {
    spec_add_scenario(spec, true, "%s%s%s-%s", game->names_players ? player_names[pairing->players[0]] : "",
                      game->names_players ? ":" : "", lineup_at(game, pairing->lineups[0])->deck.name,
                      lineup_at(game, pairing->lineups[1])->deck.name);
    spec_add_share(spec, spec_add_counter(spec, "first_player_wins"), TALLY_GAMES, "first_player_win_rate");
    spec_add_share(spec, spec_add_counter(spec, "flawless"), TALLY_GAMES, "flawless_rate");
    spec_add_share(spec, spec_add_counter(spec, "short"), TALLY_GAMES, "short_rate");
    spec_add_share(spec, spec_add_counter(spec, "long"), TALLY_GAMES, "long_rate");
    spec_add_mean(spec, spec_add_counter(spec, "turns"), TALLY_GAMES, 1, "turns");
    spec_add_mean(spec, spec_add_counter(spec, "actions"), TALLY_GAMES, 1, "actions");
    for (int bin = 0; bin < LENGTH_BINS; bin++)
        spec_add_counter(spec, "length_%d", length_bin_start(bin));
    if (game->built >= 0)
        declare_deck_metrics(spec);
    for (int seat = 0; game->card_metrics && seat < 2; seat++)
        declare_card_metrics(game, pairing, seat, spec);
}

void counting_prepare(Counting *counting, const CardGame *game, const Pairing *pairing,
                      const Assembly *assembly) {
    const Match *match = &assembly->match;
    counting->game = game;
    counting->pairing = pairing;
    for (int seat = 0; seat < 2; seat++) {
        const GArray *copies = lineup_at(game, pairing->lineups[seat])->deck.copies;
        counting->lines[seat] = game->card_metrics ? (int)copies->len : 0;
        for (int i = 0; i < counting->lines[seat]; i++)
            counting->numbers[seat][i] = assembly->numbers[copies_at(copies, i)->card];
    }
    counting->size = match->seats[0].deck_size;
    counting->costs = counting->squares = counting->minions = 0;
    for (int i = 0; i < counting->size; i++) {
        const Card *card = &match->cards[match->seats[0].deck[i]].card;
        counting->costs += card->cost;
        counting->squares += card->cost * card->cost;
        counting->minions += card->type == CARD_MINION;
    }
}

static void count_cards(const Counting *counting, const Record *record, int seat,
                        int64_t *restrict counters) {
    int won = record->winner == seat;
    int lost = record->winner == !seat;
    int undrawn_turn = counting->game->thresholds.undrawn_turn;
    for (int i = 0; i < counting->lines[seat]; i++, counters += CARD_COUNTERS) {
        int number = counting->numbers[seat][i];
        int played = number != NO_CARD && record->plays[seat][number] > 0;
        int first = number != NO_CARD ? record->first_drawn[seat][number] : NEVER_DRAWN;
        int drawn = first != NEVER_DRAWN;
        int turn = first + (undrawn_turn - NEVER_DRAWN) * !drawn;
        counters[CARD_PLAYED] += played;
        counters[CARD_PLAYED_WON] += played & won;
        counters[CARD_DRAWN] += drawn;
        counters[CARD_DRAWN_WON] += drawn & won;
        counters[CARD_TURN_WON] += turn * won;
        counters[CARD_TURN_LOST] += turn * lost;
    }
}

void count_game(const Counting *counting, const Record *record, int64_t *tally) {
    const Thresholds *thresholds = &counting->game->thresholds;
    tally[record->winner == DRAWN_GAME ? TALLY_DRAWS : TALLY_WINS + record->winner]++;
    tally[COUNTER_STARTER_WINS] += record->winner == record->starter;
    tally[COUNTER_FLAWLESS] += record->flawless;
    tally[COUNTER_SHORT] += record->turns <= thresholds->short_turns;
    tally[COUNTER_LONG] += record->turns >= thresholds->long_turns;
    tally[COUNTER_TURNS] += record->turns;
    tally[COUNTER_ACTIONS] += record->actions;
    tally[COUNTER_LENGTHS + length_bin(record->turns)]++;
    for (int seat = 0; seat < 2; seat++)
        count_cards(counting, record, seat, tally + counting->pairing->card_counters[seat]);
    if (counting->game->built >= 0) {
        tally[COUNTER_DECK_CARDS] += counting->size;
        tally[COUNTER_DECK_COSTS] += counting->costs;
        tally[COUNTER_DECK_SQUARES] += counting->squares;
        tally[COUNTER_DECK_MINIONS] += counting->minions;
    }
}
