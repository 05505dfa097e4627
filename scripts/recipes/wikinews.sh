#!/usr/bin/env bash
# A corpus of English Wikinews, as CORPUS_DIR/{train,valid,test}.jsonl.xz. It downloads nothing: DUMP is your copy of
# https://dumps.wikimedia.org/enwikinews/latest/enwikinews-latest-pages-articles.xml.bz2
USAGE='wikinews.sh DUMP CORPUS_DIR'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
(($# == 2)) || usage
need_operands 2 "$@"
need_install

run python -m headgen_plugin.lab.wikinews "$@"
