#include "worker/games/algo/present.h"
#include "worker/games/algo/tally.h"

// The picture of the seats, in its own units.
enum { ROW = 44, LABEL = 52, CARD = 22, BAR = 240, PERCENT = 50 };

// One individual at one table.
typedef struct {
    const AlgoGame *game;
    const AlgoLineup *lineup;
    const double *values;
    const int64_t *tally;
    const char *caption;
} Sitting;

static double ratio(int64_t part, int64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static Figure *add_figure(GPtrArray *figures, FigureKind kind, const char *topic, const Sitting *sitting) {
    g_autofree char *title = g_strdup_printf("Table %s: %s", sitting->lineup->name, topic);
    return figures_add(figures, kind, title, sitting->caption);
}

// The paper's two tables have one form: a player's tries, those that went well, and their ratio.
static void add_rates(Figure *figure, const Sitting *sitting, const char *const headings[3],
                      AlgoPlayerCounter tries, AlgoPlayerCounter good) {
    figure_add_column(figure, "Player");
    for (int i = 0; i < 3; i++)
        figure_add_column(figure, headings[i]);
    for (int member = 0; member < sitting->lineup->cast.count; member++) {
        const int64_t *counts = &sitting->tally[algo_counter(member, 0)];
        figure_add_text(figure, "%s", sitting->game->names[sitting->lineup->cast.players[member]]);
        figure_add_text(figure, "%" G_GINT64_FORMAT, counts[tries]);
        figure_add_text(figure, "%" G_GINT64_FORMAT, counts[good]);
        figure_add_text(figure, "%.3f", ratio(counts[good], counts[tries]));
    }
}

static void add_wins(GPtrArray *figures, const Sitting *sitting) {
    add_rates(add_figure(figures, FIGURE_TABLE, "wins", sitting), sitting,
              (const char *const[]){"Rounds", "Wins", "Win rate"}, ALGO_SEATED, ALGO_WINS);
}

static void add_attacks(GPtrArray *figures, const Sitting *sitting) {
    add_rates(add_figure(figures, FIGURE_TABLE, "attacks", sitting), sitting,
              (const char *const[]){"Attacks", "Hits", "Success"}, ALGO_ATTACKS, ALGO_HITS);
}

static void add_defences(GPtrArray *figures, const Sitting *sitting) {
    add_rates(add_figure(figures, FIGURE_TABLE, "defence", sitting), sitting,
              (const char *const[]){"Attacked", "Defended", "Defence"}, ALGO_ATTACKED, ALGO_DEFENDED);
}

static void draw_seat(GString *svg, int seat, int cards, int bar_left, double share) {
    int top = seat * ROW + 6;
    g_string_append_printf(svg, "<text x='0' y='%d'>Seat %d</text>", top + 20, seat + 1);
    for (int card = 0; card < cards; card++)
        g_string_append_printf(svg,
                               "<rect x='%d' y='%d' width='%d' height='30' rx='3' fill='%s' stroke='#888'/>",
                               LABEL + card * CARD, top, CARD - 3, (seat + card) % 2 ? "#f4f4f4" : "#222");
    g_string_append_printf(svg, "<rect x='%d' y='%d' width='%.0f' height='18' fill='#3b82c4'/>", bar_left,
                           top + 6, share * BAR);
    g_string_append_printf(svg, "<text x='%d' y='%d' text-anchor='end'>%.1f%%</text>", bar_left - 6, top + 20,
                           100 * share);
}

static void add_seats(GPtrArray *figures, const Sitting *sitting) {
    AlgoRules rules = algo_tuned_rules(sitting->game, sitting->values, sitting->lineup);
    GString *svg = add_figure(figures, FIGURE_PICTURE, "each seat's deal and share of wins", sitting)->svg;
    int most_cards = 0;
    for (int seat = 0; seat < rules.seats; seat++)
        most_cards = MAX(most_cards, rules.deal[seat]);
    int bar_left = LABEL + most_cards * CARD + PERCENT;
    int bottom = rules.seats * ROW;
    g_string_append_printf(
        svg,
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-size='13' fill='currentColor'>",
        bar_left + BAR, bottom + 18);
    for (int seat = 0; seat < rules.seats; seat++)
        draw_seat(svg, seat, rules.deal[seat], bar_left,
                  ratio(sitting->tally[ALGO_SEAT_WINS + seat], sitting->tally[ALGO_ROUNDS]));
    int fair = bar_left + BAR / rules.seats;
    g_string_append_printf(svg, "<path d='M%d 0V%d' stroke='currentColor' stroke-dasharray='3'/>", fair,
                           bottom);
    g_string_append_printf(svg, "<text x='%d' y='%d' text-anchor='middle'>fair</text></svg>", fair,
                           bottom + 14);
}

void algo_figures(const void *data, const Spec *spec, const Measured *before, const Measured *after,
                  GPtrArray *figures) {
    static void (*const adders[])(GPtrArray *, const Sitting *) = {add_seats, add_wins, add_attacks,
                                                                   add_defences};
    const AlgoGame *game = data;
    for (int i = 0; i < game->lineup_count; i++) {
        int first = spec->scenarios[i].first_counter;
        Sitting old = {game, &game->lineups[i], before->values, &before->tally[first],
                       after ? "Before" : NULL};
        for (size_t topic = 0; topic < G_N_ELEMENTS(adders); topic++) {
            adders[topic](figures, &old);
            if (after)
                adders[topic](figures,
                              &(Sitting){game, old.lineup, after->values, &after->tally[first], "After"});
        }
    }
}
