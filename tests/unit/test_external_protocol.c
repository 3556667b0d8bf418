#include "tests/support/support.h"
#include "worker/games/external/protocol.h"

#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_clear)

static void test_seeds_differ_and_fit_31_bits(void **) {
    enum { GAMES = 300000 }; // random seeds would collide about 20 times
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int shared_with_another_key = 0;
    for (int game = 0; game < GAMES; game++) {
        int32_t seed = protocol_seed(7, game);
        assert_true(seed > 0 && seed % 2 == game % 2);
        assert_true(g_hash_table_add(seen, GINT_TO_POINTER(seed))); // NOLINT(performance-no-int-to-ptr)
    }
    for (int game = 0; game < GAMES; game++) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        shared_with_another_key += g_hash_table_contains(seen, GINT_TO_POINTER(protocol_seed(8, game)));
    assert_in_range(shared_with_another_key, 10, 90); // 42 by chance
    assert_true(protocol_seed(7, INT64_MAX) > 0);
}

// Whatever happens to a reply on its way, it adds both its games or neither.
static void test_a_damaged_reply_counts_in_full_or_not_at_all(void **) {
    static const char settings[] = "{\"command\": [\"true\"], \"two_sided\": true, \"numbers\": {\"n\": {}}}";
    static const char reply[] =
        "[{\"id\":5,\"games\":[{\"outcome\":\"win\",\"n\":1.5},{\"outcome\":\"draw\",\"n\":-2e1}]}]";
    static const char marks[] = "{}[]\":,-.e9Nnt \\\xff";
    g_autoptr(Json) json = json_parse(settings, strlen(settings), "settings", NULL);
    g_autoptr(Inputs) inputs = inputs_new(true);
    Spec storage;
    spec_init(&storage);
    g_autoptr(Spec) spec = &storage;
    g_autoptr(ExternalGame) game = external_open(json, inputs, spec, NULL);
    assert_non_null(game);
    Rng rng = {1};
    int accepted = 0;
    for (int i = 0; i < 20000; i++) {
        g_autofree char *text = g_strdup(reply);
        for (int changes = i % 4; changes > 0; changes--)
            text[rng_below(&rng, sizeof reply - 1)] = marks[rng_below(&rng, sizeof marks)];
        int64_t tally[TALLY_STANDARD + 1] = {};
        g_autoptr(GError) error = NULL;
        int taken =
            protocol_take_replies(game, text, 5, &(GameJob){.games.count = 2, .tally = tally}, 1, &error);
        assert_int_equal(taken, !error);
        assert_int_equal(tally[TALLY_WINS] + tally[TALLY_DRAWS], 2 * taken);
        assert_true(taken || !tally[TALLY_STANDARD]);
        assert_true(i % 4 || tally[TALLY_STANDARD] == -18500000);
        accepted += taken;
    }
    assert_in_range(accepted, 5000, 7000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_seeds_differ_and_fit_31_bits),
        cmocka_unit_test(test_a_damaged_reply_counts_in_full_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
