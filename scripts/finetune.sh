#!/usr/bin/env bash
# Teach a model a corpus's style. It ends in WORK_DIR/bundle, and scores the test set before and after.
USAGE='[PREPARE_FLAGS=...] [WRITE_FLAGS=...] finetune.sh BUNDLE|fast|best CORPUS_DIR WORK_DIR [fairseq-train flags...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
need_operands 3 "$@"

workflow finetune "prepare write" "$@"
