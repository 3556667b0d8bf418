// Games that are wanted, and how far they have got.
#pragma once

#include "common/bytes.h"
#include "common/spec.h"

// Games of one individual in one scenario.
typedef struct {
    const double *values;
    int scenario;
    int64_t first, count;
    int64_t *tally;   // the scenario's part of the asker's tally, to which the games are added
    char *infeasible; // the game's reason, if it refused the individual
} Request;

enum { MOST_VICTIMS = 3 };

// Part of a request.
typedef struct {
    int request;
    int victim_count;
    int victims[MOST_VICTIMS]; // workers that fell silent while they held it
    int64_t first, count;
} Batch;

typedef struct {
    const Spec *spec;
    Purpose purpose;
    GArray *requests;
    GArray *waiting; // batches; those before `next` have been handed out
    guint next;
    int64_t games_wanted, games_played;
    bool spoiled; // an answer was only partly added, so the tallies must not be saved
} Work;

Work *work_new(const Spec *spec, Purpose purpose);
void work_free(Work *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Work, work_free)
void work_reset(Work *work, Purpose purpose);

// Asks for games. The values and the whole tally, which starts at zero, must outlive the work.
void work_add(Work *work, const double *values, int scenario, int64_t first, int64_t count,
              int64_t *whole_tally);

static inline Request *work_request(const Work *work, int index) {
    return &g_array_index(work->requests, Request, index);
}

// Which games a batch is, and the options with which `simulate` plays them again.
char *work_describe(const Work *work, const Batch *batch, uint64_t seed);

// Saves the tallies so far and what is left to play, which includes the batches that workers now hold.
void work_save(const Work *work, const GArray *held, GByteArray *out);
// Takes up what was saved, if it was saved from the same requests.
bool work_restore(Work *work, const GByteArray *saved, GError **error);
