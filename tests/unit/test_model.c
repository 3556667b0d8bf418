// The linear algebra and the models behind the guided search.
#include "master/search/linear.h"
#include "master/search/surrogate.h"
#include "tests/support/study.h"
#include "worker/games/synthetic/synthetic.h"

#include <math.h>
#include <string.h>

static double *random_numbers(Rng *rng, size_t count) {
    double *numbers = linear_new(count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = rng_normal(rng);
    return numbers;
}

// Whatever vectors this processor has, the bits must be those of the plain loop.
static void rows_add_up_in_one_order(void **) {
    enum { ROWS = 37, STRIDE = 80 };
    Rng rng = {1};
    double *rows = random_numbers(&rng, ROWS * STRIDE);
    double *weights = random_numbers(&rng, ROWS);
    for (int width = LANES; width <= STRIDE; width += LANES) {
        double sum[STRIDE] = {1, 2, 3};
        double plain[STRIDE] = {1, 2, 3};
        linear_add_rows(sum, width, weights, rows, STRIDE, ROWS);
        for (int i = 0; i < width; i++)
            for (int k = 0; k < ROWS; k++)
                plain[i] += weights[k] * rows[k * STRIDE + i];
        assert_memory_equal(sum, plain, sizeof sum);
    }
    free(rows);
    free(weights);
}

static double matrix_cell(int i, int j) {
    return 1.0 / (1 + abs(i - j)) + (i == j);
}

static void solves_undo_a_product(void **) {
    Rng rng = {2};
    for (int size = 1; size < 70; size += 7) {
        int stride = whole_lanes(size);
        Symmetric matrix = {linear_new(size * stride), linear_new(size), size};
        double *solution = random_numbers(&rng, size * LANES);
        double *product = linear_new(size * LANES);
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                matrix.cells[i * stride + j] = j >= i ? matrix_cell(i, j) : 0;
                for (int c = 0; c < LANES; c++)
                    product[i * LANES + c] += matrix_cell(i, j) * solution[j * LANES + c];
            }
        }
        linear_factorise(&matrix);
        linear_solve_forward(&matrix, product, LANES);
        linear_solve_backward(&matrix, product, LANES);
        for (int i = 0; i < size * LANES; i++)
            assert_true(fabs(product[i] - solution[i]) < 1e-12);
        free(matrix.cells);
        free(matrix.scratch);
        free(solution);
        free(product);
    }
}

static const char *const config = "{\"game\": {\"name\": \"synthetic\", \"landscape\": \"balance\", "
                                  "\"parameters\": 9, \"scenarios\": 3, \"truth\": true},"
                                  " \"terms\": {\"score\": {\"metrics\": \"*.score\"}},"
                                  " \"search\": {\"method\": \"ga\", \"games\": 10, \"generations\": 12, "
                                  "\"initial_mutation\": 1, \"mutation\": 0.7}}";

typedef struct {
    double trial_error, model_error, claimed_error; // root mean squares
    double unshared_noise;
} Accuracy;

// Fits the trials of a nearly random search, and compares what it believes of the last ones with the truth.
static Accuracy fit_trials(double shared_noise) {
    enum { JUDGED = 20, SCORE = 3, TRUE_SCORE = 4, METRICS = 5 };
    g_autoptr(Study) study = study_open(&synthetic_game, config, NULL, "game.shared_noise=%g", shared_noise);
    History history;
    history_init(&history, &study->experiment->problem, NULL, 240, 0);
    Surrogate *surrogate = surrogate_new(&history, 1, 1000);
    Rng rng = {3};
    int rows[JUDGED];
    while (study_step(study)) {
        history_add(&history, &study->generation, NULL, 0);
        for (int i = 0; i < JUDGED; i++)
            rows[i] = history.count - JUDGED + i;
        surrogate_learn(surrogate);
        surrogate_fit(surrogate, rows, JUDGED, &rng);
    }
    Accuracy squares = {.unshared_noise = surrogate_unshared_noise(surrogate)};
    for (int i = 0; i < JUDGED; i++) {
        const double *metrics = study->generation.trials[i]->metrics;
        Belief belief = surrogate_judge(surrogate, i, false);
        for (int m = 0; m < study->spec->metric_count; m += METRICS) {
            double truth = metrics[m + TRUE_SCORE];
            squares.trial_error += (metrics[m + SCORE] - truth) * (metrics[m + SCORE] - truth) / (3 * JUDGED);
            squares.model_error +=
                (belief.metrics[m + SCORE] - truth) * (belief.metrics[m + SCORE] - truth) / (3 * JUDGED);
            squares.claimed_error += belief.errors[m + SCORE] * belief.errors[m + SCORE] / (3 * JUDGED);
        }
    }
    surrogate_free(surrogate);
    history_clear(&history);
    return (Accuracy){sqrt(squares.trial_error), sqrt(squares.model_error), sqrt(squares.claimed_error),
                      squares.unshared_noise};
}

static void models_beat_single_trials_and_know_their_error(void **) {
    Accuracy accuracy = fit_trials(0);
    assert_true(accuracy.model_error < accuracy.trial_error / 2);
    assert_true(accuracy.model_error < 1.5 * accuracy.claimed_error);
    assert_true(accuracy.model_error > accuracy.claimed_error / 2);
    assert_true(accuracy.unshared_noise > 0.85);
}

static void models_learn_that_luck_is_shared(void **) {
    assert_true(fit_trials(1).unshared_noise < 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_add_up_in_one_order),
        cmocka_unit_test(solves_undo_a_product),
        cmocka_unit_test(models_beat_single_trials_and_know_their_error),
        cmocka_unit_test(models_learn_that_luck_is_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
