// Pig, the dice game, as a built-in game: the example of docs/adding-a-game.md. A player rolls and adds up
// the pips until they hold; a 1 loses the turn's sum. The first to the goal wins.
#include "common/game.h"

extern const GameType pig_game;

enum { PARAMETER_HEAD_START };
enum { COUNTER_TURNS = TALLY_STANDARD };
enum { MOST_TURNS = 10000 };

typedef struct {
    int goal, hold_at;
} Pig;

// A worker's scratch memory.
typedef struct {
    const Pig *game;
    int head_start;
} Table;

static const Field pig_fields[] = {
    {FIELD(Pig, goal, FIELD_INT, "The score that wins."), .low = 20, .high = 1000},
    {FIELD(Pig, hold_at, FIELD_INT, "The sum at which both players hold."), .low = 2, .high = 50},
    {},
};

static void *pig_open(const Json *settings, [[maybe_unused]] Inputs *inputs, Spec *spec, GError **error) {
    Pig game = {.goal = 50, .hold_at = 20};
    if (!fields_read(settings, pig_fields, &game, error))
        return NULL;
    spec_add_parameter(spec, (Parameter){.kind = PARAMETER_INTEGER, .original = 0, .low = 0, .high = 20},
                       "head_start");
    spec_add_scenario(spec, true, "first-second");
    spec_add_mean(spec, spec_add_counter(spec, "turns"), TALLY_GAMES, 1, "turns");
    return g_memdup2(&game, sizeof game);
}

static void *pig_start(const void *game, [[maybe_unused]] int worker, [[maybe_unused]] GError **error) {
    return g_memdup2(&(Table){.game = game}, sizeof(Table));
}

static const char *pig_prepare(void *data, const double *values, [[maybe_unused]] int scenario) {
    Table *table = data;
    table->head_start = (int)values[PARAMETER_HEAD_START];
    return table->head_start < table->game->goal ? NULL : "the head start reaches the goal";
}

static int play_turn(Rng *dice, int hold_at) {
    int sum = 0;
    while (sum < hold_at) {
        int pips = 1 + rng_below(dice, 6);
        if (pips == 1)
            return 0;
        sum += pips;
    }
    return sum;
}

// Returns the counter of the outcome.
static int play_game(const Table *table, Rng *dice, int64_t *turns) {
    int needed[] = {table->game->goal, table->game->goal - table->head_start};
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        int player = turn % 2;
        ++*turns;
        needed[player] -= play_turn(dice, MIN(table->game->hold_at, needed[player]));
        if (needed[player] <= 0)
            return player == 0 ? TALLY_WINS : TALLY_LOSSES;
    }
    return TALLY_DRAWS;
}

static bool pig_play(void *table, GameRange games, int64_t *tally, [[maybe_unused]] GError **error) {
    for (int64_t i = games.first; i < games.first + games.count; i++) {
        Rng dice = rng_for_game(games.key, i, 0);
        tally[play_game(table, &dice, &tally[COUNTER_TURNS])]++;
    }
    return true;
}

const GameType pig_game = {
    .name = "pig",
    .summary = "the dice game: find a fair head start for the second player",
    .rules_version = 1,
    .settings = pig_fields,
    .open = pig_open,
    .close = g_free,
    .start = pig_start,
    .stop = g_free,
    .prepare = pig_prepare,
    .play = pig_play,
};
