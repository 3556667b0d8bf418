#include "worker/games/cards/formats/phrases.h"

enum { DEEPEST_CONDITION = 32 };

static const struct {
    const char *words;
    unsigned traits;
} keywords[] = {
    {"taunt", TRAIT_TAUNT},       {"windfury", TRAIT_WINDFURY}, {"divine shield", TRAIT_SHIELD},
    {"shield", TRAIT_SHIELD},     {"charge", TRAIT_CHARGE},     {"rush", TRAIT_CHARGE | TRAIT_HESITANT},
    {"hesitant", TRAIT_HESITANT}, {"lethal", TRAIT_LETHAL},     {"stealth", TRAIT_STEALTH},
    {"frozen", TRAIT_FROZEN},
};

static const struct {
    const char *word;
    Group lanes;
    Scope scope;
    Wounds wounds;
} selectors[] = {
    {"enemy", ENEMY_SIDE},
    {"enemies", ENEMY_SIDE},
    {"friendly", OWN_SIDE},
    {"own", OWN_SIDE},
    {"your", OWN_SIDE},
    {"hero", HEROES},
    {"heroes", HEROES},
    {"minion", MINIONS},
    {"minions", MINIONS},
    {"character", EVERYONE},
    {"characters", EVERYONE},
    {"all", EVERYONE},
    {"any", EVERYONE},
    {"each", EVERYONE},
    {"every", EVERYONE},
    {"self", EVERYONE, SCOPE_SELF},
    {"it", EVERYONE, SCOPE_IT},
    {"that", EVERYONE, SCOPE_IT},
    {"other", EVERYONE, SCOPE_NOT_SELF},
    {"another", EVERYONE, SCOPE_NOT_SELF},
    {"remaining", EVERYONE, SCOPE_NOT_IT},
    {"adjacent", MINIONS, SCOPE_ADJACENT},
    {"damaged", EVERYONE, SCOPE_ALL, WOUNDS_DAMAGED},
    {"undamaged", EVERYONE, SCOPE_ALL, WOUNDS_UNDAMAGED},
    {"dead", EVERYONE, SCOPE_ALL, WOUNDS_DEAD},
};

bool fail_at_word(Phrase phrase, const char *expected, GError **error) {
    if (phrase.at == phrase.end)
        return fail_input(error, "the text ends where %s should follow", expected);
    return fail_input(error, "found \"%s\"; expected %s", phrase.at->text, expected);
}

unsigned take_keyword(Phrase *phrase) {
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (phrase_take(phrase, keywords[i].words))
            return keywords[i].traits;
    return 0;
}

// Reads a comparison and its number, if one comes next.
static bool take_range(Phrase *phrase, int16_t *least, int16_t *most) {
    static const struct {
        const char *signs;
        Comparison comparison;
    } comparisons[] = {{"< =", AT_MOST}, {"> =", AT_LEAST}, {"<", BELOW}, {">", ABOVE}, {"=", EXACTLY}};
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++) {
        Phrase rest = *phrase;
        if (phrase_take(&rest, comparisons[i].signs) && rest.at < rest.end && rest.at->kind == WORD_NUMBER) {
            comparison_range(comparisons[i].comparison, rest.at->number, least, most);
            phrase->at = rest.at + 1;
            return true;
        }
    }
    return false;
}

Description description_new(void) {
    return (Description){.selection = selection_of(EVERYONE, SCOPE_ALL)};
}

static bool take_selector(Phrase *phrase, Selection *selection, bool *taken, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(selectors) && !*taken; i++) {
        *taken = phrase_take(phrase, selectors[i].word);
        if (!*taken)
            continue;
        selection->lanes &= selectors[i].lanes;
        if (!selection->lanes || (selection->scope && selectors[i].scope) ||
            (selection->wounds && selectors[i].wounds))
            return fail_input(error, "\"%s\" contradicts the words before it", selectors[i].word);
        selection->scope |= selectors[i].scope;
        selection->wounds |= selectors[i].wounds;
    }
    return true;
}

static bool take_filter(const CardSet *set, Phrase *phrase, Selection *selection) {
    unsigned traits = take_keyword(phrase);
    selection->traits |= traits;
    if (traits)
        return true;
    Phrase rest = *phrase;
    if (phrase_take(&rest, "attack") &&
        take_range(&rest, &selection->least_attack, &selection->most_attack)) {
        *phrase = rest;
        return true;
    }
    if (phrase_take(phrase, "weapon") || phrase_take(phrase, "weapons")) {
        selection->armed = true;
        selection->lanes &= HEROES;
        return true;
    }
    int tribe = GPOINTER_TO_INT(g_hash_table_lookup(set->tribes, phrase->at->text));
    if (!tribe || selection->tribe || phrase->at->kind != WORD_PLAIN)
        return false;
    selection->tribe = tribe;
    selection->lanes &= MINIONS;
    phrase->at++;
    return true;
}

bool describe_more(const CardSet *set, Phrase *phrase, Description *description, bool *taken,
                   GError **error) {
    *taken = false;
    if (phrase->at == phrase->end)
        return true;
    if (phrase_take(phrase, "named")) {
        if (phrase->at == phrase->end || phrase->at->kind != WORD_CARD)
            return fail_at_word(*phrase, "a card's name in [brackets]", error);
        description->selection.named = card_set_find_card(set, phrase->at++->text, error) + 1;
        *taken = description->any_word = true;
        return description->selection.named > 0;
    }
    if (phrase_take(phrase, "chosen"))
        *taken = description->chosen = true;
    else if (!take_selector(phrase, &description->selection, taken, error))
        return false;
    *taken = *taken || take_filter(set, phrase, &description->selection);
    description->any_word |= *taken;
    return true;
}

static bool describe_start(const CardSet *set, Phrase *phrase, Description *description, GError **error) {
    *description = description_new();
    for (bool taken = true; taken;)
        if (!describe_more(set, phrase, description, &taken, error))
            return false;
    return !description->chosen ||
           fail_input(error, "only an effect's target can be \"chosen\"; write \"it\"");
}

static const char selection_help[] =
    "words such as \"enemy minions\", \"own hero\", \"self\" or a tribe that some card has";

bool describe(const CardSet *set, Phrase phrase, Description *description, GError **error) {
    return describe_start(set, &phrase, description, error) &&
           (phrase.at == phrase.end || fail_at_word(phrase, selection_help, error));
}

static bool take_quantity(const CardSet *set, Phrase *phrase, Quantity *quantity, GError **error) {
    static const char *const measures[] = {
        [MEASURE_COUNT] = "number",          [MEASURE_ATTACK] = "attack",     [MEASURE_HEALTH] = "health",
        [MEASURE_MAX_HEALTH] = "max health", [MEASURE_CRYSTALS] = "crystals", [MEASURE_HAND] = "hand"};
    *quantity = (Quantity){.measure = MEASURE_COUNT};
    for (size_t i = MEASURE_COUNT; i < G_N_ELEMENTS(measures); i++)
        if (phrase_take(phrase, measures[i])) {
            quantity->measure = i;
            break;
        }
    if (quantity->measure >= MEASURE_CRYSTALS)
        return true;
    Description description;
    if (!describe_start(set, phrase, &description, error))
        return false;
    quantity->of = description.selection;
    return description.any_word || fail_at_word(*phrase, selection_help, error);
}

bool read_quantity(const CardSet *set, Phrase phrase, Quantity *quantity, GError **error) {
    return take_quantity(set, &phrase, quantity, error) &&
           (phrase.at == phrase.end || fail_at_word(phrase, "\")\"", error));
}

static int read_range_test(Draft *draft, Phrase phrase, GError **error) {
    Test test = {.kind = TEST_RANGE};
    if (!take_quantity(draft->set, &phrase, &test.quantity, error))
        return NO_TEST;
    if (!take_range(&phrase, &test.least, &test.most))
        comparison_range(AT_LEAST, 1, &test.least, &test.most);
    if (phrase.at != phrase.end) {
        fail_at_word(phrase, "a comparison such as \">= 2\", \"and\" or \"or\"", error);
        return NO_TEST;
    }
    return draft_add_test(draft, test, error);
}

static int read_nested(Draft *draft, Phrase phrase, int depth, GError **error) {
    if (depth > DEEPEST_CONDITION) {
        fail_input(error, "the condition passes the limit of %d levels", DEEPEST_CONDITION);
        return NO_TEST;
    }
    bool any = phrase_has(phrase, "or");
    if (any || phrase_has(phrase, "and")) {
        Test test = {.kind = any ? TEST_ANY : TEST_ALL};
        test.left = (int8_t)read_nested(draft, phrase_split(&phrase, any ? "or" : "and"), depth + 1, error);
        test.right = (int8_t)(test.left == NO_TEST ? NO_TEST : read_nested(draft, phrase, depth + 1, error));
        return test.right == NO_TEST ? NO_TEST : draft_add_test(draft, test, error);
    }
    if (phrase_take(&phrase, "not") || phrase_take(&phrase, "no")) {
        int test = read_nested(draft, phrase, depth + 1, error);
        if (test != NO_TEST)
            draft->tests[test].negated = !draft->tests[test].negated;
        return test;
    }
    Phrase rest = phrase;
    if (phrase_take(&rest, "(")) {
        Phrase inside = phrase_split(&rest, ")");
        if (rest.at == rest.end && inside.end != rest.end)
            return read_nested(draft, inside, depth + 1, error);
    }
    return read_range_test(draft, phrase, error);
}

int read_condition(Draft *draft, Phrase phrase, GError **error) {
    return read_nested(draft, phrase, 0, error);
}
