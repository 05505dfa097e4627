"""The stage that writes openings and headlines as subwords and hands them to the stock fairseq-preprocess."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.text.subwords import UNKNOWN
from headgen_plugin.errors import UserError
from headgen_plugin.lab.prepare.directory import SOURCE, TARGET
from headgen_plugin.lab.prepare.job import Job

ARTICLES_PER_WORKER = 50_000


def binarize(job: Job, out: Path) -> None:
    pipeline = TextPipeline(job.work)
    workers = min(job.jobs, 1 + max(counts["kept"] for counts in job.counts.values()) // ARTICLES_PER_WORKER)
    command = [sys.executable, "-m", "fairseq_cli.preprocess", "--source-lang", SOURCE, "--target-lang", TARGET]
    # fairseq splits its paths at commas, so it gets relative ones.
    command += ["--srcdict", "dict.txt", "--joined-dictionary", "--destdir", "..", "--workers", str(workers)]
    with TemporaryDirectory(dir=out) as scratch:
        # In the subword model's order, so that the two agree on every id.
        symbols = pipeline.subwords.pieces[UNKNOWN + 1 :]
        Path(scratch, "dict.txt").write_text("".join(f"{symbol} 1\n" for symbol in symbols), encoding="utf-8")
        for split in job.counts:
            _write_subwords(job, pipeline, split, Path(scratch))
            command += [f"--{split}pref", split]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise UserError(f"fairseq-preprocess failed; the earlier stages are kept. It said:\n{done.stderr[-2000:]}")
    (out / "preprocess.log").unlink(missing_ok=True)


def _write_subwords(job: Job, pipeline: TextPipeline, split: str, folder: Path) -> None:
    pieces = pipeline.subwords.pieces
    rows = tqdm(job.rows(split), desc=f"Subwords, {split}", total=job.counts[split]["kept"], disable=None)
    with (
        (folder / f"{split}.{SOURCE}").open("w", encoding="utf-8") as sources,
        (folder / f"{split}.{TARGET}").open("w", encoding="utf-8") as targets,
    ):
        for row in rows:
            target = pipeline.subwords.encode(pipeline.rules.target(row["headline"], row["sentences"]))
            print(*(pieces[token] for token in pipeline.opening(row["sentences"])), file=sources)
            print(*(pieces[token] for token in target), file=targets)
