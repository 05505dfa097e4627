#!/usr/bin/env bash
# Prepare a corpus, train a model, and score its test headlines. Run it again to continue where it stopped.
USAGE='[PREPARE_FLAGS=...] [GENERATE_FLAGS=...] pipeline.sh CORPUS_DIR WORK_DIR [ARCH] [fairseq-train flags...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
need_operands 2 "$@"

workflow pipeline "prepare generate" "$@"
