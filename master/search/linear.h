// The little linear algebra that the models need. BLAS and LAPACK choose their order of summation by
// processor, so the same seed would not give the same run; here every sum has one order, whatever the
// instruction set.
#pragma once

#include <stdlib.h>

// Compiles a function for wider vectors too. Its loops must treat each lane alike, without sums across lanes.
#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

enum { LANES = 8 };

// Matrices are stored row by row, and every width is a multiple of LANES.
static inline int whole_lanes(int count) {
    return (count + LANES - 1) / LANES * LANES;
}

// Zeros, aligned for the widest vectors. Free them with free().
double *linear_new(size_t count);
// Adds weights[k] times the first `width` numbers of row k, for `count` rows that lie `stride` apart.
void linear_add_rows(double *sum, int width, const double *weights, const double *rows, size_t stride,
                     int count);

// A symmetric positive definite matrix, of which only the upper triangle is used.
typedef struct {
    double *cells; // rows of whole_lanes(size)
    double *scratch;
    int size;
} Symmetric;

// Replaces A by U, where A = U'U (Cholesky).
void linear_factorise(Symmetric *matrix);
// Replace each of the `width` columns b by the x with U'x = b, and with Ux = b. Both in turn solve Ax = b.
void linear_solve_forward(const Symmetric *factor, double *columns, int width);
void linear_solve_backward(const Symmetric *factor, double *columns, int width);
