// The card game's part of the report, and its advice for `check`.
#include "worker/games/cards/card_game.h"

#include <math.h>

enum { MOST_MATRIX_DECKS = 40, MOST_LISTED_CARDS = 15 };
// The thesis's lines for a card that is unused, and for one that decides games.
#define UNUSED_PLAY_RATE 0.2
#define STRONG_GAP 3.0

// The one or two individuals that are shown.
typedef struct {
    const CardGame *game;
    const Spec *spec;
    const Measured *shown[2];
    int count;
} Exhibit;

static const char *caption_of(const Exhibit *exhibit, int which) {
    if (exhibit->count == 1)
        return NULL;
    return which ? "After" : "Before";
}

static const int64_t *tally_of(const Spec *spec, const Measured *measured, int scenario) {
    return measured->tally + spec->scenarios[scenario].first_counter;
}

static double share(int64_t part, int64_t whole) {
    return whole ? (double)part / (double)whole : NAN;
}

// False if that player has played no game.
static bool fill_matrix(const Exhibit *exhibit, int which, PlayerKind player, double *rates) {
    int decks = (int)exhibit->game->lineups->len;
    bool any = false;
    for (int i = 0; i < decks * decks; i++)
        rates[i] = NAN;
    for (int scenario = 0; scenario < exhibit->spec->scenario_count; scenario++) {
        const Pairing *pairing = pairing_at(exhibit->game, scenario);
        const int64_t *tally = tally_of(exhibit->spec, exhibit->shown[which], scenario);
        if (pairing->players[0] != player || !tally[TALLY_GAMES])
            continue;
        any = true;
        double *reverse = &rates[pairing->lineups[1] * decks + pairing->lineups[0]];
        if (isnan(*reverse) && pairing->players[1] == player)
            *reverse = share(tally[TALLY_LOSSES], tally[TALLY_GAMES]);
        rates[pairing->lineups[0] * decks + pairing->lineups[1]] =
            share(tally[TALLY_WINS], tally[TALLY_GAMES]);
    }
    return any;
}

static void draw_matrix(const Exhibit *exhibit, int which, PlayerKind player, GPtrArray *figures) {
    const CardGame *game = exhibit->game;
    int decks = (int)game->lineups->len;
    g_autofree double *rates = g_new0(double, decks *decks);
    if (!fill_matrix(exhibit, which, player, rates))
        return;
    g_autofree char *title = g_strdup_printf("Win rates of the row's deck, %s player", player_names[player]);
    Figure *figure = figures_add(figures, FIGURE_MATRIX, title, caption_of(exhibit, which));
    int focus = MAX(game->built, game->coached);
    figure_add_column(figure, "Deck");
    for (int column = 0; column < decks; column++)
        if (column != focus)
            figure_add_column(figure, lineup_at(game, column)->deck.name);
    for (int row = MAX(focus, 0); row < (focus < 0 ? decks : focus + 1); row++) {
        figure_add_text(figure, "%s", lineup_at(game, row)->deck.name);
        for (int column = 0; column < decks; column++)
            if (column != focus)
                figure_add_number(figure, rates[row * decks + column]);
    }
}

// Fills the games of each length over all scenarios, and returns their sum.
static int64_t pool_lengths(const Spec *spec, const Measured *measured, int64_t *lengths) {
    int64_t games = 0;
    for (int scenario = 0; scenario < spec->scenario_count; scenario++)
        for (int bin = 0; bin < LENGTH_BINS; bin++) {
            lengths[bin] += tally_of(spec, measured, scenario)[COUNTER_LENGTHS + bin];
            games += tally_of(spec, measured, scenario)[COUNTER_LENGTHS + bin];
        }
    return games;
}

static void draw_lengths(const Exhibit *exhibit, GPtrArray *figures) {
    int64_t lengths[2][LENGTH_BINS] = {};
    int64_t games[2] = {};
    const Thresholds *thresholds = &exhibit->game->thresholds;
    g_autofree char *caption =
        g_strdup_printf("The share of games, in per cent, that end on each turn. Up to %d "
                        "turns is short, and %d or more is long.",
                        thresholds->short_turns, thresholds->long_turns);
    Figure *figure = figures_add(figures, FIGURE_BARS, "Game lengths", caption);
    figure_add_column(figure, "Turns");
    for (int which = 0; which < exhibit->count; which++) {
        games[which] = pool_lengths(exhibit->spec, exhibit->shown[which], lengths[which]);
        figure_add_column(figure, exhibit->count == 1 ? "Games" : caption_of(exhibit, which));
    }
    int first = 0;
    int last = LENGTH_BINS - 1;
    while (first < last && !lengths[0][first] && !lengths[1][first])
        first++;
    while (first < last && !lengths[0][last] && !lengths[1][last])
        last--;
    for (int bin = first; bin <= last; bin++) {
        int width = length_bin_start(bin + 1) - length_bin_start(bin);
        figure_add_text(figure, "%d%s", length_bin_start(bin), width > 1 ? "+" : "");
        for (int which = 0; which < exhibit->count; which++)
            figure_add_number(figure, 100 * share(lengths[which][bin], games[which]) / width);
    }
}

// A card of one deck, in the scenario where it is worst.
typedef struct {
    int scenario, seat, line;
    double excess; // past the line that makes it a finding
    int past;      // the scenarios in which it is past that line
} Finding;

static double card_reading(const Exhibit *exhibit, int which, const Finding *finding, bool unused) {
    const int64_t *tally = tally_of(exhibit->spec, exhibit->shown[which], finding->scenario);
    int counter = pairing_at(exhibit->game, finding->scenario)->card_counters[finding->seat] +
                  finding->line * CARD_COUNTERS;
    return unused ? share(tally[counter + CARD_PLAYED], tally[TALLY_GAMES])
                  : card_gap(tally, counter, finding->seat);
}

static const Deck *deck_of(const CardGame *game, const Finding *finding) {
    return &lineup_at(game, pairing_at(game, finding->scenario)->lineups[finding->seat])->deck;
}

static int compare_findings(const void *a, const void *b) {
    double difference = ((const Finding *)b)->excess - ((const Finding *)a)->excess;
    return (difference > 0) - (difference < 0);
}

static Finding worst_case(const Exhibit *exhibit, int lineup, int line, bool unused) {
    Finding worst = {.excess = -INFINITY};
    int past = 0;
    for (int i = 0; i < 2 * exhibit->spec->scenario_count; i++) {
        Finding finding = {i / 2, i % 2, line, -INFINITY};
        if (pairing_at(exhibit->game, finding.scenario)->lineups[finding.seat] != lineup)
            continue;
        for (int which = 0; which < exhibit->count; which++) {
            double reading = card_reading(exhibit, which, &finding, unused);
            finding.excess = fmax(finding.excess, unused ? UNUSED_PLAY_RATE - reading : reading - STRONG_GAP);
        }
        past += finding.excess >= 0;
        worst = finding.excess > worst.excess ? finding : worst;
    }
    worst.past = past;
    return worst;
}

static GArray *find_cards(const Exhibit *exhibit, bool unused) {
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    for (int lineup = 0; lineup < (int)exhibit->game->lineups->len; lineup++)
        for (int line = 0; line < (int)lineup_at(exhibit->game, lineup)->deck.copies->len; line++) {
            Finding finding = worst_case(exhibit, lineup, line, unused);
            if (isfinite(finding.excess))
                g_array_append_val(findings, finding);
        }
    g_array_sort(findings, compare_findings);
    return findings;
}

// Lists the worst cases and, if there are few, those that come nearest to being one.
static void list_cards(const Exhibit *exhibit, bool unused, GPtrArray *figures) {
    enum { LEAST_LISTED = 5 };
    g_autoptr(GArray) findings = find_cards(exhibit, unused);
    Figure *figure =
        unused
            ? figures_add(figures, FIGURE_TABLE, "Unused cards",
                          "The share of games in which a copy was played. 20% or less, marked !, is unused.")
            : figures_add(figures, FIGURE_TABLE, "Overpowered cards",
                          "How many turns later a card turns up in lost games than in won ones. More than "
                          "3, marked !, means that drawing it decides games.");
    figure_add_column(figure, "Card");
    figure_add_column(figure, "Deck");
    figure_add_column(figure, "Worst matchup");
    for (int which = 0; which < exhibit->count; which++)
        figure_add_column(figure, exhibit->count > 1 ? caption_of(exhibit, which)
                                  : unused           ? "Played"
                                                     : "Gap");
    for (guint i = 0; i < MIN(findings->len, MOST_LISTED_CARDS); i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        const Deck *deck = deck_of(exhibit->game, finding);
        if (i >= LEAST_LISTED && finding->excess < 0)
            break;
        figure_add_text(figure, "%s",
                        entry_at(exhibit->game->set, copies_at(deck->copies, finding->line)->card)->name);
        figure_add_text(figure, "%s", deck->name);
        const char *matchup = exhibit->spec->scenarios[finding->scenario].name;
        if (finding->past > 1)
            figure_add_text(figure, "%s, of %d past the line", matchup, finding->past);
        else
            figure_add_text(figure, "%s", matchup);
        for (int which = 0; which < exhibit->count; which++) {
            double reading = card_reading(exhibit, which, finding, unused);
            if (isnan(reading))
                figure_add_text(figure, "-");
            else if (unused)
                figure_add_text(figure, "%.1f%%%s", 100 * reading, reading <= UNUSED_PLAY_RATE ? " !" : "");
            else
                figure_add_text(figure, "%.1f%s", reading, reading > STRONG_GAP ? " !" : "");
        }
    }
}

static void list_deck(const Exhibit *exhibit, GPtrArray *figures) {
    const Deck *deck = &lineup_at(exhibit->game, exhibit->game->built)->deck;
    Figure *figure = figures_add(figures, FIGURE_TABLE, "The deck", NULL);
    figure_add_column(figure, "Card");
    figure_add_column(figure, "Cost");
    for (int which = 0; which < exhibit->count; which++)
        figure_add_column(figure, exhibit->count > 1 ? caption_of(exhibit, which) : "Copies");
    for (guint i = 0; i < deck->copies->len; i++) {
        const Copies *copies = copies_at(deck->copies, i);
        const Entry *entry = entry_at(exhibit->game->set, copies->card);
        if (!copies_in(copies, exhibit->shown[0]->values) &&
            !copies_in(copies, exhibit->shown[exhibit->count - 1]->values))
            continue;
        figure_add_text(figure, "%s", entry->name);
        figure_add_text(figure, "%d", entry->card.cost);
        for (int which = 0; which < exhibit->count; which++)
            figure_add_text(figure, "%d", copies_in(copies, exhibit->shown[which]->values));
    }
}

void draw_figures(const void *state, const Spec *spec, const Measured *before, const Measured *after,
                  GPtrArray *figures) {
    const CardGame *game = state;
    Exhibit exhibit = {game, spec, {before, after}, after ? 2 : 1};
    for (PlayerKind player = 0; player < PLAYER_KIND_COUNT && game->lineups->len <= MOST_MATRIX_DECKS;
         player++)
        for (int which = 0; which < exhibit.count; which++)
            draw_matrix(&exhibit, which, player, figures);
    if (game->built >= 0)
        list_deck(&exhibit, figures);
    draw_lengths(&exhibit, figures);
    if (game->card_metrics) {
        list_cards(&exhibit, true, figures);
        list_cards(&exhibit, false, figures);
    }
}

// The length that the given share of games do not exceed.
static int length_quantile(const int64_t *lengths, int64_t games, double quantile) {
    int bin = 0;
    for (int64_t seen = lengths[0]; bin < LENGTH_BINS - 1 && (double)seen < quantile * (double)games;)
        seen += lengths[++bin];
    return length_bin_start(bin);
}

// In its own game, the thesis's thresholds cut off about a sixth of the games at either end.
void advise_thresholds(const void *state, const Spec *spec, const Measured *baseline, GString *out) {
    const CardGame *game = state;
    const Thresholds *now = &game->thresholds;
    int64_t lengths[LENGTH_BINS] = {};
    int64_t games = pool_lengths(spec, baseline, lengths);
    g_string_append(out, game->set->notes->str);
    if (!games)
        return;
    g_string_append_printf(
        out,
        "The thresholds are short_turns %d, long_turns %d and undrawn_turn %d. To count about a "
        "sixth of these games as short and a sixth as long, and an undrawn card as the "
        "median length, put this under \"game\":\n",
        now->short_turns, now->long_turns, now->undrawn_turn);
    g_string_append_printf(
        out, "\"thresholds\": {\"short_turns\": %d, \"long_turns\": %d, \"undrawn_turn\": %d}\n",
        length_quantile(lengths, games, 1.0 / 6), length_quantile(lengths, games, 5.0 / 6) + 1,
        length_quantile(lengths, games, 0.5));
}
