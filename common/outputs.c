#include "common/outputs.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static void output_free(void *data) {
    Output *output = data;
    g_free(output->name);
    g_string_free(output->bytes, TRUE);
    g_free(output);
}

GPtrArray *outputs_new(void) {
    return g_ptr_array_new_with_free_func(output_free);
}

GString *outputs_add(GPtrArray *outputs, const char *name) {
    Output *output = g_new(Output, 1);
    *output = (Output){g_strdup(name), g_string_new(NULL)};
    g_ptr_array_add(outputs, output);
    return output->bytes;
}

static void splice_clear(void *splice) {
    g_free(((Splice *)splice)->text);
}

GArray *splices_new(void) {
    GArray *splices = g_array_new(FALSE, FALSE, sizeof(Splice));
    g_array_set_clear_func(splices, splice_clear);
    return splices;
}

void splices_add(GArray *splices, size_t start, size_t end, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Splice splice = {start, end, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(splices, splice);
}

static int compare_splices(const void *a, const void *b) {
    const Splice *first = a;
    const Splice *second = b;
    return (first->start > second->start) - (first->start < second->start);
}

void splices_apply(GArray *splices, const Input *input, GString *out) {
    g_array_sort(splices, compare_splices);
    size_t copied = 0;
    for (guint i = 0; i < splices->len; i++) {
        const Splice *splice = &g_array_index(splices, Splice, i);
        g_string_append_len(out, input->bytes + copied, (gssize)(splice->start - copied));
        g_string_append(out, splice->text);
        copied = splice->end;
    }
    g_string_append_len(out, input->bytes + copied, (gssize)(input->size - copied));
}

static bool check_place(const char *path, bool overwrite, GError **error) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!overwrite)
        return fail_input(error, "%s exists; choose another name, or pass --force to replace it", path);
    // Writing renames a new file into place, which would destroy a device or a link.
    return S_ISREG(status.st_mode) || fail_input(error, "%s is not a plain file; choose another name", path);
}

bool output_write_file(const char *path, const GString *bytes, bool overwrite, GError **error) {
    if (!check_place(path, overwrite, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_input(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    return g_file_set_contents(path, bytes->str, (gssize)bytes->len, error);
}

bool outputs_write(const GPtrArray *outputs, const char *folder, bool overwrite, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < outputs->len; i++) {
        char *name = ((const Output *)outputs->pdata[i])->name;
        g_autofree char *framed = g_strconcat("/", name, "/", NULL);
        if (strstr(framed, "/../")) // names can come from a database that somebody else wrote
            return fail_input(error, "the file name %s points outside %s", name, folder);
        if (!g_hash_table_add(seen, name))
            return fail_input(error, "two of the files to write are named %s", name);
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
        if (!check_place(paths->pdata[i], overwrite, error))
            return false;
    }
    for (guint i = 0; i < outputs->len; i++)
        if (!output_write_file(paths->pdata[i], ((const Output *)outputs->pdata[i])->bytes, overwrite, error))
            return false;
    return true;
}
