#!/usr/bin/env bash
# A strong model titles an archive's untitled articles and passages, and a small model learns from them and from the
# archive's own headlines. It ends in WORK_DIR/bundle. Run it again to continue where it stopped.
USAGE='[PASSAGES_FLAGS=...] [WRITE_FLAGS=...] [PREPARE_FLAGS=...] distill.sh BUNDLE|best CORPUS_DIR WORK_DIR [ARCH] [fairseq-train flags...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
need_operands 3 "$@"

teacher=$1 corpus=$2 work=$3 arch=dual_att_concat_small
shift 3
if [[ $1 && $1 != -* ]]; then
    arch=$1
    shift
fi
need_install
check_architectures "$arch"
[[ ! $teacher -ef $work/bundle ]] || fail "the new bundle would replace $teacher; choose another WORK_DIR"
weights=$(of_bundle "$teacher" weights_file)
archive=("$corpus"/train.*) valid=("$corpus"/valid.*)
[[ -e ${archive[0]} ]] || fail "there is no $corpus/train.*; CORPUS_DIR must hold train.*, and may hold valid.*"

mkdir -p -- "$work"
save "$work/passages.jsonl" run_with "$PASSAGES_FLAGS" headgen passages "${archive[@]}"
[[ -s $work/passages.jsonl ]] || fail "$corpus has no untitled article and no passage to title; use pipeline.sh"
# write resumes an unfinished run itself, but would do a finished one again.
origin=$(cat -- "$work/passages.jsonl" "$weights" | cksum)
if [[ ! -e $work/labelled.jsonl || $(cat -- "$work/labelled.origin" 2>/dev/null) != "$origin $WRITE_FLAGS" ]]; then
    run_with "$WRITE_FLAGS" headgen write "$work/passages.jsonl" --model "$teacher" --out "$work/labelled.jsonl" --overwrite
    echo "$origin $WRITE_FLAGS" >"$work/labelled.origin"
fi

# Without a validation file, a share of the pairs is held out.
sources=("$work/labelled.jsonl" "${archive[@]}")
[[ ! -e ${valid[0]} ]] || sources=(--train "${sources[@]}" --valid "${valid[@]}")
read -ra needs <<<"$(annotation_flag "$arch")"
run_with "$PREPARE_FLAGS" headgen prepare "${sources[@]}" "${needs[@]}" --out "$work/data" >&2
train_system "$work" "$arch" "$@"
run headgen export "$work/$arch/checkpoints/checkpoint_best.pt" --data "$work/data" --out "$work/bundle"
echo "To use the new model: headgen write --model $(printf %q "$work/bundle") FILE" >&2
