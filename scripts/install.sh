#!/usr/bin/env bash
# Create .venv/ with headgen and all of its extras, or with --light only what writing, checking and serving need.
# It does nothing if nothing has changed.
USAGE='[PYTHON=python3.12] [TORCH=torch==2.13.0] [HEADGEN_VENV=FOLDER] install.sh [--light]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
[[ $# == 0 || $* == --light ]] || usage
light=$1

DEFAULT_TORCH='torch==2.13.0'
SUPPORTED='headgen needs Python 3.11 or 3.12'

is_supported() {
    "$1" -c 'import sys; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 12)))' 2>/dev/null
}

find_python() {
    local python candidates=(python3 python3.12 python3.11)
    [[ -z $PYTHON ]] || candidates=("$PYTHON")
    for python in "${candidates[@]}"; do
        if is_supported "$python"; then
            echo "$python"
            return
        fi
    done
    fail "$SUPPORTED (tried: ${candidates[*]}); install one, and name it with PYTHON=/path/to/python"
}

recorded() {
    cat -- "$VENV/headgen-$1" 2>/dev/null || true
}

# A chosen torch is remembered, so that demo.sh and test.sh don't put the default back.
torch=${TORCH:-$(recorded torch)}
torch=${torch:-$DEFAULT_TORCH}
state="$(cat -- "$ROOT/pyproject.toml" "$ROOT/setup.py" | cksum) $torch $ROOT"

place=$(recorded place)
if [[ $place && ! $place -ef $VENV ]]; then
    fail "$VENV was made at $place, and its commands still point there; delete it and run this again"
fi
# A full environment serves as a light one too.
if [[ ($(recorded state) == "$state" || $(recorded state) == "$state$light") && -x $VENV/bin/python && -x $VENV/bin/headgen ]]; then
    exit 0
fi

if [[ ! -x $VENV/bin/pip ]]; then
    python=$(find_python)
    run "$python" -m venv "$VENV" >&2
fi
is_supported "$VENV/bin/python" || fail "$SUPPORTED, which $VENV doesn't have; delete it and run this again"
echo "$VENV" >"$VENV/headgen-place"
rm -f -- "$VENV/headgen-state"

cd -- "$ROOT"
if [[ $light ]]; then
    "$VENV/bin/python" scripts/requirements.py light >"$VENV/headgen-light.txt"
    run "$VENV/bin/python" -m pip install --requirement "$VENV/headgen-light.txt" >&2
    run "$VENV/bin/python" -m pip install --no-deps --editable . >&2
else
    # torch comes first, because the package's open range would take the newest build, with several GB of CUDA.
    read -ra torch_arguments <<<"$torch"
    run "$VENV/bin/python" -m pip install "${torch_arguments[@]}" >&2
    [[ -z $TORCH ]] || echo "$TORCH" >"$VENV/headgen-torch"
    run "$VENV/bin/python" -m pip install --editable '.[dev]' >&2
fi
echo "$state$light" >"$VENV/headgen-state"
echo "Installed. To use the commands: source $(printf %q "$VENV/bin/activate")" >&2
