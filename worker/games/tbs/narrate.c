#include "worker/games/tbs/narrate.h"

#include "worker/games/tbs/draw.h"

// An action that has been made.
typedef struct {
    TbsAction action;
    TbsUnit unit, target; // as they were before; all zeros for no target
    TbsBlow blow;
} Deed;

static int play_turn(TbsGame *game, Deed *deeds) {
    TbsBattle *battle = &game->battle;
    int side = battle->turn % 2;
    TbsAction actions[TBS_MAX_ARMY];
    int count = tbs_battle_plan(battle, game->players[side], &game->streams[side], actions);
    for (int i = 0; i < count; i++) {
        deeds[i] = (Deed){.action = actions[i], .unit = battle->units[actions[i].unit]};
        if (actions[i].target != TBS_NO_TARGET)
            deeds[i].target = battle->units[actions[i].target];
        deeds[i].blow = tbs_battle_act(battle, actions[i]);
    }
    tbs_battle_end_turn(battle);
    return count;
}

static void tell_unit(const TbsUnit *unit, int id, GString *out) {
    g_string_append_printf(out, "%s%d (%s)", tbs_side_names[unit->side], id, tbs_type_names[unit->type]);
}

static void tell_deed(const Deed *deed, GString *out) {
    const TbsAction *action = &deed->action;
    tell_unit(&deed->unit, action->unit, g_string_append(out, "  "));
    if (action->x == deed->unit.x && action->y == deed->unit.y)
        g_string_append_printf(out, " stays at (%d,%d)", action->x, action->y);
    else
        g_string_append_printf(out, " moves from (%d,%d) to (%d,%d)", deed->unit.x, deed->unit.y, action->x,
                               action->y);
    if (action->target != TBS_NO_TARGET) {
        tell_unit(&deed->target, action->target, g_string_append(out, " and attacks "));
        g_string_append_printf(out, " for %d", deed->blow.damage);
        if (deed->blow.damage == deed->target.hp)
            g_string_append(out, ", destroying it");
        if (deed->blow.counter > 0)
            g_string_append_printf(out, "; the counter-attack takes %d", deed->blow.counter);
        if (deed->blow.counter == deed->unit.hp)
            g_string_append(out, " and destroys it");
    }
    g_string_append_c(out, '\n');
}

static void tell_board(const TbsBattle *battle, GString *out) {
    tbs_draw_text(battle->map, battle->units, out);
    g_string_append_printf(out, "HP: red %d, blue %d\n\n", battle->hp[TBS_RED], battle->hp[TBS_BLUE]);
}

void tbs_narrate_text(TbsGame *game, GString *out) {
    const TbsBattle *battle = &game->battle;
    g_string_append_printf(
        out, "Red (%s) against blue (%s). After %d turns, a lead of more than %d HP wins.\n",
        tbs_player_names[game->players[TBS_RED].kind], tbs_player_names[game->players[TBS_BLUE].kind],
        game->map.turn_limit, game->map.threshold);
    tbs_draw_key(out);
    tell_board(battle, g_string_append_c(out, '\n'));
    while (!tbs_battle_over(battle)) {
        g_string_append_printf(out, "Turn %d: %s\n", battle->turn + 1, tbs_side_names[battle->turn % 2]);
        Deed deeds[TBS_MAX_ARMY];
        int count = play_turn(game, deeds);
        for (int i = 0; i < count; i++)
            tell_deed(&deeds[i], out);
        tell_board(battle, out);
    }
    const char *const results[] = {[TBS_RED] = "Red wins", [TBS_BLUE] = "Blue wins", [TBS_DRAW] = "A draw"};
    g_string_append_printf(out, "%s %s turn %d.\n", results[tbs_battle_winner(battle)],
                           tbs_battle_wiped_out(battle) ? "by a wipe-out in" : "at the limit, after",
                           battle->turn);
}

// Records are UTF-8, whereas TUBSTAP's own maps are Shift-JIS.
static bool record_map(const TbsMapFile *file, const TbsMap *map, GString *out, GError **error) {
    g_autoptr(GString) bytes = g_string_new(NULL);
    tbs_map_splice(file, map, bytes);
    const char *encoding = g_utf8_validate(bytes->str, -1, NULL) ? "UTF-8" : "CP932";
    g_autofree char *text = g_convert(bytes->str, -1, "UTF-8", encoding, NULL, NULL, NULL);
    if (!text)
        return fail_input(error, "%s: a record needs the map's text in UTF-8 or Shift-JIS",
                          file->input->path);
    g_strchomp(text);
    g_string_append_printf(out, "%s%s\n", text, g_str_has_suffix(text, ";") ? "" : ";");
    return true;
}

bool tbs_narrate_record(TbsGame *game, const TbsMapFile *file, GString *out, GError **error) {
    if (!record_map(file, &game->map, out, error))
        return false;
    // No date, so that the same game always has the same record.
    g_string_append_printf(
        out, "PLAYEDDATE[unknown];\nPLAYEDRULE[rule_set_version_0100];\nPLAYERRED[%s]PLAYERBLUE[%s];\n",
        tbs_player_names[game->players[TBS_RED].kind], tbs_player_names[game->players[TBS_BLUE].kind]);
    for (int turn = 0; !tbs_battle_over(&game->battle); turn++) {
        Deed deeds[TBS_MAX_ARMY];
        int count = play_turn(game, deeds);
        g_string_append_printf(out, "TURNINFO[%d,%d,%d];\n", turn, turn % 2, count);
        for (const Deed *deed = deeds; deed < deeds + count; deed++)
            g_string_append_printf(out, "ACTION[%d,%d,%d,%d,%d,%d,%d,%d,%d,%d,%d];\n", deed->action.unit,
                                   deed->action.x, deed->action.y, deed->unit.x, deed->unit.y,
                                   deed->action.target, deed->target.x, deed->target.y,
                                   deed->action.target == TBS_NO_TARGET ? 1 : 2, deed->blow.damage,
                                   deed->blow.counter);
    }
    return true;
}
