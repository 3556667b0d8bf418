#include "master/search/kin.h"

#include <math.h>
#include <string.h>

enum { PATTERN_ROUNDS = 8 };
// How much the size of a feature's own effects varies between features, as a multiple of its mean.
constexpr double own_spread = 1.5;

// One slope, with all that is measured in units of a typical slope of its metric.
typedef struct {
    double *slope, *doubt;
    double unit;
    double shared; // the part that follows the pattern of its kin
} Cell;

// A row of cells for each feature of some parameters that are kin.
typedef struct {
    GArray *cells;
    int width;
} Family;

static Cell *row_of(const Family *family, int row) {
    return &g_array_index(family->cells, Cell, (size_t)row * family->width);
}

static int rows_in(const Family *family) {
    return family->width ? (int)family->cells->len / family->width : 0;
}

static double size_of(const Cell *cell) {
    return *cell->slope / cell->unit;
}

static double noise_of(const Cell *cell) {
    return *cell->doubt / (cell->unit * cell->unit);
}

static void add_rows(Family *family, const GArray *uses, Slopes *all) {
    for (int side = 0; side < 2; side++) {
        guint first = family->cells->len;
        for (guint i = 0; i < uses->len; i++) {
            const Use *use = &g_array_index(uses, Use, i);
            Slopes *slopes = &all[use->scenario];
            size_t at = (size_t)(2 * use->position + side) * slopes->metric_count;
            for (int m = 0; m < slopes->metric_count; m++) {
                Cell cell = {&slopes->slopes[at + m], &slopes->doubts[at + m], sqrt(slopes->typical[m])};
                if (cell.unit > 0)
                    g_array_append_val(family->cells, cell);
            }
        }
        family->width = (int)(family->cells->len - first);
    }
}

static void family_free(void *data) {
    g_array_unref(((Family *)data)->cells);
    g_free(data);
}

static GPtrArray *gather_families(const Space *space, GArray *const *uses, Slopes *slopes) {
    GPtrArray *families = g_ptr_array_new_with_free_func(family_free);
    g_autoptr(GHashTable) by_scenarios =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (int i = 0; i < space->count; i++) {
        int *scenarios = g_new(int, uses[i]->len + 1);
        for (guint u = 0; u < uses[i]->len; u++)
            scenarios[u] = g_array_index(uses[i], Use, u).scenario;
        GBytes *key = g_bytes_new_take(scenarios, sizeof(int) * uses[i]->len);
        Family *family = g_hash_table_lookup(by_scenarios, key);
        if (!family) {
            family = g_new(Family, 1);
            *family = (Family){g_array_new(FALSE, FALSE, sizeof(Cell))};
            g_ptr_array_add(families, family);
        }
        g_hash_table_insert(by_scenarios, key, family);
        add_rows(family, uses[i], slopes);
    }
    return families;
}

// The multiple of a pattern that is nearest to a row.
static double loading(const Cell *row, const double *pattern, int width) {
    double product = 0;
    double norm = 0;
    for (int i = 0; i < width; i++) {
        product += size_of(&row[i]) * pattern[i];
        norm += pattern[i] * pattern[i];
    }
    return norm > 1e-18 ? product / norm : 0;
}

// The first principal component by power iteration: the sum of the rows, each times its loading.
static void find_pattern(const Family *family, double *pattern, double *loadings) {
    for (int i = 0; i < family->width; i++)
        pattern[i] = 1 + i;
    for (int round = 0; round < PATTERN_ROUNDS; round++) {
        for (int row = 0; row < rows_in(family); row++)
            loadings[row] = loading(row_of(family, row), pattern, family->width);
        memset(pattern, 0, sizeof(double) * family->width);
        for (int row = 0; row < rows_in(family); row++)
            for (int i = 0; i < family->width; i++)
                pattern[i] += loadings[row] * size_of(&row_of(family, row)[i]);
    }
}

// Each row is compared with the pattern of the others, or it would find its own noise there.
static void find_shared_parts(const Family *family) {
    g_autofree double *pattern = g_new(double, family->width + 1);
    g_autofree double *others = g_new(double, family->width + 1);
    g_autofree double *loadings = g_new(double, rows_in(family) + 1);
    find_pattern(family, pattern, loadings);
    for (int row = 0; row < rows_in(family); row++) {
        Cell *cells = row_of(family, row);
        for (int i = 0; i < family->width; i++)
            others[i] = pattern[i] - loadings[row] * size_of(&cells[i]);
        double multiple = loading(cells, others, family->width);
        for (int i = 0; i < family->width; i++)
            cells[i].shared = multiple * others[i];
    }
}

// The variance of what a row does beyond the pattern, and that of the noise in measuring it.
typedef struct {
    double own, noise;
} Remainder;

static Remainder remainder_of(const Cell *row, int width) {
    double squares = 0;
    double noise = 0;
    for (int i = 0; i < width; i++) {
        squares += (size_of(&row[i]) - row[i].shared) * (size_of(&row[i]) - row[i].shared);
        noise += noise_of(&row[i]) / width;
    }
    return (Remainder){squares / (width - 1) - noise, noise};
}

static double usual_own_variance(const GPtrArray *families) {
    double sum = 0;
    double weights = 0;
    for (guint i = 0; i < families->len; i++) {
        const Family *family = families->pdata[i];
        for (int row = 0; family->width > 1 && row < rows_in(family); row++) {
            Remainder remainder = remainder_of(row_of(family, row), family->width);
            // A step that the range forbids is never probed, and so has neither size nor noise.
            double weight = remainder.noise > 0 ? family->width - 1 : 0;
            sum += weight * remainder.own;
            weights += weight;
        }
    }
    return fmax(weights > 0 ? sum / weights : 0, 0.02);
}

static void sharpen(Cell *row, int width, double usual) {
    Remainder seen = remainder_of(row, width);
    double spread = own_spread * own_spread * usual * usual;
    double trust = spread / (spread + 2 * (seen.noise + usual) * (seen.noise + usual) / (width - 1));
    double own = fmax(usual + trust * (seen.own - usual), usual / 5);
    for (Cell *cell = row; cell < row + width; cell++) {
        double kept = own / (own + noise_of(cell));
        *cell->slope = cell->unit * (cell->shared + kept * (size_of(cell) - cell->shared));
        *cell->doubt *= kept + (1 - kept) / width;
    }
}

void kin_pool(const Space *space, GArray *const *uses, Slopes *slopes) {
    g_autoptr(GPtrArray) families = gather_families(space, uses, slopes);
    for (guint i = 0; i < families->len; i++)
        find_shared_parts(families->pdata[i]);
    double usual = usual_own_variance(families);
    for (guint i = 0; i < families->len; i++) {
        const Family *family = families->pdata[i];
        for (int row = 0; family->width > 1 && row < rows_in(family); row++)
            sharpen(row_of(family, row), family->width, usual);
    }
}
