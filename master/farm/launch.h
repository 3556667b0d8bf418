// Local runs: the user's process starts the ranks with mpirun, watches over them, and leaves none behind.
#pragma once

#include "common/error.h"

enum { MOST_LOCAL_WORKERS = 1000 };

// Runs this program again as a master and workers, and returns the master's exit status, or -1 with an error.
// `arguments` are the words after the program's name.
int launch_locally(int workers, const char *const *arguments, GError **error);
// The cores that this process may use.
int launch_default_workers(void);
