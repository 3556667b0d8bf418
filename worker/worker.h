// A worker: receive, play, reply.
#pragma once

#include "common/game.h"
#include "common/link.h"
#include "common/protocol.h"

typedef struct Worker Worker;

Worker *worker_new(const GameType *const *games, int number);
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

Responder worker_responder(Worker *worker);
// Answers the master until it says to leave.
void worker_serve(Worker *worker, Link *link);
