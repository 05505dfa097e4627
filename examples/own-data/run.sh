#!/usr/bin/env bash
# From raw articles to headlines with public tools and the stock fairseq commands, and no `headgen prepare`.
# Usage: run.sh CORPUS_DIR WORK_DIR [fairseq-train flags...]
# CORPUS_DIR holds {train,valid,test}.jsonl, compressed or not, with an "article" and a "headline" on each line.
set -euo pipefail
here=$(dirname -- "${BASH_SOURCE[0]}")
corpus=${1:?give CORPUS_DIR and WORK_DIR} work=${2:?give CORPUS_DIR and WORK_DIR}
shift 2
plugin=$here/../../headgen_plugin
mkdir -p "$work"

# 1. Words. The word encoder reads an article's first 60, and the sentence vectors cover all of it.
for split in train valid test; do
    for field in article headline; do
        python "$here/words.py" $field "$corpus/$split".jsonl* >"$work/$split.$field"
    done
    cut -d ' ' -f 1-60 "$work/$split.article" >"$work/$split.opening"
done

# 2. Subwords, and 3. one vector a sentence.
python "$here/subwords.py" "$work"
python "$here/vectors.py" "$work" "$work/bin"

# 4. The stock commands. Copying from the article needs one dictionary for both sides.
fairseq-preprocess --source-lang opening --target-lang headline --joined-dictionary --destdir "$work/bin" \
    --trainpref "$work/train.bpe" --validpref "$work/valid.bpe" --testpref "$work/test.bpe"
fairseq-train "$work/bin" --user-dir "$plugin" --arch dual_att_concat_small --save-dir "$work/checkpoints" \
    --no-epoch-checkpoints "$@"
fairseq-generate "$work/bin" --user-dir "$plugin" --task dual_source --path "$work/checkpoints/checkpoint_best.pt" \
    --post-process sentencepiece --tokenizer moses --results-path "$work"
grep '^D-' "$work/generate-test.txt" | cut -c 3- | sort -n | cut -f 3 >"$work/test.hyp"
