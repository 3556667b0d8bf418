// MetaStone's folders of cards and decks. A card or deck goes by its file's name.
#include "worker/games/cards/formats/metastone.h"

#include "common/text.h"
#include "worker/games/cards/formats/formats.h"
#include "worker/games/cards/formats/language.h"

#include <string.h>

#define COMMON_KEYS                                                                                          \
    "name description type baseManaCost heroClass rarity set collectible fileFormatVersion attributes "
static const struct {
    const char *keys;
    const char *numbers[3]; // by KnobKind
} card_shapes[] = {
    [CARD_MINION] = {COMMON_KEYS "baseAttack baseHp race battlecry deathrattle trigger triggers aura",
                     {"baseManaCost", "baseAttack", "baseHp"}},
    [CARD_SPELL] = {COMMON_KEYS "targetSelection spell condition", {"baseManaCost"}},
    [CARD_WEAPON] = {COMMON_KEYS "damage durability battlecry trigger",
                     {"baseManaCost", "damage", "durability"}},
    [CARD_HERO] = {COMMON_KEYS "heroPower race"},
    [CARD_POWER] = {COMMON_KEYS "targetSelection spell condition", {"baseManaCost"}},
};

static char *id_of(const Input *file) {
    char *name = g_path_get_basename(file->name);
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = 0;
    return name;
}

static const char *text_at(const Json *object, const char *key) {
    const Json *member = json_get(object, key);
    return member ? member->string : NULL;
}

static bool read_number(Translation *translation, const Json *object, const char *key, KnobKind kind,
                        GError **error) {
    const Json *member = metastone_member(object, key, JSON_NUMBER, error);
    int value = 0;
    return member && json_int(member, 0, STAT_LIMIT, &value, error) &&
           (draft_set_number(&translation->draft, kind, value, site_of_json(translation->file, member),
                             error) ||
            json_locate_error(member, error));
}

static bool read_attributes(Translation *translation, const Json *attributes, GError **error) {
    static const char *const labels[] = {"BATTLECRY", "DEATHRATTLES", NULL};
    if (attributes && !json_expect(attributes, JSON_OBJECT, error))
        return false;
    JSON_EACH (attribute, attributes) {
        const Meaning *trait = metastone_attributes;
        while (trait->name && !text_same(trait->name, attribute->key))
            trait++;
        if (trait->name)
            translation->draft.card->traits |= metastone_flag(attributes, trait->name) ? trait->first : 0;
        else if (text_same(attribute->key, "SPELL_DAMAGE")) {
            if (!read_number(translation, attributes, attribute->key, KNOB_SPELL_DAMAGE, error))
                return false;
        } else if (text_find(attribute->key, labels) < 0)
            return json_fail(attribute, error, "playfarm lacks this attribute");
    }
    return true;
}

// A hero starts on its maximum health, which both attributes give. Neither can be tuned without the other.
static bool read_hero(Translation *translation, const Json *json, GError **error) {
    const Json *attributes = metastone_member(json, "attributes", JSON_OBJECT, error);
    const Json *power = attributes ? metastone_member(json, "heroPower", JSON_STRING, error) : NULL;
    int health = 0;
    int max_health = 0;
    if (!power || !metastone_only_keys(attributes, "HP MAX_HP", error) ||
        !metastone_number(attributes, "HP", &health, error) ||
        !metastone_number(attributes, "MAX_HP", &max_health, error))
        return false;
    if (health != max_health)
        return json_fail(attributes, error, "playfarm lacks heroes whose HP is not their MAX_HP");
    return (draft_set_number(&translation->draft, KNOB_HEALTH, health, (Site){}, error) &&
            draft_set_power(&translation->draft, power->string, error)) ||
           json_locate_error(json, error);
}

static bool read_abilities(Translation *translation, const Json *json, GError **error) {
    const Json *battlecry = json_get(json, "battlecry");
    const Json *trigger = json_get(json, "trigger");
    const Json *triggers = json_get(json, "triggers");
    const Json *deathrattle = json_get(json, "deathrattle");
    const Json *aura = json_get(json, "aura");
    const Json *condition = json_get(json, "condition");
    if (battlecry && !(metastone_only_keys(battlecry, "spell targetSelection condition", error) &&
                       metastone_ability(translation, battlecry, json_get(battlecry, "condition"), error)))
        return false;
    if (triggers && !json_expect(triggers, JSON_ARRAY, error))
        return false;
    JSON_EACH (each, triggers)
        if (!metastone_trigger(translation, each, false, error))
            return false;
    if (condition) {
        translation->draft.card->needs = (int8_t)metastone_condition(translation, condition, error);
        if (translation->draft.card->needs == NO_TEST)
            return false;
    }
    return (!json_get(json, "spell") || metastone_ability(translation, json, NULL, error)) &&
           (!trigger || metastone_trigger(translation, trigger, false, error)) &&
           (!deathrattle || metastone_deathrattle(translation, deathrattle, error)) &&
           (!aura || metastone_aura(translation, aura, error));
}

static bool read_card(Translation *translation, GError **error) {
    static const Meaning types[] = {{"MINION", CARD_MINION},    {"SPELL", CARD_SPELL},
                                    {"WEAPON", CARD_WEAPON},    {"HERO", CARD_HERO},
                                    {"HERO_POWER", CARD_POWER}, {}};
    Draft *draft = &translation->draft;
    const Input *file = translation->file;
    g_autoptr(Json) json = json_parse(file->bytes, file->size, file->path, error);
    if (!json)
        return false;
    draft->entry->class = class_number(draft->set, text_at(json, "heroClass"));
    draft->entry->token = !metastone_flag(json, "collectible");
    draft->entry->unique = metastone_says(json, "rarity", "LEGENDARY");
    draft->card->tribe = label_number(draft->set->tribes, text_at(json, "race"));
    const Meaning *type = metastone_meaning(json, "type", types, NULL, error);
    if (!type)
        return false;
    draft->card->type = type->first;
    if (!metastone_only_keys(json, card_shapes[type->first].keys, error))
        return false;
    if (type->first == CARD_HERO)
        return read_hero(translation, json, error);
    for (KnobKind kind = KNOB_COST; kind <= KNOB_HEALTH; kind++) {
        const char *key = card_shapes[type->first].numbers[kind];
        if (key && !read_number(translation, json, key, kind, error))
            return false;
    }
    return read_attributes(translation, json_get(json, "attributes"), error) &&
           read_abilities(translation, json, error) &&
           (draft_finish(draft, error) || json_locate_error(json, error));
}

static void refuse(CardSet *set, int card, const GError *reason) {
    Entry *entry = entry_at(set, card);
    entry->refusal = card_set_keep(set, "%s", reason->message);
    entry->card.effect_count = 0;
}

static bool read_cards(CardSet *set, const GPtrArray *files, GError **error) {
    for (guint i = 0; i < files->len; i++) {
        const Input *file = files->pdata[i];
        g_autofree char *id = id_of(file);
        if (!card_set_add_card(set, id, file->path, error))
            return false;
        card_set_add_file(set, file, "cards/");
    }
    for (int i = 0; i < (int)files->len; i++) {
        g_autoptr(GError) reason = NULL;
        Translation translation = {.file = files->pdata[i]};
        draft_begin(&translation.draft, set, i);
        if (!read_card(&translation, &reason))
            refuse(set, i, reason);
    }
    for (int i = 0; i < (int)files->len; i++) {
        g_autoptr(GError) reason = NULL;
        if (!card_check_references(set, &entry_at(set, i)->card, &reason))
            refuse(set, i, reason);
    }
    return true;
}

// A class can also have heroes that only a card brings, which are not collectible.
static int hero_of_class(const CardSet *set, int class) {
    int hero = NO_CARD;
    for (int i = 0; i < (int)set->entries->len; i++) {
        const Entry *entry = entry_at(set, i);
        if (entry->card.type == CARD_HERO && entry->class == class &&
            (hero == NO_CARD || entry_at(set, hero)->token))
            hero = i;
    }
    return hero;
}

// A file that cannot be parsed has no type and no class, so it may be the hero's.
static bool fail_without_hero(const CardSet *set, const Json *class, GError **error) {
    for (int i = 0; i < (int)set->entries->len; i++) {
        const Entry *entry = entry_at(set, i);
        if (entry->refusal && g_ascii_strncasecmp(entry->name, "hero_", strlen("hero_")) == 0 &&
            entry->card.type == CARD_MINION)
            return json_fail(class, error, "no hero of the class %s could be read; %s", class->string,
                             entry->refusal);
    }
    return json_fail(class, error, "no card file holds a hero of the class %s", class->string);
}

static bool read_deck(CardSet *set, const Input *file, GError **error) {
    g_autofree char *id = id_of(file);
    g_autoptr(Json) json = json_parse(file->bytes, file->size, file->path, error);
    const Json *class = json ? metastone_member(json, "heroClass", JSON_STRING, error) : NULL;
    const Json *list = class ? metastone_member(json, "cards", JSON_ARRAY, error) : NULL;
    if (!list || !card_set_add_deck(set, id, file->path, error))
        return false;
    card_set_add_file(set, file, "decks/");
    Deck *deck = deck_at(set, (int)set->decks->len - 1);
    deck->list = site_of_json(file, list);
    deck->hero = hero_of_class(set, class_number(set, class->string));
    if (deck->hero == NO_CARD)
        return fail_without_hero(set, class, error);
    JSON_EACH (item, list) {
        if (!json_expect(item, JSON_STRING, error))
            return false;
        Copies copies = {card_set_find_card(set, item->string, error), 1};
        if (copies.card == NO_CARD || !deck_add(set, deck, copies, error))
            return json_locate_error(item, error);
    }
    return true;
}

static void append_list(const CardSet *set, const GArray *copies, GString *out) {
    const char *separator = "[\n    ";
    for (guint i = 0; i < copies->len; i++)
        for (int copy = 0; copy < copies_at(copies, i)->count; copy++) {
            g_string_append(out, separator);
            text_append_json(out, entry_at(set, copies_at(copies, i)->card)->name);
            separator = ",\n    ";
        }
    g_string_append(out, *separator == '[' ? "[]" : "\n  ]");
}

static void rewrite_deck(const CardSet *set, const Deck *deck, const GArray *copies, Edits *edits) {
    g_autoptr(GString) list = g_string_new(NULL);
    append_list(set, copies, list);
    edits_splice(edits, &deck->list, list->str);
}

static void add_deck(const CardSet *set, const Deck *deck, Edits *edits) {
    const char *folded = "any";
    GHashTableIter classes;
    g_hash_table_iter_init(&classes, set->classes);
    for (void *name = NULL, *number = NULL; g_hash_table_iter_next(&classes, &name, &number);)
        if (GPOINTER_TO_INT(number) == entry_at(set, deck->hero)->class)
            folded = name;
    g_autofree char *class = g_ascii_strup(folded, -1);
    g_autofree char *path = g_strdup_printf("decks/%s.json", deck->name);
    GString *out = outputs_add(edits->outputs, path);
    g_string_append(out, "{\n  \"cards\": ");
    append_list(set, deck->copies, out);
    g_string_append(out, ",\n  \"name\": ");
    text_append_json(out, deck->name);
    g_string_append(out, ",\n  \"heroClass\": ");
    text_append_json(out, class);
    g_string_append(out, ",\n  \"arbitrary\": false\n}\n");
}

bool read_metastone(CardSet *set, const GPtrArray *cards, const GPtrArray *decks, GError **error) {
    static const DeckWriter writer = {rewrite_deck, add_deck};
    set->writer = &writer;
    if (!read_cards(set, cards, error))
        return false;
    for (guint i = 0; i < decks->len; i++)
        if (!read_deck(set, decks->pdata[i], error))
            return false;
    return true;
}
