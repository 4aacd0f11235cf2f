#!/usr/bin/env bash
# Solves a suite as a Slurm job array, and merges the results into FOLDER/results.jsonl.
#
#   submit.sh SUITE SHARDS FOLDER [OPTIONS FOR exactpath solve]
#
# Run it again to go on with the shards that did not finish, or with --retry and larger limits to
# work the undecided cases again. --jobs is the number of CPUs of each task. It prints the two job
# ids. By default, Slurm allows an array at most 1,000 tasks.
set -eo pipefail
here=$(dirname "$0")
# shellcheck source=examples/shard-options.sh
source "$here/../shard-options.sh"
mkdir -p "$folder"

# Each shard that ends well leaves this mark, which tells it from the shard of an earlier run.
mark=$(date +%s)-$$
array=$(sbatch --parsable --array="1-$shards" ${jobs:+--cpus-per-task="$jobs"} --output="$folder/shard-%a.log" \
    "$here/solve.sbatch" "$suite" "$shards" "$folder" "$mark" "$cache" "$proof" "${options[@]}")
# Not afterok: after a failed shard the merge would wait forever, and never say why.
merge=$(sbatch --parsable --dependency="afterany:${array%%;*}" --output="$folder/merge.log" \
    "$here/merge.sbatch" "$shards" "$folder" "$mark" "$proof")
echo "${array%%;*} ${merge%%;*}"
