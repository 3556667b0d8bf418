// MetaStone's targets, filters, conditions and computed values.
#include "worker/games/cards/formats/metastone.h"

#include "common/fields.h"

#include <string.h>

const Meaning metastone_attributes[] = {
    {"TAUNT", TRAIT_TAUNT},
    {"CHARGE", TRAIT_CHARGE},
    {"WINDFURY", TRAIT_WINDFURY},
    {"DIVINE_SHIELD", TRAIT_SHIELD},
    {"FROZEN", TRAIT_FROZEN},
    {"STEALTH", TRAIT_STEALTH},
    {"CANNOT_ATTACK_HERO_ON_SUMMON", TRAIT_HESITANT},
    {},
};

enum { ARMED = -1 }; // in place of a scope

static const Meaning targets[] = {
    {"FRIENDLY_HERO", OWN_HERO},
    {"ENEMY_HERO", ENEMY_HERO},
    {"FRIENDLY_MINIONS", OWN_MINIONS},
    {"ENEMY_MINIONS", ENEMY_MINIONS},
    {"FRIENDLY_CHARACTERS", OWN_SIDE},
    {"ENEMY_CHARACTERS", ENEMY_SIDE},
    {"ALL_MINIONS", MINIONS},
    {"ALL_CHARACTERS", EVERYONE},
    {"SELF", EVERYONE, SCOPE_SELF},
    {"OTHER_FRIENDLY_MINIONS", OWN_MINIONS, SCOPE_NOT_SELF},
    {"ALL_OTHER_MINIONS", MINIONS, SCOPE_NOT_SELF},
    {"ALL_OTHER_CHARACTERS", EVERYONE, SCOPE_NOT_SELF},
    {"ADJACENT_MINIONS", MINIONS, SCOPE_ADJACENT},
    {"FRIENDLY_WEAPON", OWN_HERO, ARMED},
    {"ENEMY_WEAPON", ENEMY_HERO, ARMED},
    {"EVENT_TARGET", EVERYONE, SCOPE_IT},
    {},
};

static const Meaning operations[] = {{"LESS", BELOW},    {"LESS_OR_EQUAL", AT_MOST},     {"EQUAL", EXACTLY},
                                     {"GREATER", ABOVE}, {"GREATER_OR_EQUAL", AT_LEAST}, {}};

bool metastone_only_keys(const Json *object, const char *keys, GError **error) {
    if (!json_expect(object, JSON_OBJECT, error))
        return false;
    g_autofree char *known = g_strconcat(" class ", keys, " ", NULL);
    JSON_EACH (member, object) {
        g_autofree char *key = g_strconcat(" ", member->key, " ", NULL);
        if (!strcasestr(known, key) && !fields_is_comment(member))
            return json_fail(member, error, "playfarm lacks \"%s\" here", member->key);
    }
    return true;
}

const Json *metastone_member(const Json *object, const char *key, JsonType type, GError **error) {
    const Json *member = json_get(object, key);
    if (!member)
        json_fail(object, error, "expected an object with \"%s\"", key);
    return member && json_expect(member, type, error) ? member : NULL;
}

const Meaning *metastone_meaning(const Json *object, const char *key, const Meaning *table,
                                 const char *absent, GError **error) {
    const Json *member = NULL;
    if (json_get(object, key) || !absent) {
        member = metastone_member(object, key, JSON_STRING, error);
        if (!member)
            return NULL;
    }
    const char *name = member ? member->string : absent;
    for (; table->name; table++)
        if (g_ascii_strcasecmp(table->name, name) == 0)
            return table;
    json_fail(member ? member : object, error, "playfarm lacks %s", name);
    return NULL;
}

bool metastone_number(const Json *object, const char *key, int *number, GError **error) {
    const Json *member = json_get(object, key);
    return !member || json_int(member, -STAT_LIMIT, STAT_LIMIT, number, error);
}

bool metastone_says(const Json *object, const char *key, const char *text) {
    const Json *member = json_get(object, key);
    return member && member->string && g_ascii_strcasecmp(member->string, text) == 0;
}

bool metastone_flag(const Json *object, const char *key) {
    const Json *member = json_get(object, key);
    return metastone_says(object, key, "true") || (member && member->number != 0);
}

bool metastone_target(const Json *object, const char *key, Selection *selection, GError **error) {
    if (!json_get(object, key))
        return true;
    const Meaning *target = metastone_meaning(object, key, targets, NULL, error);
    if (!target)
        return false;
    *selection = selection_of(target->first, target->second == ARMED ? SCOPE_ALL : target->second);
    selection->armed = target->second == ARMED;
    return true;
}

static bool read_range(const Json *object, int16_t *least, int16_t *most, GError **error) {
    int value = 0;
    const Meaning *operation = metastone_meaning(object, "operation", operations, NULL, error);
    if (!operation || !metastone_number(object, "value", &value, error))
        return false;
    comparison_range(operation->first, value, least, most);
    return true;
}

// A card that is not in the set is never in play.
static bool read_card_id(const Translation *translation, const Json *object, Selection *selection,
                         GError **error) {
    const Json *id = metastone_member(object, "cardId", JSON_STRING, error);
    int card = id ? card_set_find_card(translation->draft.set, id->string, NULL) : NO_CARD;
    selection->named = card == NO_CARD ? -1 : card + 1;
    return id != NULL;
}

static bool read_attribute_filter(const Json *filter, Selection *selection, GError **error) {
    static const Meaning has[] = {{"HAS"}, {}};
    if (!metastone_only_keys(filter, "attribute operation value", error))
        return false;
    if (metastone_says(filter, "attribute", "ATTACK"))
        return read_range(filter, &selection->least_attack, &selection->most_attack, error);
    const Meaning *trait = metastone_meaning(filter, "attribute", metastone_attributes, NULL, error);
    selection->traits |= trait ? trait->first : 0;
    return trait && metastone_meaning(filter, "operation", has, NULL, error);
}

bool metastone_filter(Translation *translation, const Json *filter, Selection *selection, GError **error) {
    enum { RACE, ATTRIBUTE, DAMAGED, SPECIFIC_CARD };
    static const Meaning filters[] = {{"RaceFilter", RACE},
                                      {"AttributeFilter", ATTRIBUTE},
                                      {"DamagedFilter", DAMAGED},
                                      {"SpecificCardFilter", SPECIFIC_CARD},
                                      {}};
    if (!filter)
        return true;
    const Meaning *kind = metastone_meaning(filter, "class", filters, NULL, error);
    if (!kind)
        return false;
    if (kind->first == ATTRIBUTE)
        return read_attribute_filter(filter, selection, error);
    if (kind->first == DAMAGED) {
        selection->wounds = metastone_flag(filter, "invert") ? WOUNDS_UNDAMAGED : WOUNDS_DAMAGED;
        return metastone_only_keys(filter, "invert", error);
    }
    selection->lanes &= MINIONS;
    if (kind->first == SPECIFIC_CARD)
        return metastone_only_keys(filter, "cardId", error) &&
               read_card_id(translation, filter, selection, error);
    const Json *race = metastone_member(filter, "race", JSON_STRING, error);
    selection->tribe = race ? label_number(translation->draft.set->tribes, race->string) : 0;
    return race && metastone_only_keys(filter, "race", error);
}

enum { MINION_COUNT, MINION_ON_BOARD, HAS_WEAPON, MANA_MAXED, IS_DEAD, AND, OR };

static bool read_simple_condition(Translation *translation, const Json *json, int kind, Test *test,
                                  GError **error) {
    static const Meaning rows[] = {{"SELF", OWN_MINIONS}, {"OPPONENT", ENEMY_MINIONS}, {}};
    enum { FULL_MANA = 10 };
    Selection *of = &test->quantity.of;
    test->quantity = (Quantity){.measure = MEASURE_COUNT, .of = selection_of(OWN_MINIONS, SCOPE_ALL)};
    comparison_range(AT_LEAST, kind == MANA_MAXED ? FULL_MANA : 1, &test->least, &test->most);
    switch (kind) {
    case MINION_COUNT: {
        const Meaning *row = metastone_meaning(json, "targetPlayer", rows, "SELF", error);
        of->lanes = row ? row->first : 0;
        return row && metastone_only_keys(json, "invert targetPlayer operation value", error) &&
               read_range(json, &test->least, &test->most, error);
    }
    case MINION_ON_BOARD:
        return metastone_only_keys(json, "invert cardFilter", error) &&
               metastone_filter(translation, json_get(json, "cardFilter"), of, error);
    case HAS_WEAPON:
        of->lanes = OWN_HERO;
        of->armed = true;
        return metastone_only_keys(json, "invert cardId", error) &&
               (!json_get(json, "cardId") || read_card_id(translation, json, of, error));
    case MANA_MAXED:
        test->quantity.measure = MEASURE_CRYSTALS;
        return metastone_only_keys(json, "invert", error);
    default:
        *of = selection_of(EVERYONE, SCOPE_IT);
        of->wounds = WOUNDS_DEAD;
        return metastone_only_keys(json, "invert", error);
    }
}

static int add_test(Translation *translation, const Json *json, Test test, GError **error) {
    int index = draft_add_test(&translation->draft, test, error);
    if (index == NO_TEST)
        json_locate_error(json, error);
    return index;
}

static int read_joined_conditions(Translation *translation, const Json *json, TestKind kind, GError **error) {
    const Json *parts = metastone_member(json, "conditions", JSON_ARRAY, error);
    if (!parts || !metastone_only_keys(json, "invert conditions", error))
        return NO_TEST;
    int joined = NO_TEST;
    JSON_EACH (part, parts) {
        int next = metastone_condition(translation, part, error);
        if (next != NO_TEST && joined != NO_TEST)
            next = add_test(translation, part, (Test){.kind = kind, .left = joined, .right = next}, error);
        if (next == NO_TEST)
            return NO_TEST;
        joined = next;
    }
    if (joined == NO_TEST)
        json_fail(parts, error, "expected at least one condition");
    return joined;
}

int metastone_condition(Translation *translation, const Json *condition, GError **error) {
    static const Meaning conditions[] = {{"MinionCountCondition", MINION_COUNT},
                                         {"MinionOnBoardCondition", MINION_ON_BOARD},
                                         {"HasWeaponCondition", HAS_WEAPON},
                                         {"ManaMaxedCondition", MANA_MAXED},
                                         {"IsDeadCondition", IS_DEAD},
                                         {"AndCondition", AND},
                                         {"OrCondition", OR},
                                         {}};
    const Meaning *kind = metastone_meaning(condition, "class", conditions, NULL, error);
    Test test = {.kind = TEST_RANGE};
    int index = NO_TEST;
    if (kind && kind->first >= AND)
        index =
            read_joined_conditions(translation, condition, kind->first == AND ? TEST_ALL : TEST_ANY, error);
    else if (kind && read_simple_condition(translation, condition, kind->first, &test, error))
        index = add_test(translation, condition, test, error);
    if (index != NO_TEST)
        translation->draft.tests[index].negated ^= metastone_flag(condition, "invert");
    return index;
}

bool metastone_quantity(Translation *translation, const Json *value, Quantity *quantity, GError **error) {
    static const Meaning providers[] = {{"AttributeValueProvider", false}, {"EntityCounter", true}, {}};
    static const Meaning attributes[] = {
        {"HP", MEASURE_HEALTH}, {"MAX_HP", MEASURE_MAX_HEALTH}, {"ATTACK", MEASURE_ATTACK}, {}};
    if (value->type != JSON_OBJECT) {
        int number = 0;
        bool good = json_int(value, -STAT_LIMIT, STAT_LIMIT, &number, error);
        *quantity = (Quantity){.number = (int16_t)number};
        return good;
    }
    const Meaning *provider = metastone_meaning(value, "class", providers, NULL, error);
    if (!provider)
        return false;
    *quantity = (Quantity){.measure = MEASURE_COUNT, .of = selection_of(EVERYONE, SCOPE_IT)};
    if (provider->first)
        return metastone_only_keys(value, "target filter", error) &&
               metastone_member(value, "target", JSON_STRING, error) &&
               metastone_target(value, "target", &quantity->of, error) &&
               metastone_filter(translation, json_get(value, "filter"), &quantity->of, error);
    const Meaning *attribute = metastone_meaning(value, "attribute", attributes, NULL, error);
    quantity->measure = attribute ? attribute->first : MEASURE_NUMBER;
    return attribute && metastone_only_keys(value, "attribute", error);
}
