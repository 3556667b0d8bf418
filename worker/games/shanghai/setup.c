#include "worker/games/shanghai/setup.h"

#include "common/text.h"
#include "worker/games/shanghai/deal.h"
#include "worker/games/shanghai/layout_file.h"
#include "worker/games/shanghai/memory_file.h"

typedef struct {
    const Json *weak, *strong;
    int plays;
    double high, low;
} GradingSettings;

typedef struct {
    const Json *layout, *deal, *scenarios, *memories;
    const char *board;
    LayoutRules rules;
    int deals, shuffles, max_conflicts, fillings, survey_moves;
    int64_t deal_seed;
    double noise;
    GradingSettings grading;
} Settings;

static const char *const deals_names[] = {"one", "random", NULL};
static const char *const job_names[] = {"exact", "classes", NULL}; // from JOB_EXACT on
const char *const deal_class_names[] = {"too_easy", "too_hard", "unfair", "rewards_skill", "middle"};

static const Field grading_fields[] = {
    {FIELD(GradingSettings, weak, FIELD_STRING, "The weak player.")},
    {FIELD(GradingSettings, strong, FIELD_LIST, "The strong players, who must all be high, or all low.")},
    {FIELD(GradingSettings, plays, FIELD_INT,
           "Tries of each player at each deal in the scenario \"classes\"."),
     .low = 1, .high = 100000},
    {FIELD(GradingSettings, high, FIELD_REAL, "The least clear rate that is high."), .high = 1},
    {FIELD(GradingSettings, low, FIELD_REAL, "The greatest clear rate that is low."), .high = 1},
    {},
};

const Field shanghai_setup_fields[] = {
    {FIELD(Settings, layout, FIELD_STRING, "\"study80\", \"turtle\" or a layout file.")},
    {FIELD(Settings, board, FIELD_TEXT, "Which layout to take from a file that holds several.")},
    {"covering", FIELD_CHOICE, offsetof(Settings, rules.covering),
     "Whether a tile covers those on any lower level, or only on the next.", .choices = covering_names},
    {"open_faces", FIELD_BOOL, offsetof(Settings, rules.open_faces),
     "Whether players see covered faces too."},
    {"cover_weight", FIELD_INT, offsetof(Settings, rules.cover_weight),
     "What each tile that it covers adds to a tile's weight.", .high = 100},
    {FIELD(Settings, deals, FIELD_CHOICE,
           "Whether all games play one deal, which a search evolves, or each a random one."),
     .choices = deals_names},
    {FIELD(Settings, deal, FIELD_STRING, "A deal file: the original deal, with its layout.")},
    {FIELD(Settings, deal_seed, FIELD_INT64, "Picks the original deal if no file gives it."), .high = 1e15},
    {FIELD(Settings, scenarios, FIELD_LIST,
           "Players such as \"strong-poor\" and, for random deals, \"exact\" and \"classes\".")},
    {FIELD(Settings, memories, FIELD_MAP, "By name: further memory models, or files that hold them.")},
    {FIELD(Settings, grading, FIELD_OBJECT, "How deals are classified."), .fields = grading_fields},
    {FIELD(Settings, fillings, FIELD_INT, "Guesses at the hidden faces for each move of the strong solver."),
     .low = 1, .high = MAX_FILLINGS},
    {FIELD(Settings, noise, FIELD_REAL, "The noise on pair weights in the strong solver's play-outs."),
     .high = MAX_NOISE},
    {FIELD(Settings, survey_moves, FIELD_INT, "Moves between two memory surveys."), .low = 1,
     .high = MAX_TILES},
    {FIELD(Settings, shuffles, FIELD_INT, "Uniform deals to try before building a solvable one."),
     .high = 100000},
    {FIELD(Settings, max_conflicts, FIELD_INT,
           "Dead ends after which the exact solver leaves a deal undecided."),
     .low = 1, .high = 65000},
    {},
};

static bool read_deal_file(Setup *setup, const Settings *settings, Inputs *inputs, GError **error) {
    if (settings->layout || settings->board || settings->rules.covering || settings->deals == DEALS_RANDOM)
        return json_fail(
            settings->deal, error,
            "a deal file brings its own layout and is one deal; leave out \"layout\", \"board\", "
            "\"covering\" and \"deals\"");
    const Input *file = inputs_read(inputs, settings->deal, error);
    if (!file || !puzzle_read(&setup->puzzle, file->path, file->bytes, file->size, error))
        return false;
    LayoutRules rules = settings->rules;
    rules.covering = setup->puzzle.layout->rules.covering;
    layout_set_rules(setup->puzzle.layout, rules);
    g_autofree Solver *solver = solver_new(setup->puzzle.layout, setup->max_conflicts);
    Verdict verdict = solver_solve(solver, setup->puzzle.deal, NULL, 0);
    setup->given_conflicts = solver_conflicts(solver);
    return verdict == SOLVABLE ||
           json_fail(settings->deal, error, "%s %s", file->path,
                     verdict == UNSOLVABLE ? "cannot be cleared"
                                           : "is not proven solvable within \"max_conflicts\"");
}

static bool read_layout(Setup *setup, const Settings *settings, Inputs *inputs, GError **error) {
    setup->puzzle.layout = layout_built_in(settings->layout ? settings->layout->string : "study80");
    if (setup->puzzle.layout)
        return !settings->board ||
               fail_input(error, "game.board chooses from a layout file, and game.layout names none");
    const Input *file = inputs_read(inputs, settings->layout, error);
    if (file)
        setup->puzzle.layout = layout_read(file->path, file->bytes, file->size, settings->board, error);
    return setup->puzzle.layout != NULL;
}

static bool read_puzzle(Setup *setup, const Settings *settings, Inputs *inputs, GError **error) {
    if (settings->deal)
        return read_deal_file(setup, settings, inputs, error);
    if (!read_layout(setup, settings, inputs, error))
        return false;
    Puzzle *puzzle = &setup->puzzle;
    layout_set_rules(puzzle->layout, settings->rules);
    g_autofree Solver *solver = solver_new(puzzle->layout, setup->max_conflicts);
    Rng rng = {rng_key((uint64_t)settings->deal_seed, "deal")};
    // With random deals this one only shows that the layout can be cleared.
    int shuffles = setup->deals == DEALS_RANDOM ? 0 : setup->shuffles;
    return deal_solvable(puzzle->layout, solver, shuffles, &rng, puzzle->deal, error) ||
           (settings->layout && json_locate_error(settings->layout, error));
}

static bool read_memories(Setup *setup, const Json *memories, Inputs *inputs, GError **error) {
    int kinds = setup->puzzle.layout->kinds;
    setup->memories = g_new0(MemoryModel, memories ? memories->count : 0);
    JSON_EACH (json, memories) {
        if (fields_is_comment(json))
            continue;
        MemoryModel *model = &setup->memories[setup->memory_names->len];
        g_ptr_array_add(setup->memory_names, json->key);
        if (json->type != JSON_STRING) {
            if (!memory_from_json(model, json, kinds, error))
                return false;
            continue;
        }
        const Input *file = inputs_read(inputs, json, error);
        if (!file || !memory_read(model, file->path, file->bytes, file->size, kinds, error))
            return false;
    }
    return true;
}

// The config's own memories come first, so that they can replace the built-in ones.
static bool find_player(const Setup *setup, const char *name, Player *player, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_copy(setup->memory_names, NULL, NULL);
    int own = (int)names->len;
    for (const char *const *built_in = built_in_memory_names; *built_in; built_in++)
        g_ptr_array_add(names, (char *)*built_in);
    g_ptr_array_add(names, NULL);
    const char *const *memory_names = (const char *const *)names->pdata;
    g_auto(GStrv) parts = g_strsplit(name, "-", 2);
    if (g_strv_length(parts) != 2)
        return fail_input(error, "\"%s\" is not a solver and a memory, such as \"strong-poor\"", name);
    int style = text_find(parts[0], solver_style_names);
    int memory = text_find(parts[1], memory_names);
    if (style < 0 || memory < 0) {
        g_autofree char *suggestion =
            style < 0 ? text_suggest(parts[0], solver_style_names) : text_suggest(parts[1], memory_names);
        return fail_input(error, "no %s is named \"%s\"; %s", style < 0 ? "solver" : "memory",
                          parts[style >= 0], suggestion);
    }
    *player = (Player){g_strconcat(solver_style_names[style], "-", memory_names[memory], NULL), (Style)style,
                       memory < own ? &setup->memories[memory] : &built_in_memories[memory - own]};
    return true;
}

static bool read_player(const Setup *setup, const Json *json, Player *player, GError **error) {
    return json_expect(json, JSON_STRING, error) &&
           (find_player(setup, json->string, player, error) || json_locate_error(json, error));
}

static bool read_grading(Setup *setup, const GradingSettings *given, const Json *json, GError **error) {
    Grading *grading = &setup->grading;
    *grading = (Grading){.plays = given->plays, .high = given->high, .low = given->low};
    if (given->low >= given->high)
        return json_fail(json, error, "\"low\" must be below \"high\"");
    if (given->strong && (given->strong->count < 1 || given->strong->count > MAX_STRONG_PLAYERS))
        return json_fail(given->strong, error, "expected 1 to %d players", MAX_STRONG_PLAYERS);
    JSON_EACH (strong, given->strong)
        if (!read_player(setup, strong, &grading->strong[grading->strong_count++], error))
            return false;
    if (!given->strong) {
        find_player(setup, "strong-good", &grading->strong[grading->strong_count++], NULL);
        find_player(setup, "strong-poor", &grading->strong[grading->strong_count++], NULL);
    }
    return given->weak ? read_player(setup, given->weak, &grading->weak, error)
                       : find_player(setup, "weak-poor", &grading->weak, error);
}

static bool read_jobs(Setup *setup, const Json *scenarios, GError **error) {
    for (int i = -1; !scenarios && i < setup->grading.strong_count; i++) {
        Job job = {JOB_PLAY, i < 0 ? setup->grading.weak : setup->grading.strong[i]};
        job.player.name = g_strdup(job.player.name);
        g_array_append_val(setup->jobs, job);
    }
    JSON_EACH (json, scenarios) {
        int special = json->string ? text_find(json->string, job_names) : -1;
        Job job = {special < 0 ? JOB_PLAY : (JobKind)(JOB_EXACT + special)};
        if (special >= 0 && setup->deals != DEALS_RANDOM)
            return json_fail(json, error, "this scenario deals its own tiles; set \"deals\" to \"random\"");
        if (special >= 0)
            job.player.name = g_strdup(job_names[special]);
        else if (!read_player(setup, json, &job.player, error))
            return false;
        g_array_append_val(setup->jobs, job);
    }
    return true;
}

Setup *shanghai_setup_open(const Json *json, Inputs *inputs, GError **error) {
    Settings settings = {.rules.cover_weight = DEFAULT_COVER_WEIGHT,
                         .shuffles = DEFAULT_SHUFFLES,
                         .max_conflicts = DEFAULT_MAX_CONFLICTS,
                         .fillings = DEFAULT_FILLINGS,
                         .noise = DEFAULT_NOISE,
                         .survey_moves = DEFAULT_SURVEY_MOVES,
                         .grading = {.plays = 100, .high = 0.7, .low = 0.3}};
    if (!fields_read(json, shanghai_setup_fields, &settings, error))
        return NULL;
    Setup *setup = g_new(Setup, 1);
    *setup = (Setup){.deal_was_given = settings.deal != NULL,
                     .deals = (Deals)settings.deals,
                     .shuffles = settings.shuffles,
                     .max_conflicts = settings.max_conflicts,
                     .fillings = settings.fillings,
                     .survey_moves = settings.survey_moves,
                     .noise = settings.noise,
                     .jobs = g_array_new(FALSE, FALSE, sizeof(Job)),
                     .memory_names = g_ptr_array_new()};
    if (!read_puzzle(setup, &settings, inputs, error) ||
        !read_memories(setup, settings.memories, inputs, error) ||
        !read_grading(setup, &settings.grading, json_get(json, "grading"), error) ||
        !read_jobs(setup, settings.scenarios, error)) {
        shanghai_setup_free(setup);
        return NULL;
    }
    for (int kind = 0; kind < setup->puzzle.layout->kinds; kind++) {
        setup->kind_texts[kind] = kind_name(kind, setup->puzzle.layout->kinds);
        setup->kind_names[kind] = setup->kind_texts[kind].text;
    }
    return setup;
}

void shanghai_setup_free(Setup *setup) {
    for (guint i = 0; i < setup->jobs->len; i++)
        g_free(setup_job(setup, (int)i)->player.name);
    g_array_unref(setup->jobs);
    g_free(setup->grading.weak.name);
    for (int i = 0; i < setup->grading.strong_count; i++)
        g_free(setup->grading.strong[i].name);
    for (guint i = 0; i < setup->memory_names->len; i++)
        memory_model_clear(&setup->memories[i]);
    g_free(setup->memories);
    g_ptr_array_unref(setup->memory_names);
    puzzle_clear(&setup->puzzle);
    g_free(setup);
}

DealClass grading_classify(const Grading *grading, double weak, const double *strong) {
    bool strong_high = true;
    bool strong_low = true;
    for (int i = 0; i < grading->strong_count; i++) {
        strong_high &= strong[i] >= grading->high;
        strong_low &= strong[i] <= grading->low;
    }
    if (weak >= grading->high)
        return strong_high ? CLASS_TOO_EASY : strong_low ? CLASS_UNFAIR : CLASS_MIDDLE;
    if (weak <= grading->low)
        return strong_high ? CLASS_REWARDS_SKILL : strong_low ? CLASS_TOO_HARD : CLASS_MIDDLE;
    return CLASS_MIDDLE;
}
