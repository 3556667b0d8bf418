#include "worker/games/algo/present.h"

static void append_card(GString *out, const char *before, int card, const char *after) {
    g_string_append_printf(out, "%s%c%d%s", before, algo_colour_letter(card), algo_number(card), after);
}

static void append_seat(GString *out, const AlgoMatch *match, int seat) {
    g_string_append_printf(out, "seat %d (%s)", seat + 1, match->game->names[match->seated[seat]]);
}

static void draw_table(const AlgoTable *table, GString *out) {
    const AlgoBoard *board = &table->board;
    for (int seat = 0; seat < board->rows.count; seat++) {
        g_string_append_printf(out, "    seat %d:", seat + 1);
        for (int slot = board->rows.start[seat]; slot < board->rows.start[seat + 1]; slot++) {
            bool hidden = board->hidden & algo_bit(slot);
            append_card(out, hidden ? " [" : " ", algo_card_at(table, slot), hidden ? "]" : "");
        }
        g_string_append(out, algo_hidden_of(board, seat) ? "\n" : "  (out)\n");
    }
}

static void open_turn(const AlgoMatch *match, AlgoTable *table, int seat, int turn, GString *out) {
    draw_table(table, out);
    g_string_append_printf(out, "Turn %d: ", turn);
    append_seat(out, match, seat);
    int drawn = algo_draw(table, seat);
    if (drawn != ALGO_NO_SLOT)
        append_card(out, " draws ", algo_card_at(table, drawn), "");
    g_string_append_c(out, '\n');
}

static void tell_attack(const AlgoMatch *match, AlgoTable *table, const AlgoMove *move, GString *out) {
    AlgoCall call = move->attack.call;
    append_card(out, "  calls ", call.card, "");
    g_string_append_printf(out, " on card %d of ", call.slot - table->board.rows.start[move->victim] + 1);
    append_seat(out, match, move->victim);
    g_string_append_printf(out, ", %.0f%% sure: ", 100 * move->attack.chance);
    if (algo_attack(table, move->seat, call)) {
        g_string_append(out, "hit\n");
        return;
    }
    algo_reveal(table, move->lost_stake);
    append_card(out, "miss, and shows its stake ", algo_card_at(table, move->lost_stake), "\n");
}

void algo_narrate_round(const AlgoMatch *match, const AlgoRound *round, GString *out) {
    AlgoTable table;
    algo_deal(&table, &match->rules, match->setup.deck);
    g_string_append(out, "The deal, with face-down cards in brackets:\n");
    int turn = 0;
    for (const AlgoMove *move = round->moves; move < round->moves + round->move_count; move++) {
        if (move->opens_turn)
            open_turn(match, &table, move->seat, ++turn, out);
        tell_attack(match, &table, move, out);
    }
    draw_table(&table, out);
    g_string_append(out, "The winner is ");
    append_seat(out, match, round->winner);
    g_string_append_printf(out, ", after %d attacks.\n", round->move_count);
}
