// Open MPI's mpirun, as a program to start and to get rid of.
#pragma once

#include "common/error.h"

// Starts this program again as so many ranks on this machine, and returns mpirun's process, or 0 with an
// error. `arguments` are the words after the program's name. All the job's files go into the folder.
GPid mpirun_start(const char *folder, const char *socket_path, int ranks, const char *const *arguments,
                  GError **error);
// In one of those ranks, the arguments; else NULL.
GStrv mpirun_take_arguments(void);
// What that mpirun has printed, or NULL.
char *mpirun_read_log(const char *folder);

// Makes sure that a user's mpirun, if it is this rank's parent, ends soon: a hung worker would keep it for
// ever.
void mpirun_see_out(void);
