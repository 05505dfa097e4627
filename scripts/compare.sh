#!/usr/bin/env bash
# Train and decode several systems on one corpus, and write their report. Run it again to continue, or to add systems.
USAGE='[SIZE=small] [STUDY="ARCH..."] [PREPARE_FLAGS=...] [GENERATE_FLAGS=...] [REPORT_FLAGS=...]
       compare.sh CORPUS_DIR WORK_DIR [ARCH|lead|bm25...] [--seeds N] [fairseq-train flags...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
need_operands 2 "$@"

workflow compare "prepare generate report" ${SIZE:+"--size=$SIZE"} ${STUDY+"--study=$STUDY"} "$@"
