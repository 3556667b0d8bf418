#!/usr/bin/env bash
# One run over many nodes. It saves shortly before the time limit, and requeues itself until the run is finished.
# From the root of the checkout:
#
#   sbatch --ntasks 64 --time 4:00:00 deploy/slurm.sbatch configs/tbs.json --db tbs.db
#
# The arguments go to `playfarm run`. Set LAUNCHER=srun to start the ranks with srun instead of mpirun.
#SBATCH --job-name=playfarm
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

# --continue makes the requeued job go on with its run instead of adding another.
run=("${PLAYFARM:-build/playfarm}" run --continue "$@")
if [[ ${LAUNCHER:-mpirun} == srun ]]; then
    srun --mpi=pmix --no-kill --kill-on-bad-exit=0 "${run[@]}" &
else
    "${MPIRUN_PLAYFARM:-deploy/mpirun-playfarm}" "${run[@]}" &
fi
launcher=$!
trap 'kill -USR1 "$launcher"' USR1

# A signal interrupts `wait`, so wait until the launcher has really gone.
while kill -0 "$launcher" 2>/dev/null; do wait "$launcher"; done
wait "$launcher"
status=$?

stopped=3
if ((status == stopped)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit "$status"
