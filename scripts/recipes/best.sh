#!/usr/bin/env bash
# The built-in `best`: LoRA adapters for flan-t5-large's decoder. It ends in WORK_DIR/bundle. Run it again to continue.
# Each PRESS=N adds N pairs from a file of press releases.
USAGE='best.sh CORPUS_DIR WORK_DIR [PRESS=N...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
need_operands 2 "$@"
need_install

corpus=$1 work=$2 pretrained=google/flan-t5-large updates=300
news=("$corpus"/train.*) held_out=("$corpus"/valid.*)
mkdir -p -- "$work"
[[ -e $work/train.jsonl ]] || run python -m headgen_plugin.lab.prepare.tuning_pairs "$work/train.jsonl" "${news[0]}=2080" "${@:3}"
[[ -e $work/valid.jsonl ]] || run python -m headgen_plugin.lab.prepare.tuning_pairs "$work/valid.jsonl" "${held_out[0]}=16"

# The list of common words comes from the whole corpus.
run headgen prepare --train "${news[@]}" --out "$work/words" --pretrained $pretrained --encoder none --opening-tokens 200
run headgen prepare --train "$work/train.jsonl" --valid "$work/valid.jsonl" --like "$work/words" --out "$work/data"
headgen train-step "$work" sent2vec_t5 --pretrained $pretrained --frozen-encoder --sentence-limit 0 \
    --prompt 'Write a headline for this news article:' --batch-size 8 --required-batch-size-multiple 1 \
    --lr 0.001 --lr-scheduler polynomial_decay --warmup-updates 15 --total-num-update $updates --max-update $updates \
    --save-interval-updates 50 --log-interval 10
run headgen export "$work/checkpoints/checkpoint_last.pt" --data "$work/data" --out "$work/bundle" --half --select
