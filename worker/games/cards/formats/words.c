#include "worker/games/cards/formats/words.h"

#include "common/text.h"

#include <string.h>

enum { WORD_LIMIT = 1000 };

static const char signs[] = ":;,/(){}<>=\n";
static const char *const fillers[] = {"a",     "an",   "the",      "to",   "for",   "of",   "on",
                                      "into",  "with", "is",       "are",  "deal",  "gain", "card",
                                      "cards", "when", "whenever", "from", "among", "than", NULL};

static void word_clear(void *word) {
    g_free(((Word *)word)->text);
}

GArray *words_new(void) {
    GArray *words = g_array_new(FALSE, FALSE, sizeof(Word));
    g_array_set_clear_func(words, word_clear);
    return words;
}

void words_add(GArray *words, WordKind kind, const char *text) {
    Word word = {kind, g_strdup(text)};
    g_array_append_val(words, word);
}

void words_add_number(GArray *words, int number, Site site) {
    Word word = {WORD_NUMBER, g_strdup_printf("%d", number), number, site};
    g_array_append_val(words, word);
}

// Where the character at `wanted` is written, given how the file escapes those before it.
static size_t place_in_file(const Text *text, const char *wanted) {
    const char *raw = text->file->bytes + text->start;
    for (const char *at = text->characters; at < wanted; at = g_utf8_next_char(at)) {
        if (text->quoting == QUOTING_JSON && raw[0] == '\\' && raw[1] == 'u')
            raw += g_utf8_get_char(at) > 0xffff ? 12 : 6;
        else if ((text->quoting == QUOTING_JSON && *raw == '\\') ||
                 (text->quoting == QUOTING_CSV && *raw == '"'))
            raw += 2;
        else
            raw = g_utf8_next_char(raw);
    }
    return (size_t)(raw - text->file->bytes);
}

static bool is_space(const char *at) {
    return *at != '\n' && g_unichar_isspace(g_utf8_get_char(at));
}

static bool add_word(GArray *words, const Text *text, const char *start, const char *end, GError **error) {
    g_autofree char *word = g_strndup(start, (size_t)(end - start));
    g_autofree char *folded = text_fold(word);
    gint64 number = 0;
    if (g_ascii_isdigit(word[*word == '+' || *word == '-'])) {
        if (!g_ascii_string_to_signed(word, 10, -STAT_LIMIT, STAT_LIMIT, &number, NULL))
            return fail_input(error, "found \"%s\"; expected a whole number up to %d", word, STAT_LIMIT);
        Site site = {};
        if (text->file)
            site = (Site){text->file, place_in_file(text, start + (*word == '+')), place_in_file(text, end)};
        words_add_number(words, (int)number, site);
    } else if (*folded && !g_strv_contains(fillers, folded)) {
        words_add(words, WORD_PLAIN, folded);
    }
    return true;
}

// A full stop ends a step, as ";" does, unless it is inside a word or a number.
static bool is_full_stop(const char *at) {
    return *at == '.' && (!at[1] || g_ascii_isspace(at[1]));
}

bool words_add_text(GArray *words, Text text, GError **error) {
    for (const char *at = text.characters, *end = NULL; *at; at = end) {
        end = g_utf8_next_char(at);
        if (words->len > WORD_LIMIT)
            return fail_input(error, "the text passes the limit of %d words", WORD_LIMIT);
        if (*at == '[') {
            end = strchr(at, ']');
            if (!end)
                return fail_input(error, "a card's name after \"[\" has no \"]\"");
            g_autofree char *name = g_strndup(at + 1, (size_t)(end++ - at - 1));
            words_add(words, WORD_CARD, g_strstrip(name));
        } else if (*at == '\n' || is_full_stop(at)) {
            words_add(words, WORD_SIGN, ";");
        } else if (strchr(signs, *at)) {
            words_add(words, WORD_SIGN, (char[]){*at, 0});
        } else if (!is_space(at)) {
            while (*end && *end != '[' && !strchr(signs, *end) && !is_space(end) && !is_full_stop(end))
                end = g_utf8_next_char(end);
            if (!add_word(words, &text, at, end, error))
                return false;
        }
    }
    return true;
}

Phrase phrase_of(const GArray *words) {
    const Word *first = (const Word *)words->data;
    return (Phrase){first, words->len ? first + words->len : first};
}

bool phrase_take(Phrase *phrase, const char *words) {
    const Word *at = phrase->at;
    for (; *words; at++) {
        if (at == phrase->end || at->text[0] != words[0] || at->kind == WORD_CARD)
            return false;
        size_t length = strcspn(words, " ");
        if (strncmp(at->text, words, length) != 0 || at->text[length])
            return false;
        words += length + (words[length] == ' ');
    }
    phrase->at = at;
    return true;
}

Phrase phrase_split(Phrase *phrase, const char *sign) {
    Phrase before = {phrase->at, phrase->end};
    for (int depth = 0; phrase->at < phrase->end; phrase->at++) {
        const Word *word = phrase->at;
        if (depth == 0 && phrase_take(phrase, sign))
            return (Phrase){before.at, word};
        if (word->kind == WORD_SIGN)
            depth += (strchr("({", *word->text) != NULL) - (strchr(")}", *word->text) != NULL);
    }
    return before;
}

bool phrase_has(Phrase phrase, const char *sign) {
    return phrase_split(&phrase, sign).end != phrase.end;
}
