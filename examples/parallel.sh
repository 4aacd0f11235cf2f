#!/usr/bin/env bash
# Solves a suite in shards with GNU parallel, and merges the results into FOLDER/results.jsonl.
#
#   parallel.sh SUITE SHARDS FOLDER [OPTIONS FOR exactpath solve]
#
# Run it again to go on with the shards that did not finish, or with --retry and larger limits to
# work the undecided cases again. --jobs is the number of shards at a time. For other machines that
# share the folder, set PARALLEL="--sshlogin one,two --workdir .".
set -eo pipefail
# shellcheck source=examples/shard-options.sh
source "$(dirname "$0")/shard-options.sh"
mkdir -p "$folder"

files=() proofs=() commands=()
for ((shard = 1; shard <= shards; shard++)); do
    files+=("$folder/shard-$shard.jsonl") proofs+=("$folder/shard-$shard.proof")
    # A cache cannot be shared over a network file system, so each shard gets its own.
    printf -v command '%q ' exactpath solve "$suite" --shard "$shard/$shards" --jobs 1 --output jsonl \
        --out "$folder/shard-$shard.jsonl" --resume --cache="${cache:+$cache/shard-$shard}" \
        ${proof:+--proof "$folder/shard-$shard.proof"} "${options[@]}"
    # Status 3 only says that some case is undecided: the shard is whole.
    commands+=("$command || [ \$? = 3 ]")
done
# A shard that fails may leave the finished file of an earlier run, which a merge would accept.
if ! printf '%s\n' "${commands[@]}" | parallel ${jobs:+--jobs "$jobs"}; then
    echo "some shards failed, so $folder/results.jsonl was not written" >&2
    exit 2
fi
[[ -z $proof ]] || exactpath merge "${proofs[@]}" --out "$proof"
exactpath merge "${files[@]}" --out "$folder/results.jsonl"
