// Logs of games with the memory survey: one JSON object a line. docs/shanghai.md gives the format.
#pragma once

#include "worker/games/shanghai/match.h"

typedef enum { OUTCOME_CLEARED, OUTCOME_STUCK, OUTCOME_QUIT } Outcome;

// "human" and "synthetic"; NULL-terminated.
extern const char *const log_source_names[];

Outcome match_outcome(const Match *match);

void log_append_header(GString *out, const char *player, bool synthetic, const Board *board);
void log_append_move(GString *out, Move move);
void log_append_survey(GString *out, const bool *ticked, int kinds);
// A rating is from 1 to 5, or 0 for none.
void log_append_end(GString *out, Outcome outcome, int difficulty, int load);
// A finished match, whose player ticks what it recalls. `memory_rng` is what the match started with.
void log_append_simulated(GString *out, const char *player, const Match *match, Rng memory_rng,
                          int survey_moves);

// A move, with the survey that followed it, if any.
typedef struct {
    Move move;
    Kind kind;
    bool makes_half;
    bool *ticked; // by kind, or NULL
} LoggedMove;

typedef struct {
    char *player;
    bool synthetic, cleared;
    int tiles, kinds;
    LayoutRules rules;
    Position *positions;
    Kind *deal;
    LoggedMove *moves;
    int played;
    int surveyed, hits;   // half kinds over all surveys, and how many of them were ticked
    int difficulty, load; // ratings, or 0
} LoggedGame;

// A list of LoggedGame.
GPtrArray *logged_games_new(void);
// Appends a file's games, checking every move against the rules. A game without an end was quit.
bool log_read(GPtrArray *games, const char *path, const char *text, size_t size, GError **error);

// Totals over games.
typedef struct {
    int games, cleared;
    int64_t surveyed, hits;
    bool synthetic; // any of them is
} LogTotals;

void log_totals_add(LogTotals *totals, const LoggedGame *game);

// NaN if nothing was surveyed.
static inline double log_hit_rate(LogTotals totals) {
    return (double)totals.hits / (double)totals.surveyed;
}
