#!/usr/bin/env bash
# Independent runs, one for each task of an array, each with its own seed and its own database:
#
#   sbatch --array 1-24 --cpus-per-task 8 deploy/slurm-array.sbatch configs/cards.json
#   build/playfarm compare --pool playfarm-JOB-*.db
#
# The arguments go to `playfarm run`.
#SBATCH --job-name=playfarm
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

exec "${PLAYFARM:-build/playfarm}" run --continue -j "${SLURM_CPUS_PER_TASK:-1}" --seed "$SLURM_ARRAY_TASK_ID" \
    --db "playfarm-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.db" "$@"
