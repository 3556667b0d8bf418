#include "worker/games/shanghai/commands.h"

#include "common/inputs.h"
#include "common/text.h"
#include "worker/games/shanghai/layout_file.h"

void puzzle_options_clear(PuzzleOptions *options) {
    g_free(options->layout);
    g_free(options->board);
    g_free(options->deal);
}

bool puzzle_options_load(const PuzzleOptions *options, Puzzle *puzzle, GError **error) {
    if (options->deal && (options->layout || options->board))
        return fail_input(error, "a deal file brings its own layout; leave out --layout and --board");
    if (!options->deal && (puzzle->layout = layout_built_in(options->layout ? options->layout : "study80")))
        return !options->board ||
               fail_input(error, "--board chooses from a layout file, and --layout names none");
    const char *path = options->deal ? options->deal : options->layout;
    size_t size = 0;
    g_autofree char *text = input_read_file(path, &size, error);
    if (!text)
        return false;
    if (options->deal)
        return puzzle_read(puzzle, path, text, size, error);
    puzzle->layout = layout_read(path, text, size, options->board, error);
    return puzzle->layout != NULL;
}

GPtrArray *load_logs(char **paths, const char *player, GError **error) {
    g_autoptr(GPtrArray) games = logged_games_new();
    for (; *paths; paths++) {
        size_t size = 0;
        g_autofree char *text = input_read_file(*paths, &size, error);
        if (!text || !log_read(games, *paths, text, size, error))
            return NULL;
    }
    for (guint i = games->len; player && i-- > 0;)
        if (!text_same(((const LoggedGame *)games->pdata[i])->player, player))
            g_ptr_array_remove_index(games, i);
    if (games->len > 0)
        return g_steal_pointer(&games);
    fail_input(error, "the logs hold no game%s%s", player ? " by " : "", player ? player : "");
    return NULL;
}

GArray *total_by_player(const GPtrArray *games, int **of_game) {
    GArray *players = g_array_new(FALSE, TRUE, sizeof(PlayerTotals));
    g_autoptr(GHashTable) first_games = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int *indices = *of_game = g_new(int, games->len);
    for (guint i = 0; i < games->len; i++) {
        const LoggedGame *game = games->pdata[i];
        char *key = text_fold(game->player);
        const int *known = g_hash_table_lookup(first_games, key);
        indices[i] = known ? *known : (int)players->len;
        if (!known)
            g_array_append_vals(players, &(PlayerTotals){.name = game->player}, 1);
        g_hash_table_insert(first_games, key, &indices[i]);
        log_totals_add(&g_array_index(players, PlayerTotals, indices[i]).totals, game);
    }
    return players;
}
