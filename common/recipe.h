// Everything that an experiment is made from. It is what the database keeps and what workers are sent.
#pragma once

#include "common/bytes.h"
#include "common/game.h"

typedef struct {
    char *path; // of the config
    char *text;
    size_t size;
    GPtrArray *overrides; // "PATH=VALUE", in order
    Inputs *inputs;
} Recipe;

Recipe *recipe_new(const char *path, const char *text, size_t size, bool inputs_from_disk);
Recipe *recipe_read(const char *path, GError **error);
void recipe_free(Recipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)
void recipe_override(Recipe *recipe, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The config with its overrides applied.
Json *recipe_parse(const Recipe *recipe, GError **error);
// Opens the game that a parsed config names. The config and the recipe must outlive it.
bool recipe_open_game(const Recipe *recipe, Json *config, const GameType *const *types, Game *game,
                      GError **error);

void recipe_encode(const Recipe *recipe, GByteArray *out);
Recipe *recipe_decode(Reader *reader);
