"""`headgen survey`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from headgen_plugin.cli.reading import ArticleColumn, Encoding, HeadlineColumn, IdColumn
from headgen_plugin.cli.scoring import LanguageCode, Seed, TestSet
from headgen_plugin.cli.serve import Host, Port

logger = logging.getLogger(__name__)

app = typer.Typer(help="Have people rate the systems' headlines, blind.", no_args_is_help=True, rich_markup_mode=None)
File = Annotated[Path, typer.Argument(metavar="SURVEY", help="The file from `survey create`.")]


@app.command()
def create(
    works: Annotated[
        list[Path],
        typer.Argument(metavar="FOLDER...", help="Work folders. With --corpus, also folders that hold a test.hyp."),
    ],
    out: Annotated[Path, typer.Option(metavar="SURVEY", help="The SQLite file to write.")],
    articles: Annotated[int, typer.Option(min=1, metavar="N", help="How many test articles to draw.")] = 25,
    system: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A system to include; repeatable.  [default: all]")
    ] = None,
    test_set: TestSet = "test",
    seed: Seed = 1,
    corpus: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="The test articles, in the order of test.hyp.  [default: FOLDER/data]"),
    ] = None,
    encoding: Encoding = "utf-8",
    article_column: ArticleColumn = None,
    headline_column: HeadlineColumn = None,
    id_column: IdColumn = None,
    language: LanguageCode = None,
) -> None:
    """Draw articles, and mix the systems' headlines with the reference."""
    from headgen_plugin.desk.corpus.columns import Columns
    from headgen_plugin.lab.survey.folders import CorpusResults, prepared_results
    from headgen_plugin.lab.survey.sample import draw, draw_from_corpus
    from headgen_plugin.lab.survey.store import Survey

    if corpus:
        columns = Columns(article_column, headline_column, id_column)
        found = CorpusResults(works, corpus, test_set, encoding=encoding, columns=columns, language=language)
        items = draw_from_corpus(found, system or (), articles, seed)
    else:
        items = draw(prepared_results(works, test_set), system or (), articles, seed)
    Survey.create(out, items, seed)
    print(f"{out}: {len(items)} articles, with the headlines of {', '.join(items[0].headlines)}")


@app.command()
def serve(survey: File, host: Host = "127.0.0.1", port: Port = 8001) -> None:
    """Serve the raters' page. Each answer is stored before it is acknowledged."""
    from headgen_plugin.lab.survey.app import serve
    from headgen_plugin.lab.survey.store import Survey

    serve(Survey(survey), host, port)


@app.command()
def results(
    survey: File,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write every answer to this file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Print each system's means and intervals, and the raters' agreement."""
    from headgen_plugin.desk.output.escaping import json_text, printable
    from headgen_plugin.lab.survey import results
    from headgen_plugin.lab.survey.names import namesakes
    from headgen_plugin.lab.survey.store import Survey

    answers = Survey(survey).answers()
    for names in namesakes(answer.rater for answer in answers):
        logger.warning("%s count as separate raters, but may be one person.", printable(" and ".join(names)))
    if csv:
        results.write_csv(csv, answers)
    summary = results.summarise(answers)
    print(json_text(summary) if as_json else results.table(summary).markdown())
