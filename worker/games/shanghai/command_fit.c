// Fits both memory models to everyone, and to the paper's groups of good and poor memories.
#include "worker/games/shanghai/commands.h"

#include "common/outputs.h"
#include "common/text.h"
#include "worker/games/shanghai/fit.h"
#include "worker/games/shanghai/memory_file.h"

#include <stdio.h>

// The paper fits its constants to groups of people, and its forests to groups of games.
typedef enum {
    GROUP_ALL,
    GROUP_GOOD_PLAYERS,
    GROUP_POOR_PLAYERS,
    GROUP_GOOD_GAMES,
    GROUP_POOR_GAMES,
    GROUP_COUNT
} Group;
static const char *const group_names[] = {"all", "good-players", "poor-players", "good-games", "poor-games"};

typedef struct {
    double good_player;                      // the least hit rate of one
    double good_game, poor_game, worst_game; // a good game is above the first, a poor one between the others
} Bounds;

static bool belongs(Group group, const Bounds *bounds, const LoggedGame *game, LogTotals player) {
    double rate = (double)game->hits / game->surveyed;
    switch (group) {
    case GROUP_GOOD_PLAYERS:
        return log_hit_rate(player) >= bounds->good_player;
    case GROUP_POOR_PLAYERS:
        return log_hit_rate(player) < bounds->good_player;
    case GROUP_GOOD_GAMES:
        return rate >= bounds->good_game;
    case GROUP_POOR_GAMES:
        return rate >= bounds->worst_game && rate <= bounds->poor_game;
    default:
        return true;
    }
}

// Games in which no half kind was surveyed say nothing about memory.
static GPtrArray *gather(Group group, const Bounds *bounds, const GPtrArray *games) {
    g_autofree int *of_game = NULL;
    g_autoptr(GArray) players = total_by_player(games, &of_game);
    GPtrArray *members = g_ptr_array_new();
    bool by_player = group == GROUP_GOOD_PLAYERS || group == GROUP_POOR_PLAYERS;
    for (guint i = 0; i < games->len && !(by_player && players->len == 1); i++) {
        LoggedGame *game = games->pdata[i];
        if (game->surveyed &&
            belongs(group, bounds, game, g_array_index(players, PlayerTotals, of_game[i]).totals))
            g_ptr_array_add(members, game);
    }
    return members;
}

static void append_constants_text(const char *model, Constants found, double step, GString *out) {
    bool on_edge = MIN(found.proactive, found.retroactive) < 1.5 * step ||
                   MAX(found.proactive, found.retroactive) > (GRID_POINTS - 0.5) * step;
    g_string_append_printf(out, "  %-18s loss %.3f, proactive %g, retroactive %g%s\n", model, found.loss,
                           found.proactive, found.retroactive,
                           on_edge ? " (on the edge of the grid: see --step)" : "");
}

static void append_text(const char *group, const Fit *fit, double step, GString *out) {
    g_string_append_printf(out, "%s%s: %d %s games, hit rate %.3f\n", out->len ? "\n" : "", group,
                           fit->totals.games, log_source_names[fit->totals.synthetic],
                           log_hit_rate(fit->totals));
    append_constants_text("Forgetting", fit->forgetting, step, out);
    if (!fit->forest)
        return;
    append_constants_text("Both together", fit->together, step, out);
    g_string_append_printf(out,
                           "  %-18s loss %.3f on held-out games, against %.3f for a constant (%d examples)\n",
                           "Does not memorise", fit->forest_loss, fit->constant_loss, fit->examples);
    g_string_append(out, "    Survey  New kinds  Not memorised  Forest\n");
    for (guint i = 0; i < fit->by_survey->len; i++) {
        NewKinds row = g_array_index(fit->by_survey, NewKinds, i);
        if (row.kinds)
            g_string_append_printf(out, "    %6u  %9d  %13.3f  %6.3f\n", i + 1, row.kinds,
                                   (double)row.missed / row.kinds, row.predicted / row.kinds);
    }
}

static void append_member(GString *out, const char *before, const char *key, double value) {
    g_string_append_printf(out, "%s\"%s\": ", before, key);
    text_append_number(out, value);
}

static void append_constants_json(const char *key, Constants found, GString *out) {
    g_string_append_printf(out, ", \"%s\": ", key);
    append_member(out, "{", "proactive", found.proactive);
    append_member(out, ", ", "retroactive", found.retroactive);
    append_member(out, ", ", "loss", found.loss);
    g_string_append_c(out, '}');
}

static void append_json(const char *group, const Fit *fit, GString *out) {
    g_string_append_printf(out, "%s\"%s\": {\"source\": \"%s\", \"games\": %d", out->len ? ", " : "{", group,
                           log_source_names[fit->totals.synthetic], fit->totals.games);
    append_member(out, ", ", "hit_rate", log_hit_rate(fit->totals));
    append_constants_json("forgetting", fit->forgetting, out);
    if (fit->forest) {
        append_constants_json("together", fit->together, out);
        append_member(out, ", \"forest\": {", "examples", fit->examples);
        append_member(out, ", ", "loss", fit->forest_loss);
        append_member(out, ", ", "constant_loss", fit->constant_loss);
        g_string_append(out, "}, \"surveys\": [");
        for (guint i = 0; i < fit->by_survey->len; i++) {
            NewKinds row = g_array_index(fit->by_survey, NewKinds, i);
            append_member(out, i ? ", {" : "{", "new_kinds", row.kinds);
            append_member(out, ", ", "not_memorised", (double)row.missed / row.kinds);
            append_member(out, ", ", "predicted", row.predicted / row.kinds);
            g_string_append_c(out, '}');
        }
        g_string_append_c(out, ']');
    }
    g_string_append_c(out, '}');
}

static void add_model(GPtrArray *outputs, const char *group, const char *model, Constants constants,
                      Forest *forest, bool synthetic) {
    g_autofree char *name = g_strdup_printf("%s-%s.json", group, model);
    memory_write(&(MemoryModel){constants.proactive, constants.retroactive, .forest = forest}, synthetic,
                 outputs_add(outputs, name));
}

static void add_models(GPtrArray *outputs, const char *group, const Fit *fit) {
    add_model(outputs, group, "forgetting", fit->forgetting, NULL, fit->totals.synthetic);
    if (!fit->forest)
        return;
    add_model(outputs, group, "forest", (Constants){}, fit->forest, fit->totals.synthetic);
    add_model(outputs, group, "together", fit->together, fit->forest, fit->totals.synthetic);
}

static bool check_request(const GPtrArray *games, const FitSettings *settings, GError **error) {
    if (!(settings->step >= 1e-6 && settings->step <= 1.0 / GRID_POINTS))
        return fail_input(error, "--step must be from 0.000001 to 0.1");
    if (settings->forest.trees < 1 || settings->forest.trees > MAX_TREES ||
        MIN(settings->forest.features_per_split, settings->forest.smallest_leaf) < 1)
        return fail_input(error, "--trees must be from 1 to %d, and --features and --leaf at least 1",
                          MAX_TREES);
    if (settings->forest.depth < 0 || !(settings->clip >= 1e-12 && settings->clip < 0.5))
        return fail_input(error, "--depth must be 0 or more, and --clip from 1e-12 to below 0.5");
    const LoggedGame *first = games->pdata[0];
    bool surveyed = false;
    for (guint i = 0; i < games->len; i++) {
        const LoggedGame *game = games->pdata[i];
        if (game->kinds != first->kinds)
            return fail_input(error,
                              "game 1 has %d kinds and game %u has %d; fit each number of kinds on its own",
                              first->kinds, i + 1, game->kinds);
        surveyed |= game->surveyed > 0;
    }
    return surveyed ||
           fail_input(error, "no survey in the logs asks about a half kind, so there is nothing to fit");
}

bool shanghai_fit_command([[maybe_unused]] Host *host, const char *const *arguments, GError **error) {
    g_autofree char *folder = NULL;
    g_autofree char *player = NULL;
    gboolean json = FALSE;
    gboolean force = FALSE;
    FitSettings settings = {.step = 0.01,
                            .clip = 1e-6,
                            .forest = {.trees = 100, .features_per_split = 4, .smallest_leaf = 1},
                            .seed = 1};
    Bounds bounds = {.good_player = 0.55, .good_game = 0.7, .poor_game = 0.3, .worst_game = 0.1};
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "Write the fitted models to this folder", "DIR"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace files that exist", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
        {"player", 0, 0, G_OPTION_ARG_FILENAME, &player, "Only this player's games", "NAME"},
        {"step", 0, 0, G_OPTION_ARG_DOUBLE, &settings.step, "Try constants of 1 to 10 such steps (0.01)",
         "X"},
        {"trees", 0, 0, G_OPTION_ARG_INT, &settings.forest.trees, "Trees in a forest (100)", "N"},
        {"features", 0, 0, G_OPTION_ARG_INT, &settings.forest.features_per_split,
         "Features tried at each split (4)", "N"},
        {"leaf", 0, 0, G_OPTION_ARG_INT, &settings.forest.smallest_leaf, "The fewest examples in a leaf (1)",
         "N"},
        {"depth", 0, 0, G_OPTION_ARG_INT, &settings.forest.depth,
         "The most splits above a leaf (0: no limit)", "N"},
        {"clip", 0, 0, G_OPTION_ARG_DOUBLE, &settings.clip,
         "Keep chances this far from 0 and 1 in a loss (0.000001)", "X"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &settings.seed, "The same seed gives the same forests (1)", "N"},
        {"good-player", 0, 0, G_OPTION_ARG_DOUBLE, &bounds.good_player,
         "The least hit rate of a good player (0.55)", "X"},
        {"good-game", 0, 0, G_OPTION_ARG_DOUBLE, &bounds.good_game, "The least hit rate of a good game (0.7)",
         "X"},
        {"poor-game", 0, 0, G_OPTION_ARG_DOUBLE, &bounds.poor_game,
         "The greatest hit rate of a poor game (0.3)", "X"},
        {"worst-game", 0, 0, G_OPTION_ARG_DOUBLE, &bounds.worst_game,
         "The least hit rate of a poor game (0.1)", "X"},
        {}};
    g_auto(GStrv) paths = command_parse(arguments,
                                        "shanghai fit LOG...\nFits the forgetting model, the \"does not "
                                        "memorise\" forest, and both together.",
                                        options, 1, G_MAXINT, error);
    g_autoptr(GPtrArray) games = paths ? load_logs(paths, player, error) : NULL;
    if (!games || !check_request(games, &settings, error))
        return false;
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GPtrArray) outputs = outputs_new();
    for (Group group = GROUP_ALL; group < GROUP_COUNT; group++) {
        g_autoptr(GPtrArray) members = gather(group, &bounds, games);
        if (members->len == 0)
            continue;
        g_auto(Fit) fit = {};
        fit_games(&fit, members, &settings);
        if (json)
            append_json(group_names[group], &fit, out);
        else
            append_text(group_names[group], &fit, settings.step, out);
        if (folder)
            add_models(outputs, group_names[group], &fit);
    }
    if (folder && !outputs_write(outputs, folder, force, error))
        return false;
    printf("%s%s", out->str, json ? "}\n" : "");
    return true;
}
