// Guessing what is wrong with text that is not JSON.
#include "common/json.h"

#include <string.h>

static bool starts_with(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_ANCHORED | G_REGEX_RAW, 0);
}

static int open_brackets(const char *text, const char *end) {
    int count = 0;
    for (; text < end; text++)
        count += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
    return count;
}

static const char *cause_at(const char *text, const char *fault) {
    // Each row: the marks, one of which must come before the fault, and a pattern for what stands at it.
    static const char *const mistakes[][3] = {
        {NULL, "[/#]", "JSON has no comments; use a \"comment\" key"},
        {",", "[]}]", "remove the trailing comma"},
        {NULL, "'|\u201c|\u201d|\u201e|\u2018", "strings need plain double quotes"},
        {NULL, "\\\\", "write a backslash as \\\\"},
        {NULL, "\u00a0|\u3000", "it holds a no-break or wide space; use a plain one"},
        {"{,", "[A-Za-z_]\\w*\\s*:", "a key needs double quotes"},
        {NULL, "(?:True|False|None|TRUE|FALSE|NULL)\\b", "write true, false or null, in lower case"},
        {NULL, "(?i)[-+]?(?:nan|inf|infinity)\\b", "JSON has no NaN or infinity"},
        {":[,", "-?\\.\\d", "a number needs a digit before its point"},
    };
    const char *before = fault;
    while (before > text && g_ascii_isspace(before[-1]))
        before--;
    if (!*fault)
        return before == text ? "it is empty" : "it ends early; a closing bracket or quote is missing";
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        if ((!mistakes[i][0] || (before > text && strchr(mistakes[i][0], before[-1]))) &&
            starts_with(mistakes[i][1], fault))
            return mistakes[i][2];
    for (const char *number = fault - MIN(fault - text, 2); number < fault; number++)
        if (starts_with("\\d,\\d", number))
            return "a number needs a decimal point, not a comma, and no marks between thousands";
    bool too_deep = (*fault == '[' || *fault == '{') && open_brackets(text, fault) >= JSON_DEEPEST;
    return too_deep ? "it is nested too deep" : NULL;
}

// cJSON gives only an offset, which is at the fault or just past it.
const char *json_syntax_cause(const char *text, const char **fault) {
    const char *earlier = g_utf8_find_prev_char(text, *fault);
    const char *cause = earlier ? cause_at(text, earlier) : NULL;
    *fault = cause ? earlier : *fault;
    return cause ? cause : cause_at(text, *fault);
}
