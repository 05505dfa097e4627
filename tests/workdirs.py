"""A work folder as `headgen compare` leaves it, with text that a page or a spreadsheet could take for code."""

import shutil

from tests.fairseq_layer.commands import examples, prepare

SCRIPT = "<script>alert('x')</script>"
OPEN_TAG = "<script"
"""A whole tag is taken out of an article as it is read."""
FORMULA = "=1+1"
RECORDS = [
    {
        "id": "<b>odd</b>",
        "article": f"Hackers put {OPEN_TAG} on a council page. It was taken down.",
        "headline": FORMULA,
    },
    *examples("test")[:5],
]
SYSTEMS = {
    "headgen_baseline": [FORMULA, *(" ".join(record["article"].split()[:6]) for record in RECORDS[1:])],
    "dual_att_concat": [f"Page shows {SCRIPT}", *(record["headline"].upper() for record in RECORDS[1:])],
    "stuck $x_$": ["Police probe crash"] * len(RECORDS),
}


def write_headlines(path, headlines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in headlines), encoding="utf-8")


def make_work(work, like, checkpoint):
    work.mkdir()
    prepare(work / "data", "--like", like, test=RECORDS)
    for name, headlines in SYSTEMS.items():
        write_headlines(work / name / "test.hyp", headlines)
    trained = work / "dual_att_concat"
    write_headlines(trained / "test.ablate-zero.hyp", [""] * len(RECORDS))
    write_headlines(trained / "test.min-75.hyp", SYSTEMS["dual_att_concat"])
    (trained / "checkpoints").mkdir()
    shutil.copy(checkpoint, trained / "checkpoints" / "checkpoint_best.pt")
    line = "2026-01-01 10:00:00 | INFO | valid | epoch 001 | nll_loss 5.1 | sentence_share 0.2 | num_updates 5\n"
    for name in "dual_att_concat", "stuck $x_$":
        (work / name / "train.log").write_text(line)
    return work
