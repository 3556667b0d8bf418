// Progress on standard error: a bar on a terminal, plain lines in a log.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    // What to show; set them at will.
    const char *activity;
    int64_t generation;  // 0: none
    double best_fitness; // NaN: none
    int64_t games, games_planned;
    // The rest is its own.
    int columns; // 0: not a terminal
    gint64 started, shown;
    int64_t games_at_start;
    bool on_screen;
} Progress;

// `games` are done already, and do not count towards the speed.
Progress progress_start(const char *activity, int64_t games, int64_t games_planned);
// Shows it, if that is due.
void progress_update(Progress *progress);
// Shows where it ended, in a line that stays.
void progress_end(Progress *progress);
// Appends a time as people say it: "0.4 s", "3 min 20 s".
void append_duration(GString *out, double seconds);
