"""From work folders to the report's four files."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.errors import UserError
from headgen_plugin.files import write_text
from headgen_plugin.lab.evaluation.rouge import Rouge
from headgen_plugin.lab.evaluation.significance import SEED
from headgen_plugin.lab.evaluation.typeset import markdown_text
from headgen_plugin.lab.evaluation.workdir import Results
from headgen_plugin.lab.report.curves import read_curves
from headgen_plugin.lab.report.findings import Findings
from headgen_plugin.lab.report.inside import look_inside
from headgen_plugin.lab.report.page import render

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
DEFAULT_ARTICLES = 2


def write_report(
    results: Results,
    out: Path,
    rouge: Rouge,
    *,
    baseline: str | None = None,
    ids: Sequence[str] = (),
    seed: int = SEED,
    checker: Checker | None = None,
    survey: Path | None = None,
) -> str:
    """Write `out`, and beside it the same name with .json, .md and .tex. Returns the answer and the first table."""
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise UserError(f"--out is {out}; name a file that ends in .html")
    chosen = _chosen(results, ids)
    findings = Findings(results, rouge, baseline, seed, checker, survey)
    logs = {name: system.folder / "train.log" for name, system in results.systems.items() if system.folder}
    figures: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        **findings.as_json(),
        "curves": {name: read_curves(log) for name, log in logs.items() if log.is_file()},
        "models": {name: seen for name, system in results.systems.items() if (seen := look_inside(system, chosen))},
    }
    tables = findings.tables()
    answer = "\n\n".join(map(markdown_text, filter(None, [*figures["answer"], figures["caveat"]])))
    texts = {
        out.suffix: render(figures, tables, findings.main_measures),
        ".json": json.dumps(figures, ensure_ascii=False) + "\n",
        ".md": "\n\n".join([answer, *(table.markdown() for table in tables)]) + "\n",
        ".tex": "\n\n".join(table.latex() for table in tables) + "\n",
    }
    out.parent.mkdir(parents=True, exist_ok=True)
    for suffix, text in texts.items():
        write_text(out.with_suffix(suffix), text)
    for warning in figures["warnings"]:
        logger.warning("Warning: %s", warning)
    logger.info("Wrote %s, and .json, .md and .tex beside it", out)
    return f"{answer}\n\n{tables[0].markdown()}"


def _chosen(results: Results, ids: Sequence[str]) -> list[int]:
    known = [article.id for article in results.articles]
    if unknown := [wanted for wanted in ids if wanted not in known]:
        raise UserError(f"the test set has no article {unknown[0]!r}; its ids are like {known[0]!r}")
    first = [index for index, sentences in enumerate(results.sentences) if sentences][:DEFAULT_ARTICLES]
    return [known.index(wanted) for wanted in ids] or first
