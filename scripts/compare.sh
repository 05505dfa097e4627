#!/usr/bin/env bash
# Train and decode several systems on one corpus, and write their report. Run it again to continue, or to add systems.
USAGE='[SIZE=small] [STUDY="ARCH..."] [PREPARE_FLAGS=...] [GENERATE_FLAGS=...] [REPORT_FLAGS=...]
       compare.sh CORPUS_DIR WORK_DIR [ARCH|lead|bm25...] [fairseq-train flags...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
need_operands 2 "$@"

corpus=$1 work=$2 systems=() untrained=()
shift 2
while [[ $1 && $1 != -* ]]; do
    if [[ $1 == lead || $1 == bm25 ]]; then untrained+=("$1"); else systems+=("$1"); fi
    shift
done
[[ -z $SIZE || $SIZE == small ]] || fail "SIZE is $SIZE; set it to small, or unset it for the thesis's size"
((${#systems[@]} + ${#untrained[@]})) || systems=("${THESIS_SYSTEMS[@]/%/${SIZE:+_small}}")

# The thesis puts one system through its experiments. Each costs seven more decodings.
default_study() {
    local pattern arch
    for pattern in 'dual_att_concat*' 'dual_att_*' 'sent2vec_*'; do
        for arch in "${systems[@]}"; do
            # shellcheck disable=SC2053
            if [[ $arch == $pattern ]]; then
                echo "$arch"
                return
            fi
        done
    done
}

# decode ARCH NAME [FLAG...]: generate NAME.hyp, unless it was made from this model and test set with these flags.
decode() {
    local folder=$work/$1 origin
    origin="$(cat -- "$work"/data/test.* "$folder/checkpoints/checkpoint_best.pt" | cksum) $GENERATE_FLAGS"
    if [[ -e $folder/$2.hyp && -e $folder/$2.origin && $(<"$folder/$2.origin") == "$origin" ]]; then
        echo "$1: $2.hyp is already written" >&2
        return
    fi
    rm -f -- "$folder/$2.origin"
    generate "$work/data" "$folder" "$@"
    echo "$origin" >"$folder/$2.origin"
}

# baseline NAME: the headlines of a system that needs no training.
baseline() {
    local index=()
    [[ $1 != bm25 ]] || index=(--train "$work/data/train.records.jsonl")
    mkdir -p -- "$work/$1"
    save "$work/$1/test.hyp" run headgen "$1" "$work/data/test.records.jsonl" "${index[@]}"
    score "$work/data" "$work/$1/test.hyp" "$work/$1/score.json"
}

experiments() {
    local ablation
    for ablation in random first zero other; do
        decode "$1" "test.ablate-$ablation" --ablate-vectors "$ablation"
    done
    decode "$1" test.boost-10 --boost 0.1
    decode "$1" test.boost-100 --boost 1
    decode "$1" test.min-75 --min-chars 75
}

read -ra studied <<<"${STUDY-$(default_study)}"
for arch in "${studied[@]}"; do
    [[ " ${systems[*]} " == *" $arch "* ]] || fail "STUDY names $arch, which isn't among the systems: ${systems[*]}"
done
need_install
check_architectures "${systems[@]}"

# Annotations from an earlier run stay, since the report reads every system in the folder.
read -ra needs <<<"$(annotation_flag "${systems[@]}")"
[[ ! -e $work/data/word-frequencies.json ]] || needs=(--annotate)
prepare_corpus "$corpus" "$work/data" "${needs[@]}"
for name in "${untrained[@]}"; do
    baseline "$name"
done
for arch in "${systems[@]}"; do
    train_system "$work" "$arch" "$@"
    decode "$arch" test
    score "$work/data" "$work/$arch/test.hyp" "$work/$arch/score.json"
    # Experiments from an earlier run are kept up to date too, or the report would pair them with another model.
    if [[ " ${studied[*]} " == *" $arch "* || -e $work/$arch/test.ablate-random.hyp ]]; then
        experiments "$arch"
    fi
done
run_with "$REPORT_FLAGS" headgen report "$work" --out "$work/report.html"
