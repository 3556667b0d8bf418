#include "common/recipe.h"

#include <string.h>

Recipe *recipe_new(const char *path, const char *text, size_t size, bool inputs_from_disk) {
    Recipe *recipe = g_new(Recipe, 1);
    *recipe = (Recipe){g_strdup(path), g_strndup(text, size), size, g_ptr_array_new_with_free_func(g_free),
                       inputs_new(inputs_from_disk)};
    return recipe;
}

Recipe *recipe_read(const char *path, GError **error) {
    size_t size = 0;
    g_autofree char *text = input_read_file(path, &size, error);
    return text ? recipe_new(path, text, size, true) : NULL;
}

void recipe_free(Recipe *recipe) {
    if (!recipe)
        return;
    g_free(recipe->path);
    g_free(recipe->text);
    g_ptr_array_unref(recipe->overrides);
    inputs_free(recipe->inputs);
    g_free(recipe);
}

void recipe_override(Recipe *recipe, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(recipe->overrides, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

Json *recipe_parse(const Recipe *recipe, GError **error) {
    g_autoptr(Json) config = json_parse(recipe->text, recipe->size, recipe->path, error);
    if (!config || !json_expect(config, JSON_OBJECT, error))
        return NULL;
    for (guint i = 0; i < recipe->overrides->len; i++)
        if (!json_override(config, recipe->overrides->pdata[i], error))
            return NULL;
    return g_steal_pointer(&config);
}

bool recipe_open_game(const Recipe *recipe, Json *config, const GameType *const *types, Game *game,
                      GError **error) {
    Json *settings = (Json *)json_get(config, "game");
    const Json *name = json_get(settings, "name");
    if (!name)
        return json_fail(settings ? settings : config, error,
                         "expected a game, as in \"game\": {\"name\": \"cards\"}");
    if (!json_expect(name, JSON_STRING, error))
        return false;
    const GameType *type = game_find(types, name->string, error);
    if (!type)
        return json_locate_error(name, error);
    json_remove(settings, name);
    return game_open(game, type, settings, recipe->inputs, error);
}

static void put_string(GByteArray *out, const char *text) {
    bytes_put_text(out, text, strlen(text));
}

void recipe_encode(const Recipe *recipe, GByteArray *out) {
    put_string(out, recipe->path);
    bytes_put_text(out, recipe->text, recipe->size);
    bytes_put_int(out, recipe->overrides->len);
    for (guint i = 0; i < recipe->overrides->len; i++)
        put_string(out, recipe->overrides->pdata[i]);
    bytes_put_int(out, recipe->inputs->files->len);
    for (guint i = 0; i < recipe->inputs->files->len; i++) {
        const Input *file = recipe->inputs->files->pdata[i];
        put_string(out, file->request);
        put_string(out, file->name);
        put_string(out, file->path);
        bytes_put_text(out, file->bytes, file->size);
    }
}

Recipe *recipe_decode(Reader *reader) {
    const char *path = bytes_get_text(reader, NULL);
    size_t size = 0;
    const char *text = bytes_get_text(reader, &size);
    Recipe *recipe = recipe_new(path, text, size, false);
    for (int64_t left = bytes_get_int(reader, 0, G_MAXINT); left > 0 && !reader->broken; left--)
        recipe_override(recipe, "%s", bytes_get_text(reader, NULL));
    for (int64_t left = bytes_get_int(reader, 0, G_MAXINT); left > 0 && !reader->broken; left--) {
        Input file = {};
        file.request = (char *)bytes_get_text(reader, NULL);
        file.name = (char *)bytes_get_text(reader, NULL);
        file.path = (char *)bytes_get_text(reader, NULL);
        file.bytes = (char *)bytes_get_text(reader, &file.size);
        inputs_add(recipe->inputs, &file);
    }
    return recipe;
}
