// Writes each input to the file $FUZZ_FILE and runs the commands in $FUZZ_COMMANDS, one a line, for as long
// as they succeed. That reaches every reader as a user does, and plays what it accepts.
#include "tests/fuzz/fuzz.h"

#include "master/cli/commands.h"
#include "worker/games/algo/algo.h"
#include "worker/games/cards/cards.h"
#include "worker/games/kankeri/kankeri.h"
#include "worker/games/shanghai/shanghai.h"
#include "worker/games/synthetic/synthetic.h"
#include "worker/games/tbs/tbs.h"
#include "worker/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Not `external`, whose settings start programs. No seed has the keys that make `synthetic` sleep or crash.
static const GameType *const games[] = {&algo_game,      &cards_game, &kankeri_game, &shanghai_game,
                                        &synthetic_game, &tbs_game,   NULL};

// These take the C library's place: waiting for the disk would be most of the cost of an input.
int fsync([[maybe_unused]] int fd) {
    return 0;
}

int fdatasync([[maybe_unused]] int fildes) {
    return 0;
}

static bool run_line(const char *line) {
    g_auto(GStrv) arguments = NULL;
    if (!g_shell_parse_argv(line, NULL, &arguments, NULL))
        abort();
    g_autoptr(Worker) worker = worker_new(games, 0);
    g_autoptr(Farm) farm = farm_new(NULL, worker_responder(worker));
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Stop stop = {.deadline = g_get_monotonic_time() + G_USEC_PER_SEC / 5};
    Session session = {.games = games, .farm = farm, .stop = &stop, .captured = output};
    bool succeeded = commands_run(&session, (const char *const *)arguments, &error);
    if (succeeded == (error != NULL)) // a refusal must say why
        abort();
    if (error)
        g_printerr("%s\n", error->message);
    return succeeded;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!g_file_set_contents_full(g_getenv("FUZZ_FILE"), (const char *)data, (gssize)size,
                                  G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL))
        abort();
    (void)remove("fuzz.db");
    g_auto(GStrv) lines = g_strsplit(g_getenv("FUZZ_COMMANDS"), "\n", -1);
    for (char **line = lines; *line && run_line(*line);)
        line++;
    return 0;
}
