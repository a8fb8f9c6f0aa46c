#!/usr/bin/env bash
# Shares the catalogue among the tasks of a Slurm job array, and lets each search with its own seed.
#
#   sbatch --array=0-7 --gpus=1 clleak-array.sbatch DIR [OPTION...]
#   clleak history DIR
#
# DIR and clleak have to be on a file system that the nodes share. The options, such as --driver, go
# to both `run` and `explore`. The array has to count from 0 or 1 in steps of one.
#
# With PROGRAMS=FILE, the tasks share that file's commands instead, and do not search.
#SBATCH --job-name=clleak
#SBATCH --cpus-per-task=2
#SBATCH --time=60
set -euo pipefail
clleak=${CLLEAK:-clleak}
out=$1/$SLURM_ARRAY_JOB_ID/$SLURM_ARRAY_TASK_ID
options=(--label "$SLURMD_NODENAME" "${@:2}")

own_share() {
    awk -v task=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN)) -v tasks="$SLURM_ARRAY_TASK_COUNT" \
        'NF && $1 !~ /^#/ && count++ % tasks == task'
}

if [ -n "${PROGRAMS:-}" ]; then
    commands=$(own_share <"$PROGRAMS")
    [ -z "$commands" ] || "$clleak" run --programs <(echo "$commands") "${options[@]}" -o "$out/programs"
    exit
fi

mapfile -t scenarios < <("$clleak" list scenarios | awk 'NR > 1 { print $1 }' | own_share)
[ ${#scenarios[@]} -eq 0 ] || "$clleak" run "${scenarios[@]}" "${options[@]}" -o "$out/catalogue"
"$clleak" explore --seed $(((SLURM_ARRAY_JOB_ID * 1000 + SLURM_ARRAY_TASK_ID) % 2 ** 32)) \
    --time "${EXPLORE_SECONDS:-600}" "${options[@]}" -o "$out/explore"
