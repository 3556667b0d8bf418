#include "worker/games/shanghai/splits.h"

#include <string.h>

static const double ACTIVITY_GROWTH = 1.05;
static const double ACTIVITY_CEILING = 1e100;

void splits_start(Splits *splits, int kinds) {
    splits->kinds = kinds;
    splits->depth = splits->trail_length = splits->propagated = 0;
    splits->clause_count = splits->term_count = 0;
    splits->activity_step = 1;
    for (int kind = 0; kind < kinds; kind++) {
        splits->allowed[kind] = ALL_SPLITS;
        splits->activity[kind] = 0;
        splits->first_watcher[kind] = NO_CLAUSE;
    }
}

static void narrow(Splits *splits, SplitTerm term, int reason) {
    SplitSet excluded = splits->allowed[term.kind] & ~term.splits;
    if (!excluded)
        return;
    splits->allowed[term.kind] &= term.splits;
    splits->trail[splits->trail_length++] = (Exclusion){term.kind, excluded, splits->depth, reason};
}

void splits_choose(Splits *splits, Kind kind, SplitSet chosen) {
    splits->depth++;
    narrow(splits, (SplitTerm){kind, chosen}, NO_CLAUSE);
}

void splits_backtrack(Splits *splits, int depth) {
    while (splits->trail_length > 0 && splits->trail[splits->trail_length - 1].depth > depth) {
        Exclusion undone = splits->trail[--splits->trail_length];
        splits->allowed[undone.kind] |= undone.splits;
    }
    splits->propagated = MIN(splits->propagated, splits->trail_length);
    splits->depth = depth;
}

static bool possible(const Splits *splits, SplitTerm term) {
    return splits->allowed[term.kind] & term.splits;
}

static void watch(Splits *splits, int index, int side) {
    Clause *clause = &splits->clauses[index];
    Kind kind = splits->terms[clause->first_term + side].kind;
    clause->next_watcher[side] = splits->first_watcher[kind];
    splits->first_watcher[kind] = index;
}

static void swap_terms(SplitTerm *a, SplitTerm *b) {
    SplitTerm kept = *a;
    *a = *b;
    *b = kept;
}

// Puts a term that is still possible in the place of watched term `side`, if the clause has one.
static bool replace_watch(Splits *splits, const Clause *clause, int side) {
    SplitTerm *terms = &splits->terms[clause->first_term];
    for (int i = 2; i < clause->length; i++)
        if (possible(splits, terms[i])) {
            swap_terms(&terms[side], &terms[i]);
            return true;
        }
    return false;
}

static void add_to_conflict(Splits *splits, int index, int except_kind) {
    const Clause *clause = &splits->clauses[index];
    for (int i = 0; i < clause->length; i++) {
        SplitTerm term = splits->terms[clause->first_term + i];
        if (term.kind != except_kind)
            splits->conflict[term.kind] |= term.splits;
    }
}

static bool visit_watchers(Splits *splits, Kind kind) {
    int *place = &splits->first_watcher[kind];
    while (*place != NO_CLAUSE) {
        int index = *place;
        Clause *clause = &splits->clauses[index];
        const SplitTerm *terms = &splits->terms[clause->first_term];
        int side = terms[1].kind == kind;
        if (!possible(splits, terms[side])) {
            if (replace_watch(splits, clause, side)) {
                *place = clause->next_watcher[side];
                watch(splits, index, side);
                continue;
            }
            if (!possible(splits, terms[!side])) {
                memset(splits->conflict, 0, sizeof splits->conflict);
                add_to_conflict(splits, index, -1);
                return false;
            }
            narrow(splits, terms[!side], index);
        }
        place = &clause->next_watcher[side];
    }
    return true;
}

bool splits_propagate(Splits *splits) {
    while (splits->propagated < splits->trail_length)
        if (!visit_watchers(splits, splits->trail[splits->propagated++].kind))
            return false;
    return true;
}

// The last step before `end` that helps to make the conflict false, passing over `except_kind`; or NULL.
static const Exclusion *latest_cause(const Splits *splits, const Exclusion *end, int except_kind) {
    while (end > splits->trail) {
        end--;
        if (end->kind != except_kind && (splits->conflict[end->kind] & end->splits))
            return end->depth > 0 ? end : NULL;
    }
    return NULL;
}

static void raise_activity(Splits *splits, Kind kind) {
    splits->activity[kind] += splits->activity_step;
}

static void age_activity(Splits *splits) {
    splits->activity_step *= ACTIVITY_GROWTH;
    if (splits->activity_step < ACTIVITY_CEILING)
        return;
    splits->activity_step /= ACTIVITY_CEILING;
    for (int kind = 0; kind < splits->kinds; kind++)
        splits->activity[kind] /= ACTIVITY_CEILING;
}

// Stores the conflict, watching the two kinds that were ruled out last.
static int store_conflict(Splits *splits, Kind first, Kind second) {
    SplitTerm *terms = &splits->terms[splits->term_count];
    int length = 0;
    terms[length++] = (SplitTerm){first, splits->conflict[first]};
    terms[length++] = (SplitTerm){second, splits->conflict[second]};
    for (int kind = 0; kind < splits->kinds; kind++)
        if (splits->conflict[kind] && kind != first && kind != second)
            terms[length++] = (SplitTerm){(Kind)kind, splits->conflict[kind]};
    for (int i = 0; i < length; i++)
        raise_activity(splits, terms[i].kind);
    int index = splits->clause_count++;
    splits->clauses[index] = (Clause){.first_term = splits->term_count, .length = length};
    splits->term_count += length;
    watch(splits, index, 0);
    watch(splits, index, 1);
    return index;
}

bool splits_learn(Splits *splits) {
    const Exclusion *last = latest_cause(splits, splits->trail + splits->trail_length, -1);
    if (!last)
        return false;
    // Replace consequences by their reasons until the deepest choice reaches the clause by one kind only.
    const Exclusion *other = latest_cause(splits, last, last->kind);
    while (other && other->depth == last->depth) {
        raise_activity(splits, last->kind);
        splits->conflict[last->kind] &= ~last->splits;
        add_to_conflict(splits, last->reason, last->kind);
        last = latest_cause(splits, last, -1);
        other = latest_cause(splits, last, last->kind);
    }
    SplitTerm forced = {last->kind, splits->conflict[last->kind]};
    int reason = other ? store_conflict(splits, last->kind, other->kind) : NO_CLAUSE;
    splits_backtrack(splits, other ? other->depth : 0);
    narrow(splits, forced, reason);
    age_activity(splits);
    return true;
}
