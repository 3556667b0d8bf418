// What the readers of the layout formats share.
#pragma once

#include "worker/games/shanghai/layout.h"
#include "worker/games/shanghai/lines.h"

enum { FARTHEST_COORDINATE = 100000 };

typedef struct {
    const char *wanted; // the board to read, or NULL for the only one
    GPtrArray *boards;  // the names met so far
    bool keeping;       // the current board is the one to read
    bool found;
    int count;
    Position positions[MAX_TILES];
} Reading;

// Starts one of the named boards of a collection.
void reading_begin_board(Reading *reading, const char *name);
// Fails, without naming the place, past the limit of tiles.
bool reading_add(Reading *reading, Position position, GError **error);

bool read_gnome_map(Reading *reading, const char *path, const char *text, GError **error);
bool read_mah(Reading *reading, const char *path, const char *text, GError **error);
