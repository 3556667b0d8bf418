// playfarm init
#include "master/cli/commands.h"

#include "build_config.h"
#include "common/text.h"
#include "master/cli/schema.h"

#include <string.h>

static const char config_name[] = "experiment.json", schema_name[] = "playfarm.schema.json";

// The folder of configs/ and examples/. An installed program finds it from its own place, wherever the two
// have been moved to; any other uses the checkout that it was built from.
static char *find_data(GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *bin = g_path_get_dirname(program);
    g_autofree char *installed = g_canonicalize_filename(DATA_FROM_BIN, bin);
    const char *folders[] = {installed, SOURCE_FOLDER};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *configs = g_build_filename(folders[i], "configs", NULL);
        if (g_file_test(configs, G_FILE_TEST_IS_DIR))
            return g_strdup(folders[i]);
    }
    fail_run(error, "the experiments to start from are not in %s; install playfarm with `meson install`",
             installed);
    return NULL;
}

// The names that can be given, and the paths of their configs: examples/NAME/experiment.json and
// configs/NAME.json.
static bool list_templates(const char *data, GStrvBuilder *names, GPtrArray *paths, GError **error) {
    g_autoptr(GRegex) place =
        g_regex_new("^(?|examples/([^/]+)/experiment|configs/([^/]+))\\.json$", G_REGEX_RAW, 0, NULL);
    for (const char *const *part = (const char *const[]){"examples", "configs", NULL}; *part; part++) {
        g_autofree char *folder = g_build_filename(data, *part, NULL);
        g_autoptr(GPtrArray) files = input_list_folder(folder, ".json", error);
        if (!files)
            return false;
        for (guint i = 0; i < files->len; i++) {
            g_autofree char *inside = g_build_filename(*part, files->pdata[i], NULL);
            g_autoptr(GMatchInfo) match = NULL;
            if (!g_regex_match(place, inside, 0, &match))
                continue;
            g_autofree char *name = g_match_info_fetch(match, 1);
            g_strv_builder_add(names, name);
            g_ptr_array_add(paths, g_build_filename(data, inside, NULL));
        }
    }
    return true;
}

static char *find_template(const Session *session, const char *name, GError **error) {
    const GameType *game = game_find(session->games, name, NULL);
    g_autofree char *data = find_data(error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!data || !list_templates(data, builder, paths, error))
        return NULL;
    g_auto(GStrv) names = g_strv_builder_end(builder);
    int index = text_find(game && game->example ? game->example : name, (const char *const *)names);
    if (index >= 0)
        return g_strdup(paths->pdata[index]);
    g_autofree char *all = g_strjoinv(", ", names);
    fail_input(error, "there is no experiment named \"%s\" to start from; expected one of: %s", name, all);
    return NULL;
}

static bool add_file(GPtrArray *outputs, const char *folder, const char *name, GError **error) {
    for (guint i = 0; i < outputs->len; i++) // a config may name a file twice
        if (strcmp(((const Output *)outputs->pdata[i])->name, name) == 0)
            return true;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    size_t size = 0;
    g_autofree char *bytes = input_read_file(path, &size, error);
    if (bytes)
        g_string_append_len(outputs_add(outputs, name), bytes, (gssize)size);
    return bytes != NULL;
}

// An example is its whole folder. It is not opened, so it can be written before its language is installed.
static bool add_example(const char *folder, GPtrArray *outputs, GError **error) {
    g_autoptr(GPtrArray) names = input_list_folder(folder, "", error);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        bool left_by_a_run = g_str_has_prefix(name, "__pycache__/") || g_str_has_prefix(name, "logs/");
        if (!left_by_a_run && !add_file(outputs, folder, name, error))
            return false;
    }
    return names != NULL;
}

// A built-in game's files are those that its config makes it read.
static bool add_inputs(Session *session, const char *path, const char *folder, GPtrArray *outputs,
                       GError **error) {
    g_autoptr(Experiment) experiment = session_open_config(session, path, NULL, error);
    const GPtrArray *files = experiment ? experiment->recipe->inputs->files : NULL;
    for (guint i = 0; files && i < files->len; i++)
        if (!add_file(outputs, folder, ((const Input *)files->pdata[i])->path + strlen(folder) + 1, error))
            return false;
    return files != NULL;
}

static bool gather(Session *session, const char *path, GPtrArray *outputs, GError **error) {
    g_autoptr(Recipe) recipe = recipe_read(path, error);
    g_autoptr(Json) config = recipe ? recipe_parse(recipe, error) : NULL;
    if (!config)
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    GString *text =
        g_string_append_len(outputs_add(outputs, config_name), recipe->text, (gssize)config->start + 1);
    g_string_append_printf(text, "\n  \"$schema\": \"./%s\",", schema_name);
    if (!json_get(config, "name"))
        g_string_append_printf(text, "\n  \"name\": \"%.*s\",", (int)(strrchr(name, '.') - name), name);
    g_string_append(text, recipe->text + config->start + 1);
    schema_append(session->games, outputs_add(outputs, schema_name));
    return strcmp(name, config_name) == 0 ? add_example(folder, outputs, error)
                                          : add_inputs(session, path, folder, outputs, error);
}

bool command_init(Host *host, const char *const *arguments, GError **error) {
    Session *session = session_of(host);
    gboolean force = FALSE;
    const GOptionEntry entries[] = {FLAG_OPTION("force", &force, "Replace files that exist"), {}};
    g_auto(GStrv) words = command_parse(
        arguments,
        "init GAME DIR\nWrite DIR/experiment.json and its files, ready to run. GAME is a built-in\n"
        "game, the name of any config that comes with playfarm (cards-thesis), or python\n"
        "or csharp for a simulator to replace with your own.",
        entries, 2, 2, error);
    if (words && !*words[1])
        return fail_input(error, "the folder's name is empty");
    g_autofree char *path = words ? find_template(session, words[0], error) : NULL;
    g_autoptr(GPtrArray) outputs = outputs_new();
    if (!path || !gather(session, path, outputs, error) || !outputs_write(outputs, words[1], force, error))
        return false;
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "Wrote, in %s:\n", words[1]);
    for (guint i = 0; i < outputs->len; i++)
        g_string_append_printf(out, "  %s\n", ((const Output *)outputs->pdata[i])->name);
    g_string_append_printf(out, "Next, in that folder: playfarm check %s\n", config_name);
    return session_print(session, out->str, error);
}
