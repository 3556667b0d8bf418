// The report: one HTML file with no script and no link to anything outside it. It knows no game.
#pragma once

#include "master/report/html.h"
#include "master/store/course.h"

// How every report starts.
#define PAGE_START "<!DOCTYPE html>\n<!-- A playfarm report -->\n"

typedef struct {
    const Json *run; // its summary
    const Course *course;
    const GPtrArray *studies; // of Json
    const GPtrArray *figures; // the game's
    const char *no_figures;   // why the game was not asked for them, or NULL
    const Recipe *recipe;
    const Json *config; // the recipe's, parsed; may be NULL
} Report;

void page_append(GString *out, const Report *report);

// ---- For the files of the sections ----

typedef struct {
    const Report *report;
    GString *body, *contents;
} Page;

// Starts a section and lists it in the contents. Returns the body.
GString *page_section(Page *page, const char *id, const char *title, const char *lead);

// What the config says that a term or a constraint is for, or "".
const char *page_comment(const Page *page, const char *group, const char *name);

void page_add_progress(Page *page);
void page_add_workers(Page *page);
void page_add_studies(Page *page);
// The front, the archive, and whatever else was measured.
void page_add_others(Page *page);
