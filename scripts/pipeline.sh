#!/usr/bin/env bash
# Prepare a corpus, train a model, and score its test headlines. Run it again to continue where it stopped.
USAGE='[PREPARE_FLAGS=...] [GENERATE_FLAGS=...] pipeline.sh CORPUS_DIR WORK_DIR [ARCH] [fairseq-train flags...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
need_operands 2 "$@"

corpus=$1 work=$2 arch=dual_att_concat_small
shift 2
if [[ $1 && $1 != -* ]]; then
    arch=$1
    shift
fi
need_install
check_architectures "$arch"

read -ra needs <<<"$(annotation_flag "$arch")"
if [[ $arch == sent2vec_t5 ]]; then
    pretrained=$(flag_value --pretrained "$@" ||
        python3 -Pc 'from headgen_plugin.lab.nn.config import T5Config; print(T5Config.pretrained)')
    needs=(--pretrained "$pretrained")
fi

prepare_corpus "$corpus" "$work/data" "${needs[@]}"
train_system "$work" "$arch" "$@"
generate "$work/data" "$work/$arch" "$arch" test
score "$work/data" "$work/$arch/test.hyp" "$work/$arch/score.json"
headgen table "$arch=$work/$arch/score.json"
