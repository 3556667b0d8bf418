#include "master/farm/stop.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

sigset_t stop_block_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGUSR1);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) // as under nohup
        sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

static void *listen_for_signals(void *data) {
    Stop *stop = data;
    sigset_t signals = stop_block_signals();
    for (int received = 0; sigwait(&signals, &received) == 0;)
        if (!g_atomic_int_compare_and_exchange(&stop->signal, 0, received) && received == SIGINT)
            _exit(ERROR_STOPPED);
    return NULL;
}

void stop_listen(Stop *stop) {
    g_thread_unref(g_thread_new("signals", listen_for_signals, stop));
}

bool stop_set_time_limit(Stop *stop, const char *text, GError **error) {
    char *end = NULL;
    double seconds = g_ascii_strtod(text, &end);
    for (int colons = 0; colons < 2 && *end == ':' && g_ascii_isdigit(end[1]); colons++)
        seconds = 60 * seconds + g_ascii_strtod(end + 1, &end);
    static const char units[] = "smhd";
    static const double lengths[] = {1, 60, 3600, 86400};
    const char *unit = *end && !end[1] ? strchr(units, g_ascii_tolower(*end)) : NULL;
    if ((*end && !unit) || !(seconds > 0 && seconds < 1e8))
        return fail_input(error, "--time-limit %s: expected a time such as 90, 45m, 2h or 1:30:00", text);
    stop->deadline = stop->started + (gint64)(seconds * (unit ? lengths[unit - units] : 1) * G_USEC_PER_SEC);
    return true;
}

bool stop_check(const Stop *stop, GError **error) {
    int received = g_atomic_int_get(&stop->signal);
    if (!received && (!stop->deadline || g_get_monotonic_time() < stop->deadline))
        return true;
    g_set_error(error, PLAYFARM_ERROR, ERROR_STOPPED, "stopped (%s)",
                received ? g_strsignal(received) : "the time limit");
    return false;
}
