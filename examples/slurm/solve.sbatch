#!/usr/bin/env bash
#SBATCH --job-name=exactpath
#SBATCH --cpus-per-task=1
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard. submit.sh gives the arguments.
set -euo pipefail
suite=$1 shards=$2 folder=$3
shift 3

# A cache cannot be shared over a network file system, so each shard gets its own.
if [[ -n ${EXACTPATH_CACHE:-} ]]; then
    export EXACTPATH_CACHE="$EXACTPATH_CACHE/shard-$SLURM_ARRAY_TASK_ID"
fi

# With exec the solver itself gets Slurm's SIGTERM, and the time to save its results.
exec exactpath solve "$suite" --shard "$SLURM_ARRAY_TASK_ID/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --output jsonl --out "$folder/shard-$SLURM_ARRAY_TASK_ID.jsonl" --resume "$@"
