#include "master/farm/launch.h"

#include "build_config.h"
#include "master/farm/lifeline.h"
#include "master/farm/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <mpi.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define ARGUMENTS_VARIABLE "PLAYFARM_ARGUMENTS"

enum {
    START_SECONDS = 120,
    STRAGGLER_SECONDS = 10,
    LEAVE_MILLISECONDS = 1500,
    MPIRUN_GRACE_MILLISECONDS = 6000
};
enum { POLL_SIGNALS, POLL_LISTENER, POLL_RANKS };

// Go on without a lost rank; use shared memory alone, which also starts fastest; deliver frames eagerly.
static const char *const mpirun_options =
    "--allow-run-as-root --oversubscribe --bind-to none --stdin none --mca pml ob1 "
#if OMPI_MAJOR_VERSION >= 5
    "--enable-recovery --mca btl self,sm --mca btl_sm_eager_limit 32768 --mca smsc ^cma";
#else
    "--enable-recovery --mca btl self,vader --mca btl_vader_eager_limit 32768 --mca plm isolated "
    "--mca btl_vader_single_copy_mechanism none --mca odls_base_sigkill_timeout 0";
#endif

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

static void detach_mpirun(G_GNUC_UNUSED void *data) {
    setsid(); // Ctrl-C is for the launcher to pass on
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static GStrv mpirun_environment(const Launch *launch, const char *socket_path) {
    g_auto(GStrv) names = g_listenv();
    GStrv environment = g_get_environ();
    // In a cluster job, mpirun would otherwise spread over the job's other hosts.
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SLURM_") || g_str_has_prefix(*name, "PBS_") ||
            g_str_has_prefix(*name, "LSB_"))
            environment = g_environ_unsetenv(environment, *name);
    static const char *const folders[] = {"OMPI_MCA_orte_tmpdir_base", "PRTE_MCA_prte_tmpdir_base",
                                          "OMPI_MCA_btl_vader_backing_directory",
                                          "OMPI_MCA_btl_sm_backing_directory"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        environment = g_environ_setenv(environment, folders[i], launch->folder, TRUE);
    // Probing for GPUs and network cards is most of mpirun's start-up time.
    environment =
        g_environ_setenv(environment, "HWLOC_COMPONENTS", "-pci,-gl,-opencl,-cuda,-nvml,-linuxio", FALSE);
    return g_environ_setenv(environment, LIFELINE_VARIABLE, socket_path, TRUE);
}

static char *log_path(const Launch *launch) {
    return g_build_filename(launch->folder, "mpirun.log", NULL);
}

// The arguments travel in a variable, since mpirun would read a ":" or an option of its own among them.
static GStrv with_arguments(GStrv environment, const char *const *arguments) {
    g_autoptr(GVariant) list = g_variant_ref_sink(g_variant_new_bytestring_array(arguments, -1));
    g_autofree char *text = g_variant_print(list, TRUE);
    return g_environ_setenv(environment, ARGUMENTS_VARIABLE, text, TRUE);
}

GStrv launch_take_arguments(void) {
    const char *text = g_getenv(ARGUMENTS_VARIABLE);
    g_autoptr(GVariant) list =
        text ? g_variant_parse(G_VARIANT_TYPE_BYTESTRING_ARRAY, text, NULL, NULL, NULL) : NULL;
    g_unsetenv(ARGUMENTS_VARIABLE);
    return list ? g_variant_dup_bytestring_array(list, NULL) : NULL;
}

static bool start_mpirun(Launch *launch, const char *socket_path, const char *const *arguments,
                         GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return false;
    g_autofree char *count = g_strdup_printf("%d", launch->rank_count);
    g_auto(GStrv) options = g_strsplit(mpirun_options, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, MPIRUN_PATH);
    g_strv_builder_addv(builder, (const char **)options);
    g_strv_builder_add_many(builder, "-n", count, program, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(GStrv) environment = with_arguments(mpirun_environment(launch, socket_path), arguments);
    g_autofree char *path = log_path(launch);
    int log = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool spawned = g_spawn_async_with_fds(NULL, words, environment, G_SPAWN_DO_NOT_REAP_CHILD, detach_mpirun,
                                          NULL, &launch->mpirun, -1, log, log, error);
    close(log);
    return spawned;
}

static void end_with_log(Launch *launch, const char *what) {
    g_autofree char *path = log_path(launch);
    g_autofree char *log = NULL;
    if (launch->ending || launch->status >= 0)
        return;
    if (!launch->started)
        g_file_get_contents(path, &log, NULL, NULL);
    fail_run(&launch->ending, "%s%s%s", what, log && *log ? ". mpirun said:\n" : "",
             log ? g_strchomp(log) : "");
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

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
                        G_GNUC_UNUSED struct FTW *place) {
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
        remove_folder(
            launch); // every rank has mapped what it needs, and now even a kill leaves nothing behind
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
    if (!launch.ending && start_mpirun(&launch, socket_path, arguments, &launch.ending))
        watch(&launch);
    clear_up(&launch);
    if (launch.ending)
        g_propagate_error(error, launch.ending);
    return launch.status;
}

void launch_see_mpirun_out(void) {
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", getppid());
    g_autofree char *program = g_file_read_link(link, NULL);
    if (!program || !g_regex_match_simple("/(orterun|mpirun|prterun|prte)$", program, 0, 0))
        return;
    int mpirun = (int)syscall(SYS_pidfd_open, getppid(), 0);
    if (mpirun < 0 || fork() != 0)
        return;
    setsid();
    dup2(mpirun, 0);
    closefrom(1); // mpirun waits for a rank's output to close
    if (poll(&(struct pollfd){0, POLLIN}, 1, MPIRUN_GRACE_MILLISECONDS) == 0)
        syscall(SYS_pidfd_send_signal, 0, SIGTERM, NULL, 0);
    _exit(0);
}
