"""Several systems' scores as a Markdown table, in the layout of the thesis's tables 6.2 and 6.5."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.score_summary import ScoreSummary
from headgen_plugin.lab.evaluation.typeset import aligned


def read_systems(arguments: Sequence[str]) -> dict[str, ScoreSummary]:
    """Load arguments of the form NAME=FILE, keeping their order."""
    systems = {}
    for argument in arguments:
        name, _, path = argument.partition("=")
        if not name or not path:
            raise UserError(f"{argument!r} is not NAME=FILE. Name each row, as in baseline=score.json.")
        if name in systems:
            raise UserError(f"Two rows are named {name!r}. Give each its own name.")
        # Most shells leave a ~ alone after "=".
        systems[name] = ScoreSummary.read(Path(path).expanduser())
    return systems


def markdown_table(systems: Mapping[str, ScoreSummary], title: str | None = None) -> str:
    """A row per system, with the signature that they share below."""
    _check_comparable(systems)
    first = next(iter(systems.values()))
    rows = [["Model", *(f"{metric} {figure}" for metric in first.metrics() for figure in ("R", "P", "F1"))]]
    for name, summary in systems.items():
        values = (value for score in summary.metrics().values() for value in (score.recall, score.precision, score.f1))
        rows.append([name.replace("|", r"\|"), *(f"{value:.2f}" for value in values)])
    signatures = [f"Signature: `{first.signature}`"]
    shares = [summary.support for summary in systems.values() if summary.support]
    if first.support and len(shares) == len(systems):
        cells = ["Supported, %", *(f"{support.share:.2f}" for support in shares)]
        rows = [[*row, cell] for row, cell in zip(rows, cells, strict=True)]
        signatures.append(f"Support: `{first.support.signature}`")
    heading = [f"### {title}", ""] if title else []
    return "\n".join([*heading, *aligned(rows), "", *signatures])


def _check_comparable(systems: Mapping[str, ScoreSummary]) -> None:
    if not systems:
        raise UserError("The table has no rows. Give at least one NAME=FILE.")
    if len({summary.signature for summary in systems.values()}) > 1:
        listed = "".join(f"\n  {name}: {summary.signature}" for name, summary in systems.items())
        raise UserError(f"These scores have different signatures. Score every system with the same options.{listed}")
    checkers = {name: summary.support.signature for name, summary in systems.items() if summary.support}
    if len(set(checkers.values())) > 1:
        listed = "".join(f"\n  {name}: {signature}" for name, signature in checkers.items())
        raise UserError(f"These scores come from different checkers. Score every system with one --checker.{listed}")
    sizes = {name: summary.items for name, summary in systems.items() if summary.items is not None}
    if len(set(sizes.values())) > 1:
        listed = ", ".join(f"{name}: {size} items" for name, size in sizes.items())
        raise UserError(f"These scores come from different test sets ({listed}). Make one table per test set.")
