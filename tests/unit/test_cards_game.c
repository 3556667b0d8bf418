// The card game through the game interface: files, parameters, exports, decks as genomes, and random card
// sets.
#include "tests/support/cards_support.h"
#include "worker/games/cards/card_game.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

static const char thesis[] = THESIS_SETTINGS;
static const char sheet_start[] =
    "name,type,cost,attack,health,keywords,effects,deck: A,deck: B\nOx,minion,1,2,3,,,9,9\n";

// A scratch folder's path for `name`.
static char *scratch(void **state, const char *name) {
    return g_build_filename(*state, name, NULL);
}

static Rig *try_file(void **state, const char *name, const char *text, const char *settings, GError **error) {
    g_autofree char *path = scratch(state, name);
    g_autofree char *all = g_strdup_printf("{\"cards\": \"%s\"%s}", path, settings);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    return rig_try(&cards_game, all, error);
}

static GPtrArray *export_of(const Rig *rig, const double *values) {
    GPtrArray *outputs = outputs_new();
    assert_true(cards_game.export(rig->game.state, &rig->game.spec, &(Measured){values}, 1, outputs, NULL));
    return outputs;
}

static double *originals(const Rig *rig) {
    return g_memdup2(rig->game.spec.space.original, sizeof(double) * rig->game.spec.space.count);
}

static void set_value(const Rig *rig, double *values, const char *name, double value) {
    int index = space_find(&rig->game.spec.space, name);
    assert_true(index >= 0);
    values[index] = value;
}

static void the_thesis_space_has_its_published_size(void **) {
    g_autoptr(Rig) rig = rig_open(&cards_game, "{%s}", thesis);
    const Space *space = &rig->game.spec.space;
    int64_t size = 1;
    for (int i = 0; i < space->count; i++)
        size *= (int64_t)(space->parameters[i].high - space->parameters[i].low) + 1;
    assert_int_equal(size, 7312316880125952);
}

static void games_are_repeatable(void **) {
    g_autoptr(Rig) plain = rig_open(
        &cards_game, "{%s, \"player\": [\"value\", \"random\", \"flat-mc\"], \"playouts\": 2}", thesis);
    g_autoptr(Rig) built = rig_open(&cards_game, "{\"cards\": \"cards/fenland.csv\", \"build\": {}}");
    assert_string_equal(plain->game.spec.scenarios[3].name, "random:ATK-BLK");
    assert_repeatable(plain, 6);
    assert_repeatable(built, 3);
}

static void a_scenario_depends_only_on_the_parameters_it_lists(void **) {
    g_autoptr(Rig) rig = rig_open(
        &cards_game,
        "{\"cards\": \"cards/fenland.csv\", \"tune\": [\"cost\", \"health\", \"effects\", \"copies\"]}");
    const Spec *spec = &rig->game.spec;
    for (int s = 0; s < spec->scenario_count; s += 5) {
        g_autofree double *values = originals(rig);
        space_sample(&spec->space, &(Rng){(uint64_t)s}, values);
        for (int i = 0; i < spec->scenarios[s].parameter_count; i++)
            values[spec->scenarios[s].parameters[i]] = spec->space.original[spec->scenarios[s].parameters[i]];
        g_autofree int64_t *changed = rig_play(rig, values, s, 1, 6);
        g_autofree int64_t *original = rig_play(rig, NULL, s, 1, 6);
        assert_memory_equal(changed, original, sizeof(int64_t) * spec->counter_count);
    }
}

static void thinking_players_beat_the_random_one(void **) {
    const char *players[] = {"value", "flat-mc"};
    for (size_t i = 0; i < G_N_ELEMENTS(players); i++) {
        g_autoptr(Rig) rig = rig_open(&cards_game,
                                      "{%s, \"player\": \"%s\", \"opponent\": \"random\", \"playouts\": 20, "
                                      "\"matchups\": [[\"BLK\", \"BLK\"]]}",
                                      thesis, players[i]);
        g_autofree int64_t *tally = rig_play(rig, NULL, 0, 1, 60);
        assert_true(rig_metric(rig, tally, "BLK-BLK.win_rate") > 0.7);
    }
}

// The first scenario of a random individual must go as it does for the original of its export.
static void assert_export_plays_alike(void **state, const char *cards, const char *settings,
                                      const char *then) {
    bool folder = !strchr(cards, '.');
    const char *format = folder ? "{\"cards\": \"%1$s/cards\", \"decks\": \"%1$s/decks\", %2$s}"
                                : "{\"cards\": \"%1$s\", %2$s}";
    g_autofree char *source = g_build_filename("cards", cards, NULL);
    g_autoptr(Rig) rig = rig_open(&cards_game, format, source, settings);
    g_autofree double *values = originals(rig);
    space_sample(&rig->game.spec.space, &(Rng){5}, values);
    g_autoptr(GPtrArray) outputs = export_of(rig, values);
    g_autofree char *target = scratch(state, "export");
    g_autofree char *copy = g_build_filename(target, folder ? NULL : cards, NULL);
    assert_true(outputs_write(outputs, target, true, NULL));
    g_autoptr(Rig) exported = rig_open(&cards_game, format, copy, then);
    g_autofree int64_t *tuned = rig_play(rig, values, 0, 1, 20);
    g_autofree int64_t *original = rig_play(rig, NULL, 0, 1, 20);
    g_autofree int64_t *again = rig_play(exported, NULL, 0, 1, 20);
    size_t shared = sizeof(int64_t) * (TALLY_STANDARD + 20);
    assert_memory_equal(tuned, again, shared);
    assert_memory_not_equal(tuned, original, shared);
}

static void an_export_plays_like_its_individual(void **state) {
    const char *all = "\"tune\": [\"cost\", \"attack\", \"health\", \"effects\", \"copies\"]";
    assert_export_plays_alike(state, "thesis.json", all, all);
    assert_export_plays_alike(state, "fenland.csv", all, all);
    assert_export_plays_alike(state, "metastone", all, all);
    assert_export_plays_alike(state, "thesis.json", "\"build\": {\"copies\": 3}",
                              "\"matchups\": [[\"new\", \"ATK\"]]");
    assert_export_plays_alike(state, "fenland.csv", "\"build\": {}",
                              "\"matchups\": [[\"new\", \"Wildfire\"]]");
    assert_export_plays_alike(state, "metastone", "\"build\": {\"copies\": 6}",
                              "\"matchups\": [[\"new\", \"quick\"]]");
    g_autofree char *weights =
        g_strdup_printf("\"tune_player\": \"BLK\", \"weights\": \"%s/export/weights.json\"", (char *)*state);
    assert_export_plays_alike(state, "thesis.json", "\"tune_player\": \"BLK\"", weights);
}

static void an_export_changes_only_the_patched_bytes(void **state) {
    const char *sheet =
        "\xef\xbb\xbfMy cards;;\r\n\r\nArt;NAME;Type;Cost;Effects;Deck A;deck: B\r\n"
        "\"a;\"\"b\"\"\";嵐;Spell; \"%d\";\"receive [\"\"X\"\"];\r\ndamage +%d enemy hero\";2,0;1\r\n"
        ";Total;;;;2;1\r\n;;;;\r\n=1+1;\"\"\"X\"\"\";spell;1,00;draw 1;;%d";
    const char *json =
        "{\"cards\": [{\"name\": \"嵐\", \"type\": \"spell\", \"cost\": %d, \"effects\": [\"receive "
        "[\\ud83d\\ude00\\u00e9];\\ndamage %d enemy hero\"]}, {\"name\": \"😀é\", \"type\": \"spell\", "
        "\"cost\": 1.0, \"effects\": [\"draw 1\"]}], \"decks\": [{\"name\": \"A\", \"cards\": {\"嵐\": "
        "1}}, {\"name\": \"B\", \"cards\": {\"😀é\": %d}}]}";
    const char *cases[][3] = {{"a.csv", sheet, "B.\"X\".copies"}, {"a.json", json, "B.😀é.copies"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *before = g_strdup_printf(cases[i][1], 3, 9, 2);
        g_autofree char *after = g_strdup_printf(cases[i][1], 4, 10, 3);
        g_autoptr(GError) error = NULL;
        g_autoptr(Rig) rig =
            try_file(state, cases[i][0], before, ", \"tune\": [\"cost\", \"effects\", \"copies\"]", &error);
        assert_no_error(error);
        g_autofree double *values = originals(rig);
        set_value(rig, values, "嵐.cost", 4);
        set_value(rig, values, "嵐.damage", 10);
        set_value(rig, values, cases[i][2], 3);
        g_autoptr(GPtrArray) outputs = export_of(rig, values);
        assert_string_equal(((Output *)outputs->pdata[0])->bytes->str, after);
    }
}

static void bad_rows_are_refused_with_their_cause(void **state) {
    static const char *const cases[][2] = {
        {"Bolt,spell,1,,,,damge 1 enemy hero,1,",
         "a.csv:3: Bolt: column \"effects\": \"damge\" is not an action; did you mean \"damage\"?"},
        {"Bolt,spell,1,,,,damage enemy hero,1,", "takes one amount"},
        {"Bolt,spell,1,,,,damage 1,1,", "has no target"},
        {"Bolt,spell,1,,,,damage 1 it,1,", "none has been chosen"},
        {"Bolt,spell,1,,,,damage 1 Dragon minions,1,", "found \"dragon\""},
        {"Bolt,spell,1,,,,damage 1.5 enemy hero,1,", "expected a whole number"},
        {"Bolt,spell,1,,,,damage 1 enemy hero otherwise,1,", "must follow"},
        {"Bolt,spell,1,,,,turn ends: draw 1,1,", "only minions and weapons"},
        {"Bolt,spell,1,,,,summon [Oxx],1,", "did you mean \"Ox\"?"},
        {"Bolt,spell,1,,,,receive random [Ox] [Bolt],1,", "only \"summon\" picks among cards"},
        {"Bolt,spell,1,,,,summon 2 random [Ox],1,", "only \"summon\" picks among cards"},
        {"Bolt,spell,1,,,,equip [Ox],1,", "where a weapon is needed"},
        {"Bolt,spell,1,,,,,1,", "needs an effect"},
        {"Bolt,spell,1,,,,draw 1, then win,1,1", "more cells than there are headings"},
        {"Bolt,spell,1,,,,draw 1; needs: enemy minions or it is dead,1,", "cannot depend on its target"},
        {"Cow,minion,1,1,1,,deathrattle: damage 1 adjacent minions,1,", "once its minion has left"},
        {"Cow,minion,1,1,1,,armour 1 self,1,", "needs a hero"},
        {"Cow,minion,1,1,1,flying,,1,", "found \"flying\""},
        {"Cow,minion,1,1,,,,1,", "needs its health"},
        {"Cow,minion,\"1,5\",1,1,,,1,", "found \"1,5\""},
        {"Cow,minion,1,1.000,1,,,1,", "could be 1 or 1000"},
        {"Cow,minon,1,1,1,,,1,", "did you mean \"minion\"?"},
        {"Cow,minion,1,1,1,,,120,", "limit of 128 cards"},
        {"OX,minion,1,1,1,,,1,", "already at"},
        {"\"Cow,minion", "never closed"},
        {"Caf\xe9,minion,1,1,1,,,1,", "a.csv:3: the file is not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(sheet_start, cases[i][0], NULL);
        GError *error = NULL;
        assert_null(try_file(state, "a.csv", text, "", &error));
        assert_refused(&error, cases[i][1]);
    }
}

static void a_metastone_card_that_we_lack_is_refused_only_when_needed(void **state) {
    g_autoptr(Rig) rig =
        rig_open(&cards_game, "{\"cards\": \"cards/metastone/cards\", \"decks\": \"cards/metastone/decks\"}");
    g_autoptr(GPtrArray) outputs = export_of(rig, rig->game.spec.space.original);
    g_string_append(outputs_add(outputs, "cards/spell_odd.json"),
                    "{\"type\": \"SPELL\", \"baseManaCost\": 1, \"collectible\": true, \"spell\": "
                    "{\"class\": \"OddSpell\"}}");
    g_string_append(outputs_add(outputs, "cards/broken.json"), "{");
    g_autofree char *folder = scratch(state, "lacking");
    assert_true(outputs_write(outputs, folder, true, NULL));
    const char *format = "{\"cards\": \"%1$s/cards\", \"decks\": \"%1$s/decks\"%2$s}";
    rig_free(rig_open(&cards_game, format, folder, ""));
    rig_free(rig_open(&cards_game, format, folder,
                      ", \"build\": {\"copies\": 6, \"exclude\": [\"*odd\", \"broken\"]}"));
    g_autofree char *pooled =
        g_strdup_printf(format, folder, ", \"build\": {\"copies\": 6, \"exclude\": [\"broken\"]}");
    GError *error = NULL;
    assert_null(rig_try(&cards_game, pooled, &error));
    assert_non_null(strstr(error->message, "cannot play spell_odd"));
    assert_refused(&error, "lacks OddSpell");
}

static Rig *try_metastone_file(void **state, const char *name, const char *text, GError **error) {
    g_autoptr(Rig) rig =
        rig_open(&cards_game, "{\"cards\": \"cards/metastone/cards\", \"decks\": \"cards/metastone/decks\"}");
    g_autoptr(GPtrArray) outputs = export_of(rig, rig->game.spec.space.original);
    g_autofree char *folder = scratch(state, "typed é");
    g_autofree char *path = g_build_filename(folder, "cards", name, NULL);
    g_autofree char *settings =
        g_strdup_printf("{\"cards\": \"%1$s/cards\", \"decks\": \"%1$s/decks\"}", folder);
    assert_true(outputs_write(outputs, folder, true, NULL) && g_file_set_contents(path, text, -1, NULL));
    return rig_try(&cards_game, settings, error);
}

static void a_metastone_card_reads_however_it_is_typed(void **state) {
    GError *error = NULL;
    g_autoptr(Rig) rig = try_metastone_file(
        state, "minion_barge_ox.json",
        "{\"comment\": \"x\", \"Type\": \"minion\", \"basemanacost\": 3.0, \"BaseAttack\": 1, \"baseHP\": 1, "
        "\"rarity\": \"Legendary\", \"attributes\": {\"taunt\": \"true\", \"spell_damage\": 2}}",
        &error);
    assert_no_error(error);
    const CardSet *set = ((const CardGame *)rig->game.state)->set;
    const Entry *ox = entry_at(set, card_set_find_card(set, "minion_barge_ox", NULL));
    assert_true(ox->unique && ox->card.traits == TRAIT_TAUNT && ox->card.spell_damage == 2);
    assert_null(try_metastone_file(state, "hero_kiln_warden.json", "{\"type\": \"HERO\",}", &error));
    assert_refused(&error, "remove the trailing comma");
}

static void a_deck_s_weights_override_those_for_all(void **) {
    g_autoptr(Rig) rig =
        rig_open(&cards_game,
                 "{%s, \"weights\": {\"atk\": {\"card\": 9}, \"*\": {\"card\": 1, \"health\": 2}}}", thesis);
    const CardGame *game = rig->game.state;
    const double *weights = lineup_at(game, card_set_find_deck(game->set, "ATK", NULL))->weights;
    assert_true(weights[WEIGHT_CARD] == 9 && weights[WEIGHT_HEALTH] == 2);
}

static void a_new_deck_takes_the_line_ends_of_its_file(void **state) {
    const char *text = "{\"cards\": [{\"name\": \"Ox\", \"type\": \"minion\", \"cost\": 1, \"attack\": 1, "
                       "\"health\": 1}],\r\n"
                       "\"decks\": [{\"name\": \"A\", \"cards\": {\"Ox\": 2}}]}";
    g_autoptr(Rig) rig = try_file(state, "a.json", text, ", \"build\": {}", NULL);
    g_autoptr(GPtrArray) outputs = export_of(rig, rig->game.spec.space.original);
    assert_non_null(strstr(((Output *)outputs->pdata[0])->bytes->str, "}},\r\n    {\"name\": \"new\""));
}

static void built_decks_are_legal(void **) {
    g_autoptr(Rig) rig =
        rig_open(&cards_game, "{\"cards\": \"cards/fenland.csv\", \"build\": {\"from\": \"Pack\"}}");
    const Space *space = &rig->game.spec.space;
    assert_true(space_find(space, "new.Spark.copies") < 0 && space_find(space, "new.Seedling.copies") < 0);
    assert_int_equal(space->parameters[space_find(space, "new.Lighthouse Keeper.copies")].high, 1);
    g_autofree double *a = originals(rig);
    g_autofree double *b = originals(rig);
    g_autofree double *child = originals(rig);
    Rng rng = {3};
    for (int trial = 0; trial < 300; trial++) {
        space_sample(space, &rng, b);
        space_cross(space, &rng, a, b, child);
        memcpy(a, child, sizeof(double) * space->count);
        space->genome->mutate(space, &rng, child);
        assert_in_range(space_distance(space, a, child), 1, 2);
        assert_null(cards_game.prepare(rig->table, child, 0));
        for (int i = 0; i < space->count; i++)
            assert_in_range(child[i], 0, space->parameters[i].high);
    }
    child[0] += child[0] > 0 ? -1 : 1;
    assert_non_null(cards_game.prepare(rig->table, child, 0));
}

static void narration_tells_the_game_that_is_counted(void **) {
    g_autoptr(Rig) rig =
        rig_open(&cards_game, "{\"cards\": \"cards/fenland.csv\", \"matchups\": [[\"Pack\", \"Armoury\"]]}");
    for (int game = 0; game < 10; game++) {
        g_autofree int64_t *tally = g_new0(int64_t, rig->game.spec.counter_count);
        g_autoptr(GString) story = g_string_new(NULL);
        assert_null(cards_game.prepare(rig->table, rig->game.spec.space.original, 0));
        assert_true(cards_game.play(rig->table, (GameRange){9, game, 1}, tally, NULL));
        assert_true(cards_game.narrate(rig->table, (GameRange){9, game, 1}, NULL, story, NULL));
        tally[TALLY_GAMES] = 1;
        g_autofree char *ending =
            g_strdup_printf("\n%s wins on turn %.0f", tally[TALLY_WINS] ? "Pack" : "Armoury",
                            rig_metric(rig, tally, "Pack-Armoury.turns"));
        assert_non_null(strstr(story->str, ending));
    }
}

static void figures_show_what_was_measured(void **) {
    g_autoptr(Rig) rig = rig_open(&cards_game, "{%s}", thesis);
    g_autofree int64_t *tally = rig_play(rig, NULL, -1, 1, 1000);
    g_autoptr(GPtrArray) figures = figures_new();
    cards_game.figures(rig->game.state, &rig->game.spec, &(Measured){rig->game.spec.space.original, tally},
                       NULL, figures);
    assert_int_equal(figures->len, 4);
    const Figure *matrix = figures->pdata[0];
    assert_true(g_array_index(matrix->numbers, double, 1) == rig_metric(rig, tally, "ATK-BLK.win_rate"));
    assert_true(g_array_index(matrix->numbers, double, 2) == rig_metric(rig, tally, "SPL-ATK.loss_rate"));
    assert_string_equal(((const Figure *)figures->pdata[2])->texts->pdata[0], "Unlucky Accident");
    assert_string_equal(((const Figure *)figures->pdata[3])->texts->pdata[0], "Storm");
}

static void a_card_is_listed_once_for_its_deck(void **) {
    g_autoptr(Rig) rig = rig_open(&cards_game, "{\"cards\": \"cards/fenland.csv\", \"player\": \"random\"}");
    g_autofree int64_t *tally = rig_play(rig, NULL, -1, 1, affordable(100));
    g_autoptr(GPtrArray) figures = figures_new();
    cards_game.figures(rig->game.state, &rig->game.spec, &(Measured){rig->game.spec.space.original, tally},
                       NULL, figures);
    const Figure *unused = figures->pdata[2];
    g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char **cells = (char **)unused->texts->pdata;
    for (guint i = 0; i < unused->texts->len; i += 4)
        assert_true(g_hash_table_add(rows, g_strconcat(cells[i], "/", cells[i + 1], NULL)));
    assert_true(g_hash_table_size(rows) >= 5);
}

static const char *one_of(Rng *rng, const char *const *choices) {
    return choices[rng_below(rng, (int)g_strv_length((char **)choices))];
}

static void append_random_card(GString *sheet, Rng *rng, int number) {
    static const char *const triggers[] = {"play",
                                           "play",
                                           "deathrattle",
                                           "any turn starts",
                                           "turn ends",
                                           "minion summoned",
                                           "character healed",
                                           "character takes damage",
                                           "deals damage",
                                           "character attacks",
                                           "casts a spell",
                                           "minion dies",
                                           "aura",
                                           NULL};
    static const char *const actions[] = {"damage 1",
                                          "damage 999",
                                          "scatter 3",
                                          "heal 2",
                                          "buff 999/999",
                                          "buff -2/-1",
                                          "boost 500",
                                          "destroy",
                                          "silence",
                                          "return",
                                          "steal",
                                          "freeze",
                                          "give windfury",
                                          "give shield",
                                          "give stealth",
                                          "give rush",
                                          "set attack 0",
                                          "set health 0",
                                          "transform into [C0]",
                                          "buff (attack of minions)/(max health of heroes)",
                                          "attach {takes damage: damage 1 adjacent minions}",
                                          "armour 999",
                                          "draw 9",
                                          "summon [C0] [C0]",
                                          "summon missing [C0]",
                                          "receive [C0]",
                                          "copy 2",
                                          "discard 1",
                                          "discover 3",
                                          "mana 5",
                                          "crystals 1",
                                          "equip [Club]",
                                          NULL};
    static const char *const targets[] = {"",
                                          "self",
                                          "it",
                                          "enemies",
                                          "all characters",
                                          "random minion",
                                          "chosen character",
                                          "adjacent minions",
                                          "own weapon",
                                          "other damaged minions 3 times",
                                          NULL};
    static const char *const keywords[] = {
        "", "", "taunt", "charge", "lethal", "windfury", "spell damage 999", NULL};
    const char *words[] = {one_of(rng, keywords), one_of(rng, triggers), one_of(rng, actions),
                           one_of(rng, targets)};
    int cost = rng_below(rng, 4);
    if (rng_below(rng, 3))
        g_string_append_printf(sheet, "C%d,minion,%d,%d,2,%s,%s: %s %s,2,1\n", number, cost, cost, words[0],
                               words[1], words[2], words[3]);
    else
        g_string_append_printf(sheet, "C%d,spell,%d,,,,%s %s,1,2\n", number, cost, words[2], words[3]);
}

// Under the sanitizers this also shows that nothing overflows.
static void any_legal_card_set_plays_to_an_end(void **state) {
    const char *settings =
        ", \"player\": [\"value\", \"random\"], \"rules\": {\"health\": 60, \"turn_limit\": 30}";
    Rng rng = {11};
    for (int set = 0; set < affordable(50); set++) {
        g_autoptr(GString) sheet = g_string_new(sheet_start);
        g_autoptr(Rig) rig = NULL;
        g_string_append(sheet, "Club,weapon,1,2,2,,attacks: heal 1 self,1,1\n");
        for (int card = 0; card < 8;) {
            size_t length = sheet->len;
            append_random_card(sheet, &rng, card);
            g_autoptr(GError) error = NULL;
            Rig *longer = try_file(state, "random.csv", sheet->str, settings, &error);
            if (!longer) {
                g_string_truncate(sheet, length);
                continue;
            }
            g_clear_pointer(&rig, rig_free);
            rig = longer;
            card++;
        }
        g_autofree int64_t *tally = rig_play(rig, NULL, -1, 1, 4);
        assert_int_equal(tally[TALLY_WINS] + tally[TALLY_LOSSES] + tally[TALLY_DRAWS], 4);
        assert_true(rig_metric(rig, tally, "value:A-B.turns") <= 30);
    }
}

// Each deck loops, or takes numbers to their limits. A player that thought on without a bound would take
// hours.
static void endless_decks_play_to_an_end(void **) {
    static const char *const decks[] = {"Draws", "Hits", "Copies", "Deaths", "Echoes", "Choices", "Numbers"};
    static const char *const players[] = {"value", "random", "flat-mc"};
    for (size_t i = 0; i < G_N_ELEMENTS(decks) * G_N_ELEMENTS(players); i++) {
        const char *player = players[i % G_N_ELEMENTS(players)];
        int turns = g_str_equal(player, "random") ? affordable(48) : 1;
        g_autoptr(Rig) rig = rig_open(
            &cards_game,
            "{\"cards\": \"../tests/data/cards-endless.csv\", \"matchups\": [[\"%1$s\", \"%1$s\"]], "
            "\"player\": \"%2$s\", \"playouts\": 1, \"rules\": {\"health\": 999, \"first_hand\": 13, "
            "\"hand_limit\": 14, \"turn_limit\": %3$d}}",
            decks[i / G_N_ELEMENTS(players)], player, turns);
        g_autofree int64_t *tally = rig_play(rig, NULL, 0, 1, 1);
        assert_int_equal(tally[TALLY_WINS] + tally[TALLY_LOSSES] + tally[TALLY_DRAWS], 1);
    }
}

static int make_scratch(void **state) {
    *state = g_dir_make_tmp("playfarm-cards-XXXXXX", NULL);
    return !*state;
}

static void remove_tree(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        remove_tree(inner);
    }
    (void)g_remove(path);
}

static int remove_scratch(void **state) {
    remove_tree(*state);
    g_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_thesis_space_has_its_published_size),
        cmocka_unit_test(games_are_repeatable),
        cmocka_unit_test(a_scenario_depends_only_on_the_parameters_it_lists),
        cmocka_unit_test(thinking_players_beat_the_random_one),
        cmocka_unit_test(an_export_plays_like_its_individual),
        cmocka_unit_test(an_export_changes_only_the_patched_bytes),
        cmocka_unit_test(bad_rows_are_refused_with_their_cause),
        cmocka_unit_test(a_metastone_card_that_we_lack_is_refused_only_when_needed),
        cmocka_unit_test(a_metastone_card_reads_however_it_is_typed),
        cmocka_unit_test(a_deck_s_weights_override_those_for_all),
        cmocka_unit_test(a_new_deck_takes_the_line_ends_of_its_file),
        cmocka_unit_test(built_decks_are_legal),
        cmocka_unit_test(narration_tells_the_game_that_is_counted),
        cmocka_unit_test(figures_show_what_was_measured),
        cmocka_unit_test(a_card_is_listed_once_for_its_deck),
        cmocka_unit_test(any_legal_card_set_plays_to_an_end),
        cmocka_unit_test(endless_decks_play_to_an_end),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
