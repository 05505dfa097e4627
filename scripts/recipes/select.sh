#!/usr/bin/env bash
# The built-in selector, which finds the sentence that holds the news. It ends in OUT_DIR.
# NEWS is a corpus's training file, and each PRESS a file of press releases; all have headlines.
USAGE='select.sh OUT_DIR NEWS [PRESS...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
need_operands 2 "$@"
need_install

run python -m headgen_plugin.lab.selecting "$@"
