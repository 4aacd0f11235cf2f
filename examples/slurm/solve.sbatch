#!/usr/bin/env bash
#SBATCH --job-name=exactpath
#SBATCH --cpus-per-task=1
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard. submit.sh gives the arguments.
set -uo pipefail
suite=$1 shards=$2 folder=$3 mark=$4 cache=$5 proof=$6 shard=$SLURM_ARRAY_TASK_ID
shift 6

# A cache cannot be shared over a network file system, so each shard gets its own.
exactpath solve "$suite" --shard "$shard/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}" --output jsonl \
    --out "$folder/shard-$shard.jsonl" --resume --cache="${cache:+$cache/shard-$shard}" \
    ${proof:+--proof "$folder/shard-$shard.proof"} "$@" &
# The solver must get Slurm's SIGTERM, and the time to save its results.
trap 'kill $!; wait $!; exit 143' TERM
wait $!
status=$?

# Status 3 only says that some case is undecided: the shard is whole.
((status == 0 || status == 3)) || exit $status
echo "$mark" >"$folder/shard-$shard.done"
