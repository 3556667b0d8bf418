// Binary records for messages and saved state, in the machine's own (little-endian) byte order.
#pragma once

#include <glib.h>
#include <stdint.h>

void bytes_put(GByteArray *out, const void *data, size_t size);
void bytes_put_int(GByteArray *out, int64_t value);
// With its length, and a NUL after it.
void bytes_put_text(GByteArray *out, const char *text, size_t size);
#define BYTES_PUT(out, value) bytes_put(out, &(value), sizeof(value))

// A read past the end, or out of bounds, gives zeros and marks the reader broken; check that once, at the
// end.
typedef struct {
    const uint8_t *at;
    size_t left;
    bool broken;
} Reader;

void bytes_get(Reader *reader, void *data, size_t size);
// Gives `low` if the number is outside low..high.
int64_t bytes_get_int(Reader *reader, int64_t low, int64_t high);
// Points into the reader's bytes. `size` may be NULL.
const char *bytes_get_text(Reader *reader, size_t *size);
#define BYTES_GET(reader, value) bytes_get(reader, &(value), sizeof(value))
