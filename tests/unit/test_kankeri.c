#include "tests/support/support.h"

#include "worker/games/kankeri/chase.h"
#include "worker/games/kankeri/genome.h"
#include "worker/games/kankeri/kankeri.h"
#include "worker/games/kankeri/map.h"

#include <string.h>

static const char small_settings[] = "{\"map\": \"kankeri/park.map\", \"training\": 30, \"tests\": 10}";

static Input map_file(const char *text) {
    return (Input){.path = "map", .bytes = (char *)text, .size = strlen(text)};
}

static KankeriMap parse_map(const char *text) {
    KankeriMap map;
    Input file = map_file(text);
    g_autoptr(GError) error = NULL;
    kankeri_map_parse(&file, &map, &error);
    assert_no_error(error);
    return map;
}

static KankeriWorld *build_world(const char *text, bool occlusion) {
    KankeriWorld *world = g_new0(KankeriWorld, 1);
    kankeri_world_build(world, &(KankeriLevel){parse_map(text), 1, 5, occlusion, .habits = {4, 4, 3}, 300});
    return world;
}

// Draws the map again with a colon on every cell that is seen from the can.
static void assert_view(const char *text, bool occlusion, int heading, const char *expected) {
    g_autofree KankeriWorld *world = build_world(text, occlusion);
    g_autofree char *drawn = g_strdup(text);
    const KankeriMap *map = &world->level.map;
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            if (kankeri_sighting(world, kankeri_pose(world->can, heading),
                                 kankeri_cell((KankeriPoint){x, y})))
                drawn[y * (map->width + 1) + x] = ':';
    assert_string_equal(drawn, expected);
}

static void the_view_turns_with_the_heading(void **) {
    const char *map = "P.......\n"
                      "........\n"
                      ".C.o....\n"
                      "........\n";
    assert_view(map, false, KANKERI_EAST,
                "P.......\n"
                "..:::::.\n"
                ".C:o:::.\n"
                "..:::::.\n");
    assert_view(map, true, KANKERI_EAST,
                "P.......\n"
                "..::::..\n"
                ".C:o....\n"
                "..::::..\n");
    assert_view(map, false, KANKERI_NORTH,
                ":::.....\n"
                ":::.....\n"
                ".C.o....\n"
                "........\n");
}

static void assert_weights(const KankeriWorld *world, KankeriPoint at, int heading, const int weights[4]) {
    const KankeriPose *pose = &world->poses[kankeri_pose(kankeri_cell(at), heading)];
    double total = weights[0] + weights[1] + weights[2] + weights[3];
    int sum = 0;
    for (int action = 0; action < KANKERI_ACTIONS - 1; action++) {
        sum += weights[action];
        assert_float_equal(pose->odds[action] / 0x1p31, sum / total, 1e-6);
    }
}

// The weights are forward, right, left, wait.
static void players_favour_the_can_and_cover(void **) {
    g_autofree KankeriWorld *world = build_world("P.o..\n"
                                                 ".....\n"
                                                 "....C\n",
                                                 false);
    assert_weights(world, (KankeriPoint){0, 0}, KANKERI_EAST, (int[]){4, 4, 1, 1});
    assert_weights(world, (KankeriPoint){0, 0}, KANKERI_NORTH, (int[]){0, 4, 1, 1});
    assert_weights(world, (KankeriPoint){1, 0}, KANKERI_EAST, (int[]){0, 4, 1, 3});
    assert_weights(world, (KankeriPoint){1, 0}, KANKERI_SOUTH, (int[]){4, 1, 1, 3});
    assert_weights(world, (KankeriPoint){1, 2}, KANKERI_WEST, (int[]){1, 1, 1, 1});
}

static bool in_open_view(const KankeriLevel *level, int oni, int player) {
    bool seen = false;
    for (int ahead = 1; ahead <= level->view_depth; ahead++)
        for (int right = -level->view_reach; right <= level->view_reach; right++)
            seen |= kankeri_same_point(
                kankeri_offset(kankeri_point_of(oni), kankeri_heading_of(oni), ahead, right),
                kankeri_point_of(player));
    return seen;
}

// Returns whether a player reached the can.
static bool assert_legal_step(const KankeriWorld *world, const KankeriFrame *before,
                              const KankeriFrame *after) {
    const KankeriLevel *level = &world->level;
    bool catches = kankeri_cell_of(after->oni) == world->can &&
                   (level->capture == KANKERI_CAPTURE_STAND || kankeri_cell_of(before->oni) != world->can);
    bool kicked = false;
    assert_true(kankeri_is_open(&level->map, kankeri_point_of(after->oni)));
    for (int i = 0; i < level->map.player_count; i++) {
        bool was_free = before->free >> i & 1;
        bool spotted =
            was_free && ((before->spotted >> i & 1) || in_open_view(level, before->oni, before->players[i]));
        assert_int_equal(after->free >> i & 1, was_free && !(spotted && catches));
        assert_int_equal(after->spotted >> i & 1, spotted && !catches);
        KankeriPoint at = kankeri_point_of(after->players[i]);
        assert_true(kankeri_is_open(&level->map, at));
        assert_true(kankeri_distance(at, kankeri_point_of(before->players[i])) <= 1);
        kicked |= kankeri_same_point(at, level->map.can);
    }
    return kicked;
}

static void games_keep_the_rules_on_sampled_levels(void **) {
    g_autoptr(Rig) rig = rig_open(&kankeri_game, "%s", small_settings);
    const Space *space = &rig->game.spec.space;
    g_autofree double *values = g_new(double, space->count);
    g_autofree KankeriWorld *world = g_new0(KankeriWorld, 1);
    g_autofree KankeriChase *chase = g_new0(KankeriChase, 1);
    Rng rng = {1};
    int endings[3] = {};
    for (int i = 0; i < 1000; i++) {
        KankeriLevel level;
        space_sample(space, &rng, values);
        kankeri_level_of(rig->game.state, values, &level);
        level.occlusion = false;
        kankeri_world_build(world, &level);
        KankeriOni oni = {i % 2 ? KANKERI_ONI_RANDOM : KANKERI_ONI_CAMPER,
                          &kankeri_campers[i / 2 % KANKERI_CAMPERS]};
        kankeri_chase(world, &oni, &rng, &rng, chase);
        for (int step = 0; step < chase->steps; step++)
            assert_int_equal(assert_legal_step(world, &chase->frames[step], &chase->frames[step + 1]),
                             step + 1 == chase->steps && chase->end == KANKERI_CAN_KICKED);
        assert_int_equal(chase->frames[chase->steps].free == 0, chase->end == KANKERI_ALL_CAUGHT);
        assert_true(chase->end != KANKERI_TIME_OUT || chase->steps == level.max_steps);
        endings[chase->end]++;
    }
    assert_true(endings[0] > 10 && endings[1] > 10 && endings[2] > 10);
}

static void path_distance_leads_around_a_wall(void **) {
    g_autofree KankeriWorld *world = build_world("P#C\n"
                                                 "...\n",
                                                 false);
    assert_weights(world, (KankeriPoint){0, 0}, KANKERI_SOUTH, (int[]){1, 1, 1, 1});
    KankeriLevel level = world->level;
    level.distance = KANKERI_DISTANCE_PATH;
    kankeri_world_build(world, &level);
    assert_weights(world, (KankeriPoint){0, 0}, KANKERI_SOUTH, (int[]){4, 1, 1, 1});
}

static double win_rate_under(const char *rules, const char *metric) {
    g_autoptr(Rig) rig =
        rig_open(&kankeri_game, "{\"map\": \"kankeri/park.map\", \"training\": 1, \"rules\": {%s}}", rules);
    g_autofree int64_t *tally = rig_play(rig, NULL, -1, 1, 1);
    return rig_metric(rig, tally, metric);
}

static void blocking_and_memory_change_the_chase(void **) {
    // Nobody can kick a can that the oni stands on, so its only losses are time-outs.
    const char *blocking = "\"blocking\": true";
    assert_float_equal(win_rate_under(blocking, "camper-stare-n.win_rate") +
                           win_rate_under(blocking, "camper-stare-n.time_outs"),
                       1, 1e-6);
    // A camper on the can catches in the step in which it spots; an oni that roams has to remember.
    const char *forgetful = "\"memory\": 1";
    assert_true(win_rate_under(forgetful, "camper-sweep-ne.win_rate") ==
                win_rate_under("", "camper-sweep-ne.win_rate"));
    assert_true(win_rate_under(forgetful, "random.win_rate") < win_rate_under("", "random.win_rate") - 0.02);
    assert_true(win_rate_under("\"memory\": 300", "random.win_rate") ==
                win_rate_under("", "random.win_rate"));
}

// The modules differ in what they see: distance, players left, and whether someone is spotted.
static const KankeriLearning plain = {1, -1, 1,
                                      .senses = {{.distance = true}, {.players = true}, {.spotted = true}}};

static void teach(KankeriLearner *learner, uint32_t state, int action, int followed, bool won) {
    kankeri_learner_learn(learner, &(KankeriStep){7, state, (uint8_t)action, (uint8_t)followed}, 1, won);
}

// A bit for each action that the learner ever takes in a state.
static unsigned actions_taken(const KankeriLearner *learner, uint32_t state, bool training) {
    Rng rng = {1};
    unsigned actions = 0;
    for (int i = 0; i < 300; i++) {
        KankeriStep step = {7, state};
        kankeri_learner_decide(learner, training, &rng, &step);
        actions |= 1U << step.action;
    }
    return actions;
}

static void untried_actions_compete_only_if_asked(void **state) {
    KankeriLearner *learner = *state;
    KankeriLearning learning = plain;
    for (learning.untried = 0; learning.untried <= KANKERI_UNTRIED_IGNORE; learning.untried++) {
        kankeri_learner_reset(learner, &learning);
        assert_int_equal(actions_taken(learner, 0, false), 0xf);
        teach(learner, 0, KANKERI_RIGHT, KANKERI_NO_MODULE, false);
        assert_int_equal(actions_taken(learner, 0, false),
                         learning.untried == KANKERI_UNTRIED_ZERO ? 0xd : 0x2);
        assert_true(learner->entries[0] == 1 && learner->trust_rows == 0);
    }
}

static unsigned favourites_after_a_win(KankeriLearner *learner, KankeriCredit credit, double discount) {
    const KankeriStep left = {7, 0, KANKERI_LEFT, KANKERI_NO_MODULE};
    const KankeriStep record[] = {left, left, {7, 0, KANKERI_WAIT, KANKERI_NO_MODULE}};
    KankeriLearning learning = plain;
    learning.credit = credit;
    learning.discount = discount;
    learning.exploration = 0.5;
    kankeri_learner_reset(learner, &learning);
    kankeri_learner_learn(learner, record, 3, true);
    assert_int_equal(actions_taken(learner, 0, true), 0xf);
    return actions_taken(learner, 0, false);
}

static void credit_and_discount_weigh_the_steps(void **state) {
    assert_int_equal(favourites_after_a_win(*state, KANKERI_CREDIT_ONCE, 1), 0xc);
    assert_int_equal(favourites_after_a_win(*state, KANKERI_CREDIT_EVERY, 1), 1 << KANKERI_LEFT);
    assert_int_equal(favourites_after_a_win(*state, KANKERI_CREDIT_EVERY, 0.5), 1 << KANKERI_WAIT);
}

static void the_majority_decides_and_then_trust(void **state) {
    KankeriLearner *learner = *state;
    const uint32_t a = kankeri_state_unit(KANKERI_STATE_DISTANCE);
    const uint32_t b = kankeri_state_unit(KANKERI_STATE_PLAYERS);
    const uint32_t c = KANKERI_STATE_SPOTTED;
    kankeri_learner_reset(learner, &plain);
    teach(learner, a, KANKERI_FORWARD, KANKERI_NO_MODULE, true);
    teach(learner, b, KANKERI_RIGHT, KANKERI_NO_MODULE, true);
    teach(learner, c, KANKERI_LEFT, KANKERI_NO_MODULE, true);
    assert_int_equal(actions_taken(learner, a | b | c, false), 0x7);
    teach(learner, 2 * a | 2 * b, KANKERI_WAIT, 1, true);
    assert_int_equal(learner->trust_rows, 1);
    assert_int_equal(actions_taken(learner, a | b | c, false), 1 << KANKERI_RIGHT);
    teach(learner, 3 * a | 3 * b, KANKERI_LEFT, KANKERI_NO_MODULE, true);
    assert_int_equal(actions_taken(learner, 3 * a | b | c, false), 1 << KANKERI_LEFT);
}

static void a_full_learner_keeps_what_it_knows(void **state) {
    KankeriLearner *learner = *state;
    kankeri_learner_reset(learner, &plain);
    teach(learner, 0, KANKERI_LEFT, KANKERI_NO_MODULE, true);
    for (uint64_t view = 8; view < KANKERI_MAX_SITUATIONS / 2; view++)
        kankeri_learner_learn(learner, &(KankeriStep){view, .followed = KANKERI_NO_MODULE}, 1, true);
    assert_true(kankeri_learner_is_full(learner));
    assert_int_equal(learner->entries[0] + learner->entries[1] + learner->entries[2],
                     KANKERI_MAX_SITUATIONS - 1);
    assert_int_equal(actions_taken(learner, 0, false), 1 << KANKERI_LEFT);
}

static void offspring_are_playable_and_survive_export(void **) {
    g_autoptr(Rig) rig = rig_open(&kankeri_game, "%s", small_settings);
    const KankeriGame *game = rig->game.state;
    const Space *space = &rig->game.spec.space;
    g_autofree double *a = g_new(double, 3 * space->count);
    double *b = &a[space->count];
    double *child = &b[space->count];
    Rng rng = {2};
    for (int i = 0; i < 300; i++) {
        space_sample(space, &rng, a);
        space_sample(space, &rng, b);
        space_cross(space, &rng, a, b, child);
        space_mutate(space, &rng, 0.05, child);
        assert_true(space->genome->allows(space, child));
        KankeriLevel level;
        kankeri_level_of(game, child, &level);
        g_autoptr(GString) text = g_string_new(NULL);
        kankeri_map_rewrite(game->map_file, &game->level.map, &level.map, text);
        KankeriMap read = parse_map(text->str);
        assert_memory_equal(&read, &level.map, sizeof read);
    }
}

static void tallies_repeat(void **) {
    g_autoptr(Rig) rig = rig_open(&kankeri_game, "%s", small_settings);
    assert_repeatable(rig, 3);
}

static void maps_read_as_people_save_them(void **) {
    KankeriMap clean = parse_map("P.o\n#CO\n");
    KankeriMap saved = parse_map("\ufeff\r\n  p.o \r\n\r\n\t#cO");
    assert_memory_equal(&clean, &saved, sizeof clean);
    Input file = map_file("\ufeffp.o \r\n#cO");
    saved.ground[0][2] = KANKERI_FLOOR;
    g_autoptr(GString) text = g_string_new(NULL);
    kankeri_map_rewrite(&file, &clean, &saved, text);
    assert_string_equal(text->str, "\ufeffp.. \r\n#cO");
}

static void bad_maps_name_the_cause(void **) {
    static const char *const cases[][2] = {
        {"P.C\n.嵐.", "map:2: cell 2 is \"嵐\""},
        {"P.C\n..", "map:2: this row has 2 cells"},
        {"P.C\nC..", "second can"},
        {"POOC", "an obstacle is a small o"},
        {"PPPPPC", "more than 4 players"},
        {"..C", "at least one player"},
        {"", "needs a can"},
        {"PoC", "a player's start is cut off"},
        {"O#PC", "the oni's start is cut off"},
        {"P...............................C", "larger than 32 x 32"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        KankeriMap map;
        Input file = map_file(cases[i][0]);
        GError *error = NULL;
        assert_false(kankeri_map_parse(&file, &map, &error));
        assert_refused(&error, cases[i][1]);
    }
}

int main(void) {
    KankeriLearner learner;
    kankeri_learner_init(&learner);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_view_turns_with_the_heading),
        cmocka_unit_test(players_favour_the_can_and_cover),
        cmocka_unit_test(games_keep_the_rules_on_sampled_levels),
        cmocka_unit_test(path_distance_leads_around_a_wall),
        cmocka_unit_test(blocking_and_memory_change_the_chase),
        cmocka_unit_test_prestate(untried_actions_compete_only_if_asked, &learner),
        cmocka_unit_test_prestate(credit_and_discount_weigh_the_steps, &learner),
        cmocka_unit_test_prestate(the_majority_decides_and_then_trust, &learner),
        cmocka_unit_test_prestate(a_full_learner_keeps_what_it_knows, &learner),
        cmocka_unit_test(offspring_are_playable_and_survive_export),
        cmocka_unit_test(tallies_repeat),
        cmocka_unit_test(maps_read_as_people_save_them),
        cmocka_unit_test(bad_maps_name_the_cause),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    kankeri_learner_clear(&learner);
    return failures;
}
