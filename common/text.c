#include "common/text.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

enum { LONGEST_COMPARED = 128, MOST_LISTED = 16 };

char *text_put_int(char *out, int64_t value) {
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (value < 0)
        *out++ = '-';
    char *end = out + 1;
    for (uint64_t higher = rest; higher >= 10; higher /= 10)
        end++;
    for (char *digit = end; digit > out; rest /= 10)
        *--digit = (char)('0' + rest % 10);
    return end;
}

static char *put_billionths(char *out, int64_t billionths) {
    const int64_t one = 1000000000;
    if (billionths < 0)
        *out++ = '-';
    out = text_put_int(out, ABS(billionths) / one);
    *out++ = '.';
    for (int64_t rest = ABS(billionths) % one; rest; rest = rest * 10 % one)
        *out++ = (char)('0' + rest * 10 / one);
    return out;
}

char *text_put_number(char *out, double value) {
    if (fabs(value) < 0x1p53 && value == (double)(int64_t)value)
        return text_put_int(out, (int64_t)value);
    if (fabs(value) < 1e6) {
        double billionths = rint(value * 1e9);
        if (billionths / 1e9 == value) // division rounds as reading the decimal does
            return put_billionths(out, (int64_t)billionths);
    }
    if (!isfinite(value))
        return g_stpcpy(out, "null");
    g_ascii_formatd(out, NUMBER_TEXT_SIZE, "%.15g", value);
    if (g_ascii_strtod(out, NULL) != value)
        g_ascii_dtostr(out, NUMBER_TEXT_SIZE, value);
    return out + strlen(out);
}

void text_append_number(GString *out, double value) {
    char text[NUMBER_TEXT_SIZE];
    g_string_append_len(out, text, text_put_number(text, value) - text);
}

void text_append_json(GString *out, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    char *quoted = cJSON_PrintUnformatted(&(cJSON){.type = cJSON_String, .valuestring = valid});
    g_string_append(out, quoted);
    cJSON_free(quoted);
}

char *text_fold(const char *name) {
    if (g_str_is_ascii(name) || !g_utf8_validate(name, -1, NULL))
        return g_ascii_strdown(name, -1);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT_COMPOSE);
}

bool text_same(const char *a, const char *b) {
    if (g_ascii_strcasecmp(a, b) == 0)
        return true;
    if (g_str_is_ascii(a) || g_str_is_ascii(b))
        return false;
    g_autofree char *folded_a = text_fold(a);
    g_autofree char *folded_b = text_fold(b);
    return strcmp(folded_a, folded_b) == 0;
}

int text_find(const char *name, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (text_same(name, names[i]))
            return i;
    return -1;
}

static int edit_distance(const char *a, const char *b) {
    int length = (int)strnlen(b, LONGEST_COMPARED);
    int row[LONGEST_COMPARED + 1] = {};
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < length; j++) {
            int replaced = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j]));
            int inserted = MIN(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, inserted);
        }
    }
    return row[length];
}

static char *list_names(const char *const *names) {
    GString *list = g_string_new(names[0] ? "expected one of: " : "none is expected here");
    for (int i = 0; names[i]; i++) {
        g_string_append_printf(list, "%s%s", i ? ", " : "", i < MOST_LISTED ? names[i] : "...");
        if (i == MOST_LISTED)
            break;
    }
    return g_string_free(list, FALSE);
}

char *text_suggest(const char *name, const char *const *names) {
    const char *nearest = NULL;
    int least = 2 + (int)strnlen(name, LONGEST_COMPARED) / 4;
    for (int i = 0; names[i]; i++) {
        int distance = edit_distance(name, names[i]);
        if (distance < least) {
            least = distance;
            nearest = names[i];
        }
    }
    return nearest ? g_strdup_printf("did you mean \"%s\"?", nearest) : list_names(names);
}
