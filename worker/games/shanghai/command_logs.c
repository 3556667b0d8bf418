// What logs show without any model: rates by player, and one game kind by kind.
#include "worker/games/shanghai/commands.h"

#include "common/text.h"
#include "worker/games/shanghai/memory_file.h"
#include "worker/games/shanghai/narrate.h"

#include <stdio.h>

static void append_players_table(const GArray *players, GString *out) {
    g_string_append(out, "Games  Clear rate  Hit rate  Source     Player\n");
    for (guint i = 0; i < players->len; i++) {
        const PlayerTotals *player = &g_array_index(players, PlayerTotals, i);
        LogTotals totals = player->totals;
        g_string_append_printf(out, "%5d  %10.3f  ", totals.games, (double)totals.cleared / totals.games);
        g_string_append_printf(out, totals.surveyed ? "%8.3f" : "       -", log_hit_rate(totals));
        g_string_append_printf(out, "  %-9s  %s\n", log_source_names[totals.synthetic], player->name);
    }
}

static void append_players_json(const GArray *players, GString *out) {
    g_string_append(out, "{\"players\": [");
    for (guint i = 0; i < players->len; i++) {
        const PlayerTotals *player = &g_array_index(players, PlayerTotals, i);
        LogTotals totals = player->totals;
        text_append_json(g_string_append(out, i ? ", {\"name\": " : "{\"name\": "), player->name);
        g_string_append_printf(out, ", \"source\": \"%s\", \"games\": %d, \"clear_rate\": ",
                               log_source_names[totals.synthetic], totals.games);
        text_append_number(out, (double)totals.cleared / totals.games);
        text_append_number(g_string_append(out, ", \"hit_rate\": "), log_hit_rate(totals));
        g_string_append_c(out, '}');
    }
    g_string_append(out, "]}\n");
}

static void append_kind_row(const LoggedGame *game, int kind, GString *out) {
    g_string_append_printf(out, "%-4s", kind_name(kind, game->kinds).text);
    char state = '.';
    for (int i = 0; i < game->played; i++) {
        const LoggedMove *move = &game->moves[i];
        if (move->kind == kind)
            state = move->makes_half ? '-' : ' ';
        if (move->ticked && state == '-')
            g_string_append_c(out, move->ticked[kind] ? '+' : 'x');
        else
            g_string_append_c(out, move->ticked && move->ticked[kind] ? '?' : state);
    }
    g_string_truncate(out, strlen(g_strchomp(out->str)));
    g_string_append_c(out, '\n');
}

static void append_chart(const LoggedGame *game, GString *out) {
    g_string_append_printf(out, "%s (%s). A column is a move.\n", game->player,
                           log_source_names[game->synthetic]);
    g_string_append(out, ". whole  - half  + half and ticked  x half and missed  ? ticked wrongly\n\n    ");
    for (int move = 5; move <= game->played; move += 5)
        g_string_append_printf(out, "%5d", move);
    g_string_append_c(out, '\n');
    for (int kind = 0; kind < game->kinds; kind++)
        append_kind_row(game, kind, out);
    g_autofree Layout *layout = layout_new(game->positions, game->tiles, NULL);
    layout_set_rules(layout, game->rules);
    g_autofree Solver *solver = solver_new(layout, DEFAULT_MAX_CONFLICTS);
    g_autofree Match *match = g_new(Match, 1);
    match_start(match, layout, game->deal, &built_in_memories[0], (Rng){});
    for (int i = 0; i < game->played; i++)
        match_move(match, game->moves[i].move);
    shanghai_tell_outcome(match, solver, g_string_append_c(out, '\n'));
    if (game->difficulty)
        g_string_append_printf(out, "Difficulty was rated %d of 5.\n", game->difficulty);
    if (game->load)
        g_string_append_printf(out, "Memory load was rated %d of 5.\n", game->load);
}

bool shanghai_logs_command([[maybe_unused]] Host *host, const char *const *arguments, GError **error) {
    g_autofree char *player = NULL;
    int chart = G_MININT;
    gboolean json = FALSE;
    const GOptionEntry options[] = {
        {"player", 0, 0, G_OPTION_ARG_FILENAME, &player, "Only this player's games", "NAME"},
        {"chart", 0, 0, G_OPTION_ARG_INT, &chart, "Draw the Nth game, kind by move", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the rates as JSON", NULL},
        {}};
    g_auto(GStrv) paths = command_parse(
        arguments,
        "shanghai logs LOG...\nPrints each player's clear rate and hit rate, or the chart of one game.",
        options, 1, G_MAXINT, error);
    g_autoptr(GPtrArray) games = paths ? load_logs(paths, player, error) : NULL;
    if (!games)
        return false;
    g_autoptr(GString) out = g_string_new(NULL);
    if (chart == G_MININT) {
        g_autofree int *of_game = NULL;
        g_autoptr(GArray) players = total_by_player(games, &of_game);
        (json ? append_players_json : append_players_table)(players, out);
    } else if (chart >= 1 && (guint)chart <= games->len && !json) {
        append_chart(games->pdata[chart - 1], out);
    } else {
        return fail_input(error, "--chart takes a game from 1 to %u, and not --json", games->len);
    }
    fputs(out->str, stdout);
    return true;
}
