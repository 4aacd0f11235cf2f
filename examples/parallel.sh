#!/usr/bin/env bash
# Solves a suite in shards with GNU parallel, and merges the results into FOLDER/results.jsonl.
#
#   parallel.sh SUITE SHARDS FOLDER [OPTIONS FOR exactpath solve]
#
# Run it again to go on with the shards that did not finish. For other machines that share the
# folder, set PARALLEL="--sshlogin one,two --workdir .".
set -uo pipefail
if (($# < 3)); then
    echo "usage: parallel.sh SUITE SHARDS FOLDER [OPTIONS FOR exactpath solve]" >&2
    exit 2
fi
suite=$1 shards=$2 folder=$3
shift 3
mkdir -p "$folder"

# parallel's own status is not used: it counts status 3 as a failure, and the merge knows better.
seq "$shards" | parallel --quote exactpath solve "$suite" --shard "{}/$shards" --jobs 1 --output jsonl --out "$folder/shard-{}.jsonl" --resume "$@"
exactpath merge "$folder"/shard-*.jsonl --out "$folder/results.jsonl"
