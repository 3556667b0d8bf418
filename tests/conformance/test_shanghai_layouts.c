// Layout files written by KMahjongg, GNOME Mahjongg and Mah, which are not part of this repository.
#include "tests/support/support.h"

#include "worker/games/shanghai/deal.h"
#include "worker/games/shanghai/layout_file.h"
#include "worker/games/shanghai/memory_file.h"
#include "worker/games/shanghai/player.h"

static const struct {
    const char *file, *board;
    int tiles, free, hidden;
} known[] = {
    {"default.layout", NULL, 144, 35, 56},
    {"cat.layout", NULL, 144, 42, 52},
    {"crab.layout", NULL, 144, 47, 56},
    {"4_winds.layout", NULL, 128, 37, 49},
    {"clubs.layout", NULL, 74, 46, 0},
    {"tower.layout", NULL, 228, 36, 132},
    {"alien.layout", NULL, 152, 42, 80},
    {"mahjongg.map", "The Ziggurat", 144, 50, 60},
    {"mahjongg.map", "Four Bridges", 144, 16, 20},
    {"mahjongg.map", "Cloud", 144, 37, 64},
    {"mahjongg.map", "Tic-Tac-Toe", 144, 30, 104},
    {"mahjongg.map", "Red Dragon", 144, 37, 40},
    {"mahjongg.map", "Overpass", 144, 50, 68},
    {"mahjongg.map", "Pyramid's Walls", 144, 25, 87},
    {"mahjongg.map", "Confounding Cross", 144, 33, 85},
    {"mahjongg.map", "Taipei", 144, 21, 51},
};

static Layout *load(const char *folder, const char *file, const char *board) {
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autoptr(GError) error = NULL;
    size_t size = 0;
    g_autofree char *text = input_read_file(path, &size, &error);
    Layout *layout = text ? layout_read(path, text, size, board, &error) : NULL;
    assert_no_error(error);
    return layout;
}

static void layouts_have_their_counts_and_can_be_played(void **folder) {
    g_autofree Lookahead *lookahead = lookahead_new(DEFAULT_FILLINGS, DEFAULT_NOISE);
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        g_autofree Layout *layout = load(*folder, known[i].file, known[i].board);
        Kind deal[MAX_TILES];
        assert_true(deal_built(layout, &(Rng){i}, deal));
        Match match;
        match_start(&match, layout, deal, &built_in_memories[2], (Rng){i});
        int free = 0;
        int hidden = 0;
        for (int tile = 0; tile < layout->tiles; tile++) {
            free += match_is_free(&match, (Tile)tile);
            hidden += match_face(&match, (Tile)tile) == HIDDEN_FACE;
        }
        assert_int_equal(layout->tiles, known[i].tiles);
        assert_int_equal(free, known[i].free);
        assert_int_equal(hidden, known[i].hidden);
        shanghai_play_out(STYLE_STRONG, &match, lookahead, (Rng){i});
        assert_true(match.played > 0);
    }
}

// Frees both.
static void assert_same_shape(Layout *a, Layout *b) {
    assert_memory_equal(a->position, b->position, sizeof a->position);
    g_free(a);
    g_free(b);
}

static void one_shape_is_the_same_in_every_format(void **folder) {
    assert_same_shape(load(*folder, "default.layout", NULL), layout_built_in("turtle"));
    assert_same_shape(load(*folder, "default.layout", NULL), load(*folder, "mahjongg.map", "Turtle"));
    assert_same_shape(load(*folder, "4_winds.layout", NULL), load(*folder, "4_winds.lay", NULL));
    assert_same_shape(load(*folder, "tower.layout", NULL), load(*folder, "tower.lay", NULL));
    assert_same_shape(load(*folder, "crab.layout", NULL), load(*folder, "crab.mah", NULL));
}

int main(void) {
    g_autofree char *folder = reference_path("shanghai/layouts");
    if (!folder)
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(layouts_have_their_counts_and_can_be_played, folder),
        cmocka_unit_test_prestate(one_shape_is_the_same_in_every_format, folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
