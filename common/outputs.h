// Files that a game or a command hands to the user. They are gathered first and written together.
#pragma once

#include "common/inputs.h"

typedef struct {
    char *name; // relative; may hold folders
    GString *bytes;
} Output;

// A list of Output.
GPtrArray *outputs_new(void);
// Adds an empty file and returns its bytes, to be filled.
GString *outputs_add(GPtrArray *outputs, const char *name);

// New text for the bytes from `start` up to `end`.
typedef struct {
    size_t start, end;
    char *text;
} Splice;

// A list of Splice that frees their text.
GArray *splices_new(void);
void splices_add(GArray *splices, size_t start, size_t end, const char *format, ...) G_GNUC_PRINTF(4, 5);
// Appends an input's bytes with the splices, which must not overlap, applied. Sorts them.
void splices_apply(GArray *splices, const Input *input, GString *out);

// Writes every file into the folder, or, if one exists and `overwrite` is false, none.
bool outputs_write(const GPtrArray *outputs, const char *folder, bool overwrite, GError **error);
// The same for one file.
bool output_write_file(const char *path, const GString *bytes, bool overwrite, GError **error);
