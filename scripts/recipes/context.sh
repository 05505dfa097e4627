#!/usr/bin/env bash
# The built-in context encoder, from flan-t5-small's. It ends in OUT_DIR. ARTICLES is a file of English news.
USAGE='context.sh OUT_DIR ARTICLES'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
(($# == 2)) || usage
need_operands 2 "$@"
need_install

run python -m headgen_plugin.lab.context "$@"
