// The files that a config names. The master reads each once, from disk; workers, resume and export get the
// same bytes from a message or the database. A game therefore opens no file itself.
#pragma once

#include "common/json.h"

enum { INPUT_LARGEST = 64 << 20, INPUTS_LARGEST = 256 << 20, INPUTS_MOST = 100000 };

typedef struct {
    char *request; // what was asked for: the setting's text, after a mark of what it is relative to
    char *name;    // a file's base name, or its path inside the folder that was asked for; use it to export
    char *path;    // where the master found it; use it in messages
    char *bytes;   // with a NUL after them
    size_t size;
} Input;

typedef struct {
    GPtrArray *files;  // of Input, in the order read
    bool from_disk;    // else only what was added can be read
    GHashTable *known; // request -> GPtrArray of Input
    size_t total_size;
} Inputs;

Inputs *inputs_new(bool from_disk);
void inputs_free(Inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)
// Adds a copy of a file that was read earlier or elsewhere.
void inputs_add(Inputs *inputs, const Input *file);

// The file that a string setting names: relative to its config or, from --set, to the working directory.
const Input *inputs_read(Inputs *inputs, const Json *setting, GError **error);
// Every Input whose name ends in `suffix` (in any case) in the folder that a setting names and its
// sub-folders, sorted by name, hidden ones left out; or just the file, if it names a file. None is an error.
// `inputs` owns the list. A setting named a file if the one Input's `name` is the base name of the setting.
const GPtrArray *inputs_read_all(Inputs *inputs, const Json *setting, const char *suffix, GError **error);

// Reads a file of at most INPUT_LARGEST bytes, for commands that take one directly.
char *input_read_file(const char *path, size_t *size, GError **error);
// The names of the files that inputs_read_all would take from a folder.
GPtrArray *input_list_folder(const char *root, const char *suffix, GError **error);
// The lines of a text file, without their ends or a byte-order mark. Refuses text that is not UTF-8.
GStrv input_lines(const char *bytes, size_t size, const char *path, GError **error);
