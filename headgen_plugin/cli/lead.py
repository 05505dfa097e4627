"""`headgen lead`."""

from pathlib import Path
from typing import Annotated

import typer

from headgen_plugin.cli.printing import print_lines
from headgen_plugin.cli.reading import ArticleColumn, Encoding, HeadlineColumn, IdColumn
from headgen_plugin.cli.scoring import LanguageCode


def lead(
    corpus: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Corpus files or folders.")],
    words: Annotated[int | None, typer.Option(min=1, help="Keep this many words.  [default: 16]")] = None,
    chars: Annotated[int | None, typer.Option(min=1, help="Keep this many characters instead.")] = None,
    encoding: Encoding = "utf-8",
    article_column: ArticleColumn = None,
    headline_column: HeadlineColumn = None,
    id_column: IdColumn = None,
    language: LanguageCode = None,
) -> None:
    """Print the lead baseline: each article's opening words, one line per article."""
    from headgen_plugin.desk.corpus.columns import Columns
    from headgen_plugin.desk.corpus.readers import read_articles
    from headgen_plugin.desk.inputs.pipeline import language_of_files
    from headgen_plugin.lab.evaluation.lead import lead_headline

    columns = Columns(article_column, headline_column, id_column)
    articles = read_articles(corpus, encoding=encoding, columns=columns)
    rules = language_of_files(corpus, language)
    print_lines(lead_headline(article, words=words, chars=chars, language=rules) for article in articles)
