#!/usr/bin/env bash
#SBATCH --job-name=ferz-shard
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard of a count. Usage: shard.sbatch FOLDER SHARDS COMMAND...
# A requeued task resumes from its checkpoint, and only a finished result gets the name that the merge looks for.
set -euo pipefail
name=$1/shard-$SLURM_ARRAY_TASK_ID shards=$2
shift 2
"$@" --count --shard "$SLURM_ARRAY_TASK_ID/$shards" --checkpoint "$name.checkpoint" \
  --threads "${SLURM_CPUS_PER_TASK:-1}" > "$name.partial"
mv "$name.partial" "$name.json"
