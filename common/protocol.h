// What master and workers say to each other. A message starts with its kind; records are those of bytes.h.
//
//   worker                                   master
//   HELLO   identity                    ->                                once, at the start
//                                       <-   RECIPE  seed, recipe         before an experiment's work
//                                       <-   WORK    ticket, purpose, then to the end, for each batch:
//                                                    a BatchOrder, and the values if they are new
//   RESULT  ticket, then for each batch ->
//           a BatchReport, and its tally or why it is infeasible
//   FAILURE ticket, error code, message ->                                instead of a RESULT
//
// The master forgets a ticket when it gives the batches to another worker, so a late answer is dropped.
#pragma once

#include "common/bytes.h"

typedef enum { MESSAGE_HELLO, MESSAGE_RECIPE, MESSAGE_WORK, MESSAGE_RESULT, MESSAGE_FAILURE } MessageKind;

typedef struct {
    int64_t first, count;
    int32_t scenario;
    int32_t new_values; // else those of the batch before
} BatchOrder;

typedef struct {
    int64_t nanoseconds;
    int64_t feasible;
} BatchReport;

// A worker as the master sees it when both are one process.
typedef struct {
    void *worker;
    // Leaves `reply` empty if the message needs no answer.
    void (*answer)(void *worker, const GByteArray *message, GByteArray *reply);
} Responder;
