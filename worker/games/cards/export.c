// Writes the user's files again with an individual's numbers in them. All other bytes stay as they were.
#include "common/text.h"
#include "worker/games/cards/card_game.h"

static void splice_number(Edits *edits, const Site *site, int number) {
    g_autofree char *text = g_strdup_printf("%d", number);
    edits_splice(edits, site, text);
}

static void patch_cards(const CardSet *set, const double *values, Edits *edits) {
    for (int card = 0; card < (int)set->entries->len; card++) {
        const Entry *entry = entry_at(set, card);
        for (guint i = 0; i < entry->knobs->len; i++) {
            const Knob *knob = &g_array_index(entry->knobs, Knob, i);
            if (knob->parameter != NO_PARAMETER && values[knob->parameter] != knob_value(knob, &entry->card))
                splice_number(edits, &knob->site, (int)values[knob->parameter]);
        }
    }
}

static GArray *tuned_copies(const Deck *deck, const double *values) {
    GArray *tuned = g_array_new(FALSE, FALSE, sizeof(Copies));
    for (guint i = 0; i < deck->copies->len; i++) {
        Copies copies = *copies_at(deck->copies, i);
        copies.count = copies_in(&copies, values);
        if (copies.count > 0)
            g_array_append_val(tuned, copies);
    }
    return tuned;
}

static void patch_deck(const CardSet *set, const Deck *deck, const double *values, Edits *edits) {
    for (guint i = 0; i < deck->copies->len; i++) {
        const Copies *copies = copies_at(deck->copies, i);
        if (copies_in(copies, values) == copies->count)
            continue;
        if (set->writer->rewrite_deck) {
            g_autoptr(GArray) tuned = tuned_copies(deck, values);
            set->writer->rewrite_deck(set, deck, tuned, edits);
            return;
        }
        splice_number(edits, &copies->site, copies_in(copies, values));
    }
}

// Every deck's, so that the file can stand for the whole of the setting "weights".
static void write_weights(const CardGame *game, const double *values, GString *out) {
    for (int i = 0; i < (int)game->lineups->len; i++) {
        const Lineup *lineup = lineup_at(game, i);
        g_string_append(out, i ? ",\n  " : "{\n  ");
        text_append_json(out, lineup->deck.name);
        for (int w = 0; w < WEIGHT_COUNT; w++) {
            g_string_append_printf(out, "%s\"%s\": ", w ? ", " : ": {", weight_names[w]);
            text_append_number(out,
                               i == game->coached ? values[lineup->first_weight + w] : lineup->weights[w]);
        }
        g_string_append_c(out, '}');
    }
    g_string_append(out, "\n}\n");
}

bool export_cards(const void *state, [[maybe_unused]] const Spec *spec, const Measured *individuals,
                  [[maybe_unused]] int count, GPtrArray *outputs, [[maybe_unused]] GError **error) {
    const CardGame *game = state;
    const CardSet *set = game->set;
    const double *values = individuals[0].values;
    g_autoptr(GHashTable) splices = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) none = splices_new();
    Edits edits = {splices, outputs};
    patch_cards(set, values, &edits);
    for (int i = 0; i < (int)set->decks->len; i++)
        patch_deck(set, deck_at(set, i), values, &edits);
    if (game->built >= 0) {
        Deck deck = lineup_at(game, game->built)->deck;
        g_autoptr(GArray) tuned = tuned_copies(&deck, values);
        deck.copies = tuned;
        set->writer->add_deck(set, &deck, &edits);
    }
    for (guint i = 0; i < set->files->len; i++) {
        const SourceFile *source = &g_array_index(set->files, SourceFile, i);
        GArray *own = g_hash_table_lookup(splices, source->file);
        splices_apply(own ? own : none, source->file, outputs_add(outputs, source->name));
    }
    if (game->coached >= 0)
        write_weights(game, values, outputs_add(outputs, "weights.json"));
    return true;
}
