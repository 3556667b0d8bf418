// The socket between a local launcher and each rank that it started.
//
// Through it a rank gets the user's own standard streams, so mpirun never stands between them and the
// terminal; the launcher learns the master's true exit status; and every rank exits when the launcher's end
// closes, for whatever reason.
#pragma once

#include "common/error.h"

// The variable that holds the socket's path.
#define LIFELINE_VARIABLE "PLAYFARM_LIFELINE"

// What a rank writes, a byte at a time. Any smaller byte is its exit status.
enum { LIFELINE_MASTER = 'm', LIFELINE_WORKER = 'w', LIFELINE_STARTED = 's' };

int lifeline_listen(const char *path, GError **error);
// Accepts a rank and sends it this process's standard output and error.
int lifeline_accept(int listener, GPid *pid);

// A rank's end, or -1 if no launcher of ours started it.
int lifeline_connect(bool is_master);
void lifeline_say(int lifeline, int byte);
