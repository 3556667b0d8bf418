// One build of the engine. Meson sets TBS_ENGINE (its name), TBS_SIZE (the largest board: 8, 16 or 64),
// TBS_ARMY (the largest army: 8, 16 or 64) and the instruction set. The rules and players are headers, so
// that all of each build is private to it and can be inlined.
#include "worker/games/tbs/engine/flat.h"
#include "worker/games/tbs/engine/m3lee.h"
#include "worker/games/tbs/engine/mcts.h"
#include "worker/games/tbs/engine/military.h"
#include "worker/games/tbs/engine/muct.h"
#include "worker/games/tbs/engine/sample.h"

struct TbsArena {
    Board board;
    State state;
    uint8_t id[TBS_SIDES][TBS_ARMY]; // of each place in an army
    uint8_t place[TBS_MAX_UNITS];    // of each id
    Muct *muct;
    M3lee *m3lee;
    Military *military;
    Mcts *mcts;
    Action listed[TBS_ARMY * TBS_MAX_UNIT_ACTIONS];
};

static TbsArena *create(const TbsPlayer *players, int count) {
    int most[TBS_PLAYERS] = {};
    for (int i = 0; i < count; i++)
        most[players[i].kind] = MAX(most[players[i].kind], players[i].simulations);
    TbsArena *arena = allocate_aligned(sizeof *arena);
    arena->muct = most[TBS_MUCT] ? muct_create(most[TBS_MUCT]) : NULL;
    arena->m3lee = most[TBS_M3LEE] ? m3lee_create(most[TBS_M3LEE]) : NULL;
    arena->military = most[TBS_MILITARY] ? allocate_aligned(sizeof(Military)) : NULL;
    arena->mcts = most[TBS_MCTS] ? allocate_aligned(sizeof(Mcts)) : NULL;
    return arena;
}

static void destroy(TbsArena *arena) {
    g_clear_pointer(&arena->muct, muct_destroy);
    g_clear_pointer(&arena->m3lee, m3lee_destroy);
    free(arena->mcts);
    free(arena->military);
    free(arena);
}

static void load(TbsArena *arena, const TbsMap *map) {
    board_load(&arena->board, map);
}

static void begin(TbsArena *arena, const TbsUnit *units, int count) {
    Board *board = &arena->board;
    State *state = memset(&arena->state, 0, sizeof *state);
    board->army[TBS_RED] = board->army[TBS_BLUE] = 0;
    for (int id = 0; id < count; id++) {
        int side = units[id].side;
        int unit = board->army[side]++;
        int cell = cell_at(units[id].x - 1, units[id].y - 1);
        arena->id[side][unit] = (uint8_t)id;
        arena->place[id] = (uint8_t)unit;
        board->type[side][unit] = units[id].type;
        state->cell[side][unit] = (Cell)cell;
        state->hp[side][unit] = units[id].hp;
        state->alive[side] |= bit(unit);
        state->ready[side] |= units[id].spent ? 0 : bit(unit);
        field_flip(&state->occupied[side], cell);
    }
    board_set_powers(board, TBS_RED);
    board_set_powers(board, TBS_BLUE);
}

static int side_to_move(const TbsArena *arena) {
    return arena->state.turn % 2;
}

static int publish(const TbsArena *arena, const Action *actions, int count, TbsAction *out) {
    int side = side_to_move(arena);
    for (int i = 0; i < count; i++) {
        Action action = actions[i];
        out[i] =
            (TbsAction){arena->id[side][action.unit], cell_x(action.cell) + 1, cell_y(action.cell) + 1,
                        action.target == TBS_NO_TARGET ? TBS_NO_TARGET : arena->id[!side][action.target]};
    }
    return count;
}

static int legal_actions(TbsArena *arena, TbsAction *actions) {
    Turn turn;
    turn_refresh(&turn, &arena->board, &arena->state, side_to_move(arena));
    int count = list_actions(arena->listed, &turn, &arena->board, &arena->state, side_to_move(arena));
    return publish(arena, arena->listed, count, actions);
}

static TbsBlow act(TbsArena *arena, TbsAction given) {
    Action action = move_to(arena->place[given.unit], cell_at(given.x - 1, given.y - 1));
    if (given.target != TBS_NO_TARGET)
        action.target = (int8_t)arena->place[given.target];
    return apply(&arena->board, &arena->state, side_to_move(arena), action);
}

static void finish_turn(TbsArena *arena) {
    end_turn(&arena->state, side_to_move(arena));
}

static Action rush_action(const Question *question, const Turn *turn) {
    return rushing_action(turn, question->board, &question->state, question->side, question->rng);
}

// A turn by a player that decides one action at a time.
static void plan_by_actions(Action (*choose)(const Question *, const Turn *), Question question, Plan *plan) {
    Turn turn;
    turn_refresh(&turn, question.board, &question.state, question.side);
    while (can_act(&question.state, question.side)) {
        Action action = plan->actions[plan->length++] = choose(&question, &turn);
        turn_act(&turn, question.board, &question.state, question.side, action);
    }
}

static int plan_turn(TbsArena *arena, TbsPlayer player, Rng *rng, TbsAction *actions) {
    Question question = {&arena->board, arena->state, side_to_move(arena), player.simulations, rng};
    Plan plan = {};
    if (!can_act(&question.state, question.side))
        return 0;
    if (player.kind == TBS_SAMPLE)
        plan_by_actions(sample_action, question, &plan);
    else if (player.kind == TBS_RUSH)
        plan_by_actions(rush_action, question, &plan);
    else if (player.kind == TBS_MUCT)
        muct_plan(arena->muct, &question, &plan);
    else if (player.kind == TBS_MILITARY)
        military_plan(arena->military, &question, &plan);
    else if (player.kind == TBS_FLAT_MC)
        plan_by_actions(flat_action, question, &plan);
    else if (player.kind == TBS_M3LEE)
        m3lee_plan(arena->m3lee, &question, &plan);
    else
        mcts_plan(arena->mcts, &question, &plan);
    return publish(arena, plan.actions, plan.length, actions);
}

static TbsPlayouts playouts(TbsArena *arena, TbsPlayerKind kind, int count, Rng *rng) {
    TbsPlayouts sum = {};
    int side = side_to_move(arena);
    for (int i = 0; i < count; i++) {
        State state = arena->state;
        Playout playout;
        if (kind == TBS_MUCT)
            playout = muct_playout(&arena->board, &state, side, rng);
        else if (kind == TBS_M3LEE)
            playout = m3lee_playout(&arena->board, &state, side, rng);
        else
            playout = military_playout(&arena->board, &state, side, rng);
        sum.rewards[playout.halves]++;
        sum.actions += playout.actions;
    }
    return sum;
}

const TbsEngine TBS_ENGINE = {
    .name = G_STRINGIFY(TBS_ENGINE),
    .size = TBS_SIZE,
    .army = TBS_ARMY,
    .create = create,
    .destroy = destroy,
    .load = load,
    .begin = begin,
    .legal_actions = legal_actions,
    .act = act,
    .end_turn = finish_turn,
    .plan = plan_turn,
    .playouts = playouts,
};
