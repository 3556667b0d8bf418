// Memory models by name, in configs, and in the files that `playfarm shanghai fit` writes.
#pragma once

#include "common/fields.h"
#include "worker/games/shanghai/memory.h"

// perfect, good, poor and none; NULL-terminated.
extern const char *const built_in_memory_names[];
extern const MemoryModel built_in_memories[];
extern const Field memory_fields[];

// Clear the model afterwards, even if these fail.
bool memory_from_json(MemoryModel *model, const Json *object, int kinds, GError **error);
bool memory_read(MemoryModel *model, const char *path, const char *text, size_t size, int kinds,
                 GError **error);
void memory_model_clear(MemoryModel *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MemoryModel, memory_model_clear)

// Writes a fitted model. It is `synthetic` if any of the games that it was fitted to was.
void memory_write(const MemoryModel *model, bool synthetic, GString *out);
