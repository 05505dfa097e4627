"""`headgen check`."""

from dataclasses import replace
from typing import Annotated, Literal

import typer

from headgen_plugin.cli.reading import ArticleColumn, Encoding, HeadlineColumn, IdColumn
from headgen_plugin.cli.write import Device, Files, Jobs, Keyword, Out, OutFormat, Overwrite, Scheduler, Slots, Style
from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.desk.house.style import HouseStyle


def check(
    files: Files = None,
    headline: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Check this, in place of each record's own headline.")
    ] = None,
    checker: Annotated[
        Literal["auto", "words", "model"], typer.Option(help="auto is model once `headgen fetch best` has been run.")
    ] = "auto",
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if any headline isn't supported.")] = False,
    format: OutFormat = None,
    out: Out = None,
    overwrite: Overwrite = False,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The T5 that the model checker asks. [default: google/flan-t5-large]"),
    ] = None,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="The articles' language. In any but en, little can be checked.")
    ] = "en",
    batch_size: Annotated[int, typer.Option(min=1, metavar="N", help="How many articles are checked together.")] = 8,
    encoding: Encoding = "utf-8",
    article_column: ArticleColumn = None,
    headline_column: HeadlineColumn = None,
    id_column: IdColumn = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    device: Device = "cpu",
    style: Style = None,
    slot: Slots = None,
    keyword: Keyword = None,
) -> None:
    """Say whether each article supports its headline, and show where."""
    from headgen_plugin.desk.output.base_job import STDIN
    from headgen_plugin.desk.output.bulk import write_file
    from headgen_plugin.desk.output.checks import CheckJob
    from headgen_plugin.desk.output.printing import print_results
    from headgen_plugin.desk.stages.check.checker import MODEL

    columns = Columns(article_column, headline_column, id_column)
    job = CheckJob(files or [STDIN], encoding, columns, batch_size, checker, headline, model or MODEL, language, device)
    job = replace(job, style=HouseStyle.load(style) if style else None, slots=slot or (), keyword=keyword)
    if out is None:
        verdicts = print_results(job, format or "text", jobs, scheduler)
    else:
        verdicts = write_file(job, out, format, overwrite, jobs, scheduler)
    if strict and verdicts.total() > verdicts["supported"]:
        raise typer.Exit(1)
