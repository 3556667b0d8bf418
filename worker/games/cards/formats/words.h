// The words of the short effect language, with the place in the file of every number among them.
#pragma once

#include "worker/games/cards/card_set.h"

typedef enum { QUOTING_NONE, QUOTING_CSV, QUOTING_JSON } Quoting;

// A string from a file. `start` is where its first character is written.
typedef struct {
    const char *characters;
    const Input *file;
    size_t start;
    Quoting quoting;
} Text;

typedef enum { WORD_PLAIN, WORD_NUMBER, WORD_CARD, WORD_SIGN } WordKind;

typedef struct {
    WordKind kind;
    char *text; // in folded case, unless it is a card's name
    int number;
    Site site;
} Word;

// A list of Word.
GArray *words_new(void);
// Leaves out words that only make a phrase read well. A line break becomes ";".
bool words_add_text(GArray *words, Text text, GError **error);
void words_add(GArray *words, WordKind kind, const char *text);
void words_add_number(GArray *words, int number, Site site);

// The words that are left to read.
typedef struct {
    const Word *at, *end;
} Phrase;

Phrase phrase_of(const GArray *words);
// Moves past `words`, which are separated by spaces, if they come next.
bool phrase_take(Phrase *phrase, const char *words);
// Cuts off and gives what comes before the first `sign` outside brackets, or everything.
Phrase phrase_split(Phrase *phrase, const char *sign);
bool phrase_has(Phrase phrase, const char *sign);
