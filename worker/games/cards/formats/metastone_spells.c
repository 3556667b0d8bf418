// MetaStone's effects, triggers and auras. Its trees of effects become flat lists.
#include "worker/games/cards/formats/metastone.h"

// How an effect's own keys are read.
typedef enum {
    SHAPE_BARE,
    SHAPE_VALUE,
    SHAPE_COUNT, // a value that is 1 unless given
    SHAPE_BUFF,
    SHAPE_BUFF_HERO,
    SHAPE_ATTRIBUTE,
    SHAPE_CARDS,
    SHAPE_RANDOM_CARDS,
    SHAPE_MISSING_CARDS,
    SHAPE_SWIPE,
    SHAPE_MISSILES,
    SHAPE_MULTI_TARGET,
    SHAPE_COPY,
    SHAPE_DISCOVER,
    SHAPE_ATTACH,
    SHAPE_SEQUENCE,
    SHAPE_CONDITIONAL,
    SHAPE_EITHER,
    SHAPE_AND_THEN,
} Shape;

#define TARGETED "target filter randomTarget targetPlayer "
static const char *const shape_keys[] = {
    [SHAPE_BARE] = TARGETED,
    [SHAPE_VALUE] = TARGETED "value",
    [SHAPE_COUNT] = "targetPlayer value",
    [SHAPE_BUFF] = TARGETED "value attackBonus hpBonus",
    [SHAPE_BUFF_HERO] = TARGETED "attackBonus armorBonus",
    [SHAPE_ATTRIBUTE] = TARGETED "attribute",
    [SHAPE_CARDS] = TARGETED "card cards boardPositionRelative",
    [SHAPE_RANDOM_CARDS] = "targetPlayer cards",
    [SHAPE_MISSING_CARDS] = "targetPlayer cards",
    [SHAPE_SWIPE] = "value secondaryValue secondaryTarget",
    [SHAPE_MISSILES] = "target filter value howMany",
    [SHAPE_MULTI_TARGET] = "target filter value spell",
    [SHAPE_COPY] = "value cardLocation",
    [SHAPE_DISCOVER] = "spell",
    [SHAPE_ATTACH] = "target filter trigger",
    [SHAPE_SEQUENCE] = "target filter spells",
    [SHAPE_CONDITIONAL] = "target filter spell condition",
    [SHAPE_EITHER] = "target filter spell1 spell2 condition",
    [SHAPE_AND_THEN] = "target filter spell1 spell2 condition",
};

static const Meaning spells[] = {
    {"DamageSpell", SHAPE_VALUE, VERB_DAMAGE},
    {"HealSpell", SHAPE_VALUE, VERB_HEAL},
    {"TemporaryAttackSpell", SHAPE_VALUE, VERB_BOOST},
    {"SetAttackSpell", SHAPE_VALUE, VERB_SET_ATTACK},
    {"SetHpSpell", SHAPE_VALUE, VERB_SET_HEALTH},
    {"DestroySpell", SHAPE_BARE, VERB_DESTROY},
    {"SilenceSpell", SHAPE_BARE, VERB_SILENCE},
    {"ReturnMinionToHandSpell", SHAPE_BARE, VERB_RETURN},
    {"MindControlSpell", SHAPE_BARE, VERB_STEAL},
    {"BuffSpell", SHAPE_BUFF, VERB_BUFF},
    {"BuffWeaponSpell", SHAPE_BUFF, VERB_BUFF},
    {"BuffHeroSpell", SHAPE_BUFF_HERO},
    {"AddAttributeSpell", SHAPE_ATTRIBUTE, VERB_GIVE},
    {"TransformMinionSpell", SHAPE_CARDS, VERB_TRANSFORM},
    {"SummonSpell", SHAPE_CARDS, VERB_SUMMON},
    {"SummonRandomSpell", SHAPE_RANDOM_CARDS, VERB_SUMMON},
    {"SummonRandomNotOnBoardSpell", SHAPE_MISSING_CARDS, VERB_SUMMON},
    {"EquipWeaponSpell", SHAPE_CARDS, VERB_EQUIP},
    {"ReceiveCardSpell", SHAPE_CARDS, VERB_RECEIVE},
    {"DrawCardSpell", SHAPE_COUNT, VERB_DRAW},
    {"DiscardSpell", SHAPE_COUNT, VERB_DISCARD},
    {"GainManaSpell", SHAPE_COUNT, VERB_MANA},
    {"ModifyMaxManaSpell", SHAPE_COUNT, VERB_CRYSTALS},
    {"CopyCardSpell", SHAPE_COPY, VERB_COPY},
    {"DiscoverDrawSpell", SHAPE_DISCOVER, VERB_DISCOVER},
    {"SwipeSpell", SHAPE_SWIPE, VERB_DAMAGE},
    {"MissilesSpell", SHAPE_MISSILES, VERB_SCATTER},
    {"MultiTargetSpell", SHAPE_MULTI_TARGET},
    {"AddSpellTriggerSpell", SHAPE_ATTACH, VERB_ATTACH},
    {"MetaSpell", SHAPE_SEQUENCE},
    {"ConditionalSpell", SHAPE_CONDITIONAL},
    {"EitherOrSpell", SHAPE_EITHER},
    {"ConditionalEffectSpell", SHAPE_AND_THEN},
    {},
};

// `effect` holds what the spell inherits: the trigger, the target and the guard.
static bool read_spell(Translation *translation, const Json *spell, Effect effect, GError **error);

static bool is_for_player(Verb verb) {
    return verb == VERB_DRAW || verb == VERB_SUMMON || verb >= VERB_EQUIP;
}

static bool add(Translation *translation, const Json *spell, Effect effect, EffectSites sites,
                GError **error) {
    static const Meaning players[] = {{"SELF", OWN_HERO}, {"OPPONENT", ENEMY_HERO}, {"BOTH", HEROES}, {}};
    Draft *draft = &translation->draft;
    const Meaning *player = metastone_meaning(spell, "targetPlayer", players, "SELF", error);
    if (!player)
        return false;
    bool single =
        effect.target.scope == SCOPE_IT || effect.target.scope == SCOPE_SELF || !effect.target.lanes;
    if (is_for_player(effect.verb) && !single)
        return json_fail(spell, error, "playfarm lacks repeating this for each member of a group");
    if (is_for_player(effect.verb))
        effect.target = selection_of(player->first, SCOPE_ALL);
    else if (effect.target.scope != SCOPE_IT &&
             (effect.amount.of.scope == SCOPE_IT || effect.second.of.scope == SCOPE_IT))
        return json_fail(spell, error, "playfarm lacks amounts that differ from target to target");
    // Effects under one condition test it once.
    for (int i = 0; effect.guard == GUARD_IF && i < draft->card->effect_count; i++)
        if (draft->effects[i].test == effect.test)
            effect.guard = GUARD_LIKEWISE;
    return draft_add_effect(draft, effect, &sites, error) || json_locate_error(spell, error);
}

// Leaves the quantity alone if there is no such key.
static bool read_amount(Translation *translation, const Json *spell, const char *key, Quantity *quantity,
                        Site *site, GError **error) {
    const Json *value = json_get(spell, key);
    if (value && value->type == JSON_NUMBER)
        *site = site_of_json(translation->file, value);
    return !value || metastone_quantity(translation, value, quantity, error);
}

static bool add_amount(Translation *translation, const Json *spell, const char *key, Effect effect,
                       GError **error) {
    EffectSites sites = {};
    if (!json_get(spell, key) && effect.amount.number)
        sites.amount = (Site){translation->file, spell->start + 1, spell->start + 1, "\"value\": ", ","};
    return read_amount(translation, spell, key, &effect.amount, &sites.amount, error) &&
           add(translation, spell, effect, sites, error);
}

static bool put_under_condition(Translation *translation, const Json *holder, Effect *effect,
                                GError **error) {
    if (effect->guard != GUARD_NONE)
        return json_fail(holder, error, "playfarm lacks conditions inside conditions");
    const Json *condition = metastone_member(holder, "condition", JSON_OBJECT, error);
    effect->guard = GUARD_IF;
    effect->test = (int8_t)(condition ? metastone_condition(translation, condition, error) : NO_TEST);
    return effect->test != NO_TEST;
}

static bool add_value(Translation *translation, const Json *spell, Effect effect, GError **error) {
    const Json *value = json_get(spell, "value");
    if (!metastone_says(value, "class", "ConditionalValueProvider"))
        return add_amount(translation, spell, "value", effect, error);
    effect.amount.number = 0; // a spell's own default is not that of a branch
    if (!metastone_only_keys(value, "ifTrue ifFalse condition", error) ||
        !put_under_condition(translation, value, &effect, error) ||
        !add_amount(translation, value, "ifTrue", effect, error))
        return false;
    effect.guard = GUARD_OTHERWISE;
    return add_amount(translation, value, "ifFalse", effect, error);
}

static bool add_buff(Translation *translation, const Json *spell, Effect effect, GError **error) {
    const Json *value = json_get(spell, "value");
    EffectSites sites = {.both = value && (value->type != JSON_NUMBER || value->number != 0)};
    if (!read_amount(translation, spell, sites.both ? "value" : "attackBonus", &effect.amount, &sites.amount,
                     error) ||
        (!sites.both && !read_amount(translation, spell, "hpBonus", &effect.second, &sites.second, error)))
        return false;
    if (sites.both)
        effect.second = effect.amount;
    return add(translation, spell, effect, sites, error);
}

static bool add_hero_buff(Translation *translation, const Json *spell, Effect effect, GError **error) {
    effect.verb = VERB_BOOST;
    if (json_get(spell, "attackBonus") && !add_amount(translation, spell, "attackBonus", effect, error))
        return false;
    effect.verb = VERB_ARMOUR;
    return !json_get(spell, "armorBonus") || add_amount(translation, spell, "armorBonus", effect, error);
}

static bool add_attribute(Translation *translation, const Json *spell, Effect effect, GError **error) {
    const Meaning *trait = metastone_meaning(spell, "attribute", metastone_attributes, NULL, error);
    effect.traits = trait ? trait->first : 0;
    return trait && add(translation, spell, effect, (EffectSites){}, error);
}

static bool name_card(const CardSet *set, const Json *id, Effect *effect, GError **error) {
    if (!json_expect(id, JSON_STRING, error))
        return false;
    if (effect->card_count == EFFECT_CARD_LIMIT)
        return json_fail(id, error, "an effect names at most %d cards", EFFECT_CARD_LIMIT);
    effect->cards[effect->card_count] = card_set_find_card(set, id->string, NULL);
    return effect->cards[effect->card_count++] != NO_CARD ||
           json_fail(id, error, "there is no %s.json", id->string);
}

static bool add_cards(Translation *translation, const Json *spell, Effect effect, GError **error) {
    static const Meaning places[] = {{"END", false}, {"RIGHT", true}, {}};
    const Json *single = json_get(spell, "card");
    const Json *list = json_get(spell, "cards");
    if ((single && !name_card(translation->draft.set, single, &effect, error)) ||
        (list && !json_expect(list, JSON_ARRAY, error)))
        return false;
    JSON_EACH (id, list)
        if (!name_card(translation->draft.set, id, &effect, error))
            return false;
    if (!effect.card_count)
        return json_fail(spell, error, "the effect names no card");
    if (effect.card_count > 1 && (effect.verb == VERB_TRANSFORM || effect.verb == VERB_EQUIP))
        return json_fail(spell, error, "playfarm lacks this effect with more than one card");
    const Meaning *place = metastone_meaning(spell, "boardPositionRelative", places, "END", error);
    effect.beside = place && place->first;
    return place && add(translation, spell, effect, (EffectSites){}, error);
}

static bool add_swipe(Translation *translation, const Json *spell, Effect effect, GError **error) {
    Effect others = effect;
    if (!metastone_member(spell, "secondaryTarget", JSON_STRING, error) ||
        !metastone_target(spell, "secondaryTarget", &others.target, error))
        return false;
    if (others.target.scope != SCOPE_ALL)
        return json_fail(spell, error, "playfarm lacks this secondaryTarget");
    others.target.scope = SCOPE_NOT_IT;
    return add_amount(translation, spell, "secondaryValue", others, error) &&
           add_amount(translation, spell, "value", effect, error);
}

static bool add_missiles(Translation *translation, const Json *spell, Effect effect, GError **error) {
    int damage = 0;
    if (!metastone_number(spell, "value", &damage, error))
        return false;
    return damage == 1 ? add_amount(translation, spell, "howMany", effect, error)
                       : json_fail(spell, error, "playfarm lacks missiles of more than 1 damage");
}

static bool read_inner(Translation *translation, const Json *spell, const char *key, Effect effect,
                       GError **error) {
    const Json *inner = metastone_member(spell, key, JSON_OBJECT, error);
    return inner && read_spell(translation, inner, effect, error);
}

static bool add_multi_target(Translation *translation, const Json *spell, Effect effect, GError **error) {
    int count = 0;
    if (!metastone_number(spell, "value", &count, error))
        return false;
    if (count < 1 || count > LANE_COUNT)
        return json_fail(spell, error, "expected a value from 1 to %d", LANE_COUNT);
    effect.random = count; // different ones, as the cards read, though MetaStone can pick one twice
    return read_inner(translation, spell, "spell", effect, error);
}

static bool add_discover(Translation *translation, const Json *spell, Effect effect, GError **error) {
    static const Meaning receive[] = {{"ReceiveCardSpell"}, {}};
    enum { OFFERS = 3 };
    const Json *inner = metastone_member(spell, "spell", JSON_OBJECT, error);
    effect.amount.number = OFFERS;
    return inner && metastone_meaning(inner, "class", receive, NULL, error) &&
           metastone_only_keys(inner, "", error) && add(translation, spell, effect, (EffectSites){}, error);
}

static bool add_attachment(Translation *translation, const Json *spell, Effect effect, GError **error) {
    const Json *trigger = metastone_member(spell, "trigger", JSON_OBJECT, error);
    for (int i = 0; trigger && i < translation->draft.card->effect_count; i++)
        if (translation->draft.effects[i].verb == VERB_ATTACH)
            return json_fail(spell, error, "playfarm lacks a second attached trigger");
    return trigger && add(translation, spell, effect, (EffectSites){}, error) &&
           metastone_trigger(translation, trigger, true, error);
}

static bool read_compound(Translation *translation, const Json *spell, Shape shape, Effect effect,
                          GError **error) {
    if (effect.random)
        return json_fail(spell, error, "playfarm lacks several effects on one random target");
    if (shape == SHAPE_SEQUENCE) {
        const Json *list = metastone_member(spell, "spells", JSON_ARRAY, error);
        JSON_EACH (inner, list)
            if (!read_spell(translation, inner, effect, error))
                return false;
        return list != NULL;
    }
    if (shape == SHAPE_AND_THEN && !read_inner(translation, spell, "spell1", effect, error))
        return false;
    if (!put_under_condition(translation, spell, &effect, error))
        return false;
    if (shape != SHAPE_EITHER)
        return read_inner(translation, spell, shape == SHAPE_AND_THEN ? "spell2" : "spell", effect, error);
    Effect otherwise = effect;
    otherwise.guard = GUARD_OTHERWISE;
    return read_inner(translation, spell, "spell1", effect, error) &&
           read_inner(translation, spell, "spell2", otherwise, error);
}

static bool read_shape(Translation *translation, const Json *spell, Shape shape, Effect effect,
                       GError **error) {
    static const Meaning hand[] = {{"HAND"}, {}};
    switch (shape) {
    case SHAPE_BARE:
        return add(translation, spell, effect, (EffectSites){}, error);
    case SHAPE_COUNT:
        effect.amount.number = 1;
        return add_value(translation, spell, effect, error);
    case SHAPE_VALUE:
        return add_value(translation, spell, effect, error);
    case SHAPE_COPY:
        return metastone_meaning(spell, "cardLocation", hand, NULL, error) &&
               add_value(translation, spell, effect, error);
    case SHAPE_BUFF:
        return add_buff(translation, spell, effect, error);
    case SHAPE_BUFF_HERO:
        return add_hero_buff(translation, spell, effect, error);
    case SHAPE_ATTRIBUTE:
        return add_attribute(translation, spell, effect, error);
    case SHAPE_CARDS:
    case SHAPE_RANDOM_CARDS:
    case SHAPE_MISSING_CARDS:
        effect.summon_mode = SUMMON_EACH + (shape - SHAPE_CARDS);
        return add_cards(translation, spell, effect, error);
    case SHAPE_SWIPE:
        return add_swipe(translation, spell, effect, error);
    case SHAPE_MISSILES:
        return add_missiles(translation, spell, effect, error);
    case SHAPE_MULTI_TARGET:
        return add_multi_target(translation, spell, effect, error);
    case SHAPE_DISCOVER:
        return add_discover(translation, spell, effect, error);
    case SHAPE_ATTACH:
        return add_attachment(translation, spell, effect, error);
    default:
        return read_compound(translation, spell, shape, effect, error);
    }
}

// The filter of an ability's outermost effect narrows the player's choice, and is not applied again.
static bool read_filtered(Translation *translation, const Json *spell, const Json *filter, Effect effect,
                          GError **error) {
    const Meaning *kind = metastone_meaning(spell, "class", spells, NULL, error);
    if (!kind || !metastone_only_keys(spell, shape_keys[kind->first], error) ||
        !metastone_target(spell, "target", &effect.target, error) ||
        !metastone_filter(translation, filter, &effect.target, error))
        return false;
    effect.verb = kind->second;
    if (metastone_flag(spell, "randomTarget"))
        effect.random = 1;
    return read_shape(translation, spell, kind->first, effect, error);
}

static bool read_spell(Translation *translation, const Json *spell, Effect effect, GError **error) {
    return read_filtered(translation, spell, json_get(spell, "filter"), effect, error);
}

bool metastone_ability(Translation *translation, const Json *ability, const Json *condition, GError **error) {
    static const Meaning selections[] = {{"NONE", 0},
                                         {"ANY", EVERYONE},
                                         {"HEROES", HEROES},
                                         {"MINIONS", MINIONS},
                                         {"ENEMY_MINIONS", ENEMY_MINIONS},
                                         {"FRIENDLY_MINIONS", OWN_MINIONS},
                                         {"ENEMY_CHARACTERS", ENEMY_SIDE},
                                         {"FRIENDLY_CHARACTERS", OWN_SIDE},
                                         {}};
    const Meaning *choice = metastone_meaning(ability, "targetSelection", selections, "NONE", error);
    const Json *spell = choice ? metastone_member(ability, "spell", JSON_OBJECT, error) : NULL;
    Effect effect = effect_new();
    if (!spell || (condition && !put_under_condition(translation, ability, &effect, error)))
        return false;
    if (!choice->first)
        return read_spell(translation, spell, effect, error);
    Selection candidates = selection_of(choice->first, SCOPE_ALL);
    if (!metastone_filter(translation, json_get(spell, "filter"), &candidates, error))
        return false;
    if (!draft_choose(&translation->draft, candidates, error))
        return json_locate_error(ability, error);
    effect.target = selection_of(EVERYONE, SCOPE_IT);
    return read_filtered(translation, spell, NULL, effect, error);
}

// For most events the restrictions named "target" are about the one that we call the subject; for the others,
// those named "source".
static bool read_subject(Translation *translation, const Json *json, bool by_source, Selection *subject,
                         GError **error) {
    static const Meaning players[] = {{"SELF", OWN_SIDE}, {"OPPONENT", ENEMY_SIDE}, {"BOTH", EVERYONE}, {}};
    static const Meaning types[] = {{"ANY", EVERYONE}, {"HERO", HEROES}, {"MINION", MINIONS}, {}};
    static const Meaning source_hosts[] = {{"ANY", SCOPE_ALL}, {"IGNORE_OTHER_SOURCES", SCOPE_SELF}, {}};
    static const Meaning target_hosts[] = {
        {"ANY", SCOPE_ALL}, {"IGNORE_OTHER_TARGETS", SCOPE_SELF}, {"IGNORE_AS_TARGET", SCOPE_NOT_SELF}, {}};
    static const Meaning both[] = {{"BOTH"}, {}};
    const Meaning *player =
        metastone_meaning(json, by_source ? "sourcePlayer" : "targetPlayer", players, "BOTH", error);
    const Meaning *type = player
                              ? metastone_meaning(json, by_source ? "sourceEntityType" : "targetEntityType",
                                                  types, "ANY", error)
                              : NULL;
    const Meaning *host = type ? metastone_meaning(json, "hostTargetType",
                                                   by_source ? source_hosts : target_hosts, "ANY", error)
                               : NULL;
    if (!host || (by_source && !metastone_meaning(json, "targetPlayer", both, "BOTH", error)))
        return false;
    const Json *race = json_get(json, "race");
    if (race && !json_expect(race, JSON_STRING, error))
        return false;
    *subject = selection_of(player->first & type->first, host->first);
    subject->tribe = race ? label_number(translation->draft.set->tribes, race->string) : 0;
    return metastone_only_keys(json,
                               by_source
                                   ? "sourcePlayer sourceEntityType targetPlayer hostTargetType actionType"
                                   : "targetPlayer targetEntityType hostTargetType race",
                               error);
}

bool metastone_trigger(Translation *translation, const Json *trigger, bool attached, GError **error) {
    static const Meaning events[] = {
        {"TurnStartTrigger", EVENT_TURN_STARTS},           {"TurnEndTrigger", EVENT_TURN_ENDS},
        {"MinionSummonedTrigger", EVENT_SUMMONED},         {"HealingTrigger", EVENT_HEALED},
        {"DamageReceivedTrigger", EVENT_TAKES_DAMAGE},     {"DamageCausedTrigger", EVENT_DEALS_DAMAGE, true},
        {"TargetAcquisitionTrigger", EVENT_ATTACKS, true}, {}};
    static const Meaning attacks_only[] = {{"PHYSICAL_ATTACK"}, {}};
    if (!metastone_only_keys(trigger, "eventTrigger spell", error))
        return false;
    const Json *json = metastone_member(trigger, "eventTrigger", JSON_OBJECT, error);
    const Meaning *event = json ? metastone_meaning(json, "class", events, NULL, error) : NULL;
    Effect effect = effect_new();
    if (!event || !read_subject(translation, json, event->second, &effect.subject, error))
        return false;
    if (event->first == EVENT_ATTACKS && !metastone_meaning(json, "actionType", attacks_only, NULL, error))
        return false;
    // Damage from a spell has no source on the board.
    if (event->first == EVENT_DEALS_DAMAGE &&
        (effect.subject.scope != SCOPE_SELF || json_get(json, "actionType")))
        return json_fail(json, error, "playfarm lacks this trigger for any damage but its host's");
    effect.event = event->first;
    effect.attached = attached;
    return read_inner(translation, trigger, "spell", effect, error);
}

bool metastone_deathrattle(Translation *translation, const Json *spell, GError **error) {
    Effect effect = effect_new();
    effect.event = EVENT_DIES;
    effect.subject = selection_of(EVERYONE, SCOPE_SELF);
    return read_spell(translation, spell, effect, error);
}

bool metastone_aura(Translation *translation, const Json *aura, GError **error) {
    static const Meaning auras[] = {
        {"BuffAura", SHAPE_BUFF, VERB_BUFF}, {"AttributeAura", SHAPE_ATTRIBUTE, VERB_GIVE}, {}};
    const Meaning *kind = metastone_meaning(aura, "class", auras, NULL, error);
    Effect effect = effect_new();
    effect.event = EVENT_AURA;
    effect.verb = kind ? kind->second : 0;
    return kind && metastone_only_keys(aura, "target filter attackBonus hpBonus attribute", error) &&
           metastone_target(aura, "target", &effect.target, error) &&
           metastone_filter(translation, json_get(aura, "filter"), &effect.target, error) &&
           read_shape(translation, aura, kind->first, effect, error);
}
