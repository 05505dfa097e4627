#!/usr/bin/env bash
# The built-in parser, which learns from spaCy's en_core_web_sm. It ends in OUT_DIR.
# TRAIN and VALID are files of English news.
USAGE='parse.sh OUT_DIR TRAIN VALID'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
need_operands 3 "$@"
need_install

run python -m headgen_plugin.lab.parsing "$@"
