// Errors travel up as GError to the command, which prints them and turns the code into an exit status.
#pragma once

#include <glib.h>

#define PLAYFARM_ERROR g_quark_from_static_string("playfarm")

// Each code is also the exit status.
typedef enum {
    ERROR_FAILED = 1,  // the machine, a worker or a simulator let us down
    ERROR_INPUT = 2,   // the user can mend it: a config, a file, an option
    ERROR_STOPPED = 3, // a signal or the time limit ended the work early
} ErrorCode;

// A call rather than a literal, so that the macros below may also stand as statements.
static inline bool failed(void) {
    return false;
}

// Each sets the error from a printf format and gives false: `return fail_input(error, "...")`.
#define fail_run(error, ...) (g_set_error(error, PLAYFARM_ERROR, ERROR_FAILED, __VA_ARGS__), failed())
#define fail_input(error, ...) (g_set_error(error, PLAYFARM_ERROR, ERROR_INPUT, __VA_ARGS__), failed())

// Makes an error that a library has set into bad input.
static inline bool blame_input(GError **error) {
    if (error && *error) {
        (*error)->domain = PLAYFARM_ERROR;
        (*error)->code = ERROR_INPUT;
    }
    return false;
}
