#!/usr/bin/env bash
# The built-in `fast`: a cGRU that learns from the model-written headlines in fast-headlines.txt.xz. They were written
# for sentences of Wikinews, which CORPUS_DIR holds, and of the PRESS files. It ends in WORK_DIR/bundle. Run it again to
# continue.
USAGE='fast.sh CORPUS_DIR WORK_DIR [PRESS...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
need_operands 2 "$@"
need_install

corpus=$1 work=$2 updates=4400
mkdir -p -- "$work"
[[ -e $work/train.jsonl ]] || run python -m headgen_plugin.lab.prepare.written_pairs "$work/train.jsonl" \
    "$ROOT/scripts/recipes/fast-headlines.txt.xz" "$corpus"/train.* "${@:3}"

# The subwords and Doc2Vec stay as they are, so that what users prepared --like fast still fits it.
run headgen prepare --train "$work/train.jsonl" --valid "$corpus"/valid.* --like fast --out "$work/data"
headgen train-step "$work" dual_att_concat_small --word-context --embeddings-from google/flan-t5-base \
    --dropout 0.1 --word-dropout 0.05 --label-smoothing 0 --batch-size 64 --optimizer adam --adam-betas '(0.9,0.98)' \
    --lr 0.003 --lr-scheduler polynomial_decay --warmup-updates 100 --total-num-update $updates --max-update $updates

# With no training split, the list of common words stays too, and takes nothing from the press releases.
run headgen prepare --valid "$corpus"/valid.* --like fast --out "$work/words"
run headgen export "$work/checkpoints/checkpoint_last.pt" --data "$work/words" --out "$work/bundle" --half --select --plain
