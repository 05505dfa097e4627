#!/usr/bin/env bash
# A strong model titles an archive's untitled articles and passages, and a small model learns from them and from the
# archive's own headlines. It ends in WORK_DIR/bundle. Run it again to continue where it stopped.
USAGE='[PASSAGES_FLAGS=...] [WRITE_FLAGS=...] [PREPARE_FLAGS=...] distill.sh BUNDLE|best CORPUS_DIR WORK_DIR [ARCH] [fairseq-train flags...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
need_operands 3 "$@"

workflow distill "passages write prepare" "$@"
