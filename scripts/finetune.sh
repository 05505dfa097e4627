#!/usr/bin/env bash
# Teach a model a corpus's style. It ends in WORK_DIR/bundle, and scores the test set before and after.
USAGE='[PREPARE_FLAGS=...] [WRITE_FLAGS=...] finetune.sh BUNDLE|fast|best CORPUS_DIR WORK_DIR [fairseq-train flags...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
need_operands 3 "$@"

model=$1 corpus=$2 work=$3
shift 3
need_install
[[ ! $model -ef $work/bundle ]] || fail "the new bundle would replace $model; choose another WORK_DIR"

arch=$(of_bundle "$model" arch)
weights=$(of_bundle "$model" weights_file)

# evaluate MODEL NAME: both models go through `write`, as they will in use.
evaluate() {
    save "$work/$2.hyp" run_with "$WRITE_FLAGS" headgen write "$work/data/test.records.jsonl" --model "$1" --format text
    score "$work/data" "$work/$2.hyp" "$work/$2.json"
}

prepare_corpus "$corpus" "$work/data" --like "$model"
evaluate "$model" before
START_FILE=$weights train "$work/data" "$work" "$arch" --from-bundle "$model" "$@"
run headgen export "$work/checkpoints/checkpoint_best.pt" --data "$work/data" --out "$work/bundle"
evaluate "$work/bundle" after
headgen table "before=$work/before.json" "after=$work/after.json"
echo "To use the new model: headgen write --model $(printf %q "$work/bundle") FILE" >&2
