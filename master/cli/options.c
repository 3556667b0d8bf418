#include "master/cli/options.h"

#include "common/text.h"

#include <inttypes.h>
#include <math.h>

void overrides_clear(Overrides *overrides) {
    g_free(overrides->seed);
    g_strfreev(overrides->settings);
}

void overrides_apply(const Overrides *overrides, Recipe *recipe) {
    for (char **setting = overrides ? overrides->settings : NULL; setting && *setting; setting++)
        recipe_override(recipe, "%s", *setting);
    if (overrides && overrides->seed) // as a string, to keep all 64 bits
        recipe_override(recipe, "seed=\"%s\"", overrides->seed);
}

bool option_number(const char *option, const char *text, int64_t low, int64_t high, int64_t *out,
                   GError **error) {
    if (!text)
        return true;
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (end == text || *end || number != floor(number) || number < (double)low || number > (double)high)
        return fail_input(error, "%s %s: expected a whole number from %" PRId64 " to %" PRId64, option, text,
                          low, high);
    *out = (int64_t)number;
    return true;
}

bool option_choice(const char *option, const char *text, const char *const *names, int *out, GError **error) {
    if (!text || (*out = text_find(text, names)) >= 0)
        return true;
    g_autofree char *suggestion = text_suggest(text, names);
    return fail_input(error, "%s %s: %s", option, text, suggestion);
}

RunRecord *option_run(Store *store, const char *text, GError **error) {
    int64_t run = 0;
    return option_number("--run", text, 1, G_MAXINT32, &run, error) ? store_read_run(store, run, error)
                                                                    : NULL;
}

bool write_output(const char *path, const GString *bytes, bool force, GError **error) {
    return store_is_database(path) ? fail_input(error, "%s is a database; choose another name", path)
                                   : output_write_file(path, bytes, force, error);
}
