# shellcheck shell=bash
# What the scripts share. Each sets USAGE and then sources this file.

# No -u: the bash 3.2 of macOS takes an empty array for an unset variable.
set -eo pipefail

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
VENV=${HEADGEN_VENV:-$ROOT/.venv}
[[ $VENV == /* ]] || VENV=$PWD/$VENV
export HEADGEN_VENV=$VENV PATH=$VENV/bin:$PATH
THESIS_SYSTEMS=(headgen_baseline sent2vec_word2vec sent2vec_wemb dual_att_mean dual_att_concat dual_att_mlp)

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
    type headgen fairseq-train >/dev/null 2>&1 || fail "headgen isn't installed; run $ROOT/scripts/install.sh"
}

# run COMMAND...: show a command, in a form that can be pasted, and run it.
run() {
    echo "+$(printf ' %q' "$@")" >&2
    "$@"
}

# run_with FLAGS COMMAND...: add FLAGS, a string that is quoted as on a command line.
run_with() {
    local extra=()
    eval "extra=($1)"
    run "${@:2}" "${extra[@]}"
}

# save FILE COMMAND...: a command that fails or is killed leaves the earlier FILE.
save() {
    "${@:2}" >"$1.tmp"
    mv -- "$1.tmp" "$1"
}

# flag_value FLAG ARGUMENT...: print the flag's last value, or fail if it is absent.
flag_value() {
    local flag=$1 value
    while shift && (($#)); do
        case $1 in
        "$flag") value=$2 ;;
        "$flag"=*) value=${1#*=} ;;
        esac
    done
    [[ $value ]] && echo "$value"
}

# check_architectures ARCH...: so that a mistyped name doesn't wait until the data is prepared.
check_architectures() {
    local known arch
    known=$(python3 -Pc 'from headgen_plugin.lab.nn.architectures import ARCHITECTURES; print(*ARCHITECTURES)')
    for arch; do
        [[ " $known " == *" $arch "* ]] || fail "there is no architecture $arch; choose one of: $known"
    done
}

# annotation_flag ARCH...: print --annotate if any of them reads tags or facts.
annotation_flag() {
    [[ " $* " != *" feature_rich"* && " $* " != *" ftsum_"* ]] || echo --annotate
}

# of_bundle MODEL ATTRIBUTE: print an attribute of the bundle, or fail with the reason why it isn't one.
of_bundle() {
    python3 -Pc '
import sys
from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.errors import exit_on_user_error
with exit_on_user_error():
    print(getattr(Bundle(sys.argv[1]), sys.argv[2]))' "$@"
}

# prepare_corpus CORPUS_DIR DATA [FLAG...]
prepare_corpus() {
    local split files sources=()
    for split in train valid test; do
        files=("$1/$split".*)
        [[ -e ${files[0]} ]] || fail "there is no $1/$split.*; CORPUS_DIR must hold train.*, valid.* and test.*"
        sources+=("--$split" "${files[@]}")
    done
    run_with "$PREPARE_FLAGS" headgen prepare "${sources[@]}" --out "${@:2}" >&2
}

# train DATA FOLDER ARCH [FLAG...]: train into FOLDER/checkpoints, or continue there.
train() {
    local data=$1 folder=$2 arch=$3 checkpoints=$2/checkpoints origin
    shift 3
    # fairseq would take a finished run on other articles, or from another model, for this one, and train nothing.
    local encoder=("$data"/doc2vec.*)
    [[ -e ${encoder[0]} ]] || encoder=("$data"/sentence-encoder.* "$data"/train.vectors.npy)
    origin=$(cat -- "$data"/train.*.bin "${encoder[@]}" ${START_FILE:+"$START_FILE"} | cksum)
    if [[ -e $checkpoints/checkpoint_last.pt && -e $checkpoints/origin && $(<"$checkpoints/origin") != "$origin" ]]; then
        fail "$checkpoints was trained on other data or from another model; delete it, or choose another WORK_DIR"
    fi
    # fairseq would also go on past --max-update or --patience each time that it was started.
    if [[ -e $checkpoints/checkpoint_best.pt && -e $checkpoints/finished && $(<"$checkpoints/finished") == "$origin $*" ]]; then
        echo "$arch: already trained" >&2
        return
    fi
    mkdir -p -- "$checkpoints"
    rm -f -- "$checkpoints/finished"
    echo "$origin" >"$checkpoints/origin"
    run fairseq-train "$data" --user-dir "$(headgen plugin-dir)" --arch "$arch" --save-dir "$checkpoints" \
        --no-epoch-checkpoints --keep-interval-updates 1 "$@" | tee -a -- "$folder/train.log" >&2
    [[ -e $checkpoints/checkpoint_best.pt ]] || fail "training left no $checkpoints/checkpoint_best.pt; keep validation and saving on"
    echo "$origin $*" >"$checkpoints/finished"
}

# train_system WORK_DIR ARCH [FLAG...]: train WORK_DIR/ARCH on WORK_DIR/data, after any model that it builds on.
train_system() {
    local work=$1 arch=$2 baseline=${2/sent2vec_wemb/headgen_baseline}
    shift 2
    if [[ $baseline != "$arch" ]] && ! flag_value --source-embeddings "$@" >/dev/null; then
        train "$work/data" "$work/$baseline" "$baseline" "$@"
        set -- "$@" --source-embeddings "$work/$baseline/checkpoints/checkpoint_best.pt"
    fi
    train "$work/data" "$work/$arch" "$arch" "$@"
}

# generate DATA FOLDER ARCH NAME [FLAG...]: write FOLDER/NAME.hyp, the best checkpoint's headlines for DATA's test set.
generate() {
    local data=$1 folder=$2 name=$4 search=(--grounding --well-formed)
    [[ " ${THESIS_SYSTEMS[*]} " != *" $3 "* ]] || search=(--beam 5 --unnormalized)
    run_with "$GENERATE_FLAGS" fairseq-generate "$data" --user-dir "$(headgen plugin-dir)" --task dual_source \
        --path "$folder/checkpoints/checkpoint_best.pt" "${search[@]}" "${@:5}" >"$folder/$name.log"
    save "$folder/$name.hyp" run headgen collect "$folder/$name.log" --data "$data"
}

# score DATA HYPOTHESES FILE [FLAG...]: the references are DATA's, because a preset may filter and mask them.
score() {
    save "$3" run headgen score "$2" "$1/test.records.jsonl" --json "${@:4}"
}
