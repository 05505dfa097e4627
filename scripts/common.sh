# shellcheck shell=bash
# What the scripts share. Each sets USAGE and then sources this file.

# No -u: the bash 3.2 of macOS takes an empty array for an unset variable.
set -eo pipefail

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
VENV=${HEADGEN_VENV:-$ROOT/.venv}
[[ $VENV == /* ]] || VENV=$PWD/$VENV
export HEADGEN_VENV=$VENV PATH=$VENV/bin:$PATH

if [[ $1 == -h || $1 == --help ]]; then
    echo "usage: $USAGE"
    exit 0
fi

usage() {
    echo "usage: $USAGE" >&2
    exit 2
}

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# need_operands N ARGUMENT...: the first N arguments are there, and none is a flag.
need_operands() {
    local count=$1 operand
    shift
    (($# >= count)) || usage
    for operand in "${@:1:count}"; do
        [[ $operand && $operand != -* ]] || usage
    done
}

need_install() {
    type headgen >/dev/null 2>&1 || fail "headgen isn't installed; run $ROOT/scripts/install.sh"
}

# run COMMAND...: show a command, in a form that can be pasted, and run it.
run() {
    echo "+$(printf ' %q' "$@")" >&2
    "$@"
}

# save FILE COMMAND...: a command that fails or is killed leaves the earlier FILE.
save() {
    "${@:2}" >"$1.tmp"
    mv -- "$1.tmp" "$1"
}

# quoted FLAGS: FLAGS for one of headgen's --*-flags, after the shell has expanded any ~, $NAME or * in it.
quoted() {
    local word words=() mark="'\"'\"'"
    eval "words=($1)"
    for word in "${words[@]}"; do
        printf "'%s' " "${word//\'/$mark}"
    done
}

# workflow NAME "COMMAND..." ARGUMENT...: become `headgen NAME`, with each COMMAND's variable as its --COMMAND-flags.
workflow() {
    local command variable flags options=()
    need_install
    for command in $2; do
        variable=$(LC_ALL=C tr '[:lower:]' '[:upper:]' <<<"$command")_FLAGS
        flags=$(quoted "${!variable}") || fail "$variable can't be read; quote it as on a command line"
        options+=("--$command-flags=$flags")
    done
    exec headgen "$1" "${options[@]}" "${@:3}"
}
