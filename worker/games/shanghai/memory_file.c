#include "worker/games/shanghai/memory_file.h"

#include "common/text.h"
#include "worker/games/shanghai/log.h"

const char *const built_in_memory_names[] = {"perfect", "good", "poor", "none", NULL};
const MemoryModel built_in_memories[] = {
    {.store = 1},
    {.store = 1, .proactive = 0.02, .retroactive = 0.01},
    {.store = 1, .proactive = 0.03, .retroactive = 0.02},
    {.store = 0},
};

typedef struct {
    double proactive, retroactive, store, crowding;
    const Json *forest;
    int slots, source;
} MemorySettings;

const Field memory_fields[] = {
    {FIELD(MemorySettings, proactive, FIELD_REAL, "How much an older kind weakens a newer one."), .high = 1},
    {FIELD(MemorySettings, retroactive, FIELD_REAL, "How much a newer kind weakens an older one."),
     .high = 1},
    {FIELD(MemorySettings, store, FIELD_REAL, "The chance that a kind is stored at all."), .high = 1},
    {FIELD(MemorySettings, crowding, FIELD_REAL,
           "Taken off that chance for each recalled kind of the same category."),
     .high = 1},
    {FIELD(MemorySettings, slots, FIELD_INT, "The most kinds stored at once; 0 for any number."),
     .high = MAX_KINDS},
    {FIELD(MemorySettings, forest, FIELD_MAP, "A fitted forest that gives that chance instead.")},
    {FIELD(MemorySettings, source, FIELD_CHOICE, "The kind of games that the model was fitted to."),
     .choices = log_source_names},
    {},
};

bool memory_from_json(MemoryModel *model, const Json *object, int kinds, GError **error) {
    MemorySettings given = {.store = 1};
    if (!fields_read(object, memory_fields, &given, error))
        return false;
    *model =
        (MemoryModel){given.proactive, given.retroactive, given.store, given.crowding, NULL, given.slots};
    if (!given.forest)
        return true;
    if (given.store != 1 || given.crowding != 0)
        return json_fail(object, error, "give either a forest, or \"store\" and \"crowding\"");
    model->forest = forest_from_json(given.forest, kinds, error);
    return model->forest != NULL;
}

bool memory_read(MemoryModel *model, const char *path, const char *text, size_t size, int kinds,
                 GError **error) {
    g_autoptr(Json) root = json_parse(text, size, path, error);
    return root && memory_from_json(model, root, kinds, error);
}

void memory_model_clear(MemoryModel *model) {
    g_clear_pointer(&model->forest, forest_free);
}

void memory_write(const MemoryModel *model, bool synthetic, GString *out) {
    g_string_append_printf(out, "{\"source\": \"%s\", \"proactive\": ", log_source_names[synthetic]);
    text_append_number(out, model->proactive);
    text_append_number(g_string_append(out, ", \"retroactive\": "), model->retroactive);
    if (model->forest)
        forest_append_json(model->forest, g_string_append(out, ", \"forest\": "));
    g_string_append(out, "}\n");
}
