#include "worker/games/kankeri/present.h"

static void tell_training(const KankeriGame *game, const int64_t *tally, GString *out) {
    g_string_append(out, "Trained  Test wins  Entries A      B      C  Trust rows\n");
    for (int i = 0; i < game->checkpoint_count; i++) {
        const int64_t *counts = &tally[kankeri_checkpoint_counter(i, 0)];
        g_string_append_printf(out, "%7d %10d %10d %6d %6d %11d\n", game->checkpoints[i],
                               (int)counts[KANKERI_CHECKPOINT_WINS], (int)counts[0], (int)counts[1],
                               (int)counts[2], (int)counts[KANKERI_TRUST_ROWS]);
    }
}

static char letter_at(const KankeriWorld *world, const KankeriFrame *frame, KankeriPoint at) {
    int cell = kankeri_cell(at);
    for (int i = 0; i < world->level.map.player_count; i++)
        if ((frame->free >> i & 1) && kankeri_cell_of(frame->players[i]) == cell)
            return (char)('1' + i);
    if (kankeri_cell_of(frame->oni) == cell)
        return "^>v<"[kankeri_heading_of(frame->oni)];
    if (cell == world->can)
        return 'C';
    return (char)(kankeri_sighting(world, frame->oni, cell) ? ':' : kankeri_ground(&world->level.map, at));
}

static void draw_frame(const KankeriWorld *world, const KankeriFrame *frame, GString *out) {
    for (int y = 0; y < world->level.map.height; y++) {
        g_string_append(out, "    ");
        for (int x = 0; x < world->level.map.width; x++)
            g_string_append_c(out, letter_at(world, frame, (KankeriPoint){x, y}));
        g_string_append_c(out, '\n');
    }
}

static void tell_players(GString *out, unsigned players, const char *event) {
    for (; players; players &= players - 1)
        g_string_append_printf(out, "; player %d is %s", __builtin_ctz(players) + 1, event);
}

static void tell_step(const KankeriTrial *trial, int step, GString *out) {
    static const char *const actions[] = {"steps forward", "turns right", "turns left", "waits"};
    const KankeriFrame *before = &trial->chase.frames[step];
    const KankeriFrame *after = before + 1;
    unsigned caught = before->free & ~after->free;
    g_string_append_printf(out, "Step %d", step + 1);
    tell_players(out, (after->spotted | caught) & ~before->spotted, "spotted");
    g_string_append_printf(out, "; the oni %s", actions[after->action]);
    if (trial->oni.kind == KANKERI_ONI_LEARNER && trial->chase.record[step].followed != KANKERI_NO_MODULE)
        g_string_append_printf(out, ", trusting module %c", 'A' + trial->chase.record[step].followed);
    tell_players(out, caught, "caught");
    g_string_append(out, ".\n");
    draw_frame(&trial->world, after, out);
}

void kankeri_narrate_trial(KankeriTrial *trial, uint64_t key, int64_t index, GString *out) {
    static const char *const endings[] = {"Everyone is caught: the oni wins.",
                                          "The can is kicked: the oni loses.", "Time is up: the oni loses."};
    int64_t tally[KANKERI_FIRST_CHECKPOINT + KANKERI_MAX_CHECKPOINTS * KANKERI_CHECKPOINT_COUNTERS] = {};
    kankeri_trial_run(trial, key, index, tally);
    if (trial->oni.kind == KANKERI_ONI_LEARNER)
        tell_training(trial->game, tally, out);
    g_string_append_printf(out, "The oni wins %d of %d test games. This is the last of them.\n",
                           (int)tally[KANKERI_WINS], trial->game->tests);
    g_string_append(out,
                    "The oni is ^ > v or < and sees the cells marked with a colon; players are numbers.\n");
    draw_frame(&trial->world, &trial->chase.frames[0], out);
    for (int step = 0; step < trial->chase.steps; step++)
        tell_step(trial, step, out);
    g_string_append_printf(out, "%s\n", endings[trial->chase.end]);
}
