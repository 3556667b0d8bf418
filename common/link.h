// Messages between the master (rank 0) and its workers, over MPI, in a way that outlives a dead rank.
//
// Nothing blocks and nothing is collective: a receive is posted for each peer and polled. Open MPI may never
// report a dead rank, so a thread on each side sends a pulse whenever the rank has been quiet, however long
// its present game lasts, and silence is the sign of trouble. The same thread ends a worker whose master has
// gone.
#pragma once

#include "common/error.h"

typedef struct Link Link;

// The rank that an MPI launcher gave this process, or -1 if none started it. It needs no MPI call.
int link_launched_rank(void);

Link *link_open(GError **error);
// The master's peers are its workers, from 0; a worker's only peer, 0, is the master.
int link_peers(const Link *link);
// This program's build and MPI library, which must be the same on every rank.
char *link_identity(void);

// Queues a copy of a message, of any size but 0.
void link_send(Link *link, int peer, const GByteArray *message);
// The next message that has arrived, or NULL.
GByteArray *link_receive(Link *link, int *peer);
// Seconds since a peer was heard. Time for which this process was itself suspended does not count.
double link_silence(Link *link, int peer);
// Call it in a polling loop with the time at which the wait began: it spins briefly, then sleeps ever longer.
void link_back_off(gint64 waiting_since);

// The master tells its workers to leave. `all_well` says that none is lost or busy.
void link_dismiss(Link *link, bool all_well);
bool link_dismissed(Link *link);
// MPI_Finalize can hang once a rank is lost; then this ends the process with the status instead of returning.
void link_close(Link *link, int status);
