#!/usr/bin/env bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=16
#SBATCH --time=24:00:00
#SBATCH --requeue
#
# An example of a Slurm job: one model on every GPU of several machines. A job that is run again continues.
# Activate headgen's environment first; sbatch runs a copy of this file, so it can't find the checkout.
set -eo pipefail

if (($# < 3)); then
    echo "usage: sbatch slurm.sh DATA SAVE_DIR --arch ARCH [fairseq-train flags...]" >&2
    exit 2
fi
machines=$(scontrol show hostnames "$SLURM_JOB_NODELIST")

# Some releases of Slurm give a step one CPU, whatever the job has.
srun --cpus-per-task "${SLURM_CPUS_PER_TASK:-1}" torchrun --nnodes "$SLURM_NNODES" --nproc-per-node "$SLURM_GPUS_ON_NODE" \
    --rdzv-backend c10d --rdzv-id "$SLURM_JOB_ID" --rdzv-endpoint "${machines%%$'\n'*}:29500" \
    --module fairseq_cli.train "$1" --user-dir "$(headgen plugin-dir)" --save-dir "$2" \
    --distributed-world-size $((SLURM_NNODES * SLURM_GPUS_ON_NODE)) --save-interval-updates 5000 \
    --keep-interval-updates 1 "${@:3}"
