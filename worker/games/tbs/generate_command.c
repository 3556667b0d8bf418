#include "worker/games/tbs/generate_command.h"

#include "common/text.h"
#include "worker/games/tbs/armies.h"
#include "worker/games/tbs/draw.h"
#include "worker/games/tbs/map_file.h"
#include "worker/games/tbs/terrain.h"

#include <stdio.h>
#include <string.h>

enum { UNSET = G_MININT };

static const char *const mirror_names[] = {"none", "left-right", "top-bottom", "point", NULL};

typedef struct {
    char *preset, *mirror, *army, *output, *svg;
    gint64 seed;
    int width, height, turn_limit, threshold;
    int sea, land, mountains, rivers, forest, road, forts;
    gboolean corners, connect, force;
} Options;

static void options_clear(Options *options) {
    g_free(options->preset);
    g_free(options->mirror);
    g_free(options->army);
    g_free(options->output);
    g_free(options->svg);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(const char *const *arguments, Options *o, GError **error) {
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionArg number = G_OPTION_ARG_INT;
    const GOptionArg flag = G_OPTION_ARG_NONE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, text, &o->output, "Write the map as a .tbsmap file", "FILE"},
        {"svg", 0, 0, text, &o->svg, "Write a picture of it", "FILE"},
        {"force", 0, 0, flag, &o->force, "Overwrite those files", NULL},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &o->seed, "The same seed gives the same map (1)", "N"},
        {"preset", 0, 0, text, &o->preset,
         "land-rich (the default), land-rich-filled, balanced, sea-rich, no-mountains, no-roads or random",
         "NAME"},
        {"width", 0, 0, number, &o->width, "Cells across, without the wall (15)", "N"},
        {"height", 0, 0, number, &o->height, "Cells down (10)", "N"},
        {"sea", 0, 0, number, &o->sea, "Cells that stay sea", "N"},
        {"land", 0, 0, number, &o->land, "Or cells that become land", "N"},
        {"mountains", 0, 0, number, &o->mountains, "Cells of mountain; 0 switches a step off", "N"},
        {"rivers", 0, 0, number, &o->rivers, "Rivers (1)", "N"},
        {"forest", 0, 0, number, &o->forest, "Mountains around a plain that make it forest (2)", "N"},
        {"road", 0, 0, number, &o->road, "Cells of road", "N"},
        {"corners", 0, 0, flag, &o->corners, "Fill the road's corners", NULL},
        {"no-corners", 0, G_OPTION_FLAG_REVERSE, flag, &o->corners, "Do not", NULL},
        {"forts", 0, 0, number, &o->forts, "Forts at each end of the road (1)", "N"},
        {"mirror", 0, 0, text, &o->mirror, "none (the default), left-right, top-bottom or point", "HOW"},
        {"army", 0, 0, text, &o->army, "Each side's units, as letters from FAPURI (PPURIIA), or none",
         "UNITS"},
        {"no-connect", 0, G_OPTION_FLAG_REVERSE, flag, &o->connect,
         "Lay no road between armies that are cut off", NULL},
        {"turn-limit", 0, 0, number, &o->turn_limit, "Turns, both sides' together (30)", "N"},
        {"threshold", 0, 0, number, &o->threshold, "The lead in HP to exceed at the limit (10)", "N"},
        {},
    };
    g_auto(GStrv) rest = command_parse(
        arguments,
        "tbs generate [OPTION...]\nMakes a map with natural terrain and two armies, and prints it.", entries,
        0, 0, error);
    return rest != NULL;
}

// Copies an option that was given, if it is within its bounds.
static bool take(const char *name, int value, int low, int high, int *out, GError **error) {
    if (value == UNSET)
        return true;
    *out = value;
    return (value >= low && value <= high) ||
           fail_input(error, "--%s is %d; expected from %d to %d", name, value, low, high);
}

// The first name is the default.
static bool choose(const char *name, const char *value, const char *const *names, int *out, GError **error) {
    *out = value ? text_find(value, names) : 0;
    g_autofree char *suggestion = *out < 0 ? text_suggest(value, names) : NULL;
    return !suggestion || fail_input(error, "--%s cannot be \"%s\"; %s", name, value, suggestion);
}

static bool read_recipe(const Options *o, const TbsMap *map, int preset, TbsRecipe *recipe, GError **error) {
    *recipe = tbs_preset(preset, map->width, map->height);
    int area = map->width * map->height;
    int sea = area - recipe->land;
    if (o->sea != UNSET && o->land != UNSET && (int64_t)o->sea + o->land != area)
        return fail_input(
            error, "--sea and --land must add up to the board's %d cells; one of them is enough", area);
    const int sizes[] = {o->sea, o->land, o->mountains, o->rivers, o->forest, o->road, o->forts, o->corners};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes) && recipe->random; i++)
        if (sizes[i] != UNSET)
            return fail_input(error,
                              "the random preset draws every cell by itself, so it has no steps to set");
    if (!take("sea", o->sea, 0, area, &sea, error))
        return false;
    recipe->land = area - sea;
    recipe->corners = o->corners == UNSET ? recipe->corners : o->corners;
    return take("land", o->land, 0, area, &recipe->land, error) &&
           take("mountains", o->mountains, 0, area, &recipe->mountains, error) &&
           take("rivers", o->rivers, 0, 100, &recipe->rivers, error) &&
           take("forest", o->forest, 0, 8, &recipe->forest, error) &&
           take("road", o->road, 0, area, &recipe->road, error) &&
           take("forts", o->forts, 0, 8, &recipe->forts, error);
}

static bool add_armies(const Options *o, TbsMap *map, TbsMirror mirror, GError **error) {
    const char *letters = o->army ? o->army : "PPURIIA";
    if (g_ascii_strcasecmp(letters, "none") == 0)
        return true;
    int room = tbs_room_for_army(map, mirror);
    size_t count = strlen(letters);
    if (count == 0 || count > (size_t)room)
        return fail_input(error,
                          "the army has %zu units, and this board takes from 1 to %d a side; see --army",
                          count, room);
    uint8_t types[TBS_MAX_ARMY] = {};
    for (size_t i = 0; i < count; i++) {
        while (types[i] < TBS_TYPES && tbs_types[types[i]].letter != g_ascii_toupper(letters[i]))
            types[i]++;
        if (types[i] == TBS_TYPES)
            return fail_input(error, "--army cannot be \"%s\"; expected letters from FAPURI, or none",
                              letters);
    }
    tbs_place_armies(map, mirror, types, (int)count);
    if (o->connect)
        tbs_connect_armies(map, mirror);
    return true;
}

static bool make_map(const Options *o, TbsMap *map, int *preset, GError **error) {
    *map = (TbsMap){.width = TBS_PAPER_WIDTH, .height = TBS_PAPER_HEIGHT, .turn_limit = 30, .threshold = 10};
    int mirror = 0;
    TbsRecipe recipe;
    if (!take("width", o->width, 1, TBS_MAX_SIZE, &map->width, error) ||
        !take("height", o->height, 1, TBS_MAX_SIZE, &map->height, error) ||
        !take("turn-limit", o->turn_limit, 1, TBS_MAX_TURNS, &map->turn_limit, error) ||
        !take("threshold", o->threshold, 0, TBS_MAX_THRESHOLD, &map->threshold, error) ||
        !choose("preset", o->preset, tbs_preset_names, preset, error) ||
        !choose("mirror", o->mirror, mirror_names, &mirror, error) ||
        !read_recipe(o, map, *preset, &recipe, error))
        return false;
    Rng rng = rng_for_game(rng_key((uint64_t)o->seed, "tbs terrain"), 0, 0);
    tbs_make_terrain(map, &recipe, &rng);
    tbs_mirror_terrain(map, mirror);
    return add_armies(o, map, mirror, error);
}

static bool write_files(const Options *o, const TbsMap *map, int preset, GError **error) {
    // Asked first, so that a refusal leaves neither file.
    if (o->svg && !o->force && g_file_test(o->svg, G_FILE_TEST_EXISTS))
        return fail_input(error, "%s exists; --force overwrites it", o->svg);
    if (o->svg && g_strcmp0(o->svg, o->output) == 0)
        return fail_input(error, "--output and --svg both name %s", o->svg);
    g_autofree char *comment =
        g_strdup_printf("%s, seed %" G_GINT64_FORMAT, tbs_preset_names[preset], o->seed);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) picture = g_string_new(NULL);
    tbs_map_write(map, comment, text);
    tbs_draw_svg(map, NULL, picture);
    return (!o->output || output_write_file(o->output, text, o->force, error)) &&
           (!o->svg || output_write_file(o->svg, picture, o->force, error));
}

bool tbs_generate_command([[maybe_unused]] Host *host, const char *const *arguments, GError **error) {
    g_auto(Options) options = {.seed = 1, .connect = TRUE};
    options.width = options.height = options.turn_limit = options.threshold = options.sea = options.land =
        UNSET;
    options.mountains = options.rivers = options.forest = options.road = options.forts = options.corners =
        UNSET;
    TbsMap map;
    int preset = 0;
    if (!parse(arguments, &options, error) || !make_map(&options, &map, &preset, error) ||
        !write_files(&options, &map, preset, error))
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    tbs_draw_text(&map, map.units, text);
    tbs_draw_key(text);
    (void)fputs(text->str, stdout);
    return true;
}
