#include "master/search/moves.h"

#include "common/maths.h"
#include "master/objective/outlook.h"

#include <string.h>

int draw_size(Rng *rng, double most) {
    return (int)fmin(most, maths_pow(most + 1, rng_unit(rng)));
}

static double stepped(const Parameter *parameter, Rng *rng, double value) {
    if (parameter->kind == PARAMETER_CHOICE) {
        int others = (int)(parameter->high - parameter->low);
        double drawn = parameter->low + rng_below(rng, others);
        return drawn + (drawn >= value);
    }
    // From half the range down to a thousandth of it, the larger more often.
    double size = rng_unit(rng);
    size = 0.001 + 0.5 * size * size * size;
    double sign = rng_next(rng) & 1 ? 1 : -1;
    for (int turn = 0; turn < 2; turn++) {
        double moved = parameter_from_unit(parameter, parameter_to_unit(parameter, value) + sign * size);
        moved = moved == value ? parameter_snap(parameter, value + sign * parameter->step) : moved;
        if (moved != value)
            return moved;
        sign = -sign;
    }
    return value;
}

void move_step(const Space *space, Rng *rng, double *values) {
    if (space->genome) {
        space->genome->mutate(space, rng, values);
    } else if (space->free_count) {
        int index = space->free[rng_below(rng, space->free_count)];
        values[index] = stepped(&space->parameters[index], rng, values[index]);
    }
    space_follow(space, values);
}

bool move_towards(const Space *space, Rng *rng, const double *other, double *values) {
    int differing = 0;
    for (int i = 0; i < space->free_count; i++)
        differing += values[space->free[i]] != other[space->free[i]];
    if (!differing || (space->genome && !space->genome->allows))
        return false;
    const int *index = space->free;
    for (int skipped = rng_below(rng, differing); values[*index] == other[*index] || skipped-- > 0;)
        index++;
    double before = values[*index];
    values[*index] = other[*index];
    space_follow(space, values);
    if (space_allows(space, values))
        return true;
    values[*index] = before;
    space_follow(space, values);
    return false;
}

void move_wander(const Problem *problem, Rng *rng, int steps, double *values) {
    const Space *space = &problem->spec->space;
    size_t size = sizeof(double) * space->count;
    g_autofree double *moved = g_malloc(size + sizeof(double));
    double breach = outlook_breach(problem->objective, values);
    for (int failures = 0; steps > 0 && failures < 30;) {
        memcpy(moved, values, size);
        // At the edge of a constraint, only two changes at once may keep it.
        if (failures % 3 == 2)
            move_towards(space, rng, space->original, moved);
        for (int i = 0; i <= (failures % 3 == 1); i++)
            move_step(space, rng, moved);
        double new_breach = outlook_breach(problem->objective, moved);
        if (new_breach > breach || !space_allows(space, moved)) {
            failures++;
            continue;
        }
        memcpy(values, moved, size);
        breach = new_breach;
        steps--;
    }
}

void move_scatter(const Problem *problem, Rng *rng, int steps, double *out) {
    const Space *space = &problem->spec->space;
    size_t size = sizeof(double) * space->count;
    if (space->arbitrary_original && !memcmp(problem->start, space->original, size)) {
        space_sample(space, rng, out);
        if (outlook_breach(problem->objective, out) <= outlook_breach(problem->objective, problem->start))
            return;
    }
    memcpy(out, problem->start, size);
    move_wander(problem, rng, steps, out);
}
