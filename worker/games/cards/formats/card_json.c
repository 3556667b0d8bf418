// playfarm's own card files. An effect is a line of the short language, or an object that holds its parts.
#include "common/fields.h"
#include "common/text.h"
#include "worker/games/cards/formats/formats.h"
#include "worker/games/cards/formats/language.h"

typedef struct {
    const Json *trigger, *action, *amount, *card, *target, *times, *condition;
} EffectKeys;

static const Field effect_fields[] = {
    {FIELD(EffectKeys, trigger, FIELD_STRING, "When it happens; on play unless given.")},
    {FIELD(EffectKeys, action, FIELD_STRING, "What happens."), .required = true},
    {FIELD(EffectKeys, amount, FIELD_ANY,
           "A number, a phrase such as \"health of self\", or a list of two.")},
    {FIELD(EffectKeys, card, FIELD_ANY, "The card, or list of cards, that the action brings.")},
    {FIELD(EffectKeys, target, FIELD_STRING, "To whom.")},
    {FIELD(EffectKeys, times, FIELD_ANY, "How often.")},
    {.key = "if", .type = FIELD_STRING, .offset = offsetof(EffectKeys, condition), .help = "A condition."},
    {},
};

typedef struct {
    const char *name, *class, *tribe;
    int type;
    const Json *cost, *attack, *health, *power, *needs, *keywords, *effects;
} CardKeys;

static const Field card_fields[] = {
    {FIELD(CardKeys, name, FIELD_TEXT, "The card's name."), .required = true},
    {FIELD(CardKeys, type, FIELD_CHOICE, "What it is."), .choices = card_type_names, .required = true},
    {FIELD(CardKeys, cost, FIELD_ANY, "In mana.")},
    {FIELD(CardKeys, attack, FIELD_ANY, "Of a minion or weapon.")},
    {FIELD(CardKeys, health, FIELD_ANY, "Of a minion or hero, or a weapon's durability.")},
    {FIELD(CardKeys, class, FIELD_TEXT, "Deck building keeps it to heroes of this class.")},
    {FIELD(CardKeys, tribe, FIELD_TEXT, "One word that effects can select by.")},
    {FIELD(CardKeys, power, FIELD_STRING, "A hero's power.")},
    {FIELD(CardKeys, needs, FIELD_STRING, "A condition for playing it.")},
    {FIELD(CardKeys, keywords, FIELD_LIST, "Such as \"taunt\".")},
    {FIELD(CardKeys, effects, FIELD_LIST, "What it does.")},
    {},
};

typedef struct {
    const char *name;
    const Json *hero, *cards;
} DeckKeys;

static const Field deck_fields[] = {
    {FIELD(DeckKeys, name, FIELD_TEXT, "The deck's name."), .required = true},
    {FIELD(DeckKeys, hero, FIELD_STRING, "Its hero.")},
    {FIELD(DeckKeys, cards, FIELD_MAP, "Copies by card."), .required = true},
    {},
};

typedef struct {
    const Json *cards, *decks, *matchups;
} FileKeys;

static const Field file_fields[] = {
    {FIELD(FileKeys, cards, FIELD_LIST, "The cards."), .required = true},
    {FIELD(FileKeys, decks, FIELD_LIST, "The decks."), .required = true},
    {FIELD(FileKeys, matchups, FIELD_LIST, "Pairs of decks; every pair unless given.")},
    {},
};

static Text text_of(const Input *file, const Json *string) {
    return (Text){string->string, file, string->start + 1, QUOTING_JSON};
}

static bool add_phrase(GArray *words, const Input *file, const Json *string, GError **error) {
    return !string ||
           (json_expect(string, JSON_STRING, error) &&
            (words_add_text(words, text_of(file, string), error) || json_locate_error(string, error)));
}

static bool add_amount(GArray *words, const Input *file, const Json *amount, GError **error) {
    int number = 0;
    if (amount->type == JSON_STRING) {
        words_add(words, WORD_SIGN, "(");
        bool added = add_phrase(words, file, amount, error);
        words_add(words, WORD_SIGN, ")");
        return added;
    }
    if (!json_int(amount, -STAT_LIMIT, STAT_LIMIT, &number, error))
        return false;
    words_add_number(words, number, site_of_json(file, amount));
    return true;
}

static bool add_card_name(GArray *words, [[maybe_unused]] const Input *file, const Json *name,
                          GError **error) {
    if (!json_expect(name, JSON_STRING, error))
        return false;
    words_add(words, WORD_CARD, name->string);
    return true;
}

// Adds a value, or each of a list.
static bool add_each(GArray *words, const Input *file, const Json *values,
                     bool (*add)(GArray *, const Input *, const Json *, GError **), GError **error) {
    if (values && values->type != JSON_ARRAY)
        return add(words, file, values, error);
    JSON_EACH (value, values)
        if (!add(words, file, value, error))
            return false;
    return true;
}

static bool spell_out_effect(GArray *words, const Input *file, const Json *effect, GError **error) {
    EffectKeys keys = {};
    if (effect->type == JSON_STRING)
        return add_phrase(words, file, effect, error);
    if (!fields_read(effect, effect_fields, &keys, error) || !add_phrase(words, file, keys.trigger, error))
        return false;
    if (keys.trigger)
        words_add(words, WORD_SIGN, ":");
    if (!add_phrase(words, file, keys.action, error) ||
        !add_each(words, file, keys.card, add_card_name, error) ||
        !add_phrase(words, file, keys.target, error) ||
        !add_each(words, file, keys.amount, add_amount, error) ||
        (keys.times && !add_amount(words, file, keys.times, error)))
        return false;
    if (keys.times)
        words_add(words, WORD_PLAIN, "times");
    if (keys.condition)
        words_add(words, WORD_PLAIN, "if");
    return add_phrase(words, file, keys.condition, error);
}

static bool read_abilities(Draft *draft, const Input *file, const CardKeys *keys, GError **error) {
    JSON_EACH (keyword, keys->keywords) {
        if (!json_expect(keyword, JSON_STRING, error))
            return false;
        if (!read_text(draft, read_keywords, text_of(file, keyword), error))
            return json_locate_error(keyword, error);
    }
    JSON_EACH (effect, keys->effects) {
        g_autoptr(GArray) words = words_new();
        if (!spell_out_effect(words, file, effect, error))
            return false;
        if (!read_effects(draft, words, error))
            return json_locate_error(effect, error);
    }
    if (!keys->needs)
        return true;
    g_autoptr(GArray) words = words_new();
    words_add(words, WORD_PLAIN, "needs");
    words_add(words, WORD_SIGN, ":");
    return add_phrase(words, file, keys->needs, error) &&
           (read_effects(draft, words, error) || json_locate_error(keys->needs, error));
}

static bool read_numbers(Draft *draft, const Input *file, const Json *json, const CardKeys *keys,
                         GError **error) {
    const Json *numbers[] = {
        [KNOB_COST] = keys->cost, [KNOB_ATTACK] = keys->attack, [KNOB_HEALTH] = keys->health};
    for (KnobKind kind = KNOB_COST; kind <= KNOB_HEALTH; kind++) {
        int value = 0;
        if (!draft_check_presence(draft, kind, numbers[kind] != NULL, error))
            return json_locate_error(json, error);
        if (!numbers[kind])
            continue;
        if (!json_int(numbers[kind], 0, STAT_LIMIT, &value, error))
            return false;
        if (!draft_set_number(draft, kind, value, site_of_json(file, numbers[kind]), error))
            return json_locate_error(numbers[kind], error);
    }
    return true;
}

static bool read_card(CardSet *set, const Input *file, const Json *json, int index, GError **error) {
    CardKeys keys = {};
    Draft draft;
    draft_begin(&draft, set, index);
    if (!fields_read(json, card_fields, &keys, error) || !read_numbers(&draft, file, json, &keys, error))
        return false;
    if (keys.power && !draft_set_power(&draft, keys.power->string, error))
        return json_locate_error(keys.power, error);
    if (!read_abilities(&draft, file, &keys, error))
        return false;
    return (draft_finish(&draft, error) && card_check_references(set, draft.card, error)) ||
           json_locate_error(json, error);
}

static const char *place_of(CardSet *set, const Json *json) {
    return card_set_keep(set, "%s:%d", json_source(json), json->line);
}

static bool name_card(CardSet *set, const Json *json, GError **error) {
    CardKeys keys = {};
    if (!fields_read(json, card_fields, &keys, error) ||
        !card_set_add_card(set, keys.name, place_of(set, json), error))
        return false;
    Entry *entry = entry_at(set, (int)set->entries->len - 1);
    entry->card.type = keys.type;
    entry->card.tribe = label_number(set->tribes, keys.tribe);
    entry->class = class_number(set, keys.class);
    return true;
}

static bool add_to_deck(CardSet *set, const Json *json, const char *name, Copies copies, GError **error) {
    copies.card = card_set_find_card(set, name, error);
    return (copies.card != NO_CARD && deck_add(set, deck_at(set, (int)set->decks->len - 1), copies, error)) ||
           json_locate_error(json, error);
}

static bool read_deck(CardSet *set, const Input *file, const Json *json, GError **error) {
    DeckKeys keys = {};
    if (!fields_read(json, deck_fields, &keys, error) ||
        !card_set_add_deck(set, keys.name, place_of(set, json), error))
        return false;
    if (keys.hero && !add_to_deck(set, keys.hero, keys.hero->string, (Copies){.count = 1}, error))
        return false;
    if (keys.hero && deck_at(set, (int)set->decks->len - 1)->hero == NO_CARD)
        return json_fail(keys.hero, error, "%s is not a hero", keys.hero->string);
    JSON_EACH (count, keys.cards) {
        Copies copies = {.site = site_of_json(file, count)};
        if (count->type == JSON_STRING && fields_is_comment(count))
            continue;
        if (!json_int(count, 0, DECK_LIMIT, &copies.count, error) ||
            !add_to_deck(set, count, count->key, copies, error))
            return false;
    }
    return true;
}

// Where a new deck and its matchups go.
typedef struct {
    Site after_decks, after_matchups;
} Layout;

static void add_matchups(const CardSet *set, const Deck *deck, Edits *edits, const Site *site) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < set->decks->len; i++) {
        g_string_append(text, ", [");
        text_append_json(text, deck->name);
        g_string_append(text, ", ");
        text_append_json(text, deck_at(set, (int)i)->name);
        g_string_append_c(text, ']');
    }
    edits_splice(edits, site, text->str);
}

static void add_deck(const CardSet *set, const Deck *deck, Edits *edits) {
    const Layout *layout = set->layout;
    g_autoptr(GString) text = g_string_new(",\n    {\"name\": ");
    text_append_json(text, deck->name);
    if (deck->hero != NO_CARD) {
        g_string_append(text, ", \"hero\": ");
        text_append_json(text, entry_at(set, deck->hero)->name);
    }
    g_string_append(text, ", \"cards\": {");
    for (guint i = 0; i < deck->copies->len; i++) {
        g_string_append(text, i ? ", " : "");
        text_append_json(text, entry_at(set, copies_at(deck->copies, i)->card)->name);
        g_string_append_printf(text, ": %d", copies_at(deck->copies, i)->count);
    }
    g_string_append(text, "}}");
    edits_splice(edits, &layout->after_decks, text->str);
    if (layout->after_matchups.file)
        add_matchups(set, deck, edits, &layout->after_matchups);
}

static Site after_last(const Input *file, const Json *list) {
    Site site = {};
    JSON_EACH (item, list)
        site = (Site){file, item->end, item->end};
    return site;
}

bool read_card_json(CardSet *set, const Input *file, GError **error) {
    static const DeckWriter writer = {.add_deck = add_deck};
    FileKeys keys = {};
    g_autoptr(Json) root = json_parse(file->bytes, file->size, file->path, error);
    if (!root || !fields_read(root, file_fields, &keys, error))
        return false;
    Layout layout = {after_last(file, keys.decks), after_last(file, keys.matchups)};
    set->writer = &writer;
    set->layout = g_memdup2(&layout, sizeof layout);
    set->free_layout = g_free;
    card_set_add_file(set, file, "");
    JSON_EACH (card, keys.cards)
        if (!name_card(set, card, error))
            return false;
    int index = 0;
    JSON_EACH (card, keys.cards)
        if (!read_card(set, file, card, index++, error))
            return false;
    JSON_EACH (deck, keys.decks)
        if (!read_deck(set, file, deck, error))
            return false;
    return card_set_read_pairs(set, keys.matchups, error);
}
