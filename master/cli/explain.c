// playfarm explain
#include "master/cli/commands.h"

#include "master/cli/studying.h"

#include <inttypes.h>
#include <string.h>

// Parameters that are tied together are one change.
static void undo(const Space *space, int parameter, double *values) {
    for (int i = 0; i < space->count; i++)
        if (space->parameters[i].leader == space->parameters[parameter].leader)
            values[i] = space->original[i];
}

// A change that cannot go alone, such as a card added to a full deck, goes with another that makes it
// possible: if it can, with one that has not been undone yet.
static void undo_with_partner(const Space *space, const bool *undone, double *values) {
    size_t size = sizeof(double) * space->count;
    g_autofree double *alone = g_memdup2(values, size);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < space->count; i++) {
            if (alone[i] == space->original[i] || undone[i] != pass)
                continue;
            undo(space, i, memcpy(values, alone, size));
            if (space_allows(space, values))
                return;
        }
    }
    memcpy(values, alone, size);
}

static char *describe(const Space *space, const double *from, const double *to) {
    GString *lines = g_string_new(NULL);
    space_describe_change(space, from, to, lines);
    g_string_truncate(lines, strlen(g_strchomp(lines->str)));
    g_string_replace(lines, "\n", "; ", 0);
    return g_string_free(lines, FALSE);
}

static bool add_undone(Studying *studying, GError **error) {
    const Space *space = &studying->experiment->game.spec.space;
    const double *patched = studying->base->values;
    g_autofree bool *undone = g_new0(bool, space->count + 1);
    g_autofree double *values = g_new0(double, space->count + 1);
    for (int i = 0; i < space->count; i++) {
        if (patched[i] == space->original[i] || undone[i])
            continue;
        undo(space, i, memcpy(values, patched, sizeof(double) * space->count));
        if (!space_allows(space, values))
            undo_with_partner(space, undone, values);
        for (int j = 0; j < space->count; j++)
            undone[j] |= values[j] != patched[j];
        g_autofree char *label = describe(space, values, patched);
        if (!studying_add(studying, ROLE_UNDONE, label, values, error))
            return false;
    }
    if (studying->study.findings->len == 1)
        return fail_input(error,
                          "there is no change to explain: that individual of run %" PRId64
                          " is the original; --individual chooses another",
                          studying->study.run);
    return studying->study.findings->len == 2 ||
           studying_add(studying, ROLE_UNDONE, "the whole patch", space->original, error);
}

bool command_explain(Host *host, const char *const *arguments, GError **error) {
    g_auto(Studying) studying = {};
    const GOptionEntry entries[] = {STUDY_OPTIONS(&studying), {}};
    g_auto(GStrv) files = command_parse(
        arguments, "explain DB [-j N]\nUndo each change of a patch in turn, and show what it contributes.",
        entries, 1, 1, error);
    return files && studying_open(&studying, session_of(host), files[0], error) &&
           add_undone(&studying, error) && studying_finish(&studying, error);
}
