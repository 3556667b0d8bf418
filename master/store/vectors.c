#include "master/store/vectors.h"

#include "common/text.h"

#include <math.h>
#include <string.h>

// Makes room for an array of numbers and opens it.
static char *open_array(GString *out, int count) {
    size_t length = out->len;
    g_string_set_size(out, length + ((size_t)count + 1) * (NUMBER_TEXT_SIZE + 1));
    out->str[length] = '[';
    return out->str + length + 1;
}

// `end` is past the comma that follows the last number, if there is one.
static void close_array(GString *out, char *end) {
    end -= end[-1] == ',';
    *end++ = ']';
    g_string_truncate(out, (size_t)(end - out->str));
}

static void close_list(GString *out) {
    g_string_append_c(g_string_truncate(out, out->len - (out->str[out->len - 1] == ',')), ']');
}

void vector_append_values(GString *out, const double *values, int count) {
    char *end = open_array(out, count);
    for (int i = 0; i < count; i++) {
        end = text_put_number(end, values[i]);
        *end++ = ',';
    }
    close_array(out, end);
}

static double rounded(double value) {
    double scale = fabs(value) >= 0.1 ? 1e6 : 1e9;
    return fabs(value) < 1e-4 || fabs(value) > 1e9 ? value : rint(value * scale) / scale;
}

void vector_append_rounded(GString *out, const double *values, int count) {
    char *end = open_array(out, count);
    for (int i = 0; i < count; i++) {
        end = text_put_number(end, rounded(values[i]));
        *end++ = ',';
    }
    close_array(out, end);
}

void vector_append_estimates(GString *out, const Estimate *estimates, int count) {
    g_string_append_c(out, '[');
    for (const Estimate *estimate = estimates; estimate < estimates + count; estimate++) {
        vector_append_rounded(out, (const double[]){estimate->value, estimate->low, estimate->high}, 3);
        g_string_append_c(out, ',');
    }
    close_list(out);
}

void vector_append_names(GString *out, const char *const *names, int count) {
    g_string_append_c(out, '[');
    for (int i = 0; i < count; i++) {
        text_append_json(out, names[i]);
        g_string_append_c(out, ',');
    }
    close_list(out);
}

static void append_counters(GString *out, const int64_t *counters, int count) {
    char *end = open_array(out, count);
    for (int i = 0; i < count; i++) {
        end = text_put_int(end, counters[i]);
        *end++ = ',';
    }
    close_array(out, end);
}

// The metrics if they are given, else the counters.
static void append_by_scenario(GString *out, const Spec *spec, const int64_t *tally, const double *metrics) {
    g_string_append_c(out, '[');
    for (const Scenario *scenario = spec->scenarios; scenario < spec->scenarios + spec->scenario_count;
         scenario++) {
        if (!tally[scenario->first_counter + TALLY_GAMES])
            g_string_append(out, "null");
        else if (metrics)
            vector_append_rounded(out, metrics + scenario->first_metric, scenario->metric_count);
        else
            append_counters(out, tally + scenario->first_counter, scenario->counter_count);
        g_string_append_c(out, ',');
    }
    close_list(out);
}

void vector_append_tallies(GString *out, const Spec *spec, const int64_t *tally) {
    append_by_scenario(out, spec, tally, NULL);
}

void vector_append_metrics(GString *out, const Spec *spec, const int64_t *tally, const double *metrics) {
    append_by_scenario(out, spec, tally, metrics);
}

static bool take(const char **text, const char *expected) {
    size_t length = strlen(expected);
    bool found = strncmp(*text, expected, length) == 0;
    *text += found ? length : 0;
    return found;
}

// Into `reals` if given, else into `counters`, which a double could not hold exactly.
static bool read_array(const char **text, double *reals, int64_t *counters, int count) {
    if (!take(text, "["))
        return false;
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        if (i && !take(text, ","))
            return false;
        if (reals)
            reals[i] = g_ascii_strtod(*text, &end);
        else
            counters[i] = g_ascii_strtoll(*text, &end, 10);
        if (end == *text)
            return false;
        *text = end;
    }
    return take(text, "]");
}

bool vector_read_values(const char **text, double *values, int count) {
    return values && read_array(text, values, NULL, count);
}

bool vector_read_tallies(const char **text, const Spec *spec, int64_t *tally) {
    for (int i = 0; i < spec->scenario_count; i++) {
        const Scenario *scenario = &spec->scenarios[i];
        if (!take(text, i ? "," : "[") ||
            !(take(text, "null") ||
              read_array(text, NULL, tally + scenario->first_counter, scenario->counter_count)))
            return false;
    }
    return take(text, "]");
}
