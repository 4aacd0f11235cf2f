#!/usr/bin/env bash
# Runs the examples for GNU parallel and Slurm for real, and compares their records with those of
# one process. It starts a one-node Slurm on loopback, so it needs root and Debian's packages
# slurmctld, slurmd, slurm-client, munge and parallel.
#
#   cluster.sh BINARY
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
PATH=$(cd "$(dirname "$1")" && pwd):$PATH:/usr/sbin
D=$(mktemp -d)
chmod 755 "$D"
cd "$D"

stop() {
    local status=$?
    ((status == 0)) || tail -n 20 ./*.log by-slurm/*.log >&2 || true
    timeout 5 scancel --partition=p 2>/dev/null || true
    for daemon in slurmd slurmctld munged; do
        kill "$(cat $daemon.pid 2>/dev/null)" 2>/dev/null || true
    done
    sleep 1
    rm -rf "$D"
}
trap stop EXIT

wait_for() {
    local seconds=$1
    shift
    for ((tick = 0; tick < seconds * 10; tick++)); do
        "$@" && return
        sleep 0.1
    done
    echo "timed out waiting for: $*" >&2
    return 1
}
without_times() { sed -E 's/"micros":[0-9.e+-]+//' "$1"; }
same_as_one_process() { cmp <(without_times alone.jsonl) <(without_times "$1"); }
node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

# A weak search, so that each shard takes seconds and some cases stay undecided.
cp "$root/suites/exact8.in" "the suite.in"
options=(--config textbook --node-limit 1M)
exactpath solve "the suite.in" --output jsonl --out alone.jsonl "${options[@]}" || (($? == 3))

"$root/examples/parallel.sh" "the suite.in" 3 by-parallel "${options[@]}" --jobs 2 || (($? == 3))
same_as_one_process by-parallel/results.jsonl
# With other options every shard fails, and leaves the finished file of the run before.
rm by-parallel/results.jsonl
"$root/examples/parallel.sh" "the suite.in" 3 by-parallel 2>refused.log && exit 1
(($? == 2)) && [[ ! -e by-parallel/results.jsonl ]] || exit 1
"$root/examples/parallel.sh" "$root/suites/exact-mid.in" 2 "by {.} parallel" -j1 --cache "a cache"
exactpath cache check --cache "a cache/shard-2"
hard=$root/suites/stride8-edge.in
"$root/examples/parallel.sh" "$hard" 3 retried --node-limit 10 --proof "the proofs" && exit 1
(($? == 3)) || exit 1
"$root/examples/parallel.sh" "$hard" 3 retried --retry --proof "the proofs"
exactpath verify "$hard" retried/results.jsonl --proof "the proofs"
echo "GNU parallel: the same records as one process, none from failed shards, and a retry with its proofs"

export SLURM_CONF=$D/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$D/munge.sock,cred_expire=10
StateSaveLocation=$D/state
SlurmdSpoolDir=$D/spool
SlurmctldPidFile=$D/slurmctld.pid
SlurmdPidFile=$D/slurmd.pid
SlurmctldLogFile=$D/slurmctld.log
SlurmdLogFile=$D/slurmd.log
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
KillWait=5
NodeName=n1 NodeAddr=127.0.0.1 CPUs=2
PartitionName=p Nodes=n1 Default=YES
CONF
mkdir state spool
mungekey --create --keyfile="$D/munge.key"
munged --key-file="$D/munge.key" --socket="$D/munge.sock" --pid-file="$D/munged.pid" \
    --log-file="$D/munged.log" --seed-file="$D/munged.seed"
slurmctld
slurmd -N n1
wait_for 60 node_is_idle

read -r array _ < <("$root/examples/slurm/submit.sh" "the suite.in" 3 by-slurm "${options[@]}")
wait_for 60 test -s by-slurm/shard-1.jsonl
scontrol requeue "${array}_1"
sleep 2
# The task must really have been cut off, and must later keep what it had written.
grep -q '"finished": false' by-slurm/shard-1.jsonl.meta
cp by-slurm/shard-1.jsonl before-requeue.jsonl
wait_for 300 queue_is_empty
cmp --bytes="$(stat --format=%s before-requeue.jsonl)" before-requeue.jsonl by-slurm/shard-1.jsonl
same_as_one_process by-slurm/results.jsonl
echo "Slurm: the same records as one process, with a task requeued after $(wc -l <before-requeue.jsonl) cases"

rm by-slurm/results.jsonl
"$root/examples/slurm/submit.sh" "the suite.in" 3 by-slurm
"$root/examples/slurm/submit.sh" "$root/suites/exact-mid.in" 2 with-cache --jobs=2 --cache caches
wait_for 300 queue_is_empty
grep -q "shards 1 2 3 failed" by-slurm/merge.log
[[ ! -e by-slurm/results.jsonl ]] || exit 1
exactpath verify "$root/suites/exact-mid.in" with-cache/results.jsonl
exactpath cache check --cache caches/shard-2
echo "Slurm: no records from failed shards, and a cache for each shard"

for flag in --node-limit=10 --retry; do
    "$root/examples/slurm/submit.sh" "$hard" 2 retried-by-slurm "$flag" --proof=proofs
    wait_for 300 queue_is_empty
done
exactpath verify "$hard" retried-by-slurm/results.jsonl --proof proofs
echo "Slurm: a retry with its proofs"
