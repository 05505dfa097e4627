"""`headgen score`."""

import json
import logging
from pathlib import Path
from typing import Annotated, Literal

import typer

from headgen_plugin.cli.printing import print_lines
from headgen_plugin.cli.reading import ArticleColumn, Encoding, HeadlineColumn
from headgen_plugin.cli.scoring import Exceptions, LanguageCode, Preset, Seed, Unicode
from headgen_plugin.errors import UserError

logger = logging.getLogger(__name__)


def score(
    hypotheses: Annotated[Path, typer.Argument(metavar="HYP", help="The headlines to score, one a line.")],
    references: Annotated[
        list[Path],
        typer.Argument(metavar="REF...", help="A text file with one line per item, or a corpus with headlines."),
    ],
    preset: Preset = "gigaword",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, which `headgen table` reads.")] = False,
    unicode: Unicode = False,
    exceptions: Exceptions = None,
    encoding: Encoding = "utf-8",
    article_column: ArticleColumn = None,
    headline_column: HeadlineColumn = None,
    compare: Annotated[
        list[Path] | None, typer.Option(metavar="HYP", help="Test these headlines against the first; repeatable.")
    ] = None,
    seed: Seed = 1,
    language: LanguageCode = None,
    support: Annotated[bool, typer.Option("--support", help="Also give the share that the articles support.")] = False,
    checker: Annotated[
        Literal["auto", "words", "model"] | None,
        typer.Option(help="What judges that; it implies --support.  [default: auto]"),
    ] = None,
) -> None:
    """Score headlines with ROUGE-1, -2 and -L, as Perl's ROUGE-1.5.5 does."""
    from headgen_plugin.desk.corpus.columns import Columns
    from headgen_plugin.desk.inputs.pipeline import language_of_files
    from headgen_plugin.lab.evaluation import comparison
    from headgen_plugin.lab.evaluation.rouge import Rouge
    from headgen_plugin.lab.evaluation.score_files import read_for_checking, score_files, summarise

    _check_references(references, comparing=bool(compare))
    rouge = Rouge.preset(
        preset, unicode=unicode, exceptions=exceptions, language=language_of_files(references, language)
    )
    columns = Columns(article_column, headline_column)
    scores = {
        str(path): score_files(path, references, rouge, encoding=encoding, columns=columns)
        for path in (hypotheses, *(compare or ()))
    }
    checked = None
    if support or checker:
        from headgen_plugin.desk.stages.check.checker import Checker
        from headgen_plugin.lab.evaluation.support import Support

        texts = read_for_checking([hypotheses, *(compare or ())], references, encoding=encoding, columns=columns)
        checked = Support(Checker.load(checker or "auto", language=rouge.language.code), *texts, seed)
    if compare:
        compared = comparison.compare(scores, str(hypotheses), seed)
        figures, tables = compared.as_json(), [compared.table(figure) for figure in comparison.FIGURES]
        if checked:
            shares = checked.compare(str(hypotheses))
            figures["support"] = shares.as_json()
            tables.append(shares.table())
        print_lines([json.dumps(figures, indent=2) if as_json else "\n\n".join(table.markdown() for table in tables)])
    else:
        summary = summarise(scores[str(hypotheses)])
        summary.support = checked.share(str(hypotheses)) if checked else None
        print(summary.as_json() if as_json else summary.as_text())


def _check_references(references: list[Path], *, comparing: bool) -> None:
    """`--compare a b` and `*.hyp` leave a system's headlines among the references, which inflates every score."""
    if len(references) == 1:
        return
    advice = "To compare several systems, put --compare before each file but the first."
    for path in references:
        if ".hyp" in path.suffixes:
            raise UserError(f"{path} is named as a system's headlines, but stands among the references. {advice}")
    if comparing:
        logger.warning("Read as references: %s. %s", ", ".join(map(str, references)), advice)
