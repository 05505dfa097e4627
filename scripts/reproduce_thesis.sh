#!/usr/bin/env bash
# Train the thesis's six systems on Gigaword, and print its tables 6.2 (DUC-2004) and 6.5 (Gigaword).
USAGE='[SPLITS_DIR=...] [SYSTEMS=...] reproduce_thesis.sh GIGAWORD_DIR DUC_DIR WORK_DIR [fairseq-train flags...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
need_operands 3 "$@"

workflow reproduce-thesis "prepare generate" "--splits=${SPLITS_DIR:-$1}" "--systems=$SYSTEMS" "$@"
