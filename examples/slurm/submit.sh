#!/usr/bin/env bash
# Solves a suite as a Slurm job array, and merges the results into FOLDER/results.jsonl.
#
#   submit.sh SUITE SHARDS FOLDER [OPTIONS FOR exactpath solve]
#
# Run it again to go on with the shards that did not finish. It prints the two job ids.
set -euo pipefail
if (($# < 3)); then
    echo "usage: submit.sh SUITE SHARDS FOLDER [OPTIONS FOR exactpath solve]" >&2
    exit 2
fi
suite=$1 shards=$2 folder=$3
shift 3
here=$(dirname "$0")
mkdir -p "$folder"

array=$(sbatch --parsable --array="1-$shards" --output="$folder/shard-%a.log" \
    "$here/solve.sbatch" "$suite" "$shards" "$folder" "$@")
# Not afterok: a shard with an undecided case exits with 3, and the merge would then wait forever.
# The merge itself refuses shards that are missing or unfinished.
merge=$(sbatch --parsable --dependency="afterany:${array%%;*}" --output="$folder/merge.log" \
    "$here/merge.sbatch" "$folder")
echo "${array%%;*} ${merge%%;*}"
