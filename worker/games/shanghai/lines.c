#include "worker/games/shanghai/lines.h"

#include <string.h>

bool lines_open(Lines *lines, const char *path, const char *text, size_t size, GError **error) {
    *lines = (Lines){path, text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), 0, g_string_new(NULL)};
    return !memchr(text, 0, size) ||
           fail_input(error, "%s holds zero bytes, as UTF-16 and binary files do; save it as UTF-8 text",
                      path);
}

void lines_clear(Lines *lines) {
    if (lines->line)
        g_string_free(lines->line, TRUE);
}

bool lines_next(Lines *lines) {
    while (*lines->next) {
        const char *start = lines->next + strspn(lines->next, " \t");
        const char *end = start + strcspn(start, "\r\n");
        lines->next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        lines->number++;
        while (end > start && g_ascii_isspace(end[-1]))
            end--;
        g_string_append_len(g_string_truncate(lines->line, 0), start, end - start);
        if (end > start)
            return true;
    }
    return false;
}
