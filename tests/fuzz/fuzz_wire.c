// Each input is a message to a worker that has been briefed, and a worker's answer to the master.
#include "tests/fuzz/fuzz.h"

#include "master/farm/farm.h"
#include "worker/games/synthetic/synthetic.h"
#include "worker/worker.h"

#include <string.h>

static const char config[] = "{\"game\": {\"name\": \"synthetic\", \"parameters\": 2, \"scenarios\": 2}}";

static void answer_with_input(void *input, [[maybe_unused]] const GByteArray *message, GByteArray *reply) {
    Reader *reader = input;
    bytes_put(g_byte_array_set_size(reply, 0), reader->at, reader->left);
}

static bool give_up([[maybe_unused]] void *context, GError **error) {
    return fail_run(error, "the answer was ignored");
}

static bool play_nothing([[maybe_unused]] void *table, [[maybe_unused]] GameRange games,
                         [[maybe_unused]] int64_t *tally, [[maybe_unused]] GError **error) {
    return true;
}

static void fuzz_master(const Recipe *recipe, const GameType *const *games, Reader input) {
    g_autoptr(Json) json = recipe_parse(recipe, NULL);
    Game game = {};
    recipe_open_game(recipe, json, games, &game, NULL);
    g_autofree int64_t *tally = g_new0(int64_t, game.spec.counter_count);
    g_autoptr(Work) work = work_new(&game.spec, PURPOSE_SEARCH);
    g_autoptr(Farm) farm = farm_new(NULL, (Responder){&input, answer_with_input});
    work_add(work, game.spec.space.original, 1, 0, 1, tally);
    farm_use(farm, recipe, &game.spec, 1);
    farm_play(farm, work, (Watch){give_up, NULL}, NULL);
    game_clear(&game);
}

static void fuzz_worker(const Recipe *recipe, const GameType *const *games, Reader input) {
    g_autoptr(Worker) worker = worker_new(games, 0);
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_autoptr(GByteArray) reply = g_byte_array_new();
    Responder responder = worker_responder(worker);
    bytes_put_int(message, MESSAGE_RECIPE);
    bytes_put_int(message, 1);
    recipe_encode(recipe, message);
    responder.answer(worker, message, reply);
    bytes_put(g_byte_array_set_size(message, 0), input.at, input.left);
    responder.answer(worker, message, reply);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GameType instant = synthetic_game; // a sound message may ask for 2^62 games
    instant.play = play_nothing;
    const GameType *const games[] = {&instant, NULL};
    g_autoptr(Recipe) recipe = recipe_new("fuzz.json", config, strlen(config), false);
    fuzz_master(recipe, games, (Reader){data, size});
    fuzz_worker(recipe, games, (Reader){data, size});
    return 0;
}
