#!/bin/sh
# Runs a campaign in shards under GNU parallel, then merges them and writes the report.
#
#   scripts/parallel.sh SHARDS OUT [OPTIONS OF irref fuzz]...
#
# For many machines, give them OUT on a shared file system and set PARALLEL="--sshloginfile hosts".
# The same command resumes. The exit status is 1 if anything was found, as with `irref fuzz`.
set -eu
[ $# -ge 2 ] || { echo "usage: $0 SHARDS OUT [OPTIONS OF irref fuzz]..." >&2; exit 2; }
shards=$1
mkdir -p "$2"
out=$(realpath "$2")
shift 2

# Parallel's own placeholders are moved out of the way of `{passes}` and of whatever OUT holds.
seq "$shards" | parallel --quote --line-buffer --joblog "$out/jobs.log" -I @SHARD@ \
    irref fuzz --jobs 1 --shard "@SHARD@/$shards" --out "$out/shards/@SHARD@" "$@" || true

irref merge "$out" "$out"/shards/*
irref report "$out"
exit "$(awk 'NR > 1 { status = $8 ? 2 : $7; if (status > worst) worst = status } END { print worst + 0 }' "$out/jobs.log")"
