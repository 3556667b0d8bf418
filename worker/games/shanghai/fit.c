#include "worker/games/shanghai/fit.h"

#include "common/maths.h"

// A move that makes a kind half.
typedef struct {
    ForestExample example;
    int fold;
    int survey;        // the next one, from 0; -1 if there is none, or the kind is finished by then
    double prediction; // that it is stored, by a forest that has not seen its game
} Opening;

static double cross_entropy(double chance, bool happened, double clip) {
    return -maths_log(CLAMP(happened ? chance : 1 - chance, clip, 1 - clip));
}

// Returns whether the game has an example: an opening with a survey.
static bool list_openings(const LoggedGame *game, int fold, GArray *openings) {
    static const bool nothing[MAX_KINDS];
    const bool *last_ticked = nothing;
    bool any = false;
    for (int i = 0, surveys = 0; i < game->played; i++) {
        const LoggedMove *move = &game->moves[i];
        if (move->makes_half) {
            Opening opening = {{memory_situation(last_ticked, game->kinds, move->kind)}, fold, -1, 1};
            for (int j = i;
                 j < game->played && opening.survey < 0 && (j == i || game->moves[j].kind != move->kind); j++)
                if (game->moves[j].ticked) {
                    opening.example.stored = game->moves[j].ticked[move->kind];
                    opening.survey = surveys;
                    any = true;
                }
            g_array_append_val(openings, opening);
        }
        surveys += move->ticked != NULL;
        last_ticked = move->ticked ? move->ticked : last_ticked;
    }
    return any;
}

// Replays a game through the model. `*opening` goes through the game's openings; without one all are stored.
static double game_loss(const LoggedGame *game, const MemoryModel *model, const Opening **opening,
                        double clip) {
    Memory memory;
    memory_start(&memory, model, game->kinds);
    double loss = 0;
    for (int i = 0; i < game->played; i++) {
        const LoggedMove *move = &game->moves[i];
        if (move->makes_half)
            memory_store(&memory, move->kind, i + 1, 0, *opening ? (*opening)++->prediction : 1);
        else
            memory_drop(&memory, move->kind);
        memory_fade(&memory);
        for (int slot = 0; move->ticked && slot < memory.count; slot++)
            loss += cross_entropy(memory.slots[slot].presence * memory.slots[slot].strength,
                                  move->ticked[memory.slots[slot].kind], clip);
    }
    return loss;
}

static double grid_point(int index, double step) {
    return round(index * step * 1e9) / 1e9;
}

static Constants search_grid(const GPtrArray *games, const Opening *openings, const FitSettings *settings,
                             int64_t surveyed) {
    double step = settings->step;
    Constants best = {.loss = INFINITY};
    for (int point = 0; point < GRID_POINTS * GRID_POINTS; point++) {
        MemoryModel model = {grid_point(point / GRID_POINTS + 1, step),
                             grid_point(point % GRID_POINTS + 1, step)};
        const Opening *opening = openings;
        double loss = 0;
        for (guint i = 0; i < games->len; i++)
            loss += game_loss(games->pdata[i], &model, &opening, settings->clip) / (double)surveyed;
        if (loss < best.loss)
            best = (Constants){model.proactive, model.retroactive, loss};
    }
    return best;
}

// Trains on the examples outside one fold, and gives their share that was stored.
static Forest *train_without(const GArray *openings, int fold, int kinds, const FitSettings *settings,
                             double *share) {
    g_autofree ForestExample *examples = g_new(ForestExample, openings->len);
    int count = 0;
    int stored = 0;
    for (guint i = 0; i < openings->len; i++) {
        const Opening *opening = &g_array_index(openings, Opening, i);
        if (opening->survey >= 0 && opening->fold != fold) {
            examples[count++] = opening->example;
            stored += opening->example.stored;
        }
    }
    *share = (double)stored / count;
    Rng rng = rng_for_game(rng_key(settings->seed, "forest"), fold, 0);
    return forest_train(examples, count, kinds, settings->forest, &rng);
}

static void score_example(Fit *fit, const Opening *opening, double share, double clip) {
    fit->examples++;
    fit->forest_loss += cross_entropy(opening->prediction, opening->example.stored, clip);
    fit->constant_loss += cross_entropy(share, opening->example.stored, clip);
    g_array_set_size(fit->by_survey, MAX(fit->by_survey->len, (guint)opening->survey + 1));
    NewKinds *row = &g_array_index(fit->by_survey, NewKinds, opening->survey);
    row->kinds++;
    row->missed += !opening->example.stored;
    row->predicted += 1 - opening->prediction;
}

static void cross_validate(Fit *fit, GArray *openings, int kinds, const FitSettings *settings) {
    for (int fold = 0; fold < FOLDS; fold++) {
        double share = 0;
        g_autoptr(Forest) forest = train_without(openings, fold, kinds, settings, &share);
        for (guint i = 0; i < openings->len; i++) {
            Opening *opening = &g_array_index(openings, Opening, i);
            if (opening->fold != fold)
                continue;
            opening->prediction = forest_predict(forest, opening->example.input);
            if (opening->survey >= 0)
                score_example(fit, opening, share, settings->clip);
        }
    }
    fit->forest_loss /= fit->examples;
    fit->constant_loss /= fit->examples;
}

void fit_games(Fit *fit, const GPtrArray *games, const FitSettings *settings) {
    *fit = (Fit){.by_survey = g_array_new(FALSE, TRUE, sizeof(NewKinds))};
    g_autoptr(GArray) openings = g_array_new(FALSE, FALSE, sizeof(Opening));
    int games_with_examples = 0;
    for (guint i = 0; i < games->len; i++) {
        log_totals_add(&fit->totals, games->pdata[i]);
        games_with_examples += list_openings(games->pdata[i], games_with_examples % FOLDS, openings);
    }
    fit->forgetting = search_grid(games, NULL, settings, fit->totals.surveyed);
    if (games_with_examples < 2)
        return;
    int kinds = ((const LoggedGame *)games->pdata[0])->kinds;
    double share = 0;
    cross_validate(fit, openings, kinds, settings);
    fit->forest = train_without(openings, FOLDS, kinds, settings, &share);
    fit->together = search_grid(games, &g_array_index(openings, Opening, 0), settings, fit->totals.surveyed);
}

void fit_clear(Fit *fit) {
    g_clear_pointer(&fit->forest, forest_free);
    g_clear_pointer(&fit->by_survey, g_array_unref);
}
