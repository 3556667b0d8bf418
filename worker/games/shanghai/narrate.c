#include "worker/games/shanghai/narrate.h"

#include "common/text.h"
#include "worker/games/shanghai/drawing.h"
#include "worker/games/shanghai/log.h"
#include "worker/games/shanghai/table.h"

const char *const shanghai_record_formats[] = {"log", "deal", NULL};

static void append_move(const Layout *layout, const Kind *deal, int number, Move move, GString *out) {
    g_string_append_printf(out, "%3d. %-3s tiles %d and %d", number,
                           kind_name(deal[move.first], layout->kinds).text, move.first + 1, move.second + 1);
}

void shanghai_tell_outcome(const Match *match, Solver *solver, GString *out) {
    const Board *board = &match->board;
    if (board->left == 0) {
        g_string_append_printf(out, "Cleared in %d moves.\n", match->played);
        return;
    }
    g_string_append_printf(out, "%d tiles are left after %d moves.", board->left, match->played);
    int fatal = solver_fatal_move(solver, board->deal, match->moves, match->played);
    if (fatal == 0)
        g_string_append(out, " The deal cannot be cleared.");
    if (fatal > 0) {
        Move move = match->moves[fatal - 1];
        g_string_append_printf(out, " Move %d (%s, tiles %d and %d) made the game unwinnable.", fatal,
                               kind_name(board->deal[move.first], board->layout->kinds).text, move.first + 1,
                               move.second + 1);
    }
    g_string_append_c(out, '\n');
}

static void append_forgotten(const Match *match, GString *out) {
    int kinds = match->board.layout->kinds;
    const char *lead = "; not in mind:";
    for (int kind = 0; kind < kinds; kind++)
        if (match_is_half(match, kind) && !match->memory.recalled[kind]) {
            g_string_append_printf(out, "%s %s", lead, kind_name(kind, kinds).text);
            lead = "";
        }
}

static void tell_match(Table *table, GString *out) {
    const Layout *layout = table->setup->puzzle.layout;
    g_autofree Match *again = g_new(Match, 1);
    match_start(again, layout, table->deal, table->job->player.memory, table->memory_rng);
    for (int i = 0; i < table->match.played; i++) {
        Move move = table->match.moves[i];
        const KindState *state = &again->board.kinds[table->deal[move.first]];
        append_move(layout, table->deal, i + 1, move, out);
        g_string_append(out, state->free_count == state->left ? " (safe)" : "");
        match_move(again, move);
        g_string_append_printf(out, "; %d half", again->half);
        append_forgotten(again, out);
        g_string_append_c(out, '\n');
    }
    shanghai_tell_outcome(again, table->solver, out);
}

static void tell_verdict(const Table *table, GString *out) {
    static const char *const verdicts[] = {"Solvable", "Unsolvable", "Undecided"};
    const Layout *layout = table->setup->puzzle.layout;
    for (int i = 0; table->verdict == SOLVABLE && i < layout->tiles / 2; i++) {
        append_move(layout, table->deal, i + 1, solver_solution(table->solver)[i], out);
        g_string_append_c(out, '\n');
    }
    g_string_append_printf(out, "%s, after %d dead ends.\n", verdicts[table->verdict],
                           solver_conflicts(table->solver));
}

static void tell_class(const Table *table, GString *out) {
    const Grading *grading = &table->setup->grading;
    for (int i = -1; i < grading->strong_count; i++)
        g_string_append_printf(
            out, "%s clears it in %.0f of %d tries.\n", i < 0 ? grading->weak.name : grading->strong[i].name,
            (i < 0 ? table->weak_rate : table->strong_rates[i]) * grading->plays, grading->plays);
    g_string_append_printf(out, "Class: %s.\n", deal_class_names[table->deal_class]);
}

bool shanghai_narrate(void *data, GameRange games, const char *format, GString *out, GError **error) {
    Table *table = data;
    const Layout *layout = table->setup->puzzle.layout;
    if (!shanghai_play_one(table, games.key, games.first, error))
        return false;
    if (!format) {
        draw_deal_text(layout, table->deal, out);
        g_string_append_c(out, '\n');
        if (table->job->kind == JOB_PLAY)
            tell_match(table, out);
        else if (table->job->kind == JOB_EXACT)
            tell_verdict(table, out);
        else
            tell_class(table, out);
    } else if (text_same(format, "deal")) {
        bool solved = solver_solve(table->solver, table->deal, NULL, 0) == SOLVABLE;
        puzzle_write(layout, table->deal, solved ? solver_solution(table->solver) : NULL, "", out);
    } else if (table->job->kind == JOB_PLAY) {
        log_append_simulated(out, table->job->player.name, &table->match, table->memory_rng,
                             table->setup->survey_moves);
    } else {
        return fail_input(error, "only a player's game has a log; choose a scenario such as strong-poor");
    }
    return true;
}
