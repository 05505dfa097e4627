"""`headgen bm25`."""

from pathlib import Path
from typing import Annotated

import typer

from headgen_plugin.cli.printing import print_lines
from headgen_plugin.cli.reading import ArticleColumn, Encoding, HeadlineColumn, IdColumn
from headgen_plugin.cli.scoring import LanguageCode


def bm25(
    corpus: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="The articles that need headlines.")],
    train: Annotated[list[Path], typer.Option(metavar="FILE", help="Articles with headlines. Repeat for more.")],
    encoding: Encoding = "utf-8",
    article_column: ArticleColumn = None,
    headline_column: HeadlineColumn = None,
    id_column: IdColumn = None,
    language: LanguageCode = None,
) -> None:
    """Print the retrieval baseline: the headline of the most similar training article, one line per article."""
    from headgen_plugin.desk.corpus.columns import Columns
    from headgen_plugin.desk.corpus.readers import read_articles, source_files
    from headgen_plugin.desk.inputs.pipeline import language_of_files
    from headgen_plugin.lab.evaluation.bm25 import Retriever

    columns = Columns(article_column, headline_column, id_column)
    source_files(corpus)  # A mistyped name shouldn't wait for the index.
    retriever = Retriever(
        read_articles(train, encoding=encoding, columns=columns), language_of_files([*train, *corpus], language)
    )
    print_lines(map(retriever.headline, read_articles(corpus, encoding=encoding, columns=columns)))
