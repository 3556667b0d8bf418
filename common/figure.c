#include "common/figure.h"

static void figure_free(void *data) {
    Figure *figure = data;
    g_free(figure->title);
    g_free(figure->caption);
    g_ptr_array_unref(figure->columns);
    g_ptr_array_unref(figure->texts);
    g_array_unref(figure->numbers);
    g_string_free(figure->svg, TRUE);
    g_free(figure);
}

GPtrArray *figures_new(void) {
    return g_ptr_array_new_with_free_func(figure_free);
}

Figure *figures_add(GPtrArray *figures, FigureKind kind, const char *title, const char *caption) {
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){.kind = kind,
                       .title = g_strdup(title),
                       .caption = g_strdup(caption),
                       .columns = g_ptr_array_new_with_free_func(g_free),
                       .texts = g_ptr_array_new_with_free_func(g_free),
                       .numbers = g_array_new(FALSE, FALSE, sizeof(double)),
                       .svg = g_string_new(NULL)};
    g_ptr_array_add(figures, figure);
    return figure;
}

void figure_add_column(Figure *figure, const char *heading) {
    g_ptr_array_add(figure->columns, g_strdup(heading));
}

void figure_add_text(Figure *figure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(figure->texts, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void figure_add_number(Figure *figure, double number) {
    g_array_append_val(figure->numbers, number);
}
