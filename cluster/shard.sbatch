#!/usr/bin/env bash
#SBATCH --job-name=ferz-shard
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard of a count. Usage: shard.sbatch FOLDER [FIRST+]SHARDS COMMAND...      where task 0 is shard FIRST
# A requeued task resumes from its checkpoint, and only a finished result gets the name that the merge looks for.
set -euo pipefail
index=$SLURM_ARRAY_TASK_ID shards=${2#*+}
[[ $2 != *+* ]] || index=$((index + ${2%+*}))
name=$1/shard-$index
shift 2
# A draft of its own, in case another task for this shard is still running.
draft=$name.$SLURM_JOB_ID.partial
trap 'rm -f "$draft"' EXIT
rm -f "$name.json"
"$@" --count --shard "$index/$shards" --checkpoint "$name.checkpoint" --threads "${SLURM_CPUS_PER_TASK:-1}" > "$draft"
mv "$draft" "$name.json"
