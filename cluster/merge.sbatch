#!/usr/bin/env bash
#SBATCH --job-name=ferz-merge
#SBATCH --requeue
# Adds up the shards in FOLDER into FOLDER/total, or logs which are missing. Usage: merge.sbatch FOLDER PROGRAM
set -euo pipefail
rm -f "$1/total"
"$2" merge "$1"/shard-*.json > "$1/total.partial"
mv "$1/total.partial" "$1/total"
