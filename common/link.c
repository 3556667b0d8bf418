#include "common/link.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

// Frames stay under the transports' eager limits, so a reply is delivered while its sender plays on.
enum { FRAME_SIZE = 30000 };
enum { TAG_PART, TAG_LAST, TAG_PULSE, TAG_LEAVE, TAG_LEAVE_IN_HASTE };
// Times, in ticks of the pulse thread.
enum {
    TICKS_A_SECOND = 10,
    WORKER_PULSE = 5,
    MASTER_PULSE = 20,
    MASTER_LOST = 20 * TICKS_A_SECOND,
    HASTY_EXIT = 2 * TICKS_A_SECOND,
    CALM_EXIT = 60 * TICKS_A_SECOND,
};

typedef struct {
    int rank;
    uint8_t *frame;
    GByteArray *partial;
    int unheard_ticks, unspoken_ticks;
    int sends_under_way;
    bool broken;
} Peer;

typedef struct {
    MPI_Request request;
    void *bytes;
    int peer;
} Send;

typedef struct {
    GByteArray *message;
    int peer;
} Arrival;

struct Link {
    GMutex mutex; // guards all below, and every MPI call but the first and last
    GThread *pulse_thread;
    bool is_master;
    int peer_count;
    Peer *peers;
    MPI_Request *receives;
    MPI_Status *statuses;
    int *completed;
    GArray *sends;
    GQueue inbox;
    bool dismissed, finalizing, closed;
    int ticks_to_exit, exit_status;
    GCond closing;
};

static int environment_number(const char *name) {
    const char *text = g_getenv(name);
    return text ? (int)g_ascii_strtoll(text, NULL, 10) : -1;
}

int link_launched_rank(void) {
    int rank = MAX(environment_number("OMPI_COMM_WORLD_RANK"), environment_number("PMIX_RANK"));
    rank = rank >= 0 ? rank : environment_number("PMI_RANK");
    return rank < 0 && environment_number("SLURM_STEP_NUM_TASKS") > 1 ? environment_number("SLURM_PROCID")
                                                                      : rank;
}

char *link_identity(void) {
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(library, &length);
    g_autoptr(GMappedFile) program = g_mapped_file_new("/proc/self/exe", FALSE, NULL);
    uint64_t hash =
        program ? XXH3_64bits(g_mapped_file_get_contents(program), g_mapped_file_get_length(program)) : 0;
    return g_strdup_printf("build %016" G_GINT64_MODIFIER "x on %s", hash, library);
}

static void post_receive(Link *link, int index) {
    Peer *peer = &link->peers[index];
    peer->broken |= MPI_Irecv(peer->frame, FRAME_SIZE, MPI_BYTE, peer->rank, MPI_ANY_TAG, MPI_COMM_WORLD,
                              &link->receives[index]) != MPI_SUCCESS;
    if (peer->broken)
        link->receives[index] = MPI_REQUEST_NULL;
}

static void post_send(Link *link, int index, int tag, const uint8_t *bytes, int size) {
    Peer *peer = &link->peers[index];
    Send send = {MPI_REQUEST_NULL, g_memdup2(bytes, size), index};
    peer->unspoken_ticks = 0;
    if (!peer->broken)
        peer->broken = MPI_Isend(send.bytes, size, MPI_BYTE, peer->rank, tag, MPI_COMM_WORLD,
                                 &send.request) != MPI_SUCCESS;
    if (peer->broken) {
        g_free(send.bytes);
        return;
    }
    peer->sends_under_way++;
    g_array_append_val(link->sends, send);
}

static void finish_sends(Link *link) {
    for (guint i = link->sends->len; i-- > 0;) {
        Send *send = &g_array_index(link->sends, Send, i);
        Peer *peer = &link->peers[send->peer];
        int done = 0;
        peer->broken |= MPI_Test(&send->request, &done, MPI_STATUS_IGNORE) != MPI_SUCCESS;
        if (!done && !peer->broken)
            continue;
        peer->sends_under_way--;
        if (done) // else MPI may still read it
            g_free(send->bytes);
        g_array_remove_index_fast(link->sends, i);
    }
}

static void take_frame(Link *link, int index, const MPI_Status *status) {
    Peer *peer = &link->peers[index];
    int size = 0;
    MPI_Get_count(status, MPI_BYTE, &size);
    peer->unheard_ticks = 0;
    g_byte_array_append(peer->partial, peer->frame, size);
    if (status->MPI_TAG == TAG_LAST) {
        g_queue_push_tail(&link->inbox, g_memdup2(&(Arrival){peer->partial, index}, sizeof(Arrival)));
        peer->partial = g_byte_array_new();
    } else if (status->MPI_TAG >= TAG_LEAVE) {
        link->dismissed = true;
        link->ticks_to_exit = status->MPI_TAG == TAG_LEAVE ? CALM_EXIT : HASTY_EXIT;
    }
    post_receive(link, index);
}

static void pump(Link *link) {
    finish_sends(link);
    for (int count = link->peer_count; count > 0;) {
        count = 0;
        int code = MPI_Testsome(link->peer_count, link->receives, &count, link->completed, link->statuses);
        for (int i = 0; i < count; i++) {
            int index = link->completed[i];
            link->peers[index].broken |= code != MPI_SUCCESS && link->statuses[i].MPI_ERROR != MPI_SUCCESS;
            if (link->peers[index].broken)
                link->receives[index] = MPI_REQUEST_NULL;
            else
                take_frame(link, index, &link->statuses[i]);
        }
    }
}

static void tick(Link *link) {
    if (link->ticks_to_exit && --link->ticks_to_exit == 0)
        _exit(link->exit_status);
    if (link->finalizing || link->dismissed)
        return;
    pump(link);
    for (int i = 0; i < link->peer_count; i++) {
        Peer *peer = &link->peers[i];
        peer->unheard_ticks++;
        if (++peer->unspoken_ticks >= (link->is_master ? MASTER_PULSE : WORKER_PULSE) &&
            !peer->sends_under_way)
            post_send(link, i, TAG_PULSE, NULL, 0);
    }
    if (!link->is_master && !link->dismissed &&
        (link->peers->broken || link->peers->unheard_ticks > MASTER_LOST))
        _exit(ERROR_FAILED);
}

static void *pulse(void *data) {
    Link *link = data;
    g_mutex_lock(&link->mutex);
    while (!link->closed)
        if (!g_cond_wait_until(&link->closing, &link->mutex,
                               g_get_monotonic_time() + G_USEC_PER_SEC / TICKS_A_SECOND))
            tick(link);
    g_mutex_unlock(&link->mutex);
    return NULL;
}

// A program built for one MPI and started by another's launcher runs as so many separate masters.
static bool check_launch(int size, int threading, GError **error) {
    int launched = environment_number("OMPI_COMM_WORLD_SIZE");
    launched = launched > 0 ? launched : environment_number("SLURM_STEP_NUM_TASKS");
    if (launched > 0 && launched != size)
        return fail_run(
            error,
            "%d processes were started but MPI joined %d. Use the mpirun of the MPI installation that "
            "playfarm was built with, or srun --mpi=pmix",
            launched, size);
    return threading >= MPI_THREAD_SERIALIZED || fail_run(error, "this MPI library does not allow threads");
}

Link *link_open(GError **error) {
    int threading = 0;
    int rank = 0;
    int size = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (!check_launch(size, threading, error))
        return NULL;
    Link *link = g_new0(Link, 1);
    link->is_master = rank == 0;
    int count = link->peer_count = link->is_master ? size - 1 : 1;
    link->peers = g_new0(Peer, count + 1);
    link->receives =
        g_new0(MPI_Request, count + 1); // NOLINT(bugprone-sizeof-expression): a handle is a pointer
    link->statuses = g_new0(MPI_Status, count + 1);
    link->completed = g_new0(int, count + 1);
    link->sends = g_array_new(FALSE, FALSE, sizeof(Send));
    for (int i = 0; i < count; i++) {
        link->peers[i] = (Peer){link->is_master ? i + 1 : 0, g_malloc(FRAME_SIZE), g_byte_array_new()};
        post_receive(link, i);
    }
    link->pulse_thread = g_thread_new("pulse", pulse, link);
    return link;
}

int link_peers(const Link *link) {
    return link->peer_count;
}

void link_send(Link *link, int peer, const GByteArray *message) {
    g_mutex_lock(&link->mutex);
    for (guint sent = 0; sent < message->len; sent += FRAME_SIZE) {
        guint left = message->len - sent;
        post_send(link, peer, left > FRAME_SIZE ? TAG_PART : TAG_LAST, message->data + sent,
                  (int)MIN(left, FRAME_SIZE));
    }
    g_mutex_unlock(&link->mutex);
}

GByteArray *link_receive(Link *link, int *peer) {
    g_mutex_lock(&link->mutex);
    if (g_queue_is_empty(&link->inbox))
        pump(link);
    g_autofree Arrival *arrival = g_queue_pop_head(&link->inbox);
    g_mutex_unlock(&link->mutex);
    *peer = arrival ? arrival->peer : -1;
    return arrival ? arrival->message : NULL;
}

double link_silence(Link *link, int peer) {
    g_autoptr(GMutexLocker) lock [[maybe_unused]] = g_mutex_locker_new(&link->mutex);
    return link->peers[peer].broken ? INFINITY : (double)link->peers[peer].unheard_ticks / TICKS_A_SECOND;
}

void link_back_off(gint64 waiting_since) {
    // Longer than the shortest sleep really lasts, or two ranks that trade quick messages keep each other
    // asleep.
    const gint64 spin = 150;
    const gint64 longest_sleep = 2000; // microseconds
    gint64 waited = g_get_monotonic_time() - waiting_since;
    if (waited < spin)
        g_thread_yield();
    else
        g_usleep(MIN(waited / 16, longest_sleep));
}

void link_dismiss(Link *link, bool all_well) {
    g_mutex_lock(&link->mutex);
    for (int i = 0; i < link->peer_count; i++)
        post_send(link, i, all_well ? TAG_LEAVE : TAG_LEAVE_IN_HASTE, NULL, 0);
    finish_sends(link);
    link->dismissed = true;
    link->ticks_to_exit = all_well ? CALM_EXIT : HASTY_EXIT;
    g_mutex_unlock(&link->mutex);
}

bool link_dismissed(Link *link) {
    g_autoptr(GMutexLocker) lock [[maybe_unused]] = g_mutex_locker_new(&link->mutex);
    return link->dismissed;
}

static void link_free(Link *link) {
    for (int i = 0; i < link->peer_count; i++) {
        g_free(link->peers[i].frame);
        g_byte_array_unref(link->peers[i].partial);
    }
    for (guint i = 0; i < link->sends->len; i++)
        g_free(g_array_index(link->sends, Send, i).bytes);
    for (Arrival *arrival = NULL; (arrival = g_queue_pop_head(&link->inbox)); g_free(arrival))
        g_byte_array_unref(arrival->message);
    g_array_unref(link->sends);
    g_free(link->peers);
    g_free(link->receives);
    g_free(link->statuses);
    g_free(link->completed);
    g_free(link);
}

void link_close(Link *link, int status) {
    g_mutex_lock(&link->mutex);
    link->finalizing = true;
    link->exit_status = status;
    finish_sends(link);
    for (int i = 0; i < link->peer_count; i++) {
        if (link->receives[i] != MPI_REQUEST_NULL) {
            MPI_Cancel(&link->receives[i]);
            MPI_Request_free(&link->receives[i]);
        }
    }
    g_mutex_unlock(&link->mutex);
    MPI_Finalize();
    g_mutex_lock(&link->mutex);
    link->closed = true;
    g_cond_signal(&link->closing);
    g_mutex_unlock(&link->mutex);
    g_thread_join(link->pulse_thread);
    link_free(link);
}
