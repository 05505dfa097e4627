#!/usr/bin/env bash
# Install, then run the quick tests in parallel. Paths are relative to the repository's root.
# --slow adds the rest, of which some download the pretrained models; -m 'not downloads' leaves those out.
USAGE='test.sh [--slow] [pytest arguments...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

"$ROOT/scripts/install.sh"
cd -- "$ROOT"
# A file stays on one worker, so that the models which its tests share are trained once.
exec python -m pytest --numprocesses auto --maxprocesses 8 --dist loadfile --no-loadscope-reorder "$@"
