#include "master/cli/jobs.h"

#include "master/cli/options.h"
#include "master/farm/launch.h"

#include <string.h>

const char **jobs_take_option(const char *const *arguments, int *workers, GError **error) {
    g_autofree const char **others = g_new0(const char *, g_strv_length((char **)arguments) + 1);
    int64_t count = launch_default_workers();
    bool options_ended = false;
    for (const char **other = others; *arguments; arguments++) {
        const char *word = *arguments;
        const char *number = NULL;
        options_ended |= strcmp(word, "--") == 0;
        if (!options_ended && (strcmp(word, "-j") == 0 || strcmp(word, "--jobs") == 0))
            number = arguments[1] ? *++arguments : "";
        else if (!options_ended && (g_str_has_prefix(word, "-j") || g_str_has_prefix(word, "--jobs=")))
            number = word + strlen(word[1] == 'j' ? "-j" : "--jobs=");
        else
            *other++ = word;
        if (!option_number("-j", number, 1, MOST_LOCAL_WORKERS, &count, error))
            return NULL;
    }
    *workers = (int)count;
    return g_steal_pointer(&others);
}
