#include "master/farm/lifeline.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

// One byte that carries two descriptors.
typedef struct {
    char byte;
    struct iovec data;
    alignas(struct cmsghdr) char control[CMSG_SPACE(2 * sizeof(int))];
    struct msghdr message;
} Parcel;

static void parcel_init(Parcel *parcel) {
    *parcel = (Parcel){.data = {&parcel->byte, 1}};
    parcel->message = (struct msghdr){.msg_iov = &parcel->data,
                                      .msg_iovlen = 1,
                                      .msg_control = parcel->control,
                                      .msg_controllen = sizeof parcel->control};
}

static struct sockaddr_un address_of(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_strlcpy(address.sun_path, path, sizeof address.sun_path);
    return address;
}

int lifeline_listen(const char *path, GError **error) {
    struct sockaddr_un address = address_of(path);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, SOMAXCONN) == 0)
        return listener;
    fail_run(error, "cannot listen at %s: %s", path, g_strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

int lifeline_accept(int listener, GPid *pid) {
    int lifeline = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    struct ucred peer = {};
    getsockopt(lifeline, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    *pid = peer.pid;
    Parcel parcel;
    parcel_init(&parcel);
    const int streams[] = {STDOUT_FILENO, STDERR_FILENO};
    struct cmsghdr *header = (struct cmsghdr *)parcel.control;
    *header = (struct cmsghdr){CMSG_LEN(sizeof streams), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), streams, sizeof streams);
    sendmsg(lifeline, &parcel.message, MSG_NOSIGNAL); // a rank that has gone shows as the end of its lifeline
    return lifeline;
}

void lifeline_say(int lifeline, int byte) {
    if (lifeline >= 0 && send(lifeline, &(char){(char)byte}, 1, MSG_NOSIGNAL) != 1)
        _exit(ERROR_FAILED);
}

static void *die_with_launcher(void *lifeline) {
    char byte = 0;
    while (read(GPOINTER_TO_INT(lifeline), &byte, 1) < 0 && errno == EINTR)
        ;
    _exit(ERROR_FAILED);
}

int lifeline_connect(bool is_master) {
    const char *path = g_getenv(LIFELINE_VARIABLE);
    if (!path)
        return -1;
    struct sockaddr_un address = address_of(path);
    g_unsetenv(LIFELINE_VARIABLE);
    int lifeline = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    Parcel parcel;
    parcel_init(&parcel);
    if (lifeline < 0 || connect(lifeline, (struct sockaddr *)&address, sizeof address) != 0 ||
        recvmsg(lifeline, &parcel.message, MSG_CMSG_CLOEXEC) != 1 || !parcel.message.msg_controllen)
        _exit(ERROR_FAILED); // the launcher has gone, and nobody is left to tell
    int streams[2];
    memcpy(streams, CMSG_DATA((struct cmsghdr *)parcel.control), sizeof streams);
    dup2(streams[is_master ? 0 : 1], STDOUT_FILENO);
    dup2(streams[1], STDERR_FILENO);
    close(streams[0]);
    close(streams[1]);
    lifeline_say(lifeline, is_master ? LIFELINE_MASTER : LIFELINE_WORKER);
    g_thread_unref(g_thread_new("lifeline", die_with_launcher, GINT_TO_POINTER(lifeline)));
    return lifeline;
}
