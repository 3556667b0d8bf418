#include "common/inputs.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { DEEPEST_FOLDER = 16 };

static void input_free(void *data) {
    Input *file = data;
    g_free(file->request);
    g_free(file->name);
    g_free(file->path);
    g_free(file->bytes);
    g_free(file);
}

Inputs *inputs_new(bool from_disk) {
    Inputs *inputs = g_new0(Inputs, 1);
    inputs->files = g_ptr_array_new_with_free_func(input_free);
    inputs->known = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    inputs->from_disk = from_disk;
    return inputs;
}

void inputs_free(Inputs *inputs) {
    if (!inputs)
        return;
    g_hash_table_unref(inputs->known);
    g_ptr_array_unref(inputs->files);
    g_free(inputs);
}

void inputs_add(Inputs *inputs, const Input *file) {
    Input *copy = g_new(Input, 1);
    *copy = (Input){g_strdup(file->request), g_strdup(file->name), g_strdup(file->path),
                    g_malloc0(file->size + 1), file->size};
    if (file->size)
        memcpy(copy->bytes, file->bytes, file->size);
    g_ptr_array_add(inputs->files, copy);
    inputs->total_size += file->size;
    GPtrArray *answer = g_hash_table_lookup(inputs->known, copy->request);
    if (!answer)
        g_hash_table_insert(inputs->known, copy->request, answer = g_ptr_array_new());
    g_ptr_array_add(answer, copy);
}

char *input_read_file(const char *path, size_t *size, GError **error) {
    struct stat status;
    char *bytes = NULL;
    if (stat(path, &status) != 0)
        fail_input(error, "cannot read %s: %s", path, g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        fail_input(error, "cannot read %s: it is %s", path,
                   S_ISDIR(status.st_mode) ? "a folder" : "not a file");
    else if (status.st_size > INPUT_LARGEST)
        fail_input(error, "cannot read %s: it is over the limit of %d MiB", path, INPUT_LARGEST >> 20);
    else if (!g_file_get_contents(path, &bytes, size, error))
        blame_input(error);
    return bytes;
}

GStrv input_lines(const char *bytes, size_t size, const char *path, GError **error) {
    if (!g_utf8_validate_len(bytes, size, NULL)) {
        fail_input(error, "%s is not UTF-8 text; save it as UTF-8", path);
        return NULL;
    }
    const char *text = g_str_has_prefix(bytes, "\ufeff") ? g_utf8_next_char(bytes) : bytes;
    return g_regex_split_simple("\r\n|\r|\n", text, G_REGEX_RAW, 0);
}

static char *resolve(const Json *setting) {
    if (!setting->line || g_path_is_absolute(setting->string))
        return g_strdup(setting->string);
    g_autofree char *folder = g_path_get_dirname(json_source(setting));
    return g_build_filename(folder, setting->string, NULL);
}

static bool load_file(Inputs *inputs, Input file, GError **error) {
    g_autofree char *bytes = input_read_file(file.path, &file.size, error);
    if (!bytes)
        return false;
    if (inputs->total_size + file.size > INPUTS_LARGEST)
        return fail_input(error, "the input files pass the limit of %d MiB in all", INPUTS_LARGEST >> 20);
    file.bytes = bytes;
    inputs_add(inputs, &file);
    return true;
}

typedef struct {
    const char *root, *suffix;
    GPtrArray *names;
    int visited;
} Listing;

static bool list_folder(Listing *listing, const char *inside, int depth, GError **error) {
    g_autofree char *path = g_build_filename(listing->root, inside, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return blame_input(error);
    for (const char *entry = NULL; (entry = g_dir_read_name(folder));) {
        if (depth > DEEPEST_FOLDER || ++listing->visited > INPUTS_MOST)
            return fail_input(error, "%s is past the limit of %d files or %d levels of folders",
                              listing->root, INPUTS_MOST, DEEPEST_FOLDER);
        if (entry[0] == '.')
            continue;
        g_autofree char *name = g_build_filename(inside, entry, NULL);
        g_autofree char *entry_path = g_build_filename(path, entry, NULL);
        g_autofree char *lower = g_ascii_strdown(entry, -1);
        if (g_file_test(entry_path, G_FILE_TEST_IS_DIR)) {
            if (!list_folder(listing, name, depth + 1, error))
                return false;
        } else if (g_str_has_suffix(lower, listing->suffix)) {
            g_ptr_array_add(listing->names, g_steal_pointer(&name));
        }
    }
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *input_list_folder(const char *root, const char *suffix, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!list_folder(&(Listing){root, suffix, names, 0}, "", 0, error))
        return NULL;
    g_ptr_array_sort(names, compare_names);
    return g_steal_pointer(&names);
}

static bool load_folder(Inputs *inputs, char *request, const char *root, const char *suffix, GError **error) {
    g_autoptr(GPtrArray) names = input_list_folder(root, suffix, error);
    if (!names)
        return false;
    if (!names->len)
        return fail_input(error, "the folder %s holds no %s file", root, suffix);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(root, names->pdata[i], NULL);
        if (!load_file(inputs, (Input){.request = request, .name = names->pdata[i], .path = path}, error))
            return false;
    }
    return true;
}

static bool load(Inputs *inputs, char *request, const Json *setting, const char *suffix, GError **error) {
    if (!inputs->from_disk)
        return fail_input(error, "%s is not among the run's stored files", setting->string);
    g_autofree char *path = resolve(setting);
    if (suffix && g_file_test(path, G_FILE_TEST_IS_DIR))
        return load_folder(inputs, request, path, suffix, error);
    g_autofree char *name = g_path_get_basename(path);
    return load_file(inputs, (Input){.request = request, .name = name, .path = path}, error);
}

const GPtrArray *inputs_read_all(Inputs *inputs, const Json *setting, const char *suffix, GError **error) {
    if (!json_expect(setting, JSON_STRING, error))
        return NULL;
    g_autofree char *request = g_strconcat(setting->line ? "config:" : "command:", setting->string, NULL);
    if (!g_hash_table_contains(inputs->known, request) && !load(inputs, request, setting, suffix, error)) {
        json_locate_error(setting, error);
        return NULL;
    }
    return g_hash_table_lookup(inputs->known, request);
}

const Input *inputs_read(Inputs *inputs, const Json *setting, GError **error) {
    const GPtrArray *files = inputs_read_all(inputs, setting, NULL, error);
    return files ? files->pdata[0] : NULL;
}
