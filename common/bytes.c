#include "common/bytes.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

void bytes_put(GByteArray *out, const void *data, size_t size) {
    g_byte_array_append(out, data, (guint)size);
}

void bytes_put_int(GByteArray *out, int64_t value) {
    BYTES_PUT(out, value);
}

void bytes_put_text(GByteArray *out, const char *text, size_t size) {
    bytes_put_int(out, (int64_t)size);
    bytes_put(out, text, size);
    bytes_put(out, "", 1);
}

static const void *take(Reader *reader, size_t size) {
    reader->broken |= size > reader->left;
    if (reader->broken)
        return NULL;
    const void *taken = reader->at;
    reader->at += size;
    reader->left -= size;
    return taken;
}

void bytes_get(Reader *reader, void *data, size_t size) {
    if (!size)
        return;
    const void *taken = take(reader, size);
    if (taken)
        memcpy(data, taken, size);
    else
        memset(data, 0, size);
}

int64_t bytes_get_int(Reader *reader, int64_t low, int64_t high) {
    int64_t value = 0;
    BYTES_GET(reader, value);
    reader->broken |= value < low || value > high;
    return reader->broken ? low : value;
}

const char *bytes_get_text(Reader *reader, size_t *size) {
    size_t length = (size_t)bytes_get_int(reader, 0, G_MAXINT32);
    const char *text = take(reader, length + 1);
    reader->broken |= text && text[length];
    if (size)
        *size = reader->broken ? 0 : length;
    return reader->broken ? "" : text;
}
