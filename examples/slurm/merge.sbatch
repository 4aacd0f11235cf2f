#!/usr/bin/env bash
#SBATCH --job-name=exactpath-merge
# Joins the shards. submit.sh gives the folder.
set -euo pipefail

# Status 3 only says that some case is undecided: the merge is whole.
exactpath merge "$1"/shard-*.jsonl --out "$1/results.jsonl" || (($? == 3))
