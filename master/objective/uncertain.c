#include "master/objective/uncertain.h"

#include "common/maths.h"

#include <string.h>

constexpr double z95 = 1.959964;

static double squared_length(const double *direction) {
    double sum = 0;
    for (int b = 0; b < MOST_BLOCKS; b++)
        sum += direction[b] * direction[b];
    return sum;
}

Uncertain uncertain_from_jackknife(double value, const double *without, int blocks) {
    Uncertain x = {.value = value};
    double mean = 0;
    for (int b = 0; b < blocks; b++)
        mean += (without[b] - value) / blocks;
    for (int b = 0; b < blocks; b++)
        x.direction[b] = mean - (without[b] - value);
    double length = sqrt(squared_length(x.direction));
    if (blocks < 2 || !isfinite(length)) // it rests on one block, so its noise is unknown
        return (Uncertain){.value = value, .down = INFINITY, .up = INFINITY};
    x.down = x.up = maths_t95(blocks - 1) * length * sqrt((blocks - 1.0) / blocks);
    for (int b = 0; b < blocks && length > 0; b++)
        x.direction[b] /= length;
    return x;
}

void uncertain_use_binomial(Uncertain *share, double trials) {
    double p = share->value;
    double spread = z95 * z95 / trials;
    double centre = (p + spread / 2) / (1 + spread);
    double half = z95 * sqrt((p * (1 - p) + spread / 4) / trials) / (1 + spread);
    share->down = p > 0 ? p - (centre - half) : 0;
    share->up = p < 1 ? centre + half - p : 0;
}

Uncertain uncertain_scale(Uncertain x, double factor, double offset) {
    if (factor == 0)
        return (Uncertain){.value = offset};
    bool flipped = factor < 0;
    double size = fabs(factor);
    Uncertain scaled = {.value = x.value * factor + offset,
                        .down = size * (flipped ? x.up : x.down),
                        .up = size * (flipped ? x.down : x.up),
                        .jump_down = size * (flipped ? x.jump_up : x.jump_down),
                        .jump_up = size * (flipped ? x.jump_down : x.jump_up),
                        .spare_down = size * (flipped ? x.spare_up : x.spare_down),
                        .spare_up = size * (flipped ? x.spare_down : x.spare_up),
                        .bias = x.bias * factor};
    for (int b = 0; b < MOST_BLOCKS; b++)
        scaled.direction[b] = flipped ? -x.direction[b] : x.direction[b];
    return scaled;
}

// What noise of one standard error adds to a distance on average, if the truth is at `x`.
static double bias_at(const Term *term, double x, double error) {
    return (term_shape(term, x - error) + term_shape(term, x + error)) / 2 - term_shape(term, x);
}

static Uncertain shape_distance(const Uncertain *x, const Term *term) {
    Estimate range = uncertain_estimate(x);
    double at_low = term_shape(term, range.low);
    double at_high = term_shape(term, range.high);
    bool reaches_zero = range.low <= term->high && range.high >= term->low;
    Uncertain shaped = {.value = term_shape(term, x->value)};
    shaped.down = shaped.value - (reaches_zero ? 0 : fmin(at_low, at_high));
    shaped.spare_down = shaped.value - shaped.down;
    shaped.up = fmax(at_low, at_high) - shaped.value;
    double error = (range.high - range.low) / (2 * z95);
    if (!isfinite(error))
        return shaped;
    // The bias is greatest at a kink, so it takes the worst of the likely truths.
    double low = x->value - 1.5 * error;
    double high = x->value + 1.5 * error;
    shaped.bias = fmax(bias_at(term, CLAMP(term->low, low, high), error),
                       bias_at(term, CLAMP(term->high, low, high), error));
    // With the bottom inside the interval, the sign of any correlation is unknown.
    bool both_sides = range.low < term->low && range.high > term->high;
    for (int b = 0; b < MOST_BLOCKS && !both_sides; b++)
        shaped.direction[b] = at_high >= at_low ? x->direction[b] : -x->direction[b];
    return shaped;
}

Uncertain uncertain_shape(Uncertain x, const Term *term) {
    if (term->shape == SHAPE_VALUE)
        return x;
    if (!shape_is_count(term->shape))
        return shape_distance(&x, term);
    Estimate range = uncertain_estimate(&x);
    Uncertain count = {.value = term_shape(term, x.value)};
    if (term_shape(term, range.low) != term_shape(term, range.high)) {
        count.jump_down = count.value;
        count.jump_up = 1 - count.value;
    }
    return count;
}

// One side of a sum's interval.
typedef struct {
    double shared[MOST_BLOCKS];
    double own_variance;
    double worst; // if every part erred this way at once
} Side;

static void side_add(Side *side, double reach, const double *direction) {
    side->worst += reach;
    side->own_variance += isinf(reach) ? reach : reach * reach * fmax(0, 1 - squared_length(direction));
    for (int b = 0; b < MOST_BLOCKS && !isinf(reach); b++)
        side->shared[b] += reach * direction[b];
}

static double side_noise(const Side *side) {
    return sqrt(squared_length(side->shared) + side->own_variance);
}

static Uncertain add_up(const Uncertain *parts, int count) {
    Uncertain sum = {};
    Side down = {};
    Side up = {};
    double too_high = 0;
    double too_low = 0;
    int noisy = 0;
    for (const Uncertain *part = parts; part < parts + count; part++) {
        sum.value += part->value;
        sum.jump_down += part->jump_down;
        sum.jump_up += part->jump_up;
        sum.spare_down += part->spare_down;
        sum.spare_up += part->spare_up;
        noisy += part->down + part->up > 0;
        *(part->bias > 0 ? &too_high : &too_low) += fabs(part->bias);
        side_add(&down, part->down, part->direction);
        side_add(&up, part->up, part->direction);
    }
    // Among many parts some lie outside their own intervals, so the sum may need room that none of them
    // claims.
    sum.down = fmin(down.worst + (noisy > 1 ? sum.spare_down : 0), side_noise(&down) + too_high);
    sum.up = fmin(up.worst + (noisy > 1 ? sum.spare_up : 0), side_noise(&up) + too_low);
    double noise = side_noise(&down) + side_noise(&up);
    for (int b = 0; b < MOST_BLOCKS && noise > 0; b++)
        sum.direction[b] = (down.shared[b] + up.shared[b]) / noise;
    return sum;
}

// The least of `sign` times the parts, times `sign` again.
static Uncertain extreme(const Uncertain *parts, int count, double sign) {
    Uncertain least = uncertain_scale(parts[0], sign, 0);
    for (int i = 1; i < count; i++)
        if (sign * parts[i].value < least.value)
            least = uncertain_scale(parts[i], sign, 0);
    Estimate range = uncertain_estimate(&least);
    int rivals = 0;
    for (int i = 0; i < count; i++) {
        Uncertain part = uncertain_scale(parts[i], sign, 0);
        double low = uncertain_estimate(&part).low;
        range.low = fmin(range.low, low);
        rivals += low <= range.high;
    }
    // The least of several near-equals is probably too low, so its upper side needs the room of as many
    // tries.
    least.jump_up += rivals > 1 ? least.up * (sqrt(1 + 2 * maths_log(rivals) / (z95 * z95)) - 1) : 0;
    least.down = fmax(0, least.value - range.low - least.jump_down);
    return uncertain_scale(least, sign, 0);
}

Uncertain uncertain_fold(const Uncertain *parts, int count, Fold fold) {
    switch (fold) {
    case FOLD_MEAN:
        return uncertain_scale(add_up(parts, count), 1.0 / count, 0);
    case FOLD_MIN:
        return extreme(parts, count, 1);
    case FOLD_MAX:
        return extreme(parts, count, -1);
    case FOLD_SPREAD: {
        Uncertain ends[] = {extreme(parts, count, -1), uncertain_scale(extreme(parts, count, 1), -1, 0)};
        Uncertain spread = add_up(ends, 2);
        spread.jump_down = fmin(spread.jump_down, spread.value);
        spread.down = fmin(spread.down, spread.value - spread.jump_down);
        return spread;
    }
    default:
        return add_up(parts, count);
    }
}

Estimate uncertain_estimate(const Uncertain *x) {
    return (Estimate){x->value, x->value - x->down - x->jump_down, x->value + x->up + x->jump_up};
}
