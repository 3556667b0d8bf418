#include "master/farm/mpirun.h"

#include "build_config.h"
#include "master/farm/lifeline.h"

#include <fcntl.h>
#include <mpi.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ARGUMENTS_VARIABLE "PLAYFARM_ARGUMENTS"

enum { MPIRUN_GRACE_MILLISECONDS = 6000 };

// Go on without a lost rank; use shared memory alone, which also starts fastest; deliver frames eagerly.
static const char *const mpirun_options =
    "--allow-run-as-root --oversubscribe --bind-to none --stdin none --mca pml ob1 "
#if OMPI_MAJOR_VERSION >= 5
    "--enable-recovery --mca btl self,sm --mca btl_sm_eager_limit 32768 --mca smsc ^cma";
#else
    "--enable-recovery --mca btl self,vader --mca btl_vader_eager_limit 32768 --mca plm isolated "
    "--mca btl_vader_single_copy_mechanism none --mca odls_base_sigkill_timeout 0";
#endif

static void detach_mpirun([[maybe_unused]] void *data) {
    setsid(); // Ctrl-C is for the launcher to pass on
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static GStrv mpirun_environment(const char *folder, const char *socket_path) {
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
        environment = g_environ_setenv(environment, folders[i], folder, TRUE);
    // Probing for GPUs and network cards is most of mpirun's start-up time.
    environment =
        g_environ_setenv(environment, "HWLOC_COMPONENTS", "-pci,-gl,-opencl,-cuda,-nvml,-linuxio", FALSE);
    return g_environ_setenv(environment, LIFELINE_VARIABLE, socket_path, TRUE);
}

static char *log_path(const char *folder) {
    return g_build_filename(folder, "mpirun.log", NULL);
}

char *mpirun_read_log(const char *folder) {
    g_autofree char *path = log_path(folder);
    char *log = NULL;
    return g_file_get_contents(path, &log, NULL, NULL) ? g_strchomp(log) : NULL;
}

// The arguments travel in a file. On its command line, mpirun would read a ":" or an option of its own among
// them, and a variable holds only 128 kB.
static bool write_arguments(const char *path, const char *const *arguments, GError **error) {
    g_autoptr(GVariant) list = g_variant_ref_sink(g_variant_new_bytestring_array(arguments, -1));
    return g_file_set_contents(path, g_variant_get_data(list), (gssize)g_variant_get_size(list), error);
}

GStrv mpirun_take_arguments(void) {
    const char *path = g_getenv(ARGUMENTS_VARIABLE);
    char *bytes = NULL;
    size_t size = 0;
    if (!path || !g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;
    g_unsetenv(ARGUMENTS_VARIABLE);
    g_autoptr(GVariant) list = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING_ARRAY, bytes, size, FALSE, g_free, bytes));
    return g_variant_dup_bytestring_array(list, NULL);
}

GPid mpirun_start(const char *folder, const char *socket_path, int ranks, const char *const *arguments,
                  GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    g_autofree char *arguments_path = g_build_filename(folder, "arguments", NULL);
    if (!program || !write_arguments(arguments_path, arguments, error))
        return 0;
    g_autofree char *count = g_strdup_printf("%d", ranks);
    g_auto(GStrv) options = g_strsplit(mpirun_options, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, MPIRUN_PATH);
    g_strv_builder_addv(builder, (const char **)options);
    g_strv_builder_add_many(builder, "-n", count, program, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(GStrv) environment =
        g_environ_setenv(mpirun_environment(folder, socket_path), ARGUMENTS_VARIABLE, arguments_path, TRUE);
    g_autofree char *path = log_path(folder);
    int log = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    GPid mpirun = 0;
    g_spawn_async_with_fds(NULL, words, environment, G_SPAWN_DO_NOT_REAP_CHILD, detach_mpirun, NULL, &mpirun,
                           -1, log, log, error);
    close(log);
    return mpirun;
}

void mpirun_see_out(void) {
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
