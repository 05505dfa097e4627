#!/usr/bin/env bash
# The built-in `best`: LoRA adapters for flan-t5-base. It ends in WORK_DIR/bundle. Run it again to continue.
USAGE='best.sh CORPUS_DIR WORK_DIR'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
(($# == 2)) || usage
need_operands 2 "$@"
need_install

corpus=$1 work=$2 pretrained=google/flan-t5-base updates=200
run headgen prepare --train "$corpus"/train.* --valid "$corpus"/valid.* --out "$work/data" \
    --pretrained $pretrained --vector-dim 50 --opening-tokens 72
headgen train-step "$work" sent2vec_t5 --pretrained $pretrained --sentence-limit 6 \
    --lr 0.001 --lr-scheduler polynomial_decay --warmup-updates 15 --total-num-update $updates --max-update $updates \
    --save-interval-updates 40 --max-valid-steps 1 --log-interval 10
run headgen export "$work/checkpoints/checkpoint_last.pt" --data "$work/data" --out "$work/bundle" --half --select
