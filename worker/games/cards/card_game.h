// The opened game, which the files of this folder share.
#pragma once

#include "common/game.h"
#include "worker/games/cards/card_set.h"
#include "worker/games/cards/engine/engine.h"

typedef enum { TUNE_COST, TUNE_ATTACK, TUNE_HEALTH, TUNE_EFFECTS, TUNE_COPIES, TUNE_COUNT } Tunable;

// A deck as scenarios use it.
typedef struct {
    Deck deck; // it owns a reference to the copies
    double weights[WEIGHT_COUNT];
    int first_weight; // the parameter of the first weight, or NO_PARAMETER
} Lineup;

// One scenario.
typedef struct {
    int lineups[2]; // by seat; the first-named deck has seat 0
    PlayerKind players[2];
    int card_counters[2]; // by seat, where the counters of its first card start; 0 without card metrics
} Pairing;

typedef struct {
    int short_turns, long_turns, undrawn_turn;
} Thresholds;

typedef struct {
    CardSet *set;
    Rules rules;
    Thresholds thresholds;
    int playouts;
    int reach; // of a card's parameter, in steps
    bool aims_before_deaths;
    bool card_metrics;
    bool names_players; // scenarios' names say who plays
    bool tuned[TUNE_COUNT];
    GArray *lineups;
    GArray *pairings;
    int built;       // the lineup whose list is the genome, or -1. It has a line for every card of the pool
    int coached;     // the lineup whose player is tuned, or -1
    int most_copies; // of a card in that list
} CardGame;

static inline Lineup *lineup_at(const CardGame *game, int index) {
    return &g_array_index(game->lineups, Lineup, index);
}

static inline const Pairing *pairing_at(const CardGame *game, int scenario) {
    return &g_array_index(game->pairings, Pairing, scenario);
}

static inline int copies_in(const Copies *copies, const double *values) {
    return copies->parameter == NO_PARAMETER || !values ? copies->count : (int)values[copies->parameter];
}

// Weights that count for each point of something stay lower, so that no score can overflow.
static inline double weight_limit(Weight weight) {
    bool flat = weight >= WEIGHT_WINDFURY ? weight != WEIGHT_SPELL_DAMAGE
                                          : weight >= WEIGHT_CARD && weight <= WEIGHT_MINION;
    return flat ? 100 : 10;
}

// ---- settings.c ----
extern const Field card_game_fields[];
extern const char *const player_names[];
extern const char *const weight_names[];
// The lineup takes over the deck's reference to its copies.
void add_lineup(CardGame *game, Deck deck);
// Fills all of the game but its parameters.
bool card_game_read(CardGame *game, const Json *json, Inputs *inputs, GError **error);

// ---- building.c ----
extern const Field build_fields[];
extern const Genome deck_genome;
// Adds the lineup that is to be built.
bool build_read(CardGame *game, const Json *build, GError **error);
// Whether a name matches a pattern, or any of a list. `patterns` holds only strings.
bool name_matches(const Json *patterns, const char *name);

// ---- parameters.c ----
bool declare_parameters(CardGame *game, Spec *spec, GError **error);
// Tells the newest scenario which parameters affect it.
void declare_dependencies(const CardGame *game, const Pairing *pairing, Spec *spec);

// ---- assemble.c ----
// Builds matches. `numbers` holds, for each card of the set, its number in the match or NO_CARD.
typedef struct {
    Match match;
    int *numbers;
} Assembly;

Assembly *assembly_new(const CardGame *game);
void assembly_free(Assembly *assembly);
// NULL `values` are the originals. Returns NULL, or why the match cannot be played.
const char *assemble(Assembly *assembly, const CardGame *game, const Pairing *pairing, const double *values);
// The quickest build of the engine that suits the match and this processor.
PlayGame *engine_for(const Match *match);
Dice dice_for(uint64_t key, int64_t game);

// ---- tally.c ----
enum {
    LENGTH_BINS = 48,
    COUNTER_STARTER_WINS = TALLY_STANDARD,
    COUNTER_FLAWLESS,
    COUNTER_SHORT,
    COUNTER_LONG,
    COUNTER_TURNS,
    COUNTER_ACTIONS,
    COUNTER_LENGTHS,
    COUNTER_END = COUNTER_LENGTHS + LENGTH_BINS,
};
// For each card of a deck: games in which it was played or drawn, those of them won, and the sums of the turn
// on which it first turned up.
enum {
    CARD_PLAYED,
    CARD_PLAYED_WON,
    CARD_DRAWN,
    CARD_DRAWN_WON,
    CARD_TURN_WON,
    CARD_TURN_LOST,
    CARD_COUNTERS
};

void declare_scenario(const CardGame *game, Pairing *pairing, Spec *spec);
// The shortest game that falls in a bin of lengths.
int length_bin_start(int bin);
// `counter` is where the card's counters start.
double card_gap(const int64_t *tally, int counter, int seat);

// What counting needs to know of a prepared match.
typedef struct {
    const CardGame *game;
    const Pairing *pairing;
    int lines[2];                          // by seat
    int numbers[2][DECK_LIMIT];            // each line's card in the match, or NO_CARD
    int64_t costs, squares, minions, size; // over the cards of the first deck
} Counting;

void counting_prepare(Counting *counting, const CardGame *game, const Pairing *pairing,
                      const Assembly *assembly);
void count_game(const Counting *counting, const Record *record, int64_t *tally);

// ---- narrate.c, export.c, figures.c, chain.c ----
void narrate_game(const CardGame *game, const Pairing *pairing, const Match *match, const Dice *dice,
                  GString *out);
bool export_cards(const void *state, const Spec *spec, const Measured *individuals, int count,
                  GPtrArray *outputs, GError **error);
void draw_figures(const void *state, const Spec *spec, const Measured *before, const Measured *after,
                  GPtrArray *figures);
void advise_thresholds(const void *state, const Spec *spec, const Measured *baseline, GString *out);
extern const Command card_commands[];
