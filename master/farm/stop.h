// Being asked to stop: Ctrl-C, SIGTERM, SIGUSR1, SIGHUP or a time limit.
#pragma once

#include "common/error.h"

#include <signal.h>

typedef struct {
    int signal;      // the first that came, or 0; written by another thread
    gint64 started;  // on the monotonic clock
    gint64 deadline; // likewise, or 0
} Stop;

// Blocks those signals, and returns their set. Call it before any thread starts. A worker leaves them
// blocked: if it died of mpirun's SIGTERM, mpirun would kill the master before it could save.
sigset_t stop_block_signals(void);
// Starts a thread that records them, for as long as the process lives. A second Ctrl-C ends the process at
// once.
void stop_listen(Stop *stop);
// Takes seconds, or a number with s, m, h or d, or [H:]MM:SS, from when the program started.
bool stop_set_time_limit(Stop *stop, const char *text, GError **error);
// False, with ERROR_STOPPED, once asked.
bool stop_check(const Stop *stop, GError **error);
