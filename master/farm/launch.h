// Local runs: the user's process starts the ranks with mpirun, watches over them, and leaves none behind.
#pragma once

#include "common/error.h"

enum { MOST_LOCAL_WORKERS = 1000 };

// Runs this program again as a master and workers, and returns the master's exit status, or -1 with an error.
// `arguments` are the words after the program's name.
int launch_locally(int workers, const char *const *arguments, GError **error);
// In a rank of such a launch, those arguments; else NULL.
GStrv launch_take_arguments(void);
// The cores that this process may use.
int launch_default_workers(void);
// Makes sure that a user's mpirun, if it is this rank's parent, ends soon: a hung worker would keep it for
// ever.
void launch_see_mpirun_out(void);
