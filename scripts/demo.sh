#!/usr/bin/env bash
# Install, write and check headlines with a ready model, then fine-tune one on examples/ with the stock fairseq commands.
# It writes with best, if that can be fetched, and fine-tunes fast. A model that is named does both.
USAGE='demo.sh [fast|best|BUNDLE]'
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
[[ $# -le 1 && $1 != -* ]] || usage

model=${1:-best} student=${1:-fast} checker=words examples=$ROOT/examples
"$ROOT/scripts/install.sh"
mkdir -p -- "$ROOT/work"
work=$(mktemp -d "$ROOT/work/demo.XXXX")

# show CORPUS LABEL HEADLINES [LABEL HEADLINES]...: each article's start, with its headline from each file.
show() {
    python -Pc '
import json, sys, textwrap
corpus, *rest = sys.argv[1:]
articles, *columns = (open(path, encoding="utf-8") for path in [corpus, *rest[1::2]])
for record, *headlines in zip(map(json.loads, articles), *columns):
    print("\n" + textwrap.shorten(record["article"], 116, placeholder=" ..."))
    for label, headline in [*zip(rest[::2], headlines), ("reference", record["headline"])]:
        print(f"  {label:>10}:", headline.strip())' "$@"
}

# quietly COMMAND...: show the commands that it runs, and the rest of its log only if it fails.
quietly() {
    local statuses
    set +e
    (set -e && "$@") 2>&1 | tee -a -- "$work/demo.log" | grep --line-buffered '^+ ' >&2
    statuses=("${PIPESTATUS[@]}")
    set -e
    if ((statuses[0])); then
        tail -n 20 -- "$work/demo.log" >&2
        exit "${statuses[0]}"
    fi
}

if [[ $model == best ]]; then
    echo "== Fetching best. To do without it, run: demo.sh fast"
    if run headgen fetch best; then
        checker=model
    else
        echo "best can't be fetched, so this goes on with fast."
        model=fast student=fast
    fi
    echo
elif [[ $model == fast ]]; then
    printf 'This uses fast, and downloads no model.\n\n'
fi

echo "== Headlines for three fictional articles"
head -n 3 -- "$examples/valid.jsonl" >"$work/articles.jsonl"
save "$work/articles.hyp" run headgen write "$work/articles.jsonl" --model "$model" --max-chars 60
show "$work/articles.jsonl" headgen "$work/articles.hyp"

printf '\n== Checking two headlines against an article\n\n'
cat -- "$examples/trial.txt"
for headline in 'Treasurer stole £62,000 from rowing club' 'Treasurer denies stealing £62,000 from rowing club'; do
    echo
    run headgen check "$examples/trial.txt" --headline "$headline" --checker $checker
done

printf '\n== Fine-tuning %s on examples/train.jsonl\n' "$student"
quietly "$ROOT/scripts/finetune.sh" "$student" "$examples" "$work"
quietly save "$work/test.log" run fairseq-generate "$work/data" --user-dir "$(headgen plugin-dir)" --task dual_source \
    --path "$work/checkpoints/checkpoint_best.pt" --grounding --well-formed
quietly save "$work/test.hyp" run headgen collect "$work/test.log" --data "$work/data"
quietly save "$work/score.json" run headgen score "$work/test.hyp" "$examples/test.jsonl" --json
save "$work/lead.hyp" headgen lead "$examples/test.jsonl"
quietly save "$work/lead.json" run headgen score "$work/lead.hyp" "$examples/test.jsonl" --json

printf '\n== Headlines for examples/test.jsonl\n'
show "$examples/test.jsonl" before "$work/before.hyp" fine-tuned "$work/after.hyp"

printf '\n== Scores. So few articles show the steps, not the quality: docs/results.md has that.\n\n'
headgen table "first 16 words=$work/lead.json" "before=$work/before.json" "fine-tuned=$work/after.json" \
    "the same by fairseq-generate, unchecked=$work/score.json"
printf '\nThe new bundle, its data and the logs are in %s\n' "$work"
