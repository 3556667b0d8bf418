#include "master/report/progress.h"

#include <inttypes.h>
#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_MICROSECONDS = 100000, LINE_MICROSECONDS = 10000000, BAR_WIDTH = 12 };

static int terminal_columns(void) {
    struct winsize size = {};
    if (g_strcmp0(g_getenv("TERM"), "dumb") == 0)
        return 0;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)
        return size.ws_col ? size.ws_col : 80;
    // A user's mpirun makes standard error a pipe, but gives standard output the width of its own terminal.
    bool forwarded = g_getenv("OMPI_COMM_WORLD_RANK") && !g_getenv("OMPI_MCA_btl_sm_backing_directory");
    return forwarded && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

Progress progress_start(const char *activity, int64_t games, int64_t games_planned) {
    gint64 now = g_get_monotonic_time();
    return (Progress){activity, 0, NAN, games, games_planned, terminal_columns(), now, now, games};
}

void append_duration(GString *out, double seconds) {
    int64_t whole = (int64_t)fmin(rint(seconds), 1e15);
    if (seconds < 59.5)
        g_string_append_printf(out, "%.*f s", seconds < 0.1 ? 3 : seconds < 10 ? 1 : 0, seconds);
    else if (whole < 3600)
        g_string_append_printf(out, "%" PRId64 " min %" PRId64 " s", whole / 60, whole % 60);
    else
        g_string_append_printf(out, "%" PRId64 " h %" PRId64 " min", whole / 3600, whole / 60 % 60);
}

static void append_figures(GString *line, const Progress *progress, bool ended) {
    double seconds = (double)(progress->shown - progress->started + 1) / G_USEC_PER_SEC;
    double speed = (double)(progress->games - progress->games_at_start) / seconds;
    if (progress->generation)
        g_string_append_printf(line, "generation %" PRId64, progress->generation);
    else
        g_string_append(line, progress->activity);
    if (!isnan(progress->best_fitness))
        g_string_append_printf(line, ", best %.5g", progress->best_fitness);
    if (ended || !progress->columns)
        g_string_append_printf(line, ", %" PRId64 " games", progress->games);
    g_string_append_printf(line, ", %.*f games/s", speed < 100 ? 1 : 0, speed);
    if (ended) {
        append_duration(g_string_append(line, ", took "), seconds);
    } else if (speed > 0 && progress->games_planned > progress->games) {
        append_duration(g_string_append(line, ", "),
                        (double)(progress->games_planned - progress->games) / speed);
        g_string_append(line, " left");
    }
}

void progress_update(Progress *progress) {
    gint64 now = g_get_monotonic_time();
    if (now - progress->shown < (progress->columns ? BAR_MICROSECONDS : LINE_MICROSECONDS))
        return;
    progress->shown = now;
    double share = fmin(1, (double)progress->games / (double)MAX(progress->games_planned, 1));
    int filled = (int)(share * BAR_WIDTH);
    g_autoptr(GString) line = g_string_new(NULL);
    if (progress->columns)
        g_string_printf(line, "[%.*s%*s] ", filled, "############", BAR_WIDTH - filled, "");
    g_string_append_printf(line, "%2d%% ", (int)(100 * share));
    append_figures(line, progress, false);
    if (progress->columns)
        g_printerr("\r%.*s\033[K", progress->columns - 1, line->str);
    else
        g_printerr("%s\n", line->str);
    progress->on_screen = progress->columns > 0;
}

void progress_end(Progress *progress) {
    g_autoptr(GString) line = g_string_new(progress->on_screen ? "\r\033[K" : "");
    progress->shown = g_get_monotonic_time();
    progress->on_screen = false;
    append_figures(line, progress, true);
    g_printerr("%s\n", line->str);
}
