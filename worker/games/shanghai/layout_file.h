// Layouts in other programs' formats: KMahjongg, Kyodai, GNOME Mahjongg, Mah and Xmahjongg.
#pragma once

#include "worker/games/shanghai/layout.h"

// Tells the format by the content. `board` picks from a file that holds several layouts, and is else NULL.
// `text` has a NUL after its `size` bytes.
Layout *layout_read(const char *path, const char *text, size_t size, const char *board, GError **error);

// In KMahjongg's format, version 1.1.
void layout_write(const Layout *layout, GString *out);
