#include "worker/games/kankeri/settings.h"

#include "worker/games/kankeri/map.h"

typedef struct {
    const Json *map, *rules, *learner;
    KankeriTune tune;
    int training, tests;
    bool curve;
} Settings;

static const char *const capture_names[] = {"stand", "enter", NULL};
static const char *const distance_names[] = {"manhattan", "path", NULL};
static const char *const untried_names[] = {"zero", "ignore", NULL};
static const char *const credit_names[] = {"once", "every", NULL};
static const char *const tune_names[] = {"both", "learner", "level", NULL};

#define HABIT(name, help_text)                                                                               \
    {#name, FIELD_INT, offsetof(KankeriLevel, habits.name), help_text, .low = 1, .high = 100}

const Field kankeri_rule_fields[] = {
    {FIELD(KankeriLevel, view_reach, FIELD_INT, "Cells that the oni sees to either side of straight ahead."),
     .high = KANKERI_MAX_VIEW_REACH},
    {FIELD(KankeriLevel, view_depth, FIELD_INT, "Cells that the oni sees ahead."), .low = 1,
     .high = KANKERI_MAX_VIEW_DEPTH},
    {FIELD(KankeriLevel, occlusion, FIELD_BOOL, "Whether walls and obstacles hide what is behind them.")},
    {FIELD(KankeriLevel, capture, FIELD_CHOICE,
           "Whether the oni catches by being on the can or by entering it."),
     .choices = capture_names},
    HABIT(approach, "A player's weight for a step toward the can; other actions weigh 1."),
    HABIT(aim, "A player's weight for turning toward the can."),
    HABIT(lurk, "A player's weight for waiting beside an obstacle."),
    {FIELD(KankeriLevel, distance, FIELD_CHOICE, "How distance from the can is measured."),
     .choices = distance_names},
    {FIELD(KankeriLevel, blocking, FIELD_BOOL, "Whether characters stand in each other's way.")},
    {FIELD(KankeriLevel, memory, FIELD_INT, "Steps for which a player stays spotted; 0 is the whole game."),
     .high = KANKERI_MAX_STEPS},
    {FIELD(KankeriLevel, max_steps, FIELD_INT, "Steps after which the oni has lost."), .low = 1,
     .high = KANKERI_MAX_STEPS},
    {},
};

#define SENSE(letter, module, name, help_text)                                                               \
    {letter "_" #name, FIELD_BOOL, offsetof(KankeriLearning, senses[module].name),                           \
     "Module " letter " sees " help_text}
#define SENSES(letter, module)                                                                               \
    SENSE(letter, module, distance, "the distance from the can."),                                           \
        SENSE(letter, module, players, "how many players are left."),                                        \
        SENSE(letter, module, spotted, "whether a player is spotted and not yet caught."),                   \
        SENSE(letter, module, bearing, "on which side the can lies."),                                       \
        SENSE(letter, module, heading, "the oni's compass heading.")

const Field kankeri_learner_fields[] = {
    {FIELD(KankeriLearning, win_reward, FIELD_REAL, "The reward for a win."), .high = 100},
    {FIELD(KankeriLearning, loss_reward, FIELD_REAL, "The reward for a loss."), .low = -100},
    {FIELD(KankeriLearning, discount, FIELD_REAL, "The reward's factor for each step back from the end."),
     .high = 1},
    {FIELD(KankeriLearning, exploration, FIELD_REAL, "The share of training steps that act at random."),
     .high = 1},
    {FIELD(KankeriLearning, untried, FIELD_CHOICE,
           "Whether an action without an entry scores 0 or is ignored."),
     .choices = untried_names},
    {FIELD(KankeriLearning, credit, FIELD_CHOICE,
           "Whether an entry is rewarded once a game or for every use."),
     .choices = credit_names},
    SENSES("a", 0),
    SENSES("b", 1),
    SENSES("c", 2),
    {},
};

const Field kankeri_game_fields[] = {
    {FIELD(Settings, map, FIELD_STRING, "The map's file."), .required = true},
    {FIELD(Settings, rules, FIELD_ANY, "The rules, or a file that holds them."),
     .fields = kankeri_rule_fields},
    {FIELD(Settings, learner, FIELD_ANY, "The learner's settings, or a file that holds them."),
     .fields = kankeri_learner_fields},
    {FIELD(Settings, tune, FIELD_CHOICE, "What a search may change."), .choices = tune_names},
    {FIELD(Settings, training, FIELD_INT, "Games in one training."), .low = 1, .high = KANKERI_MAX_TRAINING},
    {FIELD(Settings, tests, FIELD_INT, "Games in one test."), .low = 1, .high = KANKERI_MAX_TESTS},
    {FIELD(Settings, curve, FIELD_BOOL, "Test after 10, 20, 50, ... games too, not only before and after.")},
    {},
};

static void plan_checkpoints(KankeriGame *game, const Settings *settings) {
    static const int series[] = {1, 2, 5};
    game->checkpoints[game->checkpoint_count++] = 0;
    for (int decade = 10; settings->curve && decade < settings->training; decade *= 10)
        for (size_t i = 0; i < G_N_ELEMENTS(series) && series[i] * decade < settings->training; i++)
            game->checkpoints[game->checkpoint_count++] = series[i] * decade;
    game->checkpoints[game->checkpoint_count++] = settings->training;
}

bool kankeri_read_settings(KankeriGame *game, const Json *json, Inputs *inputs, GError **error) {
    Settings settings = {.training = 10000, .tests = 1000, .curve = true};
    if (!fields_read(json, kankeri_game_fields, &settings, error))
        return false;
    *game = (KankeriGame){
        .map_file = inputs_read(inputs, settings.map, error),
        .level = {.view_reach = 1, .view_depth = 5, .habits = {4, 4, 3}, .max_steps = 300},
        .learning = {.win_reward = 1,
                     .loss_reward = -1,
                     .discount = 1,
                     .senses = {{.distance = true}, {.players = true}, {.spotted = true}}},
        .tune = settings.tune,
        .tests = settings.tests,
    };
    plan_checkpoints(game, &settings);
    return game->map_file && kankeri_map_parse(game->map_file, &game->level.map, error) &&
           tunable_read(settings.rules, inputs, kankeri_rule_fields, &game->level, error) &&
           tunable_read(settings.learner, inputs, kankeri_learner_fields, &game->learning, error);
}
