#!/usr/bin/env bash
#SBATCH --job-name=exactpath-merge
# Joins the shards. submit.sh gives the arguments.
set -euo pipefail
shards=$1 folder=$2 mark=$3 proof=$4

# A shard that fails may leave the finished file of an earlier run, which a merge would accept.
files=() proofs=() failed=()
for ((shard = 1; shard <= shards; shard++)); do
    files+=("$folder/shard-$shard.jsonl") proofs+=("$folder/shard-$shard.proof")
    grep -qsxF "$mark" "$folder/shard-$shard.done" || failed+=("$shard")
done
if ((${#failed[@]})); then
    echo "shards ${failed[*]} failed (see their logs), so $folder/results.jsonl was not written" >&2
    exit 2
fi

[[ -z $proof ]] || exactpath merge "${proofs[@]}" --out "$proof"
# Status 3 only says that some case is undecided: the merge is whole.
exactpath merge "${files[@]}" --out "$folder/results.jsonl" || (($? == 3))
