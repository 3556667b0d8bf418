#include "common/game.h"

#include "common/text.h"

bool game_open(Game *game, const GameType *type, const Json *settings, Inputs *inputs, GError **error) {
    *game = (Game){.type = type};
    spec_init(&game->spec);
    game->state = type->open(settings, inputs, &game->spec, error);
    if (!game->state)
        return false;
    game->spec.space.game = game->state;
    if (!spec_check(&game->spec, error))
        return json_locate_error(settings, error);
    space_finish(&game->spec.space);
    return true;
}

void game_clear(Game *game) {
    if (game->state)
        game->type->close(game->state);
    spec_clear(&game->spec);
    *game = (Game){};
}

const GameType *game_find(const GameType *const *types, const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *types; types++) {
        if (text_same(name, (*types)->name))
            return *types;
        g_ptr_array_add(names, (char *)(*types)->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *suggestion = text_suggest(name, (const char *const *)names->pdata);
    fail_input(error, "no game is named \"%s\"; %s", name, suggestion);
    return NULL;
}
