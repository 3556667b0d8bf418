#include "master/farm/launch.h"

#include "master/farm/lifeline.h"
#include "master/farm/mpirun.h"
#include "master/farm/stop.h"

#include <errno.h>
#include <ftw.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { START_SECONDS = 120, STRAGGLER_SECONDS = 10, LEAVE_MILLISECONDS = 1500 };
enum { POLL_SIGNALS, POLL_LISTENER, POLL_RANKS };

typedef struct {
    char *folder; // private, for the socket and MPI's files
    GPid mpirun, master;
    GPid *ranks;
    struct pollfd *polled;
    int rank_count, connected;
    int finished;   // ranks that have given their status or gone
    bool started;   // MPI is up, so a lost worker no longer matters
    int status;     // the master's, or -1
    GError *ending; // why the master will never give one
} Launch;

int launch_default_workers(void) {
    cpu_set_t cores;
    int count =
        sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : (int)g_get_num_processors();
    return MIN(count, MOST_LOCAL_WORKERS);
}

static void end_with_log(Launch *launch, const char *what) {
    if (launch->ending || launch->status >= 0)
        return;
    g_autofree char *log = launch->started ? NULL : mpirun_read_log(launch->folder);
    fail_run(&launch->ending, "%s%s%s", what, log && *log ? ". mpirun said:\n" : "", log ? log : "");
}

static void signal_ranks(const Launch *launch, int number) {
    for (int i = 0; i < launch->connected; i++)
        if (launch->polled[POLL_RANKS + i].fd >= 0) // else its number may be another process's by now
            kill(launch->ranks[i], number);
}

static void take_signal(Launch *launch) {
    struct signalfd_siginfo received;
    if (read(launch->polled[POLL_SIGNALS].fd, &received, sizeof received) != sizeof received)
        return;
    if (received.ssi_signo == SIGTSTP) {
        signal_ranks(launch, SIGSTOP);
        (void)raise(SIGSTOP);
        signal_ranks(launch, SIGCONT);
    } else if (received.ssi_signo == SIGCHLD) {
        if (launch->mpirun && waitpid(launch->mpirun, NULL, WNOHANG) > 0) {
            launch->mpirun = 0;
            end_with_log(launch, "mpirun ended early");
        }
    } else if (launch->started) {
        kill(launch->master, (int)received.ssi_signo);
    } else {
        stop_check(&(Stop){.signal = (int)received.ssi_signo}, launch->ending ? NULL : &launch->ending);
    }
}

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *status,
                        [[maybe_unused]] int type, [[maybe_unused]] struct FTW *place) {
    (void)remove(path);
    return 0;
}

static void remove_folder(const Launch *launch) {
    nftw(launch->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void hear_rank(Launch *launch, int index) {
    struct pollfd *polled = &launch->polled[POLL_RANKS + index];
    bool is_master = launch->ranks[index] == launch->master;
    unsigned char byte = 0;
    if (read(polled->fd, &byte, 1) != 1) {
        close(polled->fd);
        polled->fd = -1;
        launch->finished++;
        if (is_master || !launch->started)
            end_with_log(launch, launch->started
                                     ? "the master process was killed; `playfarm resume` goes on with a run"
                                     : "a process ended as MPI was starting");
    } else if (byte == LIFELINE_MASTER) {
        launch->master = launch->ranks[index];
    } else if (byte == LIFELINE_STARTED) {
        launch->started = true;
        // Every rank has mapped what it needs, and now even a kill leaves nothing behind.
        remove_folder(launch);
    } else if (byte != LIFELINE_WORKER) {
        launch->finished++;
        launch->status = is_master ? byte : launch->status;
    }
}

static int patience_milliseconds(const Launch *launch) {
    if (launch->status >= 0)
        return LEAVE_MILLISECONDS;
    if (launch->started)
        return -1;
    // Ranks start together, so one that is missing long after the others was killed before it could connect.
    bool straggler = launch->connected > 0 && launch->connected < launch->rank_count;
    return 1000 * (straggler ? STRAGGLER_SECONDS : START_SECONDS);
}

static void watch(Launch *launch) {
    while (!launch->ending && (launch->status < 0 || launch->finished < launch->rank_count)) {
        if (poll(launch->polled, POLL_RANKS + launch->connected, patience_milliseconds(launch)) == 0) {
            end_with_log(launch, "MPI did not start");
            return;
        }
        for (int i = 0; i < launch->connected; i++)
            if (launch->polled[POLL_RANKS + i].revents)
                hear_rank(launch, i);
        if (launch->polled[POLL_SIGNALS].revents)
            take_signal(launch);
        if (launch->polled[POLL_LISTENER].revents && launch->connected < launch->rank_count) {
            int lifeline =
                lifeline_accept(launch->polled[POLL_LISTENER].fd, &launch->ranks[launch->connected]);
            if (lifeline < 0)
                end_with_log(launch, "too many workers for the limit on open files");
            else
                launch->polled[POLL_RANKS + launch->connected++] = (struct pollfd){lifeline, POLLIN};
        }
    }
}

// Killing is faster and surer than MPI's own shutdown, and all that MPI leaves is in the folder.
static void clear_up(Launch *launch) {
    if (launch->mpirun)
        kill(launch->mpirun, SIGKILL);
    signal_ranks(launch, SIGKILL);
    for (int i = 0; i < POLL_RANKS + launch->connected; i++)
        close(launch->polled[i].fd);
    if (launch->mpirun)
        waitpid(launch->mpirun, NULL, 0);
    for (int i = 0; i < launch->connected; i++) // they are ours now that their parent has gone
        waitpid(launch->ranks[i], NULL, 0);
    remove_folder(launch);
}

int launch_locally(int workers, const char *const *arguments, GError **error) {
    char folder[] = "/dev/shm/playfarm-XXXXXX";
    if (!g_mkdtemp(folder)) {
        fail_run(error, "cannot make %s for the workers (-j 1 needs none): %s", folder, g_strerror(errno));
        return -1;
    }
    g_autofree GPid *ranks = g_new0(GPid, workers + 1);
    g_autofree struct pollfd *polled = g_new0(struct pollfd, POLL_RANKS + workers + 1);
    Launch launch = {
        .folder = folder, .ranks = ranks, .polled = polled, .rank_count = workers + 1, .status = -1};
    sigset_t signals = stop_block_signals();
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTSTP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    g_autofree char *socket_path = g_build_filename(folder, "lifeline", NULL);
    polled[POLL_SIGNALS] = (struct pollfd){signalfd(-1, &signals, SFD_CLOEXEC), POLLIN};
    polled[POLL_LISTENER] = (struct pollfd){lifeline_listen(socket_path, &launch.ending), POLLIN};
    if (!launch.ending)
        launch.mpirun = mpirun_start(folder, socket_path, launch.rank_count, arguments, &launch.ending);
    if (launch.mpirun)
        watch(&launch);
    clear_up(&launch);
    if (launch.ending)
        g_propagate_error(error, launch.ending);
    return launch.status;
}
