"""`headgen passages`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from headgen_plugin.cli.reading import ArticleColumn, Encoding, HeadlineColumn, IdColumn
from headgen_plugin.cli.scoring import LanguageCode


def passages(
    corpus: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Corpus files or folders.")],
    sentences: Annotated[int, typer.Option(min=1, metavar="N", help="The length of a passage.")] = 2,
    per_article: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Take only the first N passages from inside an article.")
    ] = None,
    encoding: Encoding = "utf-8",
    article_column: ArticleColumn = None,
    headline_column: HeadlineColumn = None,
    id_column: IdColumn = None,
    language: LanguageCode = None,
) -> None:
    """Print untitled articles, and passages from inside all articles, as JSON Lines for a teacher to title."""
    from headgen_plugin.desk.corpus.columns import Columns
    from headgen_plugin.desk.corpus.readers import read_articles
    from headgen_plugin.desk.inputs.pipeline import language_of_files
    from headgen_plugin.lab.prepare.passages import passages

    articles = read_articles(corpus, encoding=encoding, columns=Columns(article_column, headline_column, id_column))
    for passage in passages(articles, sentences, per_article, language_of_files(corpus, language)):
        print(json.dumps({"id": passage.id, "article": passage.text}))
