#include "master/search/linear.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

double *linear_new(size_t count) {
    size_t size = (count / LANES + 1) * LANES * sizeof(double);
    double *numbers = aligned_alloc(LANES * sizeof(double), size);
    if (!numbers)
        g_error("out of memory");
    return memset(numbers, 0, size);
}

// Checking each number in this one loop would make the sanitized tests' searches three times as slow. Clang,
// which builds the fuzzers, does check it.
#ifdef __clang__
#define UNCHECKED
#else
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#endif

// With a constant width, the sums stay in registers.
UNCHECKED __attribute__((always_inline)) static inline void
add_strip(double *sum, int width, const double *weights, const double *rows, size_t stride, int count) {
    double sums[4 * LANES];
    memcpy(sums, sum, sizeof(double) * width);
    for (const double *weight = weights; weight < weights + count; weight++, rows += stride) {
        __asm__("" : "+r"(rows)); // keeps the compiler from vectorising across rows instead
#pragma GCC unroll 32
        for (int i = 0; i < width; i++)
            sums[i] += *weight * rows[i];
    }
    memcpy(sum, sums, sizeof(double) * width);
}

UNCHECKED VECTORISED static void add_rows(double *sum, int width, const double *weights, const double *rows,
                                          size_t stride, int count) {
    int at = 0;
    for (; at + 4 * LANES <= width; at += 4 * LANES)
        add_strip(sum + at, 4 * LANES, weights, rows + at, stride, count);
    if (width - at == 3 * LANES)
        add_strip(sum + at, 3 * LANES, weights, rows + at, stride, count);
    else if (width - at == 2 * LANES)
        add_strip(sum + at, 2 * LANES, weights, rows + at, stride, count);
    else if (width - at == LANES)
        add_strip(sum + at, LANES, weights, rows + at, stride, count);
}

void linear_add_rows(double *sum, int width, const double *weights, const double *rows, size_t stride,
                     int count) {
    add_rows(sum, width, weights, rows, stride, count);
}

// Takes from a row what the rows above it account for.
static void eliminate(const Symmetric *factor, int row, double *rows, size_t stride, int width) {
    for (int k = 0; k < row; k++)
        factor->scratch[k] = -factor->cells[(size_t)k * whole_lanes(factor->size) + row];
    add_rows(rows + row * stride, width, factor->scratch, rows, stride, row);
}

static void scale(double *numbers, int count, double factor) {
    for (int i = 0; i < count; i++)
        numbers[i] *= factor;
}

void linear_factorise(Symmetric *matrix) {
    int stride = whole_lanes(matrix->size);
    for (int i = 0; i < matrix->size; i++) {
        double *row = matrix->cells + (size_t)i * stride;
        int first = i / LANES * LANES;
        double least = row[i] * 1e-13; // rounding must not make a pivot negative
        eliminate(matrix, i, matrix->cells + first, stride, stride - first);
        memset(row + first, 0, sizeof(double) * (i - first));
        row[i] = fmax(row[i], least);
        scale(row + i, stride - i, 1 / sqrt(row[i]));
    }
}

void linear_solve_forward(const Symmetric *factor, double *columns, int width) {
    for (int i = 0; i < factor->size; i++) {
        eliminate(factor, i, columns, width, width);
        scale(columns + (size_t)i * width, width,
              1 / factor->cells[(size_t)i * whole_lanes(factor->size) + i]);
    }
}

void linear_solve_backward(const Symmetric *factor, double *columns, int width) {
    for (int i = factor->size - 1; i >= 0; i--) {
        const double *row = factor->cells + (size_t)i * whole_lanes(factor->size);
        double *solved = columns + (size_t)i * width;
        scale(solved, width, -1);
        add_rows(solved, width, row + i + 1, solved + width, width, factor->size - i - 1);
        scale(solved, width, -1 / row[i]);
    }
}
