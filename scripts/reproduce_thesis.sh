#!/usr/bin/env bash
# Train the thesis's six systems on Gigaword, and print its tables 6.2 (DUC-2004) and 6.5 (Gigaword).
USAGE='[SPLITS_DIR=...] [SYSTEMS=...] reproduce_thesis.sh GIGAWORD_DIR DUC_DIR WORK_DIR [fairseq-train flags...]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
need_operands 3 "$@"

gigaword=$1 duc=$2 work=$3 splits=${SPLITS_DIR:-$1}
shift 3
read -ra systems <<<"${SYSTEMS:-${THESIS_SYSTEMS[*]}}"
need_install
check_architectures "${systems[@]}"

for folder in "$gigaword" "$duc"; do
    [[ -d $folder ]] || fail "$folder is not a folder; check the path"
done
lists=()
for split in train valid test; do
    [[ -f $splits/$split.splits ]] ||
        fail "there is no $splits/$split.splits; set SPLITS_DIR to the folder with Rush's train.splits, valid.splits and test.splits"
    lists+=("--$split" "$splits/$split.splits")
done
# Reading DUC takes a second, so a fault in it needn't wait for the days that Gigaword takes.
headgen lead "$duc" >/dev/null

run_with "$PREPARE_FLAGS" headgen prepare --preset thesis --gigaword "$gigaword" "${lists[@]}" --out "$work/data" >&2
run headgen prepare --like "$work/data" --test "$duc" --out "$work/duc2004" >&2

duc_rows=() gigaword_rows=()
for arch in "${systems[@]}"; do
    train_system "$work" "$arch" "$@"
    generate "$work/data" "$work/$arch" "$arch" test
    score "$work/data" "$work/$arch/test.hyp" "$work/$arch/score.json"
    generate "$work/duc2004" "$work/$arch" "$arch" duc2004
    score "$work/duc2004" "$work/$arch/duc2004.hyp" "$work/$arch/duc2004.json" --preset duc2004
    gigaword_rows+=("$arch=$work/$arch/score.json")
    duc_rows+=("$arch=$work/$arch/duc2004.json")
done

tables() {
    headgen table --title 'Table 6.2: DUC-2004' "${duc_rows[@]}"
    echo
    headgen table --title 'Table 6.5: a random subset of the Gigaword test set' "${gigaword_rows[@]}"
}
save "$work/tables.md" tables
cat -- "$work/tables.md"
