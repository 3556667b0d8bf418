#include "worker/games/shanghai/solver.h"

#include "worker/games/shanghai/pile.h"
#include "worker/games/shanghai/splits.h"

// The tiles of a kind are its members 0 to 3, and a set of them is four bits. Split s (bit s of a SplitSet)
// pairs member m with member m ^ (s + 1).
enum { ALL_MEMBERS = 15, RESTART_CONFLICTS = 64 };

typedef struct {
    int left;
    struct {
        uint16_t freed, gone;
    } members[MAX_KINDS];
    Pile pile;
} Playout;

struct Solver {
    const Layout *layout;
    int max_conflicts, conflicts;
    // [splits][freed members]: the members that have a freed partner under one of the splits. Under several
    // splits this is optimistic, since a tile may serve as partner twice. Four free tiles always go.
    uint16_t removable[ALL_SPLITS + 1][ALL_MEMBERS + 1];
    uint16_t slot_of[MAX_TILES]; // 4 x kind + member
    Tile tile_in[MAX_TILES];     // by slot
    SplitSet rule[MAX_KINDS];    // the splits that play-outs use
    SplitSet last_chosen[MAX_KINDS];
    Tile taken[MAX_TILES];
    Move solution[MAX_TILES / 2];
    Playout playouts[2];
    Splits splits;
};

Solver *solver_new(const Layout *layout, int max_conflicts) {
    Solver *solver = g_new(Solver, 1); // not cleared: most of it is room for clauses that few deals need
    memset(solver->removable, 0, sizeof solver->removable);
    solver->layout = layout;
    solver->max_conflicts = max_conflicts;
    for (int splits = 0; splits <= ALL_SPLITS; splits++) {
        for (int freed = 0; freed < ALL_MEMBERS; freed++)
            for (int member = 0; member < 4; member++)
                for (int split = 0; split < 3; split++)
                    if (splits >> split & freed >> member & freed >> (member ^ (split + 1)) & 1)
                        solver->removable[splits][freed] |= 1U << member;
        solver->removable[splits][ALL_MEMBERS] = ALL_MEMBERS;
    }
    return solver;
}

static void playout_copy(const Solver *solver, Playout *to, const Playout *from) {
    to->left = from->left;
    memcpy(to->members, from->members, (size_t)solver->layout->kinds * sizeof *to->members);
    pile_copy(&to->pile, &from->pile, solver->layout);
}

static unsigned takeable(const Solver *solver, const Playout *playout, int kind, SplitSet splits) {
    return solver->removable[splits][playout->members[kind].freed] & ~playout->members[kind].gone;
}

// Takes what the rule allows of `kind`, and then of every kind that comes free, until nothing moves.
static void play_on(Solver *solver, Playout *playout, int kind) {
    for (;;) {
        unsigned members = takeable(solver, playout, kind, solver->rule[kind]);
        playout->members[kind].gone |= members;
        for (; members; members &= members - 1) {
            Tile tile = solver->tile_in[4 * kind + __builtin_ctz(members)];
            solver->taken[--playout->left] = tile;
            pile_lift(&playout->pile, solver->layout, tile);
        }
        if (!pile_has_freed(&playout->pile))
            return;
        int slot = solver->slot_of[pile_next_freed(&playout->pile)];
        kind = slot / 4;
        playout->members[kind].freed |= 1U << slot % 4;
    }
}

static bool is_single(SplitSet splits) {
    return (splits & (splits - 1)) == 0;
}

// Plays every pair whose split is settled.
static void play_settled(Solver *solver, Playout *playout) {
    for (int kind = 0; kind < solver->layout->kinds; kind++) {
        SplitSet allowed = solver->splits.allowed[kind];
        if (solver->rule[kind] != allowed && is_single(allowed)) {
            solver->rule[kind] = allowed;
            play_on(solver, playout, kind);
        }
    }
}

// Repeat the last attempt where possible; then settle troublesome kinds early; then take heavy tiles.
static double appeal(const Solver *solver, SplitTerm choice, unsigned members) {
    const Tile *tiles = &solver->tile_in[4 * (size_t)choice.kind];
    int weight = solver->layout->weight[tiles[__builtin_ctz(members)]] +
                 solver->layout->weight[tiles[__builtin_ctz(members & (members - 1))]];
    double trouble = solver->splits.activity[choice.kind] / solver->splits.activity_step;
    return 1000 * (solver->last_chosen[choice.kind] == choice.splits) + 100 * trouble + weight;
}

// Chooses a split that lets a pair go now. False at a deadlock.
static bool choose_split(Solver *solver, const Playout *playout) {
    SplitTerm best = {0, 0};
    double best_score = -1;
    for (int kind = 0; kind < solver->layout->kinds; kind++) {
        SplitSet allowed = solver->splits.allowed[kind];
        if (!takeable(solver, playout, kind, allowed))
            continue;
        for (SplitSet split = 1; split <= allowed; split <<= 1) {
            unsigned members = takeable(solver, playout, kind, split & allowed);
            if (!members)
                continue;
            double score = appeal(solver, (SplitTerm){(Kind)kind, split}, members);
            if (score > best_score) {
                best_score = score;
                best = (SplitTerm){(Kind)kind, split};
            }
        }
    }
    if (!best.splits)
        return false;
    solver->last_chosen[best.kind] = best.splits;
    splits_choose(&solver->splits, best.kind, best.splits);
    return true;
}

// Gives back the excluded splits one by one, the latest first, as long as the optimistic play-out stays
// stuck. Those that would clear the board form the conflict: one of them has to be used.
static void explain_deadlock(Solver *solver) {
    Splits *splits = &solver->splits;
    Playout *stuck = &solver->playouts[0];
    Playout *trial = &solver->playouts[1];
    memcpy(solver->rule, splits->allowed, sizeof solver->rule);
    memset(splits->conflict, 0, sizeof splits->conflict);
    for (int i = splits->trail_length - 1; i >= 0 && splits->trail[i].depth > 0; i--) {
        Kind kind = splits->trail[i].kind;
        for (SplitSet rest = splits->trail[i].splits; rest; rest &= rest - 1) {
            SplitSet split = rest & -rest;
            solver->rule[kind] |= split;
            if (!takeable(solver, stuck, kind, split))
                continue;
            playout_copy(solver, trial, stuck);
            play_on(solver, trial, kind);
            if (trial->left == 0) {
                solver->rule[kind] &= ~split;
                splits->conflict[kind] |= split;
            } else {
                Playout *further = trial;
                trial = stuck;
                stuck = further;
            }
        }
    }
}

// One game under the choices in force, extending them. If it is lost, `splits.conflict` says why.
static bool try_to_clear(Solver *solver) {
    Playout *playout = &solver->playouts[0];
    playout->left = solver->layout->tiles;
    memset(playout->members, 0, sizeof playout->members);
    memset(solver->rule, 0, sizeof solver->rule);
    pile_start(&playout->pile, solver->layout);
    play_on(solver, playout, 0);
    do {
        if (!splits_propagate(&solver->splits))
            return false;
        play_settled(solver, playout);
        if (playout->left == 0)
            return true;
    } while (choose_split(solver, playout));
    explain_deadlock(solver);
    return false;
}

static void set_out(Solver *solver, const Kind *deal, const Move *moves, int played) {
    const Layout *layout = solver->layout;
    uint16_t dealt[MAX_KINDS] = {};
    for (int tile = 0; tile < layout->tiles; tile++) {
        int slot = 4 * deal[tile] + dealt[deal[tile]]++;
        solver->slot_of[tile] = (uint16_t)slot;
        solver->tile_in[slot] = (Tile)tile;
    }
    memset(solver->last_chosen, 0, sizeof solver->last_chosen);
    splits_start(&solver->splits, layout->kinds);
    if (layout_kind_size(layout, layout->kinds - 1) == 2)
        solver->splits.allowed[layout->kinds - 1] = 1;
    for (int i = 0; i < played; i++) {
        int difference = solver->slot_of[moves[i].first] ^ solver->slot_of[moves[i].second];
        solver->splits.allowed[deal[moves[i].first]] = (SplitSet)(1U << difference >> 1);
    }
}

Verdict solver_solve(Solver *solver, const Kind *deal, const Move *moves, int played) {
    set_out(solver, deal, moves, played);
    for (solver->conflicts = 0; !try_to_clear(solver);) {
        if (solver->conflicts == solver->max_conflicts || !splits_can_learn(&solver->splits))
            return UNDECIDED;
        solver->conflicts++;
        if (!splits_learn(&solver->splits))
            return UNSOLVABLE;
        if (solver->conflicts % RESTART_CONFLICTS == 0)
            splits_backtrack(&solver->splits, 0);
    }
    for (int i = 0, left = solver->layout->tiles; left > 0; i++, left -= 2)
        solver->solution[i] = (Move){solver->taken[left - 1], solver->taken[left - 2]};
    return SOLVABLE;
}

const Move *solver_solution(const Solver *solver) {
    return solver->solution;
}

int solver_conflicts(const Solver *solver) {
    return solver->conflicts;
}

int solver_fatal_move(Solver *solver, const Kind *deal, const Move *moves, int played) {
    int lost = played + 1;
    for (int open = -1; open + 1 < lost;) {
        int middle = (open + lost) / 2;
        if (solver_solve(solver, deal, moves, middle) == UNSOLVABLE)
            lost = middle;
        else
            open = middle;
    }
    return lost <= played ? lost : -1;
}
