// The option -j, which decides how the program starts and so is read before any command sees its options.
#pragma once

#include "common/error.h"

// Returns the other arguments, NULL-terminated. Without the option, `*workers` is the number of cores.
const char **jobs_take_option(const char *const *arguments, int *workers, GError **error);
