"""`headgen report`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from headgen_plugin.cli.printing import print_lines
from headgen_plugin.cli.scoring import Exceptions, Preset, Seed, TestSet, Unicode, Works


def report(
    works: Works,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page to write.  [default: WORK_DIR/report.html]")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="SYSTEM", help="Test against it.  [default: headgen_baseline, or else lead]")
    ] = None,
    article: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Draw its heat maps; repeatable.  [default: the first two]")
    ] = None,
    test_set: TestSet = "test",
    preset: Preset = "gigaword",
    unicode: Unicode = False,
    exceptions: Exceptions = None,
    seed: Seed = 1,
    survey: Annotated[Path | None, typer.Option(metavar="FILE", help="Add this survey's ratings.")] = None,
    checker: Annotated[
        Literal["auto", "words", "model", "none"] | None,
        typer.Option(help="What judges whether an article supports a headline.  [default: words, for English]"),
    ] = None,
) -> None:
    """Compare the systems in a work folder: one HTML page, and its figures as JSON, Markdown and LaTeX."""
    from headgen_plugin.desk.stages.check.checker import Checker
    from headgen_plugin.desk.text.languages import ENGLISH
    from headgen_plugin.lab.evaluation.rouge import Rouge
    from headgen_plugin.lab.evaluation.workdir import Results
    from headgen_plugin.lab.report.run import write_report

    results = Results(works, test_set)
    rouge = Rouge.preset(preset, unicode=unicode, exceptions=exceptions, language=results.language)
    # The model takes seconds for each headline of each system, so it is used only when it is asked for.
    kind = checker or ("words" if results.language == ENGLISH else "none")
    judge = None if kind == "none" else Checker.load(kind, language=results.language.code)
    out = out or works[0] / "report.html"
    answer = write_report(
        results, out, rouge, baseline=baseline, ids=article or (), seed=seed, checker=judge, survey=survey
    )
    print_lines([answer])
