#!/usr/bin/env bash
# The built-in `fast`: a cGRU that learns from a teacher's headlines, and last from the corpus's own.
# It ends in WORK_DIR/bundle. Run it again to continue.
USAGE='fast.sh CORPUS_DIR WORK_DIR'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
(($# == 2)) || usage
need_operands 2 "$@"
need_install

corpus=$1 work=$2 arch=dual_att_concat_small
"$ROOT/scripts/recipes/teacher.sh" "$corpus" "$work/teacher"

PASSAGES_FLAGS='--per-article 3' WRITE_FLAGS='--beam 2 --batch-size 48 --max-tokens 32' \
    PREPARE_FLAGS='--vocab-size 8000 --vector-dim 50 --vector-epochs 6 --opening-tokens 64' \
    "$ROOT/scripts/distill.sh" "$work/teacher/bundle" "$corpus" "$work/student" $arch \
    --embed-dim 192 --hidden-dim 192 --attention-dim 128 --embeddings-from google/flan-t5-base --well-formed \
    --dropout 0.15 --word-dropout 0.05 --lr 0.002 --batch-size 48 --max-epoch 5 --force-anneal 4 --lr-shrink 0.4 \
    --valid-beam 3

student=$work/student/bundle
run headgen prepare --train "$corpus"/train.* --valid "$corpus"/valid.* --like "$student" --out "$work/data"
headgen train-step "$work" $arch --from-bundle "$student" \
    --splice-cost 0.3 --max-epoch 2 --save-interval-updates 51 --keep-interval-updates 4 --max-valid-steps 1
run headgen export "$work"/checkpoints/checkpoint_*_*.pt --data "$work/data" --out "$work/bundle" --half --select --plain
