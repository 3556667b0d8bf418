// Each input is an external simulator's reply, in both of its forms. No simulator is started.
#include "tests/fuzz/fuzz.h"

#include "worker/games/external/external.h"
#include "worker/games/external/protocol.h"

#include <stdlib.h>
#include <string.h>

static const char settings[] =
    "{\"command\": [\"true\"], \"two_sided\": true,"
    " \"parameters\": {\"x\": {\"type\": \"integer\", \"original\": 1, \"range\": [0, 2]}},"
    " \"numbers\": {\"turns\": {\"type\": \"integer\"}, \"close\": {\"type\": \"flag\"}, \"score\": "
    "{\"type\": \"real\"}}}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Json) json = json_parse(settings, strlen(settings), "fuzz.json", NULL);
    g_autoptr(Inputs) inputs = inputs_new(true);
    Game game = {};
    if (!game_open(&game, &external_game, json, inputs, NULL))
        abort();
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_autofree int64_t *tally = g_new0(int64_t, game.spec.counter_count);
    g_autoptr(GError) reply_error = NULL;
    g_autoptr(GError) result_error = NULL;
    GameJob job = {.values = game.spec.space.original, .games = {.count = 2}, .tally = tally};
    protocol_take_replies(game.state, text, 1, (GameJob[]){job, job}, 2, &reply_error);
    job.games.count = 1;
    protocol_take_result(game.state, text, &job, &result_error);
    game_clear(&game);
    return 0;
}
