#include "master/report/html.h"

#include <math.h>
#include <string.h>

void html_append(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, text);
}

void html_open_table(GString *out, ...) {
    va_list headings;
    va_start(headings, out);
    const char *heading = va_arg(headings, const char *);
    html_append(out, "<div class='scroll'><table class='%s'><tr>", heading ? "stacks" : "");
    for (; heading; heading = va_arg(headings, const char *))
        html_append(out, *heading == '<' ? "<th class='text'>%s" : "<th>%s", heading + (*heading == '<'));
    va_end(headings);
}

void html_close_table(GString *out, int rows, int most) {
    g_string_append(out, "</table></div>\n");
    if (rows > most)
        html_append(out, "<p class='note'>%d more are in the database.</p>", rows - most);
}

void html_append_estimate(GString *out, const Json *estimate) {
    g_autofree char *text = estimate_text(estimate_of_json(estimate));
    g_auto(GStrv) parts = g_strsplit(text, " ", 2);
    html_append(out, "<td>%s <small>%s</small>", parts[0], parts[1] ? parts[1] : "");
}

void html_append_shaded(GString *out, double lean, const char *text, const char *tip) {
    if (isnan(lean))
        html_append(out, "<td title='%s'>", tip);
    else
        html_append(out, "<td class='%s' style='--lean:%.2f' title='%s'>%s", lean < 0 ? "under" : "over",
                    fmin(fabs(lean), 1), tip, text);
}
