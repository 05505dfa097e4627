"""`headgen score`."""

from pathlib import Path
from typing import Annotated

import typer

from headgen_plugin.cli.reading import ArticleColumn, Encoding, HeadlineColumn


def score(
    hypotheses: Annotated[Path, typer.Argument(metavar="HYP", help="The headlines to score, one a line.")],
    references: Annotated[
        list[Path],
        typer.Argument(metavar="REF...", help="A text file with one line per item, or a corpus with headlines."),
    ],
    preset: Annotated[str, typer.Option(help="gigaword (full length) or duc2004 (the first 75 bytes).")] = "gigaword",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, which `headgen table` reads.")] = False,
    unicode: Annotated[bool, typer.Option("--unicode", help="Keep every script, not only a-z and 0-9.")] = False,
    exceptions: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="WordNet .exc files of irregular forms.")
    ] = None,
    encoding: Encoding = "utf-8",
    article_column: ArticleColumn = None,
    headline_column: HeadlineColumn = None,
) -> None:
    """Score headlines with ROUGE-1, -2 and -L, as Perl's ROUGE-1.5.5 does."""
    from headgen_plugin.corpus.columns import Columns
    from headgen_plugin.evaluation.rouge import Rouge
    from headgen_plugin.evaluation.score_files import score_files, summarise

    rouge = Rouge.preset(preset, unicode=unicode, exceptions=exceptions)
    columns = Columns(article_column, headline_column)
    summary = summarise(score_files(hypotheses, references, rouge, encoding=encoding, columns=columns))
    print(summary.model_dump_json(indent=2) if as_json else summary.as_text())
