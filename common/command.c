#include "common/command.h"

#include <string.h>

GStrv command_parse(const char *const *arguments, const char *usage, const GOptionEntry *options, int least,
                    int most, GError **error) {
    g_auto(GStrv) parts = g_strsplit(usage, "\n", 2);
    g_auto(GStrv) words = g_strdupv((char **)arguments);
    g_auto(GStrv) rest = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rest, NULL, NULL}, {}};
    g_autoptr(GOptionContext) context = g_option_context_new(parts[0]);
    g_option_context_set_summary(context, parts[1]);
    g_option_context_add_main_entries(context, remaining, NULL);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse_strv(context, &words, error)) {
        g_prefix_error(error, "%s: ", arguments[0]);
        blame_input(error);
        return NULL;
    }
    int count = rest ? (int)g_strv_length(rest) : 0;
    if (count < least || count > most) {
        fail_input(error, "too %s arguments; usage: playfarm %s (--help lists the options)",
                   count < least ? "few" : "many", parts[0]);
        return NULL;
    }
    return rest ? g_steal_pointer(&rest) : g_new0(char *, 1);
}
