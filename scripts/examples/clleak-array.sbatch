#!/usr/bin/env bash
# Shares the catalogue among the tasks of a Slurm job array, and lets each search with its own seed.
#
#   sbatch --array=0-7 --gpus=1 clleak-array.sbatch DIR [OPTION...]
#   clleak history DIR
#
# DIR and clleak have to be on a file system that the nodes share. The options, such as --driver, go
# to both `run` and `explore`. The array has to count from 0 or 1 in steps of one.
#SBATCH --job-name=clleak
#SBATCH --cpus-per-task=2
#SBATCH --time=60
set -euo pipefail
clleak=${CLLEAK:-clleak}
out=$1/$SLURM_ARRAY_JOB_ID/$SLURM_ARRAY_TASK_ID
options=(--label "$SLURMD_NODENAME" "${@:2}")

mapfile -t scenarios < <("$clleak" list scenarios |
    awk -v task=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN)) -v tasks="$SLURM_ARRAY_TASK_COUNT" \
        'NR > 1 && NR % tasks == task { print $1 }')
[ ${#scenarios[@]} -eq 0 ] || "$clleak" run "${scenarios[@]}" "${options[@]}" -o "$out/catalogue"
"$clleak" explore --seed $(((SLURM_ARRAY_JOB_ID * 1000 + SLURM_ARRAY_TASK_ID) % 2 ** 32)) \
    --time "${EXPLORE_SECONDS:-600}" "${options[@]}" -o "$out/explore"
