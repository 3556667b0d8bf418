#include "master/report/page.h"

#include "build_config.h"

#include <string.h>

enum {
    PATCH_LINES_IN_SIGHT = 24,
    MOST_PATCH_LINES = 2000,
    MOST_KEY_METRICS = 60,
    MOST_METRICS = 3000,
    LONGEST_CONFIG = 100000
};

GString *page_section(Page *page, const char *id, const char *title, const char *lead) {
    html_append(page->contents, "<a href='#%s'>%s</a> ", id, title);
    html_append(page->body, "</section>\n<section id='%s'><h2>%s</h2>", id, title);
    if (lead)
        html_append(page->body, "<p class='lead'>%s</p>\n", lead);
    return page->body;
}

const char *page_comment(const Page *page, const char *group, const char *name) {
    return name ? summary_text(json_get(json_get(page->report->config, group), name), "comment") : "";
}

static void append_patch(GString *out, const Json *patch) {
    int count = MIN(summary_count(patch), MOST_PATCH_LINES);
    const Json *line = count ? patch->first : NULL;
    for (int i = 0; i < count; i++, line = line->next) {
        if (i == PATCH_LINES_IN_SIGHT)
            html_append(out, "</ul><details><summary>%d more changes</summary>", patch->count - i);
        html_append(g_string_append(out, i == 0 || i == PATCH_LINES_IN_SIGHT ? "<ul class='patch'>" : ""),
                    "<li>%s", line->string ? line->string : "");
    }
    g_string_append(out, count > PATCH_LINES_IN_SIGHT ? "</ul></details>" : count ? "</ul>" : "");
}

static void append_tile(GString *out, const char *name, const Json *estimate, bool with_sign) {
    g_autofree char *text = estimate_text(estimate_of_json(estimate));
    g_auto(GStrv) parts = g_strsplit(text, " ", 2);
    if (strcmp(text, "-") != 0)
        html_append(out, "<div>%s<b>%s%s</b><small>%s</small></div>", name,
                    with_sign && summary_number(estimate, "value") > 0 ? "+" : "", parts[0],
                    parts[1] ? parts[1] : "");
}

static bool has_patch(const Json *run) {
    return summary_first(json_get(run, "best"), "patch") != NULL;
}

static const char *headline_of(const Json *run, const char **mood) {
    const char *verdict = summary_text(run, "verdict");
    *mood = strcmp(verdict, "improved") == 0           ? "good"
            : g_str_has_prefix(verdict, "constraints") ? "bad"
                                                       : "plain";
    if (!*verdict)
        return "No verdict yet";
    if (strcmp(*mood, "plain") != 0)
        return strcmp(*mood, "good") == 0 ? "The patch improves the game" : "The constraints are not met";
    if (has_patch(run))
        return summary_number(json_get(run, "improvement"), "high") < 0 ? "The patch lowers the fitness"
                                                                        : "The patch brings no clear gain";
    return json_get(run, "method") ? "Keep the original" : "The game as it stands";
}

static void append_verdict(GString *out, const Json *run) {
    const char *mood = NULL;
    const char *headline = headline_of(run, &mood);
    g_autofree char *verdict = summary_verdict(run);
    g_strdelimit(verdict, "`", '"');
    html_append(out, "<section id='verdict' class='%s'><div><h2>%s</h2><p>%s</p>", mood, headline,
                *verdict ? verdict : "This is a simulation: nothing was searched for.");
    append_patch(out, json_get(json_get(run, json_get(run, "so_far") ? "so_far" : "best"), "patch"));
    g_string_append(out, "</div><div class='tiles'>");
    append_tile(out, "Original fitness", json_get(json_get(run, "original"), "fitness"), false);
    if (has_patch(run)) {
        append_tile(out, "Patched fitness", json_get(json_get(run, "best"), "fitness"), false);
        append_tile(out, "Change", json_get(run, "improvement"), true);
    }
    g_string_append(out, "</div></section>\n");
}

static void open_comparison(GString *out, const Json *run, const char *heading) {
    html_open_table(out, heading, "Original", has_patch(run) ? "Patched" : NULL, NULL);
}

static void append_compared(GString *out, const Json *run, const char *name, const char *comment,
                            const Json *before, const Json *after) {
    html_append(out, "\n<tr><td class='text'>%s <small>%s</small>", name ? name : "", comment);
    html_append_estimate(out, before);
    if (has_patch(run))
        html_append_estimate(out, after);
}

// Both individuals list a group's members in the same order.
static int append_group(const Page *page, const char *group, int most) {
    const Json *run = page->report->run;
    const Json *after = summary_first(json_get(run, "best"), group);
    int count = 0;
    for (const Json *before = summary_first(json_get(run, "original"), group); before && after;
         before = before->next, after = after->next)
        if (count++ < most)
            append_compared(page->body, run, before->key, page_comment(page, group, before->key), before,
                            after);
    return count;
}

static void add_comparison(Page *page) {
    const Json *run = page->report->run;
    const Json *original = json_get(run, "original");
    const Json *best = json_get(run, "best");
    g_autofree char *lead = g_strdup_printf(
        "Measured in %.0f games%s. In brackets are 95%% intervals. The terms add up to the fitness, those of "
        "weight 0 apart; higher is better.",
        summary_number(best, "games"), json_get(run, "method") ? " on seeds that the search never saw" : "");
    GString *out = page_section(page, "evidence", has_patch(run) ? "Before and after" : "Measurements", lead);
    open_comparison(g_string_append(out, "<div class='pair'><figure>"), run, "<Term");
    int terms = append_group(page, "terms", MOST_TABLE_ROWS);
    append_compared(g_string_append(out, "<tbody class='sum'>"), run, "fitness", "",
                    json_get(original, "fitness"), json_get(best, "fitness"));
    html_close_table(out, terms, MOST_TABLE_ROWS);
    if (summary_first(best, "constraints")) {
        open_comparison(out, run, "<Constraint");
        html_close_table(out, append_group(page, "constraints", MOST_TABLE_ROWS), MOST_TABLE_ROWS);
    }
    open_comparison(g_string_append(out, "</figure><figure>"), run, "<Metric");
    int count = 0;
    JSON_EACH (name, json_get(best, "key_metrics"))
        if (name->string && count++ < MOST_KEY_METRICS)
            append_compared(out, run, name->string, "", json_get(json_get(original, "metrics"), name->string),
                            json_get(json_get(best, "metrics"), name->string));
    html_close_table(out, count, MOST_KEY_METRICS);
    g_string_append(out, "</figure></div>");
}

static void add_game(Page *page) {
    const Report *report = page->report;
    if (report->figures->len || report->no_figures)
        html_append_figures(page_section(page, "game", "The game", report->no_figures), report->figures);
}

static void add_record(Page *page) {
    const Json *run = page->report->run;
    const Recipe *recipe = page->report->recipe;
    GString *out = page_section(page, "record", "The record", NULL);
    if (summary_first(json_get(run, "best"), "metrics")) {
        open_comparison(g_string_append(out, "<details><summary>All metrics</summary>"), run, "<Metric");
        html_close_table(out, append_group(page, "metrics", MOST_METRICS), MOST_METRICS);
        g_string_append(out, "</details>");
    }
    g_autofree char *config = g_utf8_make_valid(recipe->text, (gssize)MIN(recipe->size, LONGEST_CONFIG));
    html_append(out, "<details><summary>The config</summary><pre>%s", config);
    for (guint i = 0; i < recipe->overrides->len; i++) {
        g_autofree char *setting = g_utf8_make_valid(recipe->overrides->pdata[i], -1);
        html_append(out, "\n--set %s", setting);
    }
    g_string_append(out, "</pre></details>");
}

static const char style_sheet[] = {
#embed "style.css" suffix(, '\0')
};

static void append_head(GString *out, const Json *run) {
    const char *name = summary_text(run, "name");
    g_autofree char *status = summary_status(run);
    g_string_append(out, PAGE_START "<html lang='en'><head><meta charset='utf-8'>\n"
                                    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
                                    "<meta http-equiv='Content-Security-Policy' content=\"default-src "
                                    "'none'; style-src 'unsafe-inline'; img-src data:\">\n"
                                    "<link rel='icon' href='data:,'>\n");
    g_string_append_printf(out, "<style>\n%s</style>\n", style_sheet);
    html_append(out, "<title>%s: playfarm report</title></head>\n<body><header><h1>%s</h1><p>Run %.0f (%s",
                name, name, summary_number(run, "run"), summary_text(run, "game"));
    if (json_get(run, "method"))
        html_append(out, ", %s search", summary_text(run, "method"));
    html_append(out, ", seed %s): %s.</p></header>\n<main>", summary_text(run, "seed"), status);
}

void page_append(GString *out, const Report *report) {
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) contents = g_string_new(NULL);
    Page page = {report, body, contents};
    if (*summary_text(report->run, "verdict"))
        add_comparison(&page);
    if (json_get(report->run, "method") && report->course->generations->len)
        page_add_progress(&page);
    add_game(&page);
    page_add_studies(&page);
    page_add_others(&page);
    if (report->course->generations->len)
        page_add_workers(&page);
    add_record(&page);
    append_head(out, report->run);
    append_verdict(out, report->run);
    g_string_append_printf(
        out,
        "<section><nav>%s</nav>%s</section>\n</main><footer>Made by playfarm " PLAYFARM_VERSION
        ".</footer></body></html>\n",
        contents->str, body->str);
}
