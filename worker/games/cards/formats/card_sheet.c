// A card set as a spreadsheet: a row for each card, and a column of copies for each deck.
#include "common/csv.h"
#include "common/text.h"
#include "worker/games/cards/formats/formats.h"
#include "worker/games/cards/formats/language.h"

#include <string.h>

// The first three are those of KnobKind.
typedef enum {
    COLUMN_COST,
    COLUMN_ATTACK,
    COLUMN_HEALTH,
    COLUMN_NAME,
    COLUMN_TYPE,
    COLUMN_CLASS,
    COLUMN_TRIBE,
    COLUMN_POWER,
    COLUMN_KEYWORDS,
    COLUMN_EFFECTS,
    COLUMN_COUNT,
} Column;

static const char *const headings[] = {"cost",  "attack", "health",   "name",    "type", "class",
                                       "tribe", "power",  "keywords", "effects", NULL};
static const char deck_heading[] = "deck";

typedef struct {
    Csv *csv;
    int columns[COLUMN_COUNT]; // -1 where absent
    int deck_columns[SET_DECK_LIMIT];
    GArray *card_rows; // the index of each card's row
} Sheet;

static void sheet_free(void *data) {
    Sheet *sheet = data;
    csv_free(sheet->csv);
    g_array_unref(sheet->card_rows);
    g_free(sheet);
}

static bool is_header(const Csv *csv, const Row *row, [[maybe_unused]] const void *context) {
    unsigned found = 0;
    for (guint i = 0; i < row->count; i++) {
        int column = text_find(csv_cell(csv, row, (int)i)->trimmed, headings);
        found |= column < 0 ? 0 : 1U << column;
    }
    return (found >> COLUMN_NAME & found >> COLUMN_TYPE & found >> COLUMN_COST & 1) != 0;
}

static const Row *header_of(const Sheet *sheet) {
    return csv_row(sheet->csv, sheet->csv->header);
}

static const Cell *cell_of(const Sheet *sheet, const Row *row, Column column) {
    return csv_cell(sheet->csv, row, sheet->columns[column]);
}

static bool is_blank(const Cell *cell) {
    return !*cell->trimmed || strcmp(cell->trimmed, "-") == 0;
}

static const char *place_of(CardSet *set, const Sheet *sheet, const Row *row) {
    return card_set_keep(set, "%s:%d", sheet->csv->file->path, row->line);
}

// Puts the file, line and column before an error, and gives false.
static bool locate_error(const Sheet *sheet, const Row *row, int column, GError **error) {
    if (column >= 0)
        g_prefix_error(error, "column \"%s\": ", csv_cell(sheet->csv, header_of(sheet), column)->trimmed);
    g_prefix_error(error, "%s:%d: %s: ", sheet->csv->file->path, row->line,
                   cell_of(sheet, row, COLUMN_NAME)->trimmed);
    return false;
}

// The NAME of a heading "deck NAME", "deck: NAME" or "deck_NAME"; else NULL.
static const char *deck_in_heading(const char *heading) {
    size_t length = strlen(deck_heading);
    if (g_ascii_strncasecmp(heading, deck_heading, length) != 0)
        return NULL;
    size_t gap = strspn(heading + length, ": _-");
    return gap ? heading + length + gap : NULL;
}

// A column that is not ours is left alone. But if it is ours misspelled, its cards would be played as blanks.
static bool check_other_heading(CardSet *set, const Sheet *sheet, const char *heading, GError **error) {
    for (Column column = COLUMN_KEYWORDS; column <= COLUMN_EFFECTS; column++) {
        g_autofree char *suggestion = text_suggest(heading, (const char *[]){headings[column], NULL});
        if (sheet->columns[column] < 0 && g_str_has_suffix(suggestion, "?"))
            return fail_input(error, "%s: found the heading \"%s\"; %s",
                              place_of(set, sheet, header_of(sheet)), heading, suggestion);
    }
    g_string_append_printf(set->notes, "The column \"%s\" is kept, but not used.\n", heading);
    return true;
}

static bool read_headings(CardSet *set, Sheet *sheet, GError **error) {
    const Row *header = header_of(sheet);
    const char *place = place_of(set, sheet, header);
    memset(sheet->columns, -1, sizeof sheet->columns);
    for (int i = 0; i < (int)header->count; i++) {
        const char *heading = csv_cell(sheet->csv, header, i)->trimmed;
        int column = text_find(heading, headings);
        if (column >= 0 && sheet->columns[column] >= 0)
            return fail_input(error, "%s: two columns are headed \"%s\"", place, heading);
        if (column >= 0)
            sheet->columns[column] = i;
    }
    for (int i = 0; i < (int)header->count; i++) {
        const char *heading = csv_cell(sheet->csv, header, i)->trimmed;
        const char *deck = deck_in_heading(heading);
        if (deck && !card_set_add_deck(set, deck, place, error))
            return false;
        if (deck)
            sheet->deck_columns[set->decks->len - 1] = i;
        else if (*heading && text_find(heading, headings) < 0 &&
                 !check_other_heading(set, sheet, heading, error))
            return false;
    }
    return set->decks->len || fail_input(error, "%s: no column holds a deck; head one \"deck: NAME\"", place);
}

// Whether the row is more than a gap, a comment, a section's title or a sum of the copies.
static bool is_card(const CardSet *set, const Sheet *sheet, const Row *row) {
    static const char *const sums[] = {"total", "totals", "sum", NULL};
    int filled = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        filled += column != COLUMN_NAME && !is_blank(cell_of(sheet, row, column));
    bool typed = text_find(cell_of(sheet, row, COLUMN_TYPE)->trimmed, card_type_names) >= 0;
    const char *first = csv_cell(sheet->csv, row, 0)->trimmed;
    const char *name = cell_of(sheet, row, COLUMN_NAME)->trimmed;
    if (!typed && (*first == '#' || text_find(first, sums) >= 0 || text_find(name, sums) >= 0))
        return false;
    for (guint deck = 0; deck < set->decks->len; deck++)
        filled += !is_blank(csv_cell(sheet->csv, row, sheet->deck_columns[deck]));
    return filled > 0;
}

static bool name_card(CardSet *set, Sheet *sheet, guint index, GError **error) {
    const Row *row = csv_row(sheet->csv, index);
    for (guint i = header_of(sheet)->count; i < row->count; i++)
        if (*csv_cell(sheet->csv, row, (int)i)->trimmed) {
            fail_input(error, "the row has more cells than there are headings; put quotes round a cell that "
                              "holds the separator");
            return locate_error(sheet, row, -1, error);
        }
    const char *type_name = cell_of(sheet, row, COLUMN_TYPE)->trimmed;
    int type = text_find(type_name, card_type_names);
    if (type < 0) {
        g_autofree char *suggestion = text_suggest(type_name, card_type_names);
        fail_input(error, "found \"%s\"; %s", type_name, suggestion);
        return locate_error(sheet, row, sheet->columns[COLUMN_TYPE], error);
    }
    if (!card_set_add_card(set, cell_of(sheet, row, COLUMN_NAME)->trimmed, place_of(set, sheet, row), error))
        return false;
    Entry *entry = entry_at(set, (int)set->entries->len - 1);
    const Cell *tribe = cell_of(sheet, row, COLUMN_TRIBE);
    const Cell *class = cell_of(sheet, row, COLUMN_CLASS);
    entry->card.type = type;
    entry->card.tribe = is_blank(tribe) ? 0 : label_number(set->tribes, tribe->trimmed);
    entry->class = is_blank(class) ? NEUTRAL : class_number(set, class->trimmed);
    g_array_append_val(sheet->card_rows, index);
    return true;
}

static Site site_of(const Sheet *sheet, const Cell *cell) {
    const char *quote = cell->quoted ? "\"" : NULL;
    return (Site){sheet->csv->file, cell->start, cell->end, quote, quote};
}

// Sheets often hold a 0 where a number does not apply.
static bool read_number(const Sheet *sheet, Draft *draft, KnobKind kind, const Cell *cell, GError **error) {
    int value = 0;
    if (!is_blank(cell) && !csv_whole_number(cell, &value, error))
        return false;
    bool applies = card_type_has(draft->card->type, kind);
    return draft_check_presence(draft, kind, applies ? !is_blank(cell) : value != 0, error) &&
           (!applies || draft_set_number(draft, kind, value, site_of(sheet, cell), error));
}

static bool read_cell(const Sheet *sheet, Draft *draft, Column column, const Cell *cell, GError **error) {
    if (column <= COLUMN_HEALTH)
        return read_number(sheet, draft, (KnobKind)column, cell, error);
    if (column < COLUMN_POWER || is_blank(cell))
        return true;
    if (column == COLUMN_POWER)
        return draft_set_power(draft, cell->trimmed, error);
    Text text = {cell->text, sheet->csv->file, cell->start + cell->quoted,
                 cell->quoted ? QUOTING_CSV : QUOTING_NONE};
    return read_text(draft, column == COLUMN_KEYWORDS ? read_keywords : read_effects, text, error);
}

static bool read_card(CardSet *set, const Sheet *sheet, int card, GError **error) {
    const Row *row = csv_row(sheet->csv, g_array_index(sheet->card_rows, guint, card));
    Draft draft;
    draft_begin(&draft, set, card);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (!read_cell(sheet, &draft, column, cell_of(sheet, row, column), error))
            return locate_error(sheet, row, sheet->columns[column], error);
    if (!draft_finish(&draft, error) || !card_check_references(set, draft.card, error))
        return locate_error(sheet, row, -1, error);
    for (int deck = 0; deck < (int)set->decks->len; deck++) {
        const Cell *cell = csv_cell(sheet->csv, row, sheet->deck_columns[deck]);
        Copies copies = {card, 0, site_of(sheet, cell)};
        if (!is_blank(cell) && !(csv_whole_number(cell, &copies.count, error) &&
                                 deck_add(set, deck_at(set, deck), copies, error)))
            return locate_error(sheet, row, sheet->deck_columns[deck], error);
    }
    return true;
}

// Puts `text` in a new column after the row's last heading or, if it has empty cells beyond, before those.
static void append_cell(const Sheet *sheet, const Row *row, const char *text, Edits *edits) {
    guint width = header_of(sheet)->count;
    size_t end = row->count > width ? csv_cell(sheet->csv, row, (int)width - 1)->end : row->end;
    g_autofree char *gap = g_strnfill(1 + width - MIN(row->count, width), sheet->csv->separator);
    edits_splice(edits, &(Site){sheet->csv->file, end, end, gap}, text);
}

static void add_deck(const CardSet *set, const Deck *deck, Edits *edits) {
    const Sheet *sheet = set->layout;
    g_autoptr(GString) name = g_string_new(deck->name);
    g_string_replace(name, "\"", "\"\"", 0);
    g_autofree char *heading = g_strdup_printf("\"%s: %s\"", deck_heading, name->str);
    append_cell(sheet, header_of(sheet), heading, edits);
    guint next = 0;
    for (int card = 0; card < (int)sheet->card_rows->len; card++) {
        int count = card == deck->hero;
        if (next < deck->copies->len && copies_at(deck->copies, next)->card == card)
            count = copies_at(deck->copies, next++)->count;
        g_autofree char *text = count ? g_strdup_printf("%d", count) : g_strdup("");
        append_cell(sheet, csv_row(sheet->csv, g_array_index(sheet->card_rows, guint, card)), text, edits);
    }
}

bool read_card_sheet(CardSet *set, const Input *file, GError **error) {
    static const DeckWriter writer = {.add_deck = add_deck};
    Csv *csv = csv_read(file, is_header, NULL, "name, type and cost", error);
    if (!csv)
        return false;
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){.csv = csv, .card_rows = g_array_new(FALSE, FALSE, sizeof(guint))};
    set->writer = &writer;
    set->layout = sheet;
    set->free_layout = sheet_free;
    card_set_add_file(set, file, "");
    if (!read_headings(set, sheet, error))
        return false;
    for (guint i = csv->header + 1; i < csv->rows->len; i++)
        if (is_card(set, sheet, csv_row(csv, i)) && !name_card(set, sheet, i, error))
            return false;
    for (int card = 0; card < (int)set->entries->len; card++)
        if (!read_card(set, sheet, card, error))
            return false;
    return true;
}
