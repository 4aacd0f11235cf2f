# shellcheck shell=bash disable=SC2034
# Reads the arguments of parallel.sh and slurm/submit.sh, which source it. It sets suite, shards,
# folder, jobs, cache, proof and the array options: those that each shard passes on to exactpath solve.

refuse() {
    echo "$1" >&2
    echo "usage: ${0##*/} SUITE SHARDS FOLDER [OPTIONS FOR exactpath solve]" >&2
    exit 2
}

(($# >= 3)) || refuse "three arguments are needed"
suite=$1 shards=$2 folder=$3 jobs='' proof='' cache=${EXACTPATH_CACHE:-} options=()
shift 3
while (($#)); do
    case $1 in
    --jobs | -j | --cache | --proof)
        (($# >= 2)) || refuse "$1 needs a value"
        case $1 in --cache) cache=$2 ;; --proof) proof=$2 ;; *) jobs=$2 ;; esac
        shift
        ;;
    --jobs=* | -j=*) jobs=${1#*=} ;;
    -j*) jobs=${1#-j} ;;
    --cache=*) cache=${1#*=} ;;
    --proof=*) proof=${1#*=} ;;
    --resume) ;;
    --shard | --shard=* | --out | --out=* | --output | --output=*) refuse "${1%%=*} is set by this script" ;;
    --stats | --stats=*) refuse "the shards cannot share --stats: run exactpath stats on the results" ;;
    *) options+=("$1") ;;
    esac
    shift
done
[[ $shards =~ ^[1-9][0-9]*$ ]] || refuse "SHARDS must be a whole number of 1 or more"
[[ -z $jobs || $jobs =~ ^[1-9][0-9]*$ ]] || refuse "--jobs must be a whole number of 1 or more"
