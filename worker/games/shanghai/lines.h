// The lines of a text file, for the layout and log readers.
#pragma once

#include "common/error.h"

typedef struct {
    const char *path;
    const char *next; // the text that is still to come
    int number;       // of the current line, from 1
    GString *line;    // without white space at either end
} Lines;

// Skips a byte-order mark. `text` has a NUL after its `size` bytes, and is refused if it has one before.
bool lines_open(Lines *lines, const char *path, const char *text, size_t size, GError **error);
void lines_clear(Lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

// Moves to the next line that is not blank. False at the end.
bool lines_next(Lines *lines);

// Sets an input error, "FILE:LINE: message", and gives false.
#define lines_fail(lines, error, ...)                                                                        \
    (fail_input(error, __VA_ARGS__), g_prefix_error(error, "%s:%d: ", (lines)->path, (lines)->number),       \
     failed())
