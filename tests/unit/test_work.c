// However work is cut, lost, saved and restored, each game is played once.
#include "tests/support/support.h"

#include "master/farm/cutter.h"

#include <string.h>

enum { REQUESTS = 6, GAMES = 500, COUNTERS = TALLY_STANDARD };

typedef struct {
    Spec spec;
    double value;
    int64_t tallies[REQUESTS][COUNTERS];
    int times_played[REQUESTS][GAMES];
} Fixture;

static Work *new_work(Fixture *fixture) {
    Work *work = work_new(&fixture->spec, PURPOSE_SEARCH);
    memset(fixture->tallies, 0, sizeof fixture->tallies);
    for (int i = 0; i < REQUESTS; i++)
        work_add(work, &fixture->value, 0, 0, GAMES, fixture->tallies[i]);
    return work;
}

static void play(Fixture *fixture, const Batch *batch) {
    fixture->tallies[batch->request][TALLY_GAMES] += batch->count;
    for (int64_t game = batch->first; game < batch->first + batch->count; game++)
        fixture->times_played[batch->request][game]++;
}

static Work *save_and_restore(Fixture *fixture, Work *work, const GArray *held) {
    g_autoptr(GByteArray) saved = g_byte_array_new();
    work_save(work, held, saved);
    work_free(work);
    work = new_work(fixture);
    assert_true(work_restore(work, saved, NULL));
    return work;
}

static void play_with_mishaps(Fixture *fixture, Rng *rng) {
    g_autoptr(Work) work = new_work(fixture);
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(Batch));
    Cutter *cutter = cutter_new(1);
    cutter_start(cutter, work);
    int workers = 1 + rng_below(rng, 20);
    while (work->next < work->waiting->len) {
        cutter_cut(cutter, work, workers, g_array_set_size(held, 0));
        int mishap = rng_below(rng, 8);
        if (mishap == 0) {
            work = save_and_restore(fixture, work, held);
            cutter_start(cutter, work);
            continue;
        }
        for (guint i = 0; i < held->len; i++) {
            Batch batch = g_array_index(held, Batch, i);
            batch.victim_count = mishap == 1;
            if (batch.victim_count)
                cutter_put_back(cutter, work, batch);
            else
                play(fixture, &batch);
            cutter_learn(cutter, 0, batch.count, rng_unit(rng) * 1e-4 * (double)batch.count);
        }
    }
    cutter_free(cutter);
}

static void each_game_is_played_once(void **) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        Fixture fixture = {};
        spec_init(&fixture.spec);
        spec_add_scenario(&fixture.spec, false, "only");
        play_with_mishaps(&fixture, &(Rng){seed});
        for (int i = 0; i < REQUESTS; i++) {
            assert_int_equal(fixture.tallies[i][TALLY_GAMES], GAMES);
            for (int game = 0; game < GAMES; game++)
                assert_int_equal(fixture.times_played[i][game], 1);
        }
        spec_clear(&fixture.spec);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_game_is_played_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
