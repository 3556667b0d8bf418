#include "worker/games/shanghai/log.h"

#include "common/text.h"
#include "worker/games/shanghai/lines.h"
#include "worker/games/shanghai/memory_file.h"
#include "worker/games/shanghai/puzzle.h"

const char *const log_source_names[] = {"human", "synthetic", NULL};
static const char *const outcome_names[] = {"cleared", "stuck", "quit", NULL};

Outcome match_outcome(const Match *match) {
    Move moves[MAX_MOVES];
    return match->board.left == 0            ? OUTCOME_CLEARED
           : match_legal_moves(match, moves) ? OUTCOME_QUIT
                                             : OUTCOME_STUCK;
}

void log_append_header(GString *out, const char *player, bool synthetic, const Board *board) {
    text_append_json(g_string_append(out, "{\"player\": "), player);
    g_string_append_printf(out, ", \"source\": \"%s\", ", log_source_names[synthetic]);
    puzzle_append_json(board->layout, board->deal, out);
    g_string_append(out, "}\n");
}

void log_append_move(GString *out, Move move) {
    g_string_append_printf(out, "{\"move\": [%d,%d]}\n", move.first + 1, move.second + 1);
}

void log_append_survey(GString *out, const bool *ticked, int kinds) {
    g_string_append(out, "{\"ticked\": [");
    for (int kind = 0, count = 0; kind < kinds; kind++)
        if (ticked[kind])
            g_string_append_printf(out, "%s\"%s\"", count++ ? "," : "", kind_name(kind, kinds).text);
    g_string_append(out, "]}\n");
}

void log_append_end(GString *out, Outcome outcome, int difficulty, int load) {
    g_string_append_printf(out, "{\"outcome\": \"%s\"", outcome_names[outcome]);
    if (difficulty)
        g_string_append_printf(out, ", \"difficulty\": %d", difficulty);
    if (load)
        g_string_append_printf(out, ", \"load\": %d", load);
    g_string_append(out, "}\n");
}

void log_append_simulated(GString *out, const char *player, const Match *match, Rng memory_rng,
                          int survey_moves) {
    const Board *board = &match->board;
    g_autofree Match *again = g_new(Match, 1);
    match_start(again, board->layout, board->deal, match->memory.model, memory_rng);
    log_append_header(out, player, true, board);
    for (int i = 0; i < match->played; i++) {
        match_move(again, match->moves[i]);
        log_append_move(out, match->moves[i]);
        if (again->played % survey_moves == 0 && again->board.left > 0)
            log_append_survey(out, again->memory.recalled, board->layout->kinds);
    }
    log_append_end(out, match_outcome(match), 0, 0);
}

static void logged_game_free(void *data) {
    LoggedGame *game = data;
    for (int i = 0; i < game->played; i++)
        g_free(game->moves[i].ticked);
    g_free(game->moves);
    g_free(game->deal);
    g_free(game->positions);
    g_free(game->player);
    g_free(game);
}

GPtrArray *logged_games_new(void) {
    return g_ptr_array_new_with_free_func(logged_game_free);
}

typedef struct {
    GPtrArray *games;
    LoggedGame *game; // NULL between games
    Puzzle puzzle;
    Tile numbered[MAX_TILES];
    Match match;
} LogReader;

typedef struct {
    const char *player;
    const Json *tiles, *covering, *move, *ticked;
    int source, outcome, difficulty, load;
} Record;

static bool read_header(LogReader *reader, const Json *json, const Record *record, GError **error) {
    puzzle_clear(&reader->puzzle);
    if (!puzzle_from_json(&reader->puzzle, json, reader->numbered, error))
        return false;
    const Layout *layout = reader->puzzle.layout;
    LoggedGame game = {.player = g_strdup(record->player),
                       .synthetic = record->source,
                       .tiles = layout->tiles,
                       .kinds = layout->kinds,
                       .rules = layout->rules,
                       .positions = g_memdup2(layout->position, (gsize)layout->tiles * sizeof(Position)),
                       .deal = g_memdup2(reader->puzzle.deal, (gsize)layout->tiles * sizeof(Kind)),
                       .moves = g_new(LoggedMove, layout->tiles / 2)};
    g_ptr_array_add(reader->games, reader->game = g_memdup2(&game, sizeof game));
    match_start(&reader->match, layout, reader->puzzle.deal, &built_in_memories[0], (Rng){});
    return true;
}

static bool read_move(LogReader *reader, [[maybe_unused]] const Json *json, const Record *record,
                      GError **error) {
    LoggedGame *game = reader->game;
    int first = 0;
    int second = 0;
    if (record->move->count != 2)
        return json_fail(record->move, error, "expected the numbers of two tiles");
    if (!json_int(record->move->first, 1, game->tiles, &first, error) ||
        !json_int(record->move->first->next, 1, game->tiles, &second, error))
        return false;
    Move move = {reader->numbered[first - 1], reader->numbered[second - 1]};
    if (!match_is_legal(&reader->match, move))
        return json_fail(record->move, error, "tiles %d and %d are not two free tiles of one kind", first,
                         second);
    match_move(&reader->match, move);
    Kind kind = game->deal[move.first];
    game->moves[game->played++] = (LoggedMove){move, kind, match_is_half(&reader->match, kind), NULL};
    game->cleared = reader->match.board.left == 0;
    return true;
}

static bool read_survey(LogReader *reader, const Json *json, const Record *record, GError **error) {
    LoggedGame *game = reader->game;
    if (game->played == 0 || game->moves[game->played - 1].ticked)
        return json_fail(json, error, "a survey must follow a move");
    bool *ticked = game->moves[game->played - 1].ticked = g_new0(bool, game->kinds);
    JSON_EACH (name, record->ticked) {
        Kind kind = 0;
        if (!kind_from_json(name, game->kinds, &kind, error))
            return false;
        game->hits += !ticked[kind] && match_is_half(&reader->match, kind);
        ticked[kind] = true;
    }
    game->surveyed += reader->match.half;
    return true;
}

static bool read_end(LogReader *reader, const Json *json, const Record *record, GError **error) {
    Outcome outcome = match_outcome(&reader->match);
    if (record->outcome != (int)outcome)
        return json_fail(json, error, "by its moves, the outcome of this game is \"%s\"",
                         outcome_names[outcome]);
    reader->game->difficulty = record->difficulty;
    reader->game->load = record->load;
    reader->game = NULL;
    return true;
}

static const Field header_fields[] = {
    {FIELD(Record, player, FIELD_TEXT, "Who played."), .required = true},
    {FIELD(Record, source, FIELD_CHOICE, "It is \"human\" or \"synthetic\"."), .choices = log_source_names,
     .required = true},
    {FIELD(Record, tiles, FIELD_LIST, "It lists [x, y, level, kind] for each tile."), .required = true},
    {FIELD(Record, covering, FIELD_STRING, "Which levels a tile covers.")},
    {},
};
static const Field move_fields[] = {{FIELD(Record, move, FIELD_LIST, "Two tiles."), .required = true}, {}};
static const Field survey_fields[] = {{FIELD(Record, ticked, FIELD_LIST, "Kinds."), .required = true}, {}};
static const Field end_fields[] = {
    {FIELD(Record, outcome, FIELD_CHOICE, "How the game ended."), .choices = outcome_names, .required = true},
    {FIELD(Record, difficulty, FIELD_INT, "The player's rating."), .low = 1, .high = 5},
    {FIELD(Record, load, FIELD_INT, "The player's rating."), .low = 1, .high = 5},
    {},
};

// A record is known by the first of its keys.
static const struct {
    const Field *fields;
    bool (*read)(LogReader *reader, const Json *json, const Record *record, GError **error);
} record_kinds[] = {{header_fields, read_header},
                    {move_fields, read_move},
                    {survey_fields, read_survey},
                    {end_fields, read_end}};

static bool read_record(LogReader *reader, const Lines *lines, GError **error) {
    g_autofree char *place = g_strdup_printf("%s:%d", lines->path, lines->number);
    g_autoptr(Json) json = json_parse(lines->line->str, lines->line->len, place, error);
    if (!json)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(record_kinds); i++) {
        Record record = {};
        if (!json_get(json, record_kinds[i].fields->key))
            continue;
        if (i > 0 && !reader->game)
            return lines_fail(lines, error,
                              "expected the header of a game, with \"player\", \"source\" and \"tiles\"");
        return fields_read(json, record_kinds[i].fields, &record, error) &&
               record_kinds[i].read(reader, json, &record, error);
    }
    return lines_fail(lines, error,
                      "expected an object with \"player\", \"move\", \"ticked\" or \"outcome\"");
}

bool log_read(GPtrArray *games, const char *path, const char *text, size_t size, GError **error) {
    g_auto(Lines) lines = {};
    g_autofree LogReader *reader = g_new0(LogReader, 1);
    reader->games = games;
    bool read = lines_open(&lines, path, text, size, error);
    while (read && lines_next(&lines))
        read = read_record(reader, &lines, error);
    puzzle_clear(&reader->puzzle);
    return read;
}

void log_totals_add(LogTotals *totals, const LoggedGame *game) {
    totals->games++;
    totals->cleared += game->cleared;
    totals->surveyed += game->surveyed;
    totals->hits += game->hits;
    totals->synthetic |= game->synthetic;
}
