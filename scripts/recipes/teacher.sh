#!/usr/bin/env bash
# A quick teacher for `headgen distill`: flan-t5-small, fine-tuned whole. It ends in WORK_DIR/bundle.
USAGE='teacher.sh CORPUS_DIR WORK_DIR'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
(($# == 2)) || usage
need_operands 2 "$@"
need_install

corpus=$1 work=$2 pretrained=google/flan-t5-small updates=220
run headgen prepare --train "$corpus"/train.* --valid "$corpus"/valid.* --out "$work/data" \
    --pretrained $pretrained --vector-dim 50 --opening-tokens 64
# It will title passages of two sentences, at whatever length it thinks best.
headgen train-step "$work" sent2vec_t5 --pretrained $pretrained --lora-rank 0 --no-length-input --sentence-limit 2 \
    --lr 0.0005 --lr-scheduler polynomial_decay --warmup-updates 15 \
    --total-num-update $updates --max-update $updates --log-interval 20
run headgen export "$work/checkpoints/checkpoint_last.pt" --data "$work/data" --out "$work/bundle"
