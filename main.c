// Picks the process's role (launcher, master or worker), and hands both sides the table of games.
#include "master/cli/commands.h"
#include "master/cli/jobs.h"
#include "master/farm/launch.h"
#include "master/farm/lifeline.h"
#include "master/farm/mpirun.h"
#include "worker/worker.h"

#include "worker/games/algo/algo.h"
#include "worker/games/cards/cards.h"
#include "worker/games/external/external.h"
#include "worker/games/kankeri/kankeri.h"
#include "worker/games/shanghai/shanghai.h"
#include "worker/games/synthetic/synthetic.h"
#include "worker/games/tbs/tbs.h"

#include <locale.h>
#include <stdio.h>
#include <unistd.h>

// clang-format off
static const GameType *const games[] = {
    &algo_game,
    &cards_game,
    &external_game,
    &kankeri_game,
    &shanghai_game,
    &synthetic_game,
    &tbs_game,
    NULL,
};
// clang-format on

static int report(GError *error) {
    if (!error)
        return 0;
    int status = error->domain == PLAYFARM_ERROR ? error->code : ERROR_FAILED;
    (void)fprintf(stderr, "playfarm: %s\n", error->message);
    g_error_free(error);
    return status;
}

// `link` may be NULL.
static int be_master(Link *link, const char *const *arguments, Stop *stop, bool *all_well) {
    GError *error = NULL;
    g_autoptr(Worker) own_worker = worker_new(games, 0);
    g_autoptr(Farm) farm = farm_new(link, worker_responder(own_worker));
    if (farm_greet(farm, &error))
        commands_run(&(Session){.games = games, .farm = farm, .stop = stop}, arguments, &error);
    *all_well = farm_is_well(farm);
    return report(error);
}

static int be_worker(Link *link, int rank) {
    g_autoptr(Worker) worker = worker_new(games, rank - 1);
    worker_serve(worker, link);
    return 0;
}

static int be_rank(int rank, const char *const *arguments, Stop *stop) {
    stop_block_signals();
    int lifeline = lifeline_connect(rank == 0);
    GError *error = NULL;
    Link *link = link_open(&error);
    if (!link)
        return report(error);
    if (rank == 0) {
        stop_listen(stop);
        lifeline_say(lifeline, LIFELINE_STARTED);
    }
    bool all_well = true;
    int status = rank ? be_worker(link, rank) : be_master(link, arguments, stop, &all_well);
    if (rank == 0)
        link_dismiss(link, all_well);
    if (rank == 0 && g_getenv("PLAYFARM_ANNOUNCE_STATUS")) // for a script that cannot trust mpirun's
        (void)fprintf(stderr, "playfarm exit status: %d\n", status);
    lifeline_say(lifeline, status);
    if (lifeline >= 0)
        pause(); // until the launcher ends the job
    if (!all_well)
        mpirun_see_out();
    link_close(link, status);
    return status;
}

int main([[maybe_unused]] int argc, char **argv) {
    static Stop stop; // its listening thread outlives main
    stop.started = g_get_monotonic_time();
    g_set_prgname("playfarm");
    (void)setlocale(LC_CTYPE, "C.UTF-8"); // all our text is UTF-8, and numbers keep their points
    (void)signal(SIGXFSZ, SIG_IGN);       // a file-size limit is then a write error, like a full disk
    GError *error = NULL;
    int workers = 0;
    g_auto(GStrv) launched = mpirun_take_arguments();
    g_autofree const char **arguments =
        jobs_take_option((const char *const *)(launched ? launched : argv + 1), &workers, &error);
    if (!arguments)
        return report(error);
    int rank = link_launched_rank();
    bool needs_farm = commands_need_farm(games, arguments);
    if (needs_farm)
        (void)signal(SIGPIPE, SIG_IGN); // raised by a send to a dead rank
    if (rank >= 0 && needs_farm)
        return be_rank(rank, arguments, &stop);
    if (needs_farm && workers > 1) {
        int status = launch_locally(workers, arguments, &error);
        return error ? report(error) : status;
    }
    if (needs_farm) {
        stop_block_signals();
        stop_listen(&stop);
    }
    return rank > 0 ? 0 : be_master(NULL, arguments, &stop, &(bool){true});
}
