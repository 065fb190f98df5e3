#!/bin/sh
# One shard of a campaign, as a task of a Slurm job array. OUT must be on a shared file system.
#
#   job=$(sbatch --parsable --array=1-64 scripts/slurm.sh OUT --time 3300)
#   sbatch --dependency=afterany:$job --wrap 'irref merge OUT OUT/shards/* && irref report OUT'
#
# A task that is preempted or runs out of time saves its progress, and resumes when it is run again.
#SBATCH --job-name=irref
#SBATCH --cpus-per-task=1
#SBATCH --time=1:00:00
#SBATCH --requeue
set -eu
out=${1:?usage: sbatch --array=1-N slurm.sh OUT [OPTIONS OF irref fuzz]...}
shift
exec irref fuzz --jobs "${SLURM_CPUS_PER_TASK:-1}" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --out "$out/shards/$SLURM_ARRAY_TASK_ID" "$@"
