// Numbers as text, and names as users type them.
#pragma once

#include <glib.h>
#include <stdint.h>

enum { NUMBER_TEXT_SIZE = G_ASCII_DTOSTR_BUF_SIZE };

// These write a number at `out`, without a terminator, and return its end. Formatting is most of the cost of
// storing an individual, which is why they avoid printf.
char *text_put_int(char *out, int64_t value);
// Reads back as exactly the same double. What is not finite becomes `null`.
char *text_put_number(char *out, double value);

void text_append_number(GString *out, double value);
// Appends the text as a JSON string, quotes included.
void text_append_json(GString *out, const char *text);

// The form in which names are compared: letter case and Unicode composition do not count.
char *text_fold(const char *name);
bool text_same(const char *a, const char *b);
// The index of a name in a NULL-terminated list, or -1.
int text_find(const char *name, const char *const *names);
// The end of a message about an unknown name: `did you mean "x"?`, or a list of what would do.
char *text_suggest(const char *name, const char *const *names);
