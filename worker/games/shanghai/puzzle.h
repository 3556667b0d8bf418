// A layout with a deal, as people and files name its parts. Tiles are numbered from 1. A kind is the letter
// of its category (Characters, circles as O, Bamboo, Honours) and a number: C1, O5.
#pragma once

#include "common/json.h"
#include "worker/games/shanghai/layout.h"

typedef struct {
    char text[8];
} KindName;

KindName kind_name(int kind, int kinds);
// In either case; -1 if there is no such kind.
int kind_find(const char *name, int kinds);
bool kind_from_json(const Json *json, int kinds, Kind *kind, GError **error);

typedef struct {
    Layout *layout;
    Kind deal[MAX_TILES];
} Puzzle;

void puzzle_clear(Puzzle *puzzle);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Puzzle, puzzle_clear)

// Reads "tiles", [[x, y, level, kind], ...], and any "covering" from a deal file or a log's header.
// `numbered`, if not NULL, gets the tiles in the order listed. Clear the puzzle afterwards, even if this
// fails.
bool puzzle_from_json(Puzzle *puzzle, const Json *object, Tile *numbered, GError **error);
// The same from the text of a deal file.
bool puzzle_read(Puzzle *puzzle, const char *path, const char *text, size_t size, GError **error);

// Appends those members, on one line.
void puzzle_append_json(const Layout *layout, const Kind *deal, GString *out);
// A deal file. `solution` may be NULL; `members` is the JSON text, ending in a comma, of any to put first.
void puzzle_write(const Layout *layout, const Kind *deal, const Move *solution, const char *members,
                  GString *out);
